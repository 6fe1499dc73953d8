#include "tests/bench/overlay/busy_game.hpp"

#include <array>
#include <random>

#include "worker/queries/frames.hpp"

namespace visor::test {
namespace {

constexpr Time frame_length = 16'000'000;
constexpr int threads = 8;
constexpr int gpu_passes = 24;
// How many zones each zone of the depth before holds.
constexpr std::array<int, 5> fan_out = {2, 3, 3, 4, 16};
static_assert(threads * 2 * (1 + 3 * (1 + 3 * (1 + 4 * (1 + 16)))) == busy_game_zones_per_frame);

class Player {
public:
    explicit Player(SyntheticRecording& recording) : recording_(recording) {
        for (const char* system : {"physics", "render", "audio", "animation", "script", "navigation", "ui", "net"}) {
            for (const char* step :
                 {"::update", "::gather", "::solve", "::sort", "::flush", "::cull", "::build", "::io"}) {
                sites_.push_back(recording.site(std::string(system) + step));
            }
        }
        for (int thread = 0; thread < threads; ++thread) {
            tracks_.push_back(recording.track(thread == 0 ? "main" : "worker " + std::to_string(thread)));
        }
        gpu_ = recording.gpu_context({{}, "graphics", "Vulkan", 1, 64, 1000, GpuCalibration::calibrated});
        plots_ = {recording.site("draw calls"), recording.site("heap MB")};
    }

    void play_frame(int index) {
        const Time start = index * frame_length;
        for (const TrackId track : tracks_) {
            fill(track, 0, {start, start + frame_length});
        }
        constexpr Time pass = frame_length / (gpu_passes + 4);
        for (int number = 0; number < gpu_passes; ++number) {
            const Time from = start + (4 + number) * pass;
            const Time length = pass - below(pass / 2);
            recording_.add(
                gpu_, {sites_[number], from, from + length, length, 0, tracks_[0], start + 1, tracks_[0], start + 2});
        }
        for (const SiteId plot : plots_) {
            recording_.add(plot, PlotPoint{start, static_cast<double>(below(1000))});
        }
        if (index % 10 == 0) recording_.add(Message{start, tracks_[0], VISOR_SEVERITY_INFO, "streamed a tile"});
        recording_.add(main_frames, Frame{index + 1U, start, start + frame_length, 0, tracks_[0]});
        if (index % 62 == 61) recording_.seal();
    }

    void play_activities(int frame) {
        constexpr Time step = 8000;
        for (Time start = frame * frame_length; start < (frame + 1) * frame_length; start += step) {
            for (const TrackId track : tracks_) {
                const Time lock = below(4);
                const Time wait = below(10) == 0 ? 1 + below(step / 2) : 0;
                const LockUse use{start,
                                  start + wait,
                                  start + wait + below(step / 2),
                                  static_cast<std::uint64_t>(lock),
                                  sites_[lock],
                                  track,
                                  sites_[8],
                                  wait > 0 ? tracks_[0] : TrackId::none,
                                  sites_[9],
                                  lock == 0,
                                  true,
                                  wait > 0};
                recording_.builder().add(use.contended ? contended_locks : quiet_locks, use);
                recording_.builder().add(Flow{start, start + below(step / 2), start + step, raw(track), 0,
                                              sites_[below(8)], tracks_[0], track});
            }
        }
    }

private:
    Time below(Time limit) { return static_cast<Time>(random_()) * limit >> 31; }

    // Divides the range unevenly among the zones of one depth.
    void fill(TrackId track, std::size_t depth, TimeRange range) {
        const Time share = range.length() / fan_out[depth];
        Time start = range.start;
        for (int index = 1; index <= fan_out[depth]; ++index) {
            const Time end =
                index == fan_out[depth] ? range.end : range.start + index * share + below(share / 2) - share / 4;
            recording_.begin(track, sites_[below(std::ssize(sites_))], start + 20);
            if (depth + 1 < fan_out.size()) fill(track, depth + 1, {start + 20, end});
            recording_.end(track, end);
            start = end;
        }
    }

    SyntheticRecording& recording_;
    std::minstd_rand random_;
    std::vector<SiteId> sites_;
    std::vector<TrackId> tracks_;
    std::array<SiteId, 2> plots_{};
    GpuContextId gpu_{};
};

}  // namespace

std::shared_ptr<SyntheticRecording> record_busy_game(int frames, bool with_activities) {
    // Large enough for a frozen view, which may hold half of it, to keep 100 million zones.
    auto recording = std::make_shared<SyntheticRecording>(std::size_t{2} << 30);
    Player player(*recording);
    for (int frame = 0; frame < frames; ++frame) {
        if (with_activities) player.play_activities(frame);
        player.play_frame(frame);
    }
    recording->publish();
    return recording;
}

}  // namespace visor::test
