#include <gmock/gmock.h>

#include <random>

#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "tests/worker/foreign/importing.hpp"
#include "worker/foreign/export.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/zone_lists.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string exported(const Snapshot& snapshot, const std::string& name, TimeRange range = {0, max_time}) {
    const ScratchFolder folder;
    Progress progress;
    export_events(snapshot, range, exporter_for(name), folder / name, progress);
    return read_file(folder / name);
}

SnapshotPtr one_of_each_kind() {
    SyntheticRecording recording;
    const TrackId main = recording.track("main \"1\"");
    const TrackId other = recording.track("other");
    const SiteId update = recording.site({"", "update", "game.cpp", 12, 0x102030, true});
    recording.begin(main, update, 1000);
    recording.annotate(main, {"=own name", "two\nlines, \"é\"", -5});
    recording.zone(main, recording.site("inner"), 1001, 1500);
    recording.end(main, 2000);
    recording.zone(other, update, 3000, 3500);
    const GpuContextId queue = recording.gpu_context({.name = "queue"});
    recording.add(queue, GpuZone{recording.site("pass"), 2100, 2900, 500, 0});
    recording.add(queue, GpuZone{recording.site("draw"), 2200, 2500, 300, 1});
    recording.add(SiteId::none, Frame{7, 1000, 4000, 200, main});
    recording.add(recording.site("heat"), PlotPoint{1100, 0.1});
    recording.add(Message{1200, other, VISOR_SEVERITY_ERROR, "oops"});
    recording.add(Gap{3600, 3700, other, {}, 9});
    BlockBuilder& builder = recording.builder();
    builder.add(Span{1300, 3200, 1, recording.site("load"), main, other, ZoneState::whole, "cave.png"});
    builder.add(Flow{1400, 3000, 3500, 1, 0, recording.site("task"), main, other});
    builder.add(Section{1000, 3900, 2, ZoneState::whole, "level", "caves"});
    builder.add(Bookmark{1500, "here"});
    recording.seal();
    return recording.publish();
}

// Over several blocks, with zones that span them, touch, and have the same times.
SnapshotPtr random_nesting() {
    SyntheticRecording recording;
    const TrackId track = recording.track("main");
    const std::array sites{recording.site("a"), recording.site("b"), recording.site("c")};
    std::mt19937 random(5);
    Time now = 0;
    int depth = 0;
    for (int step = 0; step < 6000; ++step) {
        if (depth == 0 || (depth < 12 && random() % 2 == 0)) {
            recording.begin(track, sites.at(random() % 3), now += static_cast<Time>(random() % 2));
            ++depth;
        } else {
            recording.end(track, now += 1 + static_cast<Time>(random() % 900));
            for (--depth; depth > 0 && random() % 4 == 0; --depth) {
                recording.end(track, now);
            }
        }
        if (step % 500 == 0) recording.seal();
    }
    recording.begin(track, sites[0], now);
    recording.zone(track, sites[1], now + 1, now + 2);
    recording.seal();
    return recording.publish();
}

TEST(Export, EachKindComesBackFromChromesFormatAsItWas) {
    const SnapshotPtr original = one_of_each_kind();
    const Imported back(exported(*original, "trace.json"));
    EXPECT_EQ(event_lines(*original).size(), 13U);
    EXPECT_EQ(back.lines, event_lines(*original));
    EXPECT_THAT(back.remarks, testing::IsEmpty());
    EXPECT_EQ(dropped_events(back.snapshot), 9U);
    EXPECT_THAT(back.snapshot.site(zones_in(back.snapshot, TrackId{1}, {0, max_time}).at(0).site),
                testing::FieldsAre("", "update", "game.cpp", 12, 0x102030, true, Unit::none, false));
}

TEST(Export, EveryZoneComesBackWithItsDepthAndSelfTime) {
    const SnapshotPtr original = random_nesting();
    const Imported back(exported(*original, "trace.JSON"));
    EXPECT_EQ(back.lines, event_lines(*original));
    EXPECT_THAT(back.lines, testing::Contains(HasSubstr(" cut ")));
}

TEST(Export, ARangeHasTheEventsThatOverlapItUncut) {
    EXPECT_THAT(
        event_lines(Imported(exported(*one_of_each_kind(), "trace.json", {1600, 3100})).snapshot, EventRow::Kind::zone),
        ElementsAre(HasSubstr("1000-2000"), HasSubstr("3000-3500")));
}

TEST(Export, CsvHasARowForEachEventAndTextStaysText) {
    EXPECT_EQ(exported(*one_of_each_kind(), "events.csv", {0, 1250}),
              R"(kind,track,name,file,line,start_ns,duration_ns,self_ns,depth,state,number,value,text
zone,"main ""1""","'=own name","game.cpp",12,1000,1000,501,0,whole,-5,,"two\nlines, ""é"""
zone,"main ""1""","inner","game.cpp",1,1001,499,499,1,whole,,,
frame,"main ""1""","frame","",0,1000,3000,2800,,whole,7,,
section,"","caves",,,1000,2900,,,whole,,,"level"
plot,"","heat","game.cpp",1,1100,0,,,whole,,0.1,
message,"other","",,,1200,0,,,whole,4,,"oops"
)");
}

TEST(ZoneLists, AgreeWithDecodingAllZonesAtOnce) {
    const SnapshotPtr snapshot = random_nesting();
    const TrackId track = snapshot->tracks.begin()->first;
    for (const TimeRange range : {snapshot->range, TimeRange{300'000, 700'000}}) {
        const std::vector<Zone> all = zones_in(*snapshot, track, range);
        std::vector<Zone> visited;
        visit_zones(*snapshot, track, range, [&](const Zone& zone) { visited.push_back(zone); });
        EXPECT_EQ(visited, all);

        const SiteId site = all.front().site;
        std::vector<TimeRange> times;
        std::map<SiteId, Time> children;
        std::vector<SiteId> path;
        for (const Zone& zone : all) {
            path.resize(zone.depth);
            const bool counts = zone.state == ZoneState::whole && range.contains(range_of(zone));
            if (counts && zone.site == site) times.push_back(range_of(zone));
            if (counts && !path.empty() && path.back() == site) children[zone.site] += zone.end - zone.start;
            path.push_back(zone.site);
        }
        EXPECT_EQ(zone_times(*snapshot, {range}, {site}), times);
        std::map<SiteId, Time> found;
        for (const SiteStatistics& child : child_statistics(*snapshot, {range}, {site})) {
            found[child.site] = child.summary.total;
        }
        EXPECT_EQ(found, children);
    }
}

}  // namespace
}  // namespace visor
