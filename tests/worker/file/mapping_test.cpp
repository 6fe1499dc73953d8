// Captures that stay open: their mapping, annotations, progress and compression.

#ifdef __linux__
#include <sys/resource.h>
#include <sys/stat.h>
#endif

#include <atomic>
#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "tests/worker/rig.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/file/capture_file.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/file/excerpt.hpp"
#include "worker/file/signature.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class OpenFile : public testing::Test {
protected:
    OpenFile() {
        use_cores(4);
        const SiteId update = recording.site("update");
        for (Time time = 0; time < 20 * second; time += ms) {
            recording.zone(main, update, time, time + time * 7919 % 900'001);
            if (time % (200 * ms) == 0)
                recording.add(Message{time, main, VISOR_SEVERITY_INFO, "at " + std::to_string(time)});
            if (time % (500 * ms) == 0) recording.seal();
        }
        saved = recording.publish();
        save_capture(saved, path);
    }

    std::vector<Note> stored_notes() { return list_of<Note>(*open_capture(path)); }

    SyntheticRecording recording;
    const TrackId main = recording.track("main");
    SnapshotPtr saved;
    ScratchFolder folder;
    const std::string path = folder / "capture.visor";
    const std::vector<Note> notes{{second, 3 * second, "100% größe\n##"}, {9 * second, 9 * second, "here"}};
};

#ifdef __linux__
TEST_F(OpenFile, IsMappedForAsLongAsASnapshotIsHeld) {
    SnapshotPtr opened = open_capture(path);
    EXPECT_THAT(read_file("/proc/self/maps"), HasSubstr(path));
    EXPECT_EQ(described_zones(*opened, main), described_zones(*saved, main));
    opened.reset();
    EXPECT_THAT(read_file("/proc/self/maps"), testing::Not(HasSubstr(path)));
}
#endif

TEST_F(OpenFile, OutlivesItsReplacement) {
    CaptureFile file(path);
    save_capture(std::make_shared<const Snapshot>(excerpt(*file.latest(), {0, second})), path);
    EXPECT_FALSE(file.has_changed());
    EXPECT_EQ(described_zones(*file.latest(), main), described_zones(*saved, main));
    EXPECT_THAT([&] { file.store_notes(notes); }, ThrowsMessage<std::runtime_error>(HasSubstr("has been replaced")));
    EXPECT_EQ(open_capture(path)->range, (TimeRange{0, second}));
}

#ifdef __linux__
TEST_F(OpenFile, ThatIsCutShortUnderItsReaderIsKnownToHaveChangedAndCrashesNothing) {
    CaptureFile file(path);
    file.check_unchanged();
    std::filesystem::resize_file(path, 5000);
    // What is gone reads as zeros, which are either no zones or a fault in the format.
    try {
        EXPECT_NE(described_zones(*file.latest(), main), described_zones(*saved, main));
    } catch (const FormatError&) {
    }
    EXPECT_TRUE(file.has_changed());
    EXPECT_THROW(file.check_unchanged(), std::runtime_error);
}

TEST_F(OpenFile, CanComeThroughAPipe) {
    const std::string pipe = folder / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const std::jthread writer([&] { write_file(pipe, read_file(path)); });
    EXPECT_EQ(described_zones(*open_capture(pipe), main), described_zones(*saved, main));
}
#endif

TEST_F(OpenFile, StoresAnnotationsInPlaceOfTheEarlierOnes) {
    CaptureFile first(path);
    first.store_notes(notes);
    EXPECT_EQ(stored_notes(), notes);
    const std::string annotated = read_file(path);

    CaptureFile again(path);
    again.store_notes({});
    EXPECT_THAT(stored_notes(), testing::IsEmpty());
    EXPECT_EQ(list_of<Note>(*again.latest()), notes);
    again.store_notes(notes);
    EXPECT_EQ(read_file(path), annotated);
    EXPECT_FALSE(first.has_changed());
    EXPECT_EQ(described_zones(*open_capture(path), main), described_zones(*saved, main));
    EXPECT_EQ(open_capture(path)->range, saved->range);
}

#ifdef __linux__
TEST_F(OpenFile, StaysAsItWasIfTheDiskHasNoRoomForAnnotations) {
    const std::string before = read_file(path);
    CaptureFile file(path);
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{before.size() + 10, RLIM_INFINITY};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    EXPECT_THAT([&] { file.store_notes(notes); }, ThrowsMessage<std::runtime_error>(HasSubstr("cannot write it")));
    EXPECT_EQ(read_file(path), before);
}
#endif

TEST_F(OpenFile, KeepsItsAnnotationsThroughASaveAndAnExcerpt) {
    CaptureFile(path).store_notes(notes);
    save_capture(open_capture(path), path, {3});
    EXPECT_EQ(stored_notes(), notes);
    save_capture(std::make_shared<const Snapshot>(excerpt(*open_capture(path), {2 * second, 5 * second})), path);
    EXPECT_THAT(stored_notes(), testing::ElementsAre(Note{2 * second, 3 * second, notes[0].text}));
}

TEST_F(OpenFile, OfFormatVersion1HasItsAnnotations) {
    EXPECT_THAT(list_of<Note>(*open_capture(FIXTURES "/version-1-notes.visor")),
                testing::ElementsAre(Note{ms, 3 * ms, notes[0].text}));
}

TEST_F(OpenFile, ThatIsTruncatedStaysSoThroughASave) {
    std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
    CaptureFile file(path);
    EXPECT_THAT([&] { file.store_notes(notes); }, ThrowsMessage<std::runtime_error>(HasSubstr("it is truncated")));
    save_capture(file.latest(), folder / "copy.visor");
    EXPECT_TRUE(open_capture(folder / "copy.visor")->truncated);
    EXPECT_FALSE(excerpt(*file.latest(), {0, second}).truncated);
}

TEST_F(OpenFile, IsSmallerAtAHigherLevelAndSaysTheSame) {
    const std::string small = folder / "small.visor";
    save_capture(open_capture(path), small, {max_zstd_level});
    EXPECT_LT(std::filesystem::file_size(small), std::filesystem::file_size(path));
    EXPECT_EQ(described_zones(*open_capture(small), main), described_zones(*saved, main));
    EXPECT_EQ(message_texts(*open_capture(small)), message_texts(*saved));
}

TEST_F(OpenFile, ReportsProgressAndLeavesNothingWhenCancelled) {
    Progress reading;
    const SnapshotPtr opened = CaptureFile(path, &reading).latest();
    EXPECT_EQ(reading.done, std::filesystem::file_size(path));
    EXPECT_EQ(reading.total, reading.done);

    const std::string before = read_file(path);
    Progress cancelled{.cancelled = true};
    EXPECT_THROW(CaptureFile(path, &cancelled), Cancelled);
    EXPECT_THROW(save_capture(opened, path, {5, &cancelled}), Cancelled);
    EXPECT_EQ(read_file(path), before);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(OpenFile, PastALimitIsRefusedWithIt) {
    const auto open_with = [&](const BlockPtr& block) {
        write_file(path, std::string(file_signature.begin(), file_signature.end()) +
                             std::string(block->stored().begin(), block->stored().end()));
        open_capture(path);
    };
    const auto refusal = [](const char* text) { return ThrowsMessage<std::runtime_error>(HasSubstr(text)); };
    EXPECT_THAT([&] { open_with(encode_track({.name = std::string(3000, 'x')})); }, refusal("over 2 KB"));
    const Series list{BlockType::list, raw(BlockType::tags)};
    EXPECT_THAT([&] { open_with(std::make_shared<const Block>(list, TimeRange(), 1, Bytes(5 << 20))); },
                refusal("over 4 MB"));
}

TEST(ParallelFor, UsesEachCoreAndPassesOnTheFirstFailure) {
    use_cores(3);
    // Not a std::latch, which can miss its wake-up under MinGW.
    std::atomic<int> arrived = 0;
    std::vector<int> calls(100);
    parallel_for(calls.size(), [&](std::size_t index) {
        if (index < 3) {
            ++arrived;
            EXPECT_TRUE(wait_until([&] { return arrived == 3; }));
        }
        ++calls[index];
    });
    EXPECT_THAT(calls, testing::Each(1));
    const auto fail_from_7 = [](std::size_t index) {
        if (index >= 7) throw std::runtime_error(std::to_string(index));
    };
    EXPECT_THAT([&] { parallel_for(100, fail_from_7); }, ThrowsMessage<std::runtime_error>(testing::StrEq("7")));
}

}  // namespace
}  // namespace visor
