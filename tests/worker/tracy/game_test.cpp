// Visor serving a history to Tracy's viewers.

#include <cmath>
#include <future>

#include <fmt/core.h>

#include "tests/worker/tracy/strict_viewer.hpp"
#include "worker/queries/code_index.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/zones.hpp"

namespace visor::tracy_wire {
namespace {

using testing::Contains;
using testing::HasSubstr;

// All that the protocol can carry, a line each and in no order, with names for ids.
std::multiset<std::string> contents_of(const Snapshot& all) {
    std::multiset<std::string> lines;
    const auto name = [&](SiteId site) { return site == SiteId::none ? "" : all.site(site).name; };
    const auto track = [&](TrackId id) { return all.track(id).name; };
    const std::shared_ptr<const CodeIndex> code = CodeIndex::of(all);
    const auto add_stack = [&](Time time, StackId stack) {
        for (const CodeAddress address : code->addresses_of(stack)) {
            lines.insert(fmt::format("stack {} {}", time, code->function_at(address).name));
        }
    };
    for (const auto& [id, each] : all.tracks) {
        for (const ThreadSpan& span : records_in<ThreadSpan>(all, {BlockType::thread_spans, raw(id)}, always)) {
            if (span.state == ThreadSpan::State::running)
                lines.insert(fmt::format("core {} {} {}-{}", span.core, each.name, span.start, span.end));
        }
        for (const Zone& zone : zones_in(all, id, always)) {
            const Site& site = all.site(zone.site);
            const Annotation& note = zone.annotation;
            add_stack(zone.start, note.stack);
            lines.insert(fmt::format("zone {} {} {}:{} on {} {} {}-{} self {} depth {} {} {} {} {}", site.name,
                                     site.function, site.file, site.line, each.name, each.is_fiber, zone.start,
                                     zone.end, zone.self, zone.depth, note.name, note.text, note.value.value_or(0),
                                     note.color));
        }
    }
    for (const auto& [id, context] : all.gpu_contexts) {
        for (const GpuZone& zone : gpu_zones_in(all, id, always)) {
            lines.insert(fmt::format("gpu {} on {} {} {}-{} self {} depth {} from {} at {}", name(zone.site),
                                     context.info.name, context.info.api, zone.start, zone.end, zone.self, zone.depth,
                                     track(zone.recorded_on), zone.recorded_at));
        }
    }
    for (const SiteId set : frame_sets(all)) {
        for (const Frame& frame : frame_times_in(all, set, always)) {
            lines.insert(fmt::format("frame {} {}-{}", name(set), frame.start, frame.end));
        }
    }
    for (const SiteId plot : named_streams(all, BlockType::plot)) {
        if (!all.blocks({BlockType::memory, raw(plot)}).empty()) continue;
        for (const PlotPoint& point : records_in<PlotPoint>(all, {BlockType::plot, raw(plot)}, always)) {
            lines.insert(
                fmt::format("plot {} {} {} {}", name(plot), raw(all.site(plot).unit), point.time, point.value));
        }
    }
    for (const SiteId pool : named_streams(all, BlockType::memory)) {
        for (const MemoryEvent& event : records_in<MemoryEvent>(all, {BlockType::memory, raw(pool)}, always)) {
            const Allocation& made = event.allocation;
            add_stack(event.time, made.stack);
            lines.insert(fmt::format("memory {} {} {} {} {} {} in {}", name(pool), event.time, raw(event.kind),
                                     made.address, made.size, track(made.track), name(made.zone)));
        }
    }
    for (const Message& message : messages_in(all, always)) {
        add_stack(message.time, message.stack);
        // For Tracy every message has a thread. Visor has one to send where libdw is missing.
        const std::string thread = message.track == TrackId::none ? "Visor" : track(message.track);
        lines.insert(fmt::format("message {} {} {} {}", message.time, thread, raw(message.severity), message.text));
    }
    for (const LockUse& use : lock_uses_in(all, always, false)) {
        lines.insert(fmt::format("lock {} on {} in {} {}-{}-{} {} behind {}", name(use.site), track(use.track),
                                 name(use.zone), use.start, use.acquired, use.end, use.shared, track(use.blocker)));
    }
    for (const FiberRun& run : intervals_in<FiberRun>(all, always)) {
        lines.insert(fmt::format("run {} on {} {}-{}", track(run.fiber), track(run.thread), run.start, run.end));
    }
    for (const Section& section : intervals_in<Section>(all, always)) {
        lines.insert(fmt::format("section {} {} {}-{}", section.category, section.label, section.start, section.end));
    }
    for (const FrameImage& image : records_in<FrameImage>(all, always)) {
        lines.insert(fmt::format("image in {} {}x{} {}",
                                 frame_times_in(all, main_frames, {image.time, image.time}).at(0).start, image.width,
                                 image.height, std::hash<std::string>()(image.bc1)));
    }
    return lines;
}

// A game with some of everything in each frame of 10 ms.
class Played {
public:
    explicit Played(std::size_t budget_bytes = std::size_t{256} << 20) : rig(std::size_t{16} << 20, budget_bytes) {
        rig.builder.set_gpu_context({.id = gpu, .name = "queue", .api = "Vulkan"});
        rig.frame(main, 0);
        publish();
    }

    void play(int frames) {
        for (; frames > 0; --frames, ++number_) {
            const Time start = number_ * 10 * ms;
            play_threads(start);
            play_fiber(start + 5 * ms);
            rig.builder.add(
                gpu, {inner, start + 3 * ms, start + 4 * ms, ms, 1, main.track(), start + 2, main.track(), start + 1});
            rig.builder.add(gpu, {outer, start + 2 * ms, start + 9 * ms, 6 * ms, 0, main.track(), start + 1,
                                  main.track(), start + 1});
            rig.put(main, PlotEvent{load, static_cast<double>(random_())}, start + 9 * ms);
            for (const Writer* thread : {&main, &helper}) {
                const Series spans{BlockType::thread_spans, raw(thread->track())};
                const Time turn = start + (thread == &main ? 0 : 5 * ms);
                rig.builder.add(spans, ThreadSpan{turn, turn + 4 * ms, ThreadSpan::State::running, 1});
                rig.builder.add(spans, ThreadSpan{turn + 4 * ms, turn + 10 * ms, ThreadSpan::State::waiting, 1});
            }
            rig.frame(main, start + 10 * ms);
            rig.collect();
            if (number_ % 100 == 99) publish();
        }
    }

    void publish() {
        rig.collect();
        rig.collector->take_symbols(60 * second);
        rig.collector->seal();
        rig.history.publish({}, 0, {});
    }

    // The viewer leaves when it has read the end.
    std::future<void> close() {
        rig.finish();
        return std::async(std::launch::async, [this] { server.close(); });
    }

    std::string heard() {
        const std::lock_guard guard(mutex_);
        return heard_;
    }

private:
    void play_threads(Time start) {
        take_stack(start + 10);
        rig.begin(main, outer, start + 10);
        rig.acquire(main, lock, start + 20, start + 20);
        rig.begin(helper, inner, start + 30);
        rig.put(helper, LockEvent{raw(lock), lock, LockEvent::Kind::waiting, 1}, start + 40);
        rig.release(main, lock, start + ms);
        rig.acquire(helper, lock, start + ms + 5, start + ms + 5, true);
        rig.put(helper, LockEvent{raw(lock), {}, LockEvent::Kind::releasing, 1}, start + 2 * ms);
        rig.put(helper, FrameEvent{ticks, FrameEvent::Kind::begin}, start + 2 * ms);
        rig.put(helper, FrameEvent{ticks, FrameEvent::Kind::end}, start + 3 * ms);
        rig.end(helper, inner, start + 3 * ms);
        if (number_ >= 5) rig.free(main, pool, 0x1000 + 16 * (number_ % 5), start + 3 * ms + 1);
        take_stack(start + 3 * ms + 2);
        rig.alloc(main, pool, 0x1000 + 16 * (number_ % 5), 100 + number_, start + 3 * ms + 2);
        rig.put(main, ZoneTextEvent{outer}, rig.now, std::string(number_ % 300, 'x'));
        rig.put(main, ZoneNameEvent{outer}, rig.now, "renamed");
        rig.put(main, ZoneValueEvent{outer, -number_}, rig.now);
        rig.put(main, ZoneColorEvent{outer, 0x102030}, rig.now);
        rig.end(main, outer, start + 4 * ms);
        std::string text(noise_bytes, ' ');
        std::ranges::generate(text, [this] { return static_cast<char>(random_()); });
        take_stack(rig.now);
        rig.put(main, MessageEvent{VISOR_SEVERITY_ERROR}, rig.now, text);
        if (number_ % 50 == 0) rig.put(main, SectionEvent{1, 5, true}, rig.now, "levelcave");
        if (number_ % 50 == 49) rig.put(main, SectionEvent{1}, rig.now);
        for (std::uint32_t row = 0; number_ % 50 == 1 && row < 4; ++row) {
            rig.put(main, ImageRowEvent{row, 4, 0}, rig.now, text.substr(row, 32));
        }
    }

    // It takes no time, since Tracy has no place for the cost.
    void take_stack(Time time) {
        const std::array addresses{reinterpret_cast<std::uintptr_t>(&contents_of),
                                   reinterpret_cast<std::uintptr_t>(&tracy_at)};
        rig.put(main, StackEvent{rig.at(time)}, time,
                {reinterpret_cast<const char*>(addresses.data()), sizeof addresses});
    }

    // Its zone begins on one thread and ends on another.
    void play_fiber(Time start) {
        rig.put(main, FiberEvent{9}, start, "task");
        rig.begin(main, inner, start + 10);
        rig.put(main, FiberEvent{0}, start + ms);
        rig.put(helper, FiberEvent{9}, start + 2 * ms);
        rig.put(helper, MessageEvent{VISOR_SEVERITY_DEBUG}, start + 2 * ms + 1, "resumed");
        rig.end(helper, inner, start + 3 * ms);
        rig.put(helper, FiberEvent{0}, start + 3 * ms + 1);
    }

    void hear(const std::string& text) {
        const std::lock_guard guard(mutex_);
        heard_ += text + "\n";
    }

    std::int64_t number_ = 0;
    std::mt19937 random_{1};
    std::mutex mutex_;
    std::string heard_;

public:
    std::size_t noise_bytes = 40;
    Rig rig;
    Writer& main = rig.thread("main", 11);
    Writer& helper = rig.thread("helper", 12);
    const SiteId outer = rig.site("outer");
    const SiteId inner = rig.site("inner");
    const SiteId lock = rig.site("mutex");
    const SiteId ticks = rig.site("ticks");
    const SiteId pool = rig.site("arena", site_in_bytes);
    const SiteId load = rig.site("load", site_in_percent);
    const GpuContextId gpu{3};
    Server server{{std::shared_ptr<void>(), &rig.history},
                  "",
                  {[this](std::string_view name, std::int32_t value) { hear(fmt::format("{} = {}", name, value)); }},
                  [this](const std::string& text, bool /*is_problem*/) { hear(text); }};
    const std::uint16_t port = server.listen_for_tracy(0);
};

void read_to_the_end(Played& game, StrictViewer& viewer) {
    const std::future<void> closed = game.close();
    viewer.read_until(Kind::terminate);
    viewer.ask({Query::Type::terminate});
}

TEST(ServedToTracy, AndReadBackEqualsWhatWasRecorded) {
    Played game;
    game.play(350);
    RemoteGame viewer(tracy_at(game.port), {});
    ASSERT_TRUE(wait_until([&] { return frame_ends(*viewer.latest()).size() == 300; }));
    game.play(300);
    game.close().wait();
    ASSERT_EQ(final_status(viewer).phase, Phase::ended) << viewer.status().problem;
    const std::multiset<std::string> recorded = contents_of(*game.rig.history.peek());
    const std::multiset<std::string> seen = contents_of(*viewer.latest());
    for (const char* sort :
         {"zone", "gpu", "frame", "plot", "memory", "message", "lock", "run", "section", "image", "core", "stack"}) {
        EXPECT_THAT(recorded, Contains(testing::StartsWith(sort)));
    }
    std::vector<std::string> differences;
    std::ranges::set_symmetric_difference(recorded, seen, std::back_inserter(differences));
    EXPECT_THAT(differences, testing::IsEmpty());
}

TEST(ServedToTracy, TakesParametersAndRefusesOtherVersions) {
    Played game;
    game.rig.builder.emit(encode_list<Parameter>({{"drones", Parameter::Kind::integer, 3, -9, 9}}));
    game.publish();
    const Wire old = Wire::to_port(game.port);
    old.send(hello_of(69));
    EXPECT_EQ(old.receive(), "\x02");
    const Wire browser = Wire::to_port(game.port);
    browser.send("GET / HTTP/1");
    EXPECT_EQ(browser.receive(), "");
    RemoteGame viewer(tracy_at(game.port), {});
    ASSERT_TRUE(wait_until([&] { return !list_of<Parameter>(*viewer.latest()).empty(); }));
    EXPECT_EQ(list_of<Parameter>(*viewer.latest()).at(0).value, 3);
    viewer.set_parameter("drones", -4);
    EXPECT_TRUE(wait_until([&] { return game.heard().ends_with("drones = -4\n"); }));
    EXPECT_THAT(game.heard(), HasSubstr("it speaks protocol 69, and Visor 82 (Tracy 0.14.0) and 76"));
    EXPECT_THAT([&] { Played().server.listen_for_tracy(game.port); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("cannot listen for Tracy")));
}

class TracyViewer : public testing::TestWithParam<std::uint32_t> {};
INSTANTIATE_TEST_SUITE_P(, TracyViewer, testing::Values(76U, 82U));

TEST_P(TracyViewer, CanComeAgainAndGetsAllEachTime) {
    Played game;
    game.play(300);
    StrictViewer(game.port, GetParam()).read_until(Kind::zone_end);
    StrictViewer viewer(game.port, GetParam());
    read_to_the_end(game, viewer);
    EXPECT_EQ(viewer.count(Kind::zone_end), 900U);
    EXPECT_EQ(viewer.count(Kind::gpu_end), 600U);
    EXPECT_EQ(viewer.count(Kind::lock_release), 600U);
    EXPECT_EQ(viewer.count(Kind::image), 6U);
    EXPECT_EQ(viewer.count(Kind::section_leave), GetParam() == 82 ? 6U : 0U);
}

TEST_P(TracyViewer, ThatJoinsLateAndFallsBehindGetsAStreamThatKeepsTheRules) {
    Played game(std::size_t{4} << 20);
    game.noise_bytes = 3000;
    Writer& loader = game.rig.thread("loader", 11);
    game.rig.begin(loader, game.outer, 1);
    game.rig.alloc(loader, game.pool, 0x9000, 1, 2);
    game.play(2000);
    ASSERT_GT(game.rig.history.peek()->range.start, 0);
    StrictViewer viewer(game.port, GetParam());
    viewer.read_until(Kind::free);
    game.play(8000);
    game.rig.end(loader, game.outer, game.rig.now);
    read_to_the_end(game, viewer);
    EXPECT_THAT(viewer.texts, Contains(HasSubstr("this viewer fell behind")));
    EXPECT_GE(viewer.count(Kind::discard), 1U);
    EXPECT_THAT(viewer.live.begin()->second, testing::ElementsAre(0x1000, 0x1010, 0x1020, 0x1030, 0x1040, 0x9000));
    EXPECT_EQ(viewer.count(Kind::zone_begin), viewer.count(Kind::zone_end));
}

TEST_P(TracyViewer, GetsNothingBeyondItsLimits) {
    Played game;
    Rig& rig = game.rig;
    rig.now = 50 * 3600 * second;
    game.publish();
    game.main.renew();
    for (int index = 0; index < 40'000; ++index) {
        rig.zone(game.main, rig.site(fmt::format("site {}", index)), rig.now + 1, rig.now + 2);
    }
    // A semaphore, with more threads and holders than Tracy's locks can have.
    std::vector<Writer*> threads;
    for (int index = 0; index < 70; ++index) {
        rig.acquire(*threads.emplace_back(&rig.thread("worker", 100)), game.lock, rig.now + 1, rig.now + 1);
    }
    for (Writer* thread : threads) {
        rig.release(*thread, game.lock, rig.now + 1);
    }
    for (std::uint32_t id = 10; id < 300; ++id) {
        rig.builder.add(GpuContextId{id}, {game.outer, rig.now, rig.now + 1});
    }
    rig.builder.add(game.load, PlotPoint{rig.now, NAN});
    rig.begin(game.main, game.outer, rig.now + 1);
    rig.begin(game.main, game.inner, rig.now + 1);
    rig.end(game.main, game.outer, rig.now + 1);
    game.publish();
    StrictViewer viewer(game.port, GetParam());
    read_to_the_end(game, viewer);
    EXPECT_EQ(viewer.count(Kind::zone_end), 40'001U);
    EXPECT_THAT(viewer.texts, Contains("site 39999"));
    EXPECT_EQ(viewer.count(Kind::lock_release), 70U);
    EXPECT_EQ(viewer.count(Kind::lock_announce), 2U);
    EXPECT_EQ(viewer.count(Kind::gpu_context), 255U);
}

TEST_P(TracyViewer, GetsNoMemoryOrFileOfTheGame) {
    Played game;
    StrictViewer viewer(game.port, GetParam());
    const auto address = reinterpret_cast<std::uintptr_t>("a secret");
    viewer.ask({Query::Type::string, address});
    EXPECT_EQ(viewer.read_until(Kind::string).payload, "(unknown)");
    viewer.ask({Query::Type::code, address, 8});
    viewer.read_until(Kind::no_code);
    viewer.ask({Query::Type::upload, 12});
    viewer.ask({Query::Type::upload_part, 0});
    viewer.ask({Query::Type::source, 5});
    EXPECT_EQ(viewer.read_until(Kind::no_source).id, 5U);
    EXPECT_EQ(viewer.count(Kind::acknowledgement), 2U);
    viewer.ask({Query::Type::stack_frame, address});
    viewer.ask({Query::Type::disconnect});
    EXPECT_EQ(viewer.read_until(Kind::stack_frame).key, 0U);
    viewer.read_until(Kind::terminate);
}

}  // namespace
}  // namespace visor::tracy_wire
