// The public macros on real threads, with the real clock and the collector's own thread.

#include "worker/recording.hpp"

#include <gmock/gmock.h>
#include <visor/visor.hpp>

#include "client/clock.hpp"
#include "tests/support/process.hpp"
#include "tests/worker/rig.hpp"
#include "worker/file/capture_reader.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/lanes.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/plots.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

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

TEST_F(Recorded, EachOfManyRecordingsHoldsOnlyItsOwnEvents) {
    const std::jthread busy([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            VISOR_ZONE("outer");
            VISOR_ZONE("inner");
            std::this_thread::yield();
        }
    });
    for (int round = 0; round < 50; ++round) {
        VISOR_MESSAGEF(VISOR_SEVERITY_INFO, "%d", round);
        const SnapshotPtr snapshot = stop();
        ASSERT_THAT(message_texts(*snapshot), ElementsAre(std::to_string(round)));
        VISOR_MESSAGE(VISOR_SEVERITY_INFO, "between recordings");
        start();
    }
}

}  // namespace
}  // namespace visor
