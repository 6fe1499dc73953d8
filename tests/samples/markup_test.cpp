// What the reports say about the sample: each of its hitches, and the rest of its markup.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/samples/sample_run.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

constexpr int hitch_frame = 20;
// Well above what a busy machine adds to the frames around it, which would join it in one hitch.
constexpr int hitch_ms = 1000;

Json report(const char* command, const SampleRun& sample, Words flags = {}) {
    flags.insert(flags.begin(), {built("bin/visor"), command, sample.output(), "--json"});
    return Json::parse(run(flags).out);
}

Json entry(const Json& list, const Json& value, const char* key = "name") {
    for (const Json& each : list) {
        if (each.at(key) == value) return each;
    }
    throw std::runtime_error("no " + value.dump() + " in " + list.dump(2));
}

class SampleHitch : public testing::Test {
protected:
    // Noise makes other hitches, so this one is picked by its frame.
    void cause_hitch(const char* kind) {
        SampleRun sample(Launch::directly,
                         {"--hitch", kind, "--hitch-every", std::to_string(hitch_frame), "--frames",
                          std::to_string(hitch_frame + 8), "--hitch-length", std::to_string(hitch_ms)});
        capture = sample.finish();
        hitch = entry(report("hitches", sample).at("hitches"), hitch_frame, "frame");
        cause = hitch.at("causes").at(0);
        stats = report("stats", sample);
    }

    void TearDown() override {
        if (HasFailure()) std::puts(hitch.dump(2).c_str());
    }

    // Of the thread that ran the one zone of this name.
    std::string thread_of(const std::string& zone_name) const {
        for (const auto& [id, track] : capture->tracks) {
            for (const Zone& zone : zones_in(*capture, id, capture->range)) {
                if (capture->site(zone.site).name == zone_name) return track.name;
            }
        }
        throw std::runtime_error("no zone " + zone_name);
    }

    Json identity() const { return {cause["name"], cause["kind"], cause["thread"], cause["route"], cause["via"]}; }

    SnapshotPtr capture;
    Json hitch;
    Json cause;
    Json stats;
};

TEST_F(SampleHitch, AHeldLockIsBlamedOnWhatItsHolderDid) {
    cause_hitch("lock");
    const std::string holder = thread_of("Write to disk");
    EXPECT_THAT(holder, testing::StartsWith("Worker "));
    EXPECT_EQ(identity(), Json({"Write to disk", "zone", holder, "lock", "Progress"}));
    EXPECT_GT(cause["time_ns"], hitch_ms * millisecond / 2);
    EXPECT_THAT(hitch["line"], HasSubstr(holder + ", holding lock Progress"));

    const Json blocked = entry(stats["locks"], "Progress").at("blocked").at(0);
    EXPECT_EQ(Json({blocked["waiter"], blocked["holder"], blocked["holder_zone"]}),
              Json({"Main", holder, "Save game"}));
    EXPECT_GE(entry(stats["spans"], "Autosave")["total_ns"], hitch_ms * millisecond);
    EXPECT_NO_THROW(entry(stats["bookmarks"], "Hitch: a held lock", "text"));
}

TEST_F(SampleHitch, ASlowJobIsBlamedAndNotTheLongerOneBesideIt) {
    cause_hitch("job");
    const std::string worker = thread_of("Plan routes");
    EXPECT_THAT(worker, testing::StartsWith("Worker "));
    EXPECT_EQ(identity(), Json({"Plan routes", "zone", worker, "job", "Frame work"}));
    EXPECT_GT(cause["time_ns"], hitch_ms * millisecond / 2);

    const Zone slow = zones_named(*capture, "Plan routes").at(0);
    const Zone background = zones_named(*capture, "Compress replay").at(0);
    EXPECT_TRUE(background.start < slow.end && slow.end < background.end);
    EXPECT_THAT(hitch.dump(), testing::Not(HasSubstr("Compress replay")));
}

TEST_F(SampleHitch, AnAllocationBurstIsCounted) {
    cause_hitch("allocations");
    EXPECT_EQ(identity(), Json({"Write telemetry", "zone", "Main", "direct", nullptr}));
    EXPECT_GT(cause["allocations"], 1000);
    EXPECT_EQ(cause["allocations"], entry(entry(stats["pools"], "heap")["zones"], "Write telemetry")["allocations"]);
    EXPECT_THAT(hitch["line"], testing::EndsWith(" allocations"));
}

TEST_F(SampleHitch, ASlowGpuPassIsBlamedAndNotTheWaitForIt) {
    cause_hitch("gpu");
    EXPECT_EQ(hitch["on_gpu"], true);
    EXPECT_EQ(identity(), Json({"Bake reflections", "gpu_zone", "Graphics", "direct", nullptr}));
    EXPECT_EQ(cause["time_ns"], entry(stats["gpu_zones"], "Bake reflections")["total_ns"]);
}

TEST(SampleMarkup, EachKindReachesTheStatistics) {
    constexpr int count = 40;
    SampleRun sample(Launch::directly, {"--frames", std::to_string(count)});
    sample.finish();
    Json stats = report("stats", sample);

    const Json progress = entry(stats["locks"], "Progress");
    EXPECT_EQ(progress["holds"], 2 * count);
    EXPECT_EQ(progress["shared_holds"], count);
    const Json scratch = entry(stats["pools"], "Tick scratch");
    EXPECT_EQ(scratch["allocations"], 2 * count);
    EXPECT_EQ(scratch["live_allocations"], 2);
    EXPECT_GT(entry(stats["pools"], "heap")["allocations_per_frame"]["mean"], 1);
    const Json fiber = entry(stats["threads"], "Wave script").at("fiber");
    EXPECT_EQ(fiber["runs"], count);
    EXPECT_GT(fiber["threads"].size(), 1U);
    EXPECT_EQ(entry(stats["flows"], "Frame work")["count"], 13 * count);
    EXPECT_EQ(stats["frame_image_count"], count - 3);  // the first is of no frame, and two are in flight at the end
    EXPECT_EQ(stats["tags"]["map"], "Sector 0");
    EXPECT_GT(entry(stats["budgets"], "Update")["mean_ns"], 0);
    EXPECT_EQ(entry(stats["parameters"], "Drones")["value"], 1000);
    EXPECT_EQ(entry(stats["parameters"], "Invulnerable")["value"], false);
    EXPECT_EQ(entry(stats["parameters"], "Hitch: a slow job")["kind"], "trigger");
    EXPECT_EQ(report("stats", sample, {"--section", "amber"})["frames"]["count"], count - 1);
    // Where Visor reports wrong markup.
    EXPECT_EQ(stats["message_counts"]["warning"], 0);
    EXPECT_EQ(stats["message_counts"]["error"], 0);
}

TEST(SampleMarkup, KeysMarkAHitchAndPauseTheRecording) {
    SampleRun sample(Launch::directly, {"--paused"});
    sample.wait_for_first_frame();
    sample.desktop.press("2");
    sample.desktop.press("m");
    ASSERT_TRUE(
        wait_until([&] { return sample.printed().find("Ready to upload, saved by itself: /") != std::string::npos; }));
    sample.desktop.press("r");
    sample.desktop.press("r");
    sample.quit();

    Json stats = report("stats", sample);
    EXPECT_EQ(stats["pauses"]["count"], 1);
    EXPECT_EQ(entry(stats["zones"], "Plan routes")["count"], 1);
    EXPECT_NO_THROW(entry(report("hitches", sample)["hitches"], true, "requested"));
}

}  // namespace
}  // namespace visor
