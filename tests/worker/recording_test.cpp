// The public macros on real threads, with the real clock and the collector's own thread.

#include "worker/recording.hpp"

#include <shared_mutex>

#include <gmock/gmock.h>
#include <visor/binding.h>
#include <visor/visor.hpp>

#include "client/clock.hpp"
#include "client/platform.hpp"
#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/worker/rig.hpp"
#include "worker/blocks/image_codec.hpp"
#include "worker/collector/pace.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/jobs.hpp"
#include "worker/queries/lanes.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/plots.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/totals.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::Pair;

TEST(Pace, DozesWhileTheGameIsQuietAndIsWokenByABurst) {
    static int wakes = 0;
    ChunkPool pool;
    Pace pace(pool, [] { ++wakes; });
    const auto take = [&](int chunks) {
        while (chunks-- > 0) {
            pool.take();
        }
    };
    constexpr Time doze = 50 * millisecond;
    EXPECT_EQ(pace.after_pass(0, doze), Pace::brisk);
    take(8);
    EXPECT_EQ(pace.after_pass(one_second, doze), doze);
    take(15);
    EXPECT_EQ(wakes, 0);
    take(100);
    EXPECT_EQ(wakes, 1);
    EXPECT_EQ(pace.after_pass(one_second + 1, doze), Pace::brisk);
    take(100);
    EXPECT_EQ(pace.after_pass(2 * one_second, doze), Pace::brisk);
    EXPECT_EQ(wakes, 1);
    EXPECT_EQ(pace.after_pass(3 * one_second, doze), doze);
}

#ifdef _WIN32
constexpr std::pair system_fact{"system", "Windows"};
#else
constexpr std::pair system_fact{"kernel", "Linux"};
#endif

class Recorded : public testing::Test {
protected:
    Recorded() { start(); }

    void start() {
        RecordingOptions options;
        options.output = folder / "run.visor";
        recording.emplace(options, [](const std::string& text, bool is_problem) { EXPECT_FALSE(is_problem) << text; });
    }

    SnapshotPtr stop() {
        recording.reset();
        return open_capture(folder / "run.visor");
    }

    static std::map<std::string, std::uint64_t> counts(const Snapshot& snapshot) {
        std::map<std::string, std::uint64_t> by_name;
        for (const SiteStatistics& site : zone_statistics(snapshot, always).sites) {
            by_name[snapshot.site(site.site).name] += site.summary.count;
        }
        return by_name;
    }

    static std::vector<Zone> zones_of_only_track(const Snapshot& snapshot) {
        return zones_in(snapshot, snapshot.tracks.begin()->first, always);
    }

    ScratchFolder folder;
    std::optional<Recording> recording;
};

TEST_F(Recorded, EveryZoneOfManyThreadsReachesTheFileWhileAViewReads) {
    std::jthread view([history = recording->history()](const std::stop_token& stop) {
        LaneCache cache(history->cache_bytes());
        for (int round = 0; !stop.stop_requested(); ++round) {
            const SnapshotPtr snapshot = round % 2 == 0 ? history->latest() : history->freeze();
            for (const auto& [id, track] : snapshot->tracks) {
                track_lanes(*snapshot, cache, id, snapshot->range, ms);
            }
        }
    });
    for (int wave = 0; wave < 5; ++wave) {
        std::vector<std::jthread> threads(8);
        for (std::jthread& thread : threads) {
            thread = std::jthread([] {
                VISOR_THREAD_NAME("worker");
                for (int job = 0; job < 5000; ++job) {
                    VISOR_ZONE("job");
                    VISOR_ZONE_DYNAMIC(step, job % 2 == 0 ? "even" : "odd");
                }
            });
        }
    }
    const SnapshotPtr snapshot = stop();
    EXPECT_THAT(counts(*snapshot), ElementsAre(Pair("even", 100'000), Pair("job", 200'000), Pair("odd", 100'000)));
    EXPECT_EQ(snapshot->tracks.size(), 40U);
    EXPECT_EQ(dropped_events(*snapshot), 0U);
    EXPECT_FALSE(snapshot->truncated);
}

TEST_F(Recorded, SleepsAreAsLongAsTheOsClockSays) {
    std::vector<TimeRange> bounds;
    for (const Time length : {ms / 10, 3 * ms, 20 * ms, 250 * ms}) {
        const OsTime before = read_os_time();
        VISOR_ZONE_BEGIN(zone, "sleep");
        const OsTime asleep = read_os_time();
        std::this_thread::sleep_for(std::chrono::nanoseconds(length));
        const OsTime awake = read_os_time();
        VISOR_ZONE_END(zone);
        bounds.push_back({raw(awake) - raw(asleep), raw(read_os_time()) - raw(before)});
    }
    const std::vector<Zone> zones = zones_of_only_track(*stop());
    ASSERT_EQ(zones.size(), bounds.size());
    constexpr Time tolerance = 5000;
    for (std::size_t index = 0; index < zones.size(); ++index) {
        EXPECT_GE(zones[index].end - zones[index].start, bounds[index].start - tolerance);
        EXPECT_LE(zones[index].end - zones[index].start, bounds[index].end + tolerance);
    }
}

TEST_F(Recorded, EachKindOfMarkupArrives) {
    VISOR_THREAD_NAME("game");
    for (int frame = 0; frame < 3; ++frame) {
        VISOR_FRAME();
        VISOR_FRAME_NAMED("physics");
        VISOR_FRAME_BEGIN("audio");
        VISOR_FRAME_END("audio");
    }
    {
        VISOR_ZONE_EX(zone, "load", 0x123456, 0);
        VISOR_ZONE_TEXT(zone, "100%");
        VISOR_ZONE_TEXTF(zone, "%d files", 3);
        VISOR_ZONE_NAMEF(zone, "load %s", "map");
        VISOR_ZONE_VALUE(zone, INT64_MIN);
        VISOR_ZONE_COLOR(zone, 0xABCDEF);
    }
    VISOR_PLOT("enemies", 17);
    VISOR_MESSAGEF(VISOR_SEVERITY_WARNING, "low on %s", "memory");
    const SnapshotPtr snapshot = stop();

    EXPECT_EQ(snapshot->tracks.begin()->second.name, "game");
    const Zone zone = zones_of_only_track(*snapshot).at(0);
    EXPECT_EQ(zone.annotation, (Annotation{"load map", "100%\n3 files", INT64_MIN, 0xABCDEF}));
    const Site& site = snapshot->site(zone.site);
    EXPECT_EQ(std::tie(site.name, site.function, site.file, site.color),
              std::tuple("load", "TestBody", __FILE__, 0x123456U));
    std::map<std::string, std::size_t> frames;
    for (const SiteId set : frame_sets(*snapshot)) {
        frames[snapshot->site(set).name] = frames_in(*snapshot, set, always).size();
    }
    EXPECT_THAT(frames, ElementsAre(Pair("audio", 3), Pair("frame", 2), Pair("physics", 2)));
    EXPECT_EQ(plot_curve(*snapshot, plots(*snapshot).at(0), always, 1).max, 17);
    const Message message = messages_in(*snapshot, always).at(0);
    EXPECT_EQ(std::tie(message.severity, message.text), std::tuple(VISOR_SEVERITY_WARNING, "low on memory"));
}

TEST_F(Recorded, ACategoryCanBeSwitchedEvenInsideItsZone) {
    for (const std::uint32_t mask : {1U, 2U, 3U, 0U}) {
        VISOR_ZONE_EX(one, "one", 0, 1);
        VISOR_SET_CATEGORIES(mask);
        VISOR_ZONE_EX(two, "two", 0, 2);
        VISOR_ZONE("always");
    }
    const SnapshotPtr snapshot = stop();
    EXPECT_THAT(counts(*snapshot), ElementsAre(Pair("always", 4), Pair("one", 3), Pair("two", 2)));
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
}

TEST_F(Recorded, ANameBufferThatIsReusedGivesEachName) {
    std::string name = "name 0";
    for (const char digit : {'1', '2', '1'}) {
        name.back() = digit;
        VISOR_ZONE_DYNAMIC(zone, name);
    }
    EXPECT_THAT(counts(*stop()), ElementsAre(Pair("name 1", 2), Pair("name 2", 1)));
}

TEST_F(Recorded, NamesPastTheLimitAreCountedAndZonesKeepTheirs) {
    for (std::size_t index = 0; index < SiteTable::max_run_time_sites + 2; ++index) {
        VISOR_ZONE_DYNAMIC(zone, std::to_string(index));
    }
    VISOR_PLOT("one too many", 1);
    { VISOR_ZONE("static"); }
    const SnapshotPtr snapshot = stop();
    const std::vector<Zone> zones = zones_of_only_track(*snapshot);
    EXPECT_EQ(snapshot->site(zones.back().site).name, "static");
    EXPECT_EQ(zones[zones.size() - 2].site, SiteId::overflow);
    EXPECT_EQ(zones[zones.size() - 2].annotation.name, "65537");
    EXPECT_EQ(dropped_events(*snapshot), 1U);
}

TEST_F(Recorded, ASaveHasAllThatCameBeforeItAndTheOpenZone) {
    VISOR_ZONE("level");
    { VISOR_ZONE("hitch"); }
    ASSERT_TRUE(recording->save({folder / "saved.visor"}));
    ASSERT_TRUE(wait_until([&] { return std::filesystem::exists(folder / "saved.visor"); }));
    const SnapshotPtr saved = open_capture(folder / "saved.visor");
    EXPECT_THAT(counts(*saved), ElementsAre(Pair("hitch", 1)));
    EXPECT_EQ(zones_of_only_track(*saved).at(0).state, ZoneState::open);
}

TEST_F(Recorded, LocksMemoryAndJobsThatManyThreadsShareAddUp) {
    constexpr int threads = 8;
    constexpr int rounds = 2000;
    VISOR_LOCKABLE(std::shared_timed_mutex, mutex, "queue");
    // MinGW makes the mutex at its first lock. If two threads race for that, one goes on without holding it.
    { const std::unique_lock first(mutex); }
    std::vector<int*> queue;
    const auto work = [&] {
        for (int round = 0; round < rounds; ++round) {
            int* const made = new int;
            VISOR_ALLOC_IN("jobs", made, sizeof *made);
            VISOR_FLOW_SUBMIT("job", made, 0);
            std::unique_lock lock(mutex);
            queue.insert(queue.begin(), made);
            lock.unlock();
            { const std::shared_lock reading(mutex, std::chrono::minutes(1)); }
            lock.lock();
            int* const taken = queue.back();
            queue.pop_back();
            std::this_thread::yield();
            lock.unlock();
            { VISOR_FLOW(taken); }
            VISOR_FREE_IN("jobs", taken);
            delete taken;
        }
    };
    {
        std::array<std::jthread, threads> workers;
        std::ranges::generate(workers, [&] { return std::jthread(work); });
    }
    const SnapshotPtr snapshot = stop();
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
    const LockStatistics lock = lock_statistics(*snapshot, always).at(0);
    EXPECT_EQ(snapshot->site(lock.site).name, "queue");
    EXPECT_EQ(std::tuple(lock.holds, lock.shared_holds), std::tuple(3 * threads * rounds + 1, threads * rounds));
    EXPECT_EQ(flow_statistics(*snapshot, always).at(0).ran.count, threads * rounds);
    EXPECT_THAT(list_of<Pool>(*snapshot), ElementsAre(FieldsAre(testing::_, 0, 0, testing::Ge(sizeof(int)), false)));
}

TEST_F(Recorded, APauseLeavesOutAllButMemoryAndTheEndsOfWhatIsOpen) {
    {
        VISOR_ZONE("around");
        VISOR_PAUSE();
        for (int count = 0; count < 3; ++count) {
            VISOR_ZONE("paused");
            VISOR_MESSAGE(VISOR_SEVERITY_INFO, "paused");
            VISOR_ALLOC(count + 1, 10);
            VISOR_FRAME();
        }
    }
    VISOR_RESUME();
    { VISOR_ZONE("resumed"); }
    const SnapshotPtr snapshot = stop();
    EXPECT_THAT(counts(*snapshot), ElementsAre(Pair("around", 1), Pair("resumed", 1)));
    EXPECT_THAT(message_texts(*snapshot), IsEmpty());
    EXPECT_THAT(frame_sets(*snapshot), IsEmpty());
    EXPECT_EQ(list_of<Pool>(*snapshot).at(0).bytes, 30U);
    EXPECT_EQ(intervals_in<Pause>(*snapshot, always).size(), 1U);
}

TEST_F(Recorded, TagsBudgetsAndParametersReachTheCaptureAndAViewersValueReachesTheGame) {
    VISOR_TAG("map", "cave");
    VISOR_TAG("gone", "soon");
    VISOR_TAG("map", "harbour");
    VISOR_TAG("gone", nullptr);
    VISOR_ZONE_BUDGET("physics", 2.5);
    EXPECT_EQ(VISOR_PARAMETER_INT("enemies", 5, 0, 10), 5);
    EXPECT_TRUE(VISOR_PARAMETER_BOOL("fog", true));
    EXPECT_FALSE(VISOR_PARAMETER_TRIGGER("respawn"));
    set_parameter("enemies", 99);
    set_parameter("fog", 0);
    set_parameter("respawn", 1);
    EXPECT_EQ(VISOR_PARAMETER_INT("enemies", 5, 0, 10), 10);
    EXPECT_FALSE(VISOR_PARAMETER_BOOL("fog", true));
    EXPECT_TRUE(VISOR_PARAMETER_TRIGGER("respawn"));
    EXPECT_FALSE(VISOR_PARAMETER_TRIGGER("respawn"));
    const SnapshotPtr snapshot = stop();
    EXPECT_THAT(list_of<Tag>(*snapshot), ElementsAre(FieldsAre("map", "harbour")));
    EXPECT_THAT(list_of<ZoneBudget>(*snapshot), ElementsAre(FieldsAre("physics", 2'500'000)));
    EXPECT_THAT(list_of<Parameter>(*snapshot).at(0), FieldsAre("enemies", Parameter::Kind::integer, 10, 0, 10));
    EXPECT_THAT(list_of<HostFact>(*snapshot),
                testing::Contains(FieldsAre(system_fact.first, testing::StartsWith(system_fact.second))));
}

TEST_F(Recorded, DeclaredFactsJoinThoseOfTheHostAndReplaceEarlierOnes) {
    DeclaredResolution window;
    DeclaredResolution overlay;
    declare_fact("gpu", "Voodoo");
    declare_fact("gpu", "Voodoo 2");
    window.declare(640, 480);
    overlay.declare(320, 240);
    window.declare(640, 480);
    overlay.declare(0, 0);
    const std::vector<HostFact> facts = list_of<HostFact>(*stop());
    EXPECT_THAT(facts, testing::Contains(FieldsAre(system_fact.first, testing::StartsWith(system_fact.second))));
    EXPECT_THAT(facts, testing::Contains(FieldsAre("gpu", testing::_)).Times(1));
    EXPECT_THAT(facts, testing::Contains(FieldsAre("gpu", "Voodoo 2")));
    EXPECT_THAT(facts, testing::Contains(FieldsAre("resolution", "320x240")));
}

TEST_F(Recorded, ALargeUpsideDownImageIsShrunkAndGoesToItsFrame) {
    constexpr std::uint32_t width = 641;
    constexpr std::uint32_t height = 363;
    constexpr PackedPixel red = 0xFF0000FF;
    constexpr PackedPixel blue = 0xFFFF0000;
    std::vector<PackedPixel> pixels(width * height, red);
    std::fill_n(pixels.begin(), pixels.size() / 2, blue & 0xFFFFFF);
    for (int count = 0; count < 4; ++count) {
        VISOR_FRAME();
        std::this_thread::sleep_for(std::chrono::microseconds(10));
    }
    VISOR_FRAME_IMAGE(&pixels[width * (height - 1)], width, height, -4 * std::ptrdiff_t{width}, 2);
    const SnapshotPtr snapshot = stop();
    const FrameImage image = records_in<FrameImage>(*snapshot, always).at(0);
    EXPECT_EQ(std::tuple(image.width, image.height), std::tuple(214, 121));
    EXPECT_EQ(std::tuple(pixels_of(image).front(), pixels_of(image).back()), std::tuple(red, blue));
    EXPECT_EQ(frames_in(*snapshot, main_frames, {image.time, image.time}).at(0).number, 2U);
}

TEST_F(Recorded, ATotalThatComesLateBelongsToItsFrameAndExplainsIt) {
    const auto report = [](const char* name, std::uint32_t frames_ago, double self_ms) {
        VisorSite site{.name = name};
        visor_site_intern(&site, VISOR_TERMINATED, 0, 0);
        visor_frame_total(&site, frames_ago, 2, self_ms, self_ms + 1);
    };
    for (int frame = 0; frame <= 20; ++frame) {
        VISOR_FRAME();
        std::this_thread::sleep_for(std::chrono::microseconds(10));
        if (frame > 0) report("steady", 1, 500);
    }
    report("grown", 2, 80);
    report("too late", 16, 900);
    report("no number", 2, std::nan(""));
    const SnapshotPtr snapshot = stop();
    const std::vector<TotalStatistics> rows = total_statistics(*snapshot, always);
    ASSERT_EQ(rows.size(), 3U);
    EXPECT_THAT(rows[0], testing::FieldsAre(testing::_, 20, 40, 10'000 * ms, 10'020 * ms, 500 * ms));
    EXPECT_EQ(rows[2].self, 0);

    const Frame frame = frames_in(*snapshot, main_frames, always).at(18);
    Hitch hitch{.start = frame.start, .end = frame.end, .causes = {Cause{.time = 100 * ms}}};
    name_grown_totals(*snapshot, hitch);
    EXPECT_EQ(hitch.causes[0].functions, "grown +80.0 ms");
}

#ifndef _WIN32
TEST_F(Recorded, ABusyThreadIsSampledWhileItRuns) {
    recording->set_sampling(1000);
    ASSERT_TRUE(wait_until([&] {
        for (const Time start = thread_cpu_ns(); thread_cpu_ns() - start < 20 * ms;) {
        }
        return !recording->history()->latest()->streams(BlockType::samples).empty();
    }));
}
#endif

TEST_F(Recorded, TheGamesCpuLoadIsPlotted) {
    ASSERT_TRUE(wait_until([&] {
        for (const Time start = thread_cpu_ns(); thread_cpu_ns() - start < 20 * ms;) {
        }
        const SnapshotPtr snapshot = recording->history()->latest();
        return std::ranges::any_of(plots(*snapshot), [&](SiteId plot) {
            const Site& site = snapshot->site(plot);
            return site.name == "CPU load: game" && site.unit == Unit::percent &&
                   plot_curve(*snapshot, plot, always, 1).max > 0;
        });
    }));
}

TEST_F(Recorded, EachOfManyRecordingsHoldsOnlyItsOwnEvents) {
    const std::jthread busy([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            VISOR_ZONE("outer");
            VISOR_ZONE("inner");
            std::this_thread::yield();
        }
    });
    for (int round = 0; round < 100; ++round) {
        VISOR_MESSAGEF(VISOR_SEVERITY_INFO, "%d", round);
        const SnapshotPtr snapshot = stop();
        ASSERT_THAT(message_texts(*snapshot), ElementsAre(std::to_string(round)));
        VISOR_MESSAGE(VISOR_SEVERITY_INFO, "between recordings");
        start();
    }
}

}  // namespace
}  // namespace visor
