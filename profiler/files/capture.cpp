#include "profiler/files/capture.hpp"

#include <fmt/core.h>

#include "client/clock.hpp"
#include "client/log.hpp"
#include "profiler/files/terminal.hpp"
#include "worker/blocks/recompression.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/file/output_file.hpp"
#include "worker/file/signature.hpp"
#include "worker/stream/connection.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// The history only checks that each block fits those before, so that the file is sure to open.
constexpr std::size_t checking_bytes = std::size_t{16} << 20;
// The most that a game which dies takes with it.
constexpr Time update_interval = 250 * millisecond;
constexpr Time progress_interval = 100 * millisecond;
// How long a game may be silent when the capture is to end, as one is that a debugger has stopped.
constexpr Time last_patience = 3 * one_second;

Time steady_now() {
    return raw(read_os_time());
}

class GameCapture {
public:
    explicit GameCapture(const CaptureRequest& request)
        : request_(request),
          compressor_(std::max(1, request.zstd_level)),
          connection_(Connection::open(request.address, request.token, history_,
                                       [this](const BlockPtr& block) { take(block); })) {}

    void run() {
        std::string loss;
        try {
            follow();
        } catch (const std::system_error&) {
            show_progress("");
            throw;  // the file's
        } catch (const std::runtime_error& error) {
            loss = error.what();
        }
        show_progress("");
        const std::string game = request_.address.text();
        if (written_bytes_ == 0) throw std::runtime_error(game + ": " + (loss.empty() ? "nothing was received" : loss));
        const bool crashed = !loss.empty() && connection_->is_last_update();
        finish(loss.empty() || crashed);
        if (crashed) {
            log_line("the game crashed; `visor hitches` tells where");
        } else if (!loss.empty()) {
            throw std::runtime_error(fmt::format("{}: {}, so the capture is truncated", game, loss));
        }
    }

private:
    void follow() {
        Time asked_at = 0;  // for the update that is awaited
        for (Time updated_at = 0, heard_at = steady_now(); interrupts() < 2;) {
            const Time now = steady_now();
            if (!stop_at_ && (interrupts() > 0 || (live_since_ && now - *live_since_ >= request_.length)))
                stop_at_ = now;
            if (stop_at_ && (!connection_->is_welcomed() || now - std::max(heard_at, *stop_at_) > last_patience))
                return;
            if (asked_at == 0 && (stop_at_ || connection_->is_last_update() || now - updated_at >= update_interval)) {
                connection_->want_update();
                asked_at = now;
            }
            const Connection::Event event = connection_->next(20 * millisecond);
            if (event == Connection::Event::end) return;
            if (event != Connection::Event::none) heard_at = steady_now();
            if (event == Connection::Event::update) {
                if (stop_at_ && asked_at >= *stop_at_) return;
                asked_at = 0;
                updated_at = heard_at;
                if (!live_since_) announce_live(heard_at);
            }
            report_progress(now);
        }
    }

    void announce_live(Time now) {
        live_since_ = now;
        show_progress("");
        const SnapshotPtr known = history_.publish({}, 0, {});
        log_line(fmt::format("recording {}, with {} of history; Ctrl+C stops", shown(known->info.program),
                             format_time(connection_->updated_to() - range_.start)));
    }

    void report_progress(Time now) {
        if (now - reported_at_ < progress_interval || written_bytes_ == 0) return;
        reported_at_ = now;
        if (!live_since_ && connection_->history_bytes() > 0) {
            return show_progress(fmt::format("history: {} of about {}", format_bytes(connection_->received_bytes()),
                                             format_bytes(connection_->history_bytes())));
        }
        const std::uint64_t missed = connection_->missed_events();
        show_progress(contents(connection_->updated_to()) +
                      (missed > 0 ? ", " + format_count(missed) + " events missed" : ""));
    }

    std::string contents(Time end) const {
        return fmt::format("{}, {}, {}", format_time(end - range_.start), format_count(zones_, "zone"),
                           format_bytes(written_bytes_));
    }

    void take(const BlockPtr& block) {
        const BlockType type = block->series().type;
        if (type == BlockType::extent) range_.start = std::max(range_.start, block->range().start);
        if (is_events(type)) range_.end = std::max(range_.end, block->range().end);
        write(request_.zstd_level != 0 && is_events(type) ? recompress(block, compressor_) : block);
    }

    // A file that is there stays until the game has answered.
    void write(const BlockPtr& block) {
        if (written_bytes_ == 0) {
            if (!file_.open(request_.output, OutputFile::Mode::claim)) {
                throw std::system_error(EBUSY, std::generic_category(),
                                        "another process writes " + request_.output.string());
            }
            file_.write(file_signature);
        }
        file_.write(block->stored());
        written_bytes_ += block->stored().size();
        if (block->series().type == BlockType::zones) zones_ += block->header().count;
    }

    void finish(bool is_whole) {
        // Blocks are sealed each second, so some of the last second's may not have come.
        const Time end = std::max({range_.start, connection_->updated_to(), range_.end - one_second});
        try {
            for (const BlockPtr& tail : connection_->tails()) {
                history_.add(tail);
                write(recompress(tail, compressor_));
            }
        } catch (const FormatError& error) {
            throw std::runtime_error(
                fmt::format("the stream is damaged: {}, so the capture is truncated", error.what()));
        }
        if (is_whole) write(encode_range(BlockType::end, {range_.start, end}));
        if (const std::uint64_t missed = connection_->missed_events(); missed > 0) {
            log_line(fmt::format("this capture fell behind the game and lacks {}", format_count(missed, "event")));
        }
        log_line(fmt::format("saved {}: {}", printable(request_.output.string()), contents(end)));
    }

    const CaptureRequest& request_;
    Compressor compressor_;
    History history_{checking_bytes};
    const std::unique_ptr<Connection> connection_;
    OutputFile file_;

    TimeRange range_;  // from the extent's start to the end of the last sealed block
    std::uint64_t written_bytes_ = 0;
    std::uint64_t zones_ = 0;
    std::optional<Time> live_since_;
    std::optional<Time> stop_at_;
    Time reported_at_ = 0;
};

}  // namespace

void capture_game(const CaptureRequest& request) {
    count_interrupts();
    GameCapture(request).run();
}

}  // namespace visor
