// What Tracy's own client sent, against what Tracy's own tools made of it.

#include <sstream>

#include <fmt/core.h>

#include "tests/worker/tracy/viewing.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/zones.hpp"

namespace visor::tracy_wire {
namespace {

class TracyRecording : public testing::TestWithParam<std::uint32_t> {
protected:
    static std::string file(std::string_view ending) {
        return read_file(fmt::format("{}/basic-{}.{}", TRACY_RECORDINGS, GetParam(), ending));
    }

    // With only those of its columns.
    static std::vector<std::string> rows(std::string_view ending, const std::set<int>& columns) {
        std::vector<std::string> all;
        std::istringstream lines(file(ending));
        for (std::string line; std::getline(lines, line);) {
            std::istringstream fields(line);
            std::string& row = all.emplace_back();
            int column = 0;
            for (std::string field; std::getline(fields, field, ',');) {
                if (columns.contains(column++)) row += (row.empty() ? "" : ",") + field;
            }
        }
        all.erase(all.begin());
        return all;
    }

    static void expect_tracys_figures(const Viewed& viewed) {
        ASSERT_EQ(viewed.status.phase, Phase::ended) << viewed.status.problem;
        const Snapshot& seen = *viewed.snapshot;
        std::vector<std::string> zones;
        for (const SiteStatistics& each : zone_statistics(seen, always).sites) {
            const Site& site = seen.site(each.site);
            const Summary& sum = each.summary;
            zones.push_back(fmt::format("{},{},{},{},{},{},{}", site.name, site.file, site.line, sum.total, sum.count,
                                        sum.min, sum.max));
        }
        EXPECT_THAT(zones, testing::UnorderedElementsAreArray(rows("zones.csv", {0, 1, 2, 3, 5, 7, 8})));
        std::vector<std::string> messages;
        for (const Message& message : messages_in(seen, always)) {
            messages.push_back(fmt::format("{},{}", message.text, message.time));
        }
        EXPECT_EQ(messages, rows("messages.csv", {0, 1}));
        std::vector<std::string> gpu;
        for (const auto& [id, context] : seen.gpu_contexts) {
            for (const GpuZone& zone : gpu_zones_in(seen, id, always)) {
                const Site& site = seen.site(zone.site);
                gpu.push_back(fmt::format("{},{},{},{}", site.name, site.file, zone.start, zone.end - zone.start));
            }
        }
        EXPECT_EQ(gpu.size(), 60U);
        EXPECT_THAT(gpu, testing::UnorderedElementsAreArray(rows("gpu.csv", {0, 1, 2, 3})));
    }
};

INSTANTIATE_TEST_SUITE_P(, TracyRecording, testing::Values(76U, 82U));

TEST_P(TracyRecording, HasTracysFigures) {
    const Viewed viewed = view(file("client.bin"), GetParam());
    expect_tracys_figures(viewed);
    const Snapshot& seen = *viewed.snapshot;
    EXPECT_EQ(seen.info.program, fmt::format("basic-{}", GetParam()));
    EXPECT_EQ(frame_times_in(seen, main_frames, always).size(), 19U);
    std::size_t holds_in_their_zone = 0;
    for (const LockUse& use : lock_uses_in(seen, always, false)) {
        holds_in_their_zone += seen.site(use.zone).name == "job" ? 1 : 0;
    }
    EXPECT_EQ(holds_in_their_zone, 90U);
    EXPECT_FALSE(list_of<Pool>(seen).empty());
    EXPECT_EQ(frame_sets(seen).size(), 3U);
}

TEST_P(TracyRecording, LoadsWhenPlayedToAViewerOfAnyVersion) {
    expect_tracys_figures(view(file("client.bin")));
}

TEST_P(TracyRecording, KeepsWhatCameBeforeItWasCutOff) {
    const Viewed viewed = view(file("client.bin").substr(0, 12'000));
    EXPECT_EQ(viewed.status.phase, Phase::lost);
    EXPECT_TRUE(viewed.snapshot->truncated);
    EXPECT_FALSE(zone_statistics(*viewed.snapshot, always).sites.empty());
}

TEST_P(TracyRecording, GivesBlocksThatCanBeReadWhateverIsDamaged) {
    const std::string whole = file("client.bin");
    std::mt19937 random(GetParam());
    int refused = 0;
    for (int round = 0; round < 100; ++round) {
        std::string damaged = whole;
        for (int byte = 0; byte < 3; ++byte) {
            damaged[random() % damaged.size()] = static_cast<char>(random());
        }
        const Viewed viewed = view(damaged);
        refused += viewed.status.phase != Phase::ended ? 1 : 0;
        EXPECT_NO_THROW({
            zone_statistics(*viewed.snapshot, always);
            gpu_zone_statistics(*viewed.snapshot, always);
            lock_statistics(*viewed.snapshot, always);
            records_in<FrameImage>(*viewed.snapshot, always);
        }) << round;
    }
    EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace visor::tracy_wire
