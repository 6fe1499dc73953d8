// Reading captures: whole, cut, damaged, forged and foreign.

#include <random>
#include <sstream>

#include <gmock/gmock.h>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "tests/worker/rig.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/file/signature.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/lanes.hpp"
#include "worker/queries/plots.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::HasSubstr;

// Has the basic types of block, and every part of a zone block. version-1.visor holds the same.
SnapshotPtr example() {
    SyntheticRecording recording;
    const TrackId main = recording.track("main");
    const SiteId outer = recording.site(Site{"outer", "run", "game.cpp", 12, 0x3080FF, true});
    const SiteId inner = recording.site("inner");
    const GpuContextId queue =
        recording.gpu_context({{}, "queue", "Vulkan", 52.08, 36, 40, GpuCalibration::calibrated});
    recording.begin(main, outer, 10);
    recording.annotate(main, {"level 1", "text", -5, 0xFF8000});
    for (Time time = 1000; time < 601'000; time += 1000) {
        recording.begin(main, inner, time);
        if (time == 5000) recording.annotate(main, {"", "fifth"});
        recording.end(main, time + 100 + time % 7000 / 100);
    }
    recording.add(main_frames, Frame{1, 0, 700'000, 30, main});
    recording.add(queue, GpuZone{inner, 500, 900, 300, 0, main, 100, main, 200, {4, 3, 2, 1}});
    recording.builder().add(Series{BlockType::gpu_semaphores, raw(queue)}, GpuSemaphore{900, {7, 8, outer, true}});
    recording.add(outer, PlotPoint{50, 2.5});
    recording.add(Message{60, main, VISOR_SEVERITY_ERROR, "hello"});
    recording.add(Gap{70, 80, main, {}, 3});
    recording.seal();
    recording.end(main, 2 * ms);
    recording.begin(main, outer, 3 * ms);
    return recording.publish();
}

// The answers of all queries.
std::string contents(const Snapshot& snapshot) {
    std::ostringstream out;
    const auto put = [&](const auto&... values) { ((out << values << ' '), ...) << '\n'; };
    put(snapshot.info.program, snapshot.info.frame_budget, snapshot.range.start, snapshot.range.end,
        dropped_events(snapshot));
    LaneCache cache(1 << 20);
    for (const std::uint32_t id : snapshot.streams(BlockType::zones)) {
        put(snapshot.track(TrackId{id}).name, track_lanes(snapshot, cache, TrackId{id}, always, 4 * ms).size());
        for (const Zone& zone : zones_in(snapshot, TrackId{id}, always)) {
            put(zone, zone.annotation.name, zone.annotation.value.value_or(0), zone.annotation.color);
        }
    }
    for (const auto& [id, context, summary, work] : zone_statistics(snapshot, always).sites) {
        const Site& site = snapshot.site(id);
        put(site.name, site.function, site.file, site.line, site.color, site.waiting, summary.count, summary.self);
    }
    for (const auto& [id, context] : snapshot.gpu_contexts) {
        put(context.info.name, context.info.api, context.info.period_ns, context.info.valid_bits, context.zone_count);
        for (const GpuZone& zone : gpu_zones_in(snapshot, id, always)) {
            put(raw(zone.site), zone.start, zone.end, zone.self, zone.recorded_at, zone.submitted_at);
            put(zone.work.draws, zone.work.dispatches, zone.work.transfers, zone.work.barriers);
        }
        for (const auto& [time, use] :
             records_in<GpuSemaphore>(snapshot, {BlockType::gpu_semaphores, raw(id)}, always)) {
            put(time, use.semaphore, use.value, raw(use.name), use.signals);
        }
    }
    for (const FrameCost& cost : frame_costs(snapshot, frames_in(snapshot, main_frames, always))) {
        put(cost.frame.number, cost.frame.end, cost.cpu);
    }
    for (const SiteId plot : plots(snapshot)) {
        put(plot_curve(snapshot, plot, always, 1).max);
    }
    for (const std::string& text : message_texts(snapshot)) {
        put(text);
    }
    return out.str();
}

class Capture : public testing::Test {
protected:
    void SetUp() override {
        OutputFile file;
        ASSERT_TRUE(file.open(path, OutputFile::Mode::create_new));
        write_capture(saved, file);
        bytes = read_file(path);
        for (std::size_t at = file_signature.size(); at < bytes.size(); at += blocks.back()->stored().size()) {
            const Bytes rest(bytes.begin() + static_cast<std::ptrdiff_t>(at), bytes.end());
            const auto size = static_cast<std::ptrdiff_t>(BlockHeader::size + BlockHeader::parse(rest).payload_size);
            blocks.push_back(std::make_shared<const Block>(Bytes(rest.begin(), rest.begin() + size)));
        }
    }

    SnapshotPtr open(std::string_view file) {
        std::filesystem::remove(path);
        write_file(path, file);
        return open_capture(path);
    }

    std::string error_of(std::string_view file) {
        try {
            open(file);
        } catch (const std::runtime_error& error) {
            return error.what();
        }
        return "no error";
    }

    static std::size_t event_blocks(const Snapshot& snapshot) {
        std::size_t count = 0;
        for (const auto& [series, list] : snapshot.series) {
            count += list.size();
        }
        return count;
    }

    const SnapshotPtr saved = example();
    ScratchFolder folder;
    const std::string path = folder / "capture.visor";
    std::string bytes;
    std::vector<BlockPtr> blocks;
};

TEST_F(Capture, OpensAsItWasSaved) {
    const SnapshotPtr opened = open(bytes);
    EXPECT_FALSE(opened->truncated);
    EXPECT_EQ(contents(*opened), contents(*saved));
    EXPECT_THAT(contents(*opened), HasSubstr("3 10-2000000 self 1921990 depth 0 text level 1 -5 16744448"));
}

TEST_F(Capture, StartsLaterIfItsOldestBlocksAreEvictedDuringTheSave) {
    OutputFile file;
    ASSERT_TRUE(file.open(path, OutputFile::Mode::claim));
    write_capture(example(), file);
    EXPECT_EQ(open_capture(path)->range, (TimeRange{600'150, 3 * ms}));
}

TEST_F(Capture, OfFormatVersion1StillOpensWhole) {
    const SnapshotPtr opened = open_capture(FIXTURES "/version-1.visor");
    EXPECT_FALSE(opened->truncated);
    EXPECT_EQ(contents(*opened), contents(*saved));
}

TEST_F(Capture, CutAnywhereOpensUpToItsLastWholeBlock) {
    for (std::size_t size = 1; size < bytes.size(); ++size) {
        std::size_t whole = 0;
        std::size_t end = file_signature.size();
        for (const BlockPtr& block : blocks) {
            end += block->stored().size();
            if (end <= size && is_events(block->series().type)) ++whole;
        }
        const SnapshotPtr opened = open(bytes.substr(0, size));
        ASSERT_TRUE(opened->truncated) << size;
        ASSERT_EQ(event_blocks(*opened), whole) << size;
    }
}

TEST_F(Capture, WithZerosWhereAPowerCutLostItsEndIsTruncated) {
    for (std::size_t size = file_signature.size(); size < bytes.size() - 8; size += 37) {
        ASSERT_TRUE(open(bytes.substr(0, size) + std::string(4096, '\0'))->truncated) << size;
        ASSERT_TRUE(open(bytes.substr(0, size) + std::string(bytes.size() - size, '\0'))->truncated) << size;
    }
}

TEST_F(Capture, DamagedAnywhereIsRefusedWithTheCause) {
    for (std::size_t at = file_signature.size(); at < bytes.size(); ++at) {
        std::string damaged = bytes;
        damaged[at] ^= 0x10;
        ASSERT_THAT(error_of(damaged), testing::AllOf(HasSubstr(path), HasSubstr("checksum"))) << at;
    }
}

TEST_F(Capture, ThatIsNoneIsRefusedWithTheCause) {
    EXPECT_THAT(error_of(""), HasSubstr("it is empty"));
    EXPECT_THAT(error_of("{\"traceEvents\": []}"), HasSubstr("not a Visor capture"));
    EXPECT_THAT(error_of(bytes + bytes), HasSubstr("other data follows"));
    bytes[magic_size] = 2;
    EXPECT_THAT(error_of(bytes), HasSubstr("format version 2"));
    EXPECT_THAT([&] { open_capture(folder / "absent"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("No such file")));
    EXPECT_THAT([&] { open_capture(folder.path()); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("directory")));
}

TEST_F(Capture, WithABlockOfAnUnknownTypeOpensWithoutIt) {
    const Block unknown({BlockType{999}}, {}, 1, Bytes{1, 2, 3});
    bytes.insert(file_signature.size(), std::string(unknown.stored().begin(), unknown.stored().end()));
    EXPECT_EQ(contents(*open(bytes)), contents(*saved));
}

// The sanitizers are what see most faults here.
TEST_F(Capture, WithWrongContentsUnderRightChecksumsIsRefusedOrReadSafely) {
    std::mt19937 random(1);
    int refused = 0;
    constexpr int attempts = 1500;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        std::vector<BlockPtr> forged = blocks;
        BlockPtr& block = forged[random() % forged.size()];
        Bytes payload(block->payload().begin(), block->payload().end());
        if (payload.empty()) continue;
        const auto at = payload.begin() + static_cast<std::ptrdiff_t>(random() % payload.size());
        if (attempt % 3 == 0) {
            payload.insert(at, 1 + random() % 9, 0xFF);
        } else {
            *at = static_cast<std::uint8_t>(random());
        }
        block = std::make_shared<const Block>(block->series(), block->range(), block->header().count, payload);
        try {
            Snapshot snapshot;
            for (const BlockPtr& next : forged) {
                snapshot.add(next);
            }
            contents(snapshot);
        } catch (const FormatError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, attempts / 10);
}

}  // namespace
}  // namespace visor
