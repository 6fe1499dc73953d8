// Writes a capture whose every figure the tests of the Python package know: known_capture FILE [SLOWER_NS]

#include "tests/support/synthetic_recording.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/file/capture_writer.hpp"

namespace visor {
namespace {

constexpr Time frame_time = 10 * millisecond;
constexpr int slow_frame = 60;

// 100 frames, of which one loads a texture.
void add_frames(SyntheticRecording& recording, TrackId main, TrackId worker, Time slower) {
    const SiteId update = recording.site({"update", "tick", "src/game.cpp", 10, 0x336699});
    const SiteId physics = recording.site({"physics", "step", "src/game.cpp", 20});
    const SiteId more_physics = recording.site({"physics", "solve", "src/jobs.cpp", 30});
    const SiteId load = recording.site({"load texture", "load", "src/assets.cpp", 40});
    const SiteId shadows = recording.site({"shadows", "draw", "src/render.cpp", 50});
    const SiteId present = recording.site({"present", "flip", "src/render.cpp", 60, 0, true});
    const GpuContextId queue = recording.gpu_context({.name = "graphics", .api = "Vulkan"});
    Time now = 0;
    for (std::uint64_t frame = 1; frame <= 100; ++frame) {
        const Time extra = slower + (frame == slow_frame ? 50 * millisecond : 0);
        recording.begin(main, update, now);
        recording.zone(main, physics, now + millisecond, now + 3 * millisecond + slower);
        if (frame == slow_frame)
            recording.zone(main, load, now + 3 * millisecond + slower, now + 3 * millisecond + extra);
        recording.end(main, now + 5 * millisecond + extra);
        recording.zone(main, present, now + 9 * millisecond + extra, now + frame_time + extra);
        recording.zone(worker, more_physics, now, now + static_cast<Time>(frame) * 1000);
        recording.add(queue, GpuZone{shadows, now + 6 * millisecond, now + 9 * millisecond, 3 * millisecond, 0, main,
                                     now, main, now + millisecond});
        const Frame ended{frame, now, now + frame_time + extra, millisecond, main};
        recording.add(SiteId::none, ended);
        if (frame == slow_frame) {
            const Cause cause{.site = load, .track = main, .place = "main thread", .time = 50 * millisecond};
            recording.builder().add(Hitch{.start = now,
                                          .end = ended.end,
                                          .frame_number = frame,
                                          .length = ended.length(),
                                          .typical = frame_time,
                                          .causes = {cause}});
        }
        now = ended.end;
    }
    recording.add(recording.site("audio"), Frame{1, 0, 2500, 0, worker});
}

void add_records(SyntheticRecording& recording, TrackId main, TrackId worker) {
    BlockBuilder& builder = recording.builder();
    builder.emit(encode_info({"known game", 42}));
    builder.emit(encode_list<HostFact>({{"cores", "8"}, {"timer resolution", "9 ns"}}));
    recording.add(Message{500, worker, VISOR_SEVERITY_WARNING, "caf\xC3\xA9 \xFF"});
    const SiteId drones = recording.site("drones");
    for (const PlotPoint point : {PlotPoint{10, 2}, {20, NAN}, {30, 6}}) {
        recording.add(drones, point);
    }
    builder.add(Section{0, 300 * millisecond, 1, ZoneState::whole, "level", "caves"});
    const SiteId world = recording.site("world");
    builder.add(contended_locks, LockUse{100, 100, 400, 1, world, main, {}, {}, {}, false, true, true});
    builder.add(contended_locks, LockUse{200, 400, 450, 1, world, worker, {}, main, {}, false, true, true});

    builder.emit(encode_list<Module>({{"/games/known"}}));
    const CodeAddress outer = code_address(1, 0x100);
    const CodeAddress inner = code_address(1, 0x200);
    builder.add(code_series<StackNode>, StackNode{StackId::none, outer});
    builder.add(code_series<StackNode>, StackNode{StackId{1}, inner});
    builder.add(code_series<CodeLocation>, CodeLocation{outer, outer, "", {{"main", "main.cpp", 3}}});
    builder.add(code_series<CodeLocation>, CodeLocation{inner, inner, "", {{"spawn", "spawn.cpp", 7}}});
    const Series samples{BlockType::samples, raw(main)};
    builder.add(samples, Sample{1000, inner, StackId{1}, millisecond});
    builder.add(samples, Sample{2000, inner, StackId{1}, millisecond});
    builder.add(samples, Sample{3000, outer, StackId::none, millisecond});
    builder.add(code_series<SymbolCode>, SymbolCode{inner, "\x90\xC3"});
    builder.add(Series{BlockType::wait_stacks, raw(main)}, WaitStack{700, inner, StackId{1}});
    builder.add(Series{BlockType::stack_costs, raw(worker)}, StackCost{190, 200});
    builder.add(FrameTotal{5000, drones, 4, 30, 70});
    builder.emit(encode_list<Sampling>({{1000, true}}));
    const Series spans{BlockType::thread_spans, raw(main)};
    builder.add(spans, ThreadSpan{0, 700, ThreadSpan::State::running, 3});
    builder.add(spans, ThreadSpan{700, 800, ThreadSpan::State::preempted, 3});
    builder.add(spans, ThreadSpan{800, 900, ThreadSpan::State::running, 1});

    const SiteId heap = recording.site("heap");
    const Allocation freed{0xFFFF'0000'0000'1000, 64, 100, main};
    const Allocation kept{0x2000, 32, 200, worker, {}, StackId{2}};
    builder.add(heap, MemoryEvent{100, MemoryEvent::Kind::allocated, freed});
    builder.add(heap, MemoryEvent{200, MemoryEvent::Kind::allocated, kept});
    builder.add(heap, MemoryEvent{300, MemoryEvent::Kind::freed, freed});
    builder.emit(encode_list<Pool>({{heap, 32, 1, 96}}));
}

}  // namespace
}  // namespace visor

int main(int argc, char** argv) try {
    visor::SyntheticRecording recording;
    const visor::TrackId main = recording.track("main thread");
    const visor::TrackId worker = recording.track("worker");
    visor::add_frames(recording, main, worker, argc > 2 ? std::atol(argv[2]) : 0);
    visor::add_records(recording, main, worker);
    recording.seal();
    visor::save_capture(recording.publish(), argv[1]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
