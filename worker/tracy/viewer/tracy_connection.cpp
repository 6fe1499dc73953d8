#include "worker/tracy/viewer/tracy_connection.hpp"

#include "worker/hitches/hitch_finder.hpp"
#include "worker/tracy/event_reader.hpp"
#include "worker/tracy/viewer/translator.hpp"

namespace visor::tracy_wire {
namespace {

using namespace std::chrono_literals;

// A site cannot change once it is in a block, so each block is read twice: at once, for its keys and
// replies, and again when the names that it needs have come.
class TwoPasses {
public:
    TwoPasses(const Greeting& greeting, std::function<void(const BlockPtr&)> emit, std::size_t allocation_bytes)
        : translator(greeting, names, std::move(emit), allocation_bytes),
          first_(*greeting.protocol),
          second_(*greeting.protocol) {}

    void add(Bytes plain) {
        for (ByteSpan rest = plain; !rest.empty();) {
            const Event event = first_.read(rest);
            names.see(event);
            is_terminated = is_terminated || event.kind == Kind::terminate;
        }
        waiting_bytes_ += waiting_.emplace_back(std::move(plain)).size();
        translate();
        if (waiting_bytes_ > max_waiting_bytes) throw FormatError("it has sent 256 MB without answering a query");
    }

    void translate() {
        for (; !waiting_.empty(); waiting_.pop_front()) {
            if (!held_) rest_ = waiting_.front();
            if (held_ && !names.knows(*held_)) return;
            if (held_) translator.take(*std::exchange(held_, std::nullopt));
            while (!rest_.empty()) {
                const Event event = second_.read(rest_);
                if (!names.knows(event)) {
                    held_ = event;
                    return;
                }
                translator.take(event);
            }
            waiting_bytes_ -= waiting_.front().size();
            translator.settle(0);
        }
    }

    bool is_waiting() const { return !waiting_.empty(); }

    Names names;
    Translator translator;
    bool is_terminated = false;

private:
    static constexpr std::size_t max_waiting_bytes = std::size_t{256} << 20;

    EventReader first_;
    EventReader second_;
    std::deque<Bytes> waiting_;
    std::size_t waiting_bytes_ = 0;
    ByteSpan rest_;  // of the first that waits, after the held event
    std::optional<Event> held_;
};

class TracyConnection final : public Connection {
public:
    TracyConnection(Address address, History& history, BlockObserver on_block)
        : Connection(history, std::move(on_block)), address_(std::move(address)) {
        propose(protocols().front());
    }

    void want_update() override { wants_update_ = true; }

    void set_parameter(const std::string& name, std::int32_t value) override {
        socket_.post([this, name, value] {
            const std::optional<std::uint32_t> index =
                passes_ ? passes_->translator.parameter_index(name) : std::nullopt;
            if (!index) return;
            passes_->translator.set_parameter(*index, value);
            socket_.send(bytes_of(
                Query{Query::Type::parameter, std::uint64_t{*index} << 32 | static_cast<std::uint32_t>(value)}));
        });
    }

private:
    static constexpr auto update_interval = 30ms;
    static constexpr auto seal_interval = 1s;
    // A client that has nothing queued sends what it has within this.
    static constexpr auto time_in_transit = 200ms;

    Event receive(Clock::time_point deadline) override {
        try {
            return follow(deadline);
        } catch (const ConnectionLost&) {
            if (!passes_ && is_welcomed_) begin({});
            if (!passes_) throw;
            passes_->names.give_up();
            passes_->translate();
            finish();
            if (passes_->is_terminated && !is_last_) return Event::end;
            throw;
        } catch (const FormatError&) {
            if (passes_) finish();
            throw;
        }
    }

    Event follow(Clock::time_point deadline) {
        for (;;) {
            while (!is_welcomed_ && take_greeting()) {
            }
            const bool took = is_welcomed_ && take_block();
            const Clock::time_point now = Clock::now();
            if (passes_ && now - sealed_at_ >= seal_interval) seal();
            if (passes_ && wants_update_ && now - updated_at_ >= update_interval) return update();
            if (std::exchange(has_new_block_, false)) return Event::block;
            if (took) continue;
            if (socket_.wait(now)) continue;
            if (passes_) note_lull(now);
            const auto until = std::min(deadline, now + update_interval);
            if (!socket_.wait(until) && (until == deadline || Clock::now() < until)) return Event::none;
        }
    }

    // ---- The handshake ----

    void propose(const Protocol& protocol) {
        greeting_.protocol = &protocol;
        socket_.connect(address_);
        socket_.send({reinterpret_cast<const std::uint8_t*>(magic.data()), magic.size()});
        socket_.send(bytes_of(protocol.number));
    }

    // Returns whether it took anything.
    bool take_greeting() {
        if (!is_accepted_) {
            const std::optional<Answer> answer = socket_.take<Answer>();
            if (answer) take_answer(*answer);
            return answer.has_value();
        }
        const std::optional<Welcome> welcome = socket_.peek<Welcome>();
        const bool is_on_demand = welcome && (welcome->flags & Welcome::on_demand) != 0;
        if (!welcome || (is_on_demand && socket_.unread().size() < sizeof(Welcome) + sizeof(OnDemand))) return false;
        socket_.take(sizeof(Welcome));
        greeting_.welcome = *welcome;
        if (is_on_demand) greeting_.on_demand = socket_.take<OnDemand>().value_or(OnDemand());
        is_welcomed_ = true;
        return true;
    }

    void take_answer(Answer answer) {
        if (answer == Answer::accepted) {
            is_accepted_ = true;
        } else if (answer == Answer::unavailable) {
            throw std::runtime_error("the program has had its one viewer; with TRACY_ON_DEMAND it would take more");
        } else if (answer != Answer::other_version) {
            throw std::runtime_error("what answers there is not a program with Tracy");
        } else if (greeting_.protocol != &protocols().back()) {
            propose(greeting_.protocol[1]);
        } else {
            throw std::runtime_error("the program speaks another version of Tracy's protocol than " + protocols_text());
        }
    }

    // A recording that is played back accepts any version, so its first block has the last word.
    void begin(ByteSpan plain) {
        const auto reads = [&](const Protocol& protocol) { return reads_as(protocol, plain); };
        const auto other = std::ranges::find_if(protocols(), reads);
        if (!reads(*greeting_.protocol) && other != protocols().end()) greeting_.protocol = &*other;
        const auto emit = [this](const BlockPtr& block) {
            keep(block);
            has_new_block_ = true;
        };
        // The history of one who stores each block is no measure of their room.
        passes_.emplace(greeting_, emit, on_block_ ? std::size_t{1} << 30 : history_.budget_bytes() / 4);
    }

    // ---- Events ----

    bool take_block() {
        const std::optional<std::uint32_t> size = socket_.peek<std::uint32_t>();
        if (size > max_packed_block) throw FormatError("a block is larger than the protocol allows");
        if (!size || socket_.unread().size() < sizeof *size + *size) return false;
        Bytes plain = unpacker_.unpack(socket_.unread().subspan(sizeof *size, *size));
        socket_.take(sizeof *size + *size);
        if (!passes_) begin(plain);
        passes_->add(std::move(plain));
        CodeReader& code = passes_->translator.code();
        for (const std::vector<Query>& queries : {passes_->names.take_queries(), code.take_queries()}) {
            socket_.send({reinterpret_cast<const std::uint8_t*>(queries.data()), queries.size() * sizeof(Query)});
        }
        // The client then closes the connection.
        if (passes_->is_terminated && !passes_->names.awaits_replies() && !code.awaits_replies() &&
            !std::exchange(has_said_goodbye_, true))
            socket_.send(bytes_of(Query{Query::Type::terminate}));
        return true;
    }

    // All that the client has sent has been read.
    void note_lull(Clock::time_point now) {
        if (passes_->is_waiting() || now - lull_at_ < time_in_transit) return;
        passes_->translator.settle(std::exchange(known_at_lull_, passes_->translator.now()));
        lull_at_ = now;
    }

    Event update() {
        Translator& translator = passes_->translator;
        translator.emit_lists();
        tails_.clear();
        for (const BlockPtr& tail : translator.tails()) {
            if (can_be_tail(*tail)) tails_[tail->series()] = tail;
        }
        updated_to_ = translator.now();
        updated_at_ = Clock::now();
        wants_update_ = has_new_block_ = false;
        return Event::update;
    }

    void seal() {
        if (!on_block_ && history_.needs_checkpoint()) {
            passes_->translator.checkpoint();
            history_.note_checkpoint();
        }
        passes_->translator.seal();
        find_hitches(false);
        sealed_at_ = Clock::now();
    }

    void finish() {
        passes_->translator.finish();
        tails_.clear();
        updated_to_ = passes_->translator.now();
        is_last_ = passes_->translator.has_crashed();
        find_hitches(true);
    }

    void find_hitches(bool hurried) {
        for (const Finding& finding : hitches_.examine(*history_.publish({}, 0, {}), hurried)) {
            if (finding.hitch) keep(encode_records<Hitch>({BlockType::hitches}, {*finding.hitch}));
        }
    }

    const Address address_;
    Greeting greeting_;
    bool is_accepted_ = false;
    Unpacker unpacker_;
    std::optional<TwoPasses> passes_;
    HitchFinder hitches_{std::nullopt};

    bool wants_update_ = false;
    bool has_new_block_ = false;
    bool has_said_goodbye_ = false;
    Clock::time_point updated_at_;
    Clock::time_point sealed_at_ = Clock::now();
    Clock::time_point lull_at_;
    Time known_at_lull_ = 0;
};

}  // namespace

std::unique_ptr<Connection> connect(const Address& address, History& history, Connection::BlockObserver on_block) {
    return std::make_unique<TracyConnection>(address, history, std::move(on_block));
}

}  // namespace visor::tracy_wire
