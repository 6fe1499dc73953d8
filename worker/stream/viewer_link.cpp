#include "worker/stream/viewer_link.hpp"

#include <fmt/core.h>
#include <asio/read.hpp>
#include <asio/write.hpp>

#include "worker/blocks/tables.hpp"

namespace visor {
namespace {

constexpr std::chrono::seconds time_for_handshake{5};
// The collector wakes nobody, so the link looks for new snapshots.
constexpr std::chrono::milliseconds eager_interval{4};
constexpr std::chrono::milliseconds idle_interval{40};
// So that a flood of requests cannot take a core from the game.
constexpr std::chrono::milliseconds between_requests{1};
constexpr std::chrono::milliseconds stuck_after{250};
// A game that lives for longer than this after a crash has recovered.
constexpr std::chrono::seconds time_to_die{5};

// In a time that does not tell how much of it was right.
bool is_token(std::string_view given, std::string_view token) {
    std::size_t difference = given.size() ^ token.size();
    for (std::size_t index = 0; index < given.size(); ++index) {
        difference |= static_cast<std::uint8_t>(given[index] ^ token[index % token.size()]);
    }
    return difference == 0;
}

}  // namespace

ViewerLink::ViewerLink(asio::ip::tcp::socket socket, Host& host)
    : host_(host), socket_(std::move(socket)), timer_(socket_.get_executor()), read_timer_(socket_.get_executor()) {}

// A handler for a read or a write. Whatever goes wrong costs only this connection.
auto ViewerLink::then(Step step) {
    return [self = shared_from_this(), step](std::error_code error, std::size_t /*size*/ = 0) {
        if (!self->is_open() || error == asio::error::operation_aborted) return;
        try {
            error ? self->close() : ((*self).*step)();
        } catch (const std::exception& fault) {
            self->host_.complain(fmt::format("a viewer was disconnected: {}", fault.what()));
            self->close();
        }
    };
}

void ViewerLink::wait(Clock::duration time, Step step) {
    timer_.expires_after(time);
    timer_.async_wait(then(step));
}

void ViewerLink::start() {
    wait(time_for_handshake, &ViewerLink::close);
    read_greeting();
}

void ViewerLink::close() {
    if (!is_open()) return;
    if (feed_) --host_.viewers;
    std::error_code ignored;
    // Under Wine, closing alone leaves a stuck write waiting.
    socket_.cancel(ignored);
    // A forked child's copy of the socket would keep it open.
    socket_.shutdown(asio::socket_base::shutdown_both, ignored);
    socket_.close(ignored);
    timer_.cancel();
    read_timer_.cancel();
}

// ---- From the viewer ----

void ViewerLink::read_greeting() {
    if (!protocol::begins_greeting({greeting_.data(), greeting_size_})) throw FormatError("it is not a Visor viewer");
    if (greeting_size_ < greeting_.size()) {
        socket_.async_read_some(
            asio::buffer(greeting_) + greeting_size_,
            [this, next = then(&ViewerLink::read_greeting)](std::error_code error, std::size_t size) {
                greeting_size_ += size;
                next(error);
            });
        return;
    }
    const protocol::Greeting own = protocol::greeting();
    out_.assign(own.begin(), own.end());
    const protocol::Versions theirs = protocol::versions_in(greeting_);
    if (theirs.overlap({})) return read_header();
    host_.complain(fmt::format("a viewer was refused: it speaks stream {}, and this game {}", theirs.text(),
                               protocol::Versions().text()));
    is_last_write_ = true;
    write();
    linger();
}

void ViewerLink::read_header() {
    in_.resize(BlockHeader::size);
    asio::async_read(socket_, asio::buffer(in_), then(&ViewerLink::read_payload));
}

void ViewerLink::read_payload() {
    const std::size_t size = BlockHeader::parse(in_).payload_size;
    if (size > protocol::max_request_bytes) {
        throw FormatError(
            fmt::format("it sent a request of {} bytes, and the limit is {}", size, protocol::max_request_bytes));
    }
    in_.resize(BlockHeader::size + size);
    asio::async_read(socket_, asio::buffer(in_) + BlockHeader::size, then(&ViewerLink::take_message));
}

void ViewerLink::take_message() {
    const Block block(in_);
    if (feed_) {
        obey(block);
    } else if (protocol::message_of(block) == protocol::Message::hello) {
        admit(ByteReader(block.payload()).text());
    } else {
        throw FormatError("it did not say hello");
    }
    if (!feed_) return linger();
    read_timer_.expires_after(between_requests);
    read_timer_.async_wait(then(&ViewerLink::read_header));
}

void ViewerLink::admit(const std::string& token) {
    if (!host_.token.empty() && !is_token(token, host_.token)) {
        return refuse(protocol::Refusal::token, token.empty() ? "it gave no token" : "its token is wrong");
    }
    if (host_.viewers == protocol::max_viewers) {
        return refuse(protocol::Refusal::full, fmt::format("the game has {} viewers already", protocol::max_viewers));
    }
    feed_.emplace(*host_.history.peek(), out_);
    ++host_.viewers;
    timer_.cancel();
    pump();
}

void ViewerLink::refuse(protocol::Refusal refusal, const std::string& why) {
    host_.complain("a viewer was refused: " + why);
    ByteWriter payload;
    payload.number(raw(refusal));
    payload.text(why);
    protocol::append(out_, protocol::encode(protocol::Message::refusal, payload));
    is_last_write_ = true;
    write();
}

// Closing a socket that has unread bytes would discard the answer on its way.
void ViewerLink::linger() {
    in_.resize(protocol::max_request_bytes + BlockHeader::size + 1);
    asio::async_read(socket_, asio::buffer(in_), then(&ViewerLink::close));
}

void ViewerLink::obey(const Block& block) {
    ByteReader in(block.payload());
    switch (protocol::message_of(block)) {
        case protocol::Message::want_update:
            if (ending_ == Ending::awaits_answer && !is_writing_) ending_ = Ending::none;
            if (!wants_update_after_) wants_update_after_ = host_.history.peek()->ledger.publication;
            return pump();
        case protocol::Message::parameter: {
            const std::string name = in.text();
            const auto value =
                static_cast<std::int32_t>(std::clamp<std::int64_t>(in.signed_number(), INT32_MIN, INT32_MAX));
            return host_.controls.set_parameter(name, value);
        }
        case protocol::Message::pause:
            return host_.controls.set_paused(in.number() != 0);
        case protocol::Message::sample:
            return host_.controls.set_sampling(in.as<std::uint32_t>());
        default:  // from a newer Visor
            return;
    }
}

// ---- To the viewer ----

void ViewerLink::pump() {
    if (is_writing_ || is_last_write_) return;
    fill();
    if (!out_.empty()) return write();
    wait(wants_update_after_ ? eager_interval : idle_interval, &ViewerLink::pump);
}

void ViewerLink::fill() {
    const SnapshotPtr snapshot = wants_update_after_ ? host_.history.latest() : host_.history.peek();
    const Ledger& ledger = snapshot->ledger;
    if (ledger.publication != fed_publication_ && !feed_->append_sealed(*snapshot, out_)) return;
    fed_publication_ = ledger.publication;
    if (ending_ == Ending::end) {
        Feed::append_update(*snapshot, false, out_);
        protocol::append(out_, encode_range(BlockType::end, {0, snapshot->range.end}));
        is_last_write_ = true;
    } else if (ending_ == Ending::last_update) {
        Feed::append_update(*snapshot, true, out_);
        ending_ = Ending::awaits_answer;
        wants_update_after_.reset();
    } else if (ledger.has_tails && ledger.publication > wants_update_after_.value_or(UINT64_MAX)) {
        Feed::append_update(*snapshot, Clock::now() < may_die_until_, out_);
        wants_update_after_.reset();
    }
}

void ViewerLink::write() {
    is_writing_ = true;
    stirred_at_ = Clock::now();
    asio::async_write(socket_, asio::buffer(out_), then(&ViewerLink::finish_writing));
}

void ViewerLink::finish_writing() {
    is_writing_ = false;
    stirred_at_ = Clock::now();
    out_.clear();
    if (out_.capacity() > 8 * Feed::batch_bytes) out_.shrink_to_fit();
    if (!is_last_write_) return pump();
    std::error_code ignored;
    socket_.shutdown(asio::socket_base::shutdown_send, ignored);
}

void ViewerLink::wind_up(bool ends) {
    if (!feed_) return;
    may_die_until_ = Clock::now() + time_to_die;
    ending_ = ends ? Ending::end : Ending::last_update;
    then (&ViewerLink::pump)({});
}

bool ViewerLink::is_settled() const {
    return !is_open() || ending_ == Ending::none || Clock::now() - stirred_at_ > stuck_after;
}

}  // namespace visor
