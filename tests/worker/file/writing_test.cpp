// Writing captures when the disk, the folder or another process is in the way.

#ifdef __linux__
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <regex>

#include <gmock/gmock.h>

#include "client/platform.hpp"
#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/worker/rig.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/file/output_stream.hpp"
#include "worker/file/saver.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Writing : public testing::Test {
protected:
    static SnapshotPtr snapshot_of(const std::string& program) {
        return std::make_shared<const Snapshot>(Snapshot{{program}});
    }

    static void complete(OutputStream& stream, const std::string& program) {
        stream.add(encode_info({program}));
        stream.add(encode_range(BlockType::end, {}));
    }

    ScratchFolder folder;
    std::vector<std::string> problems;  // read only once the threads are joined
    const Announce announce = [this](const std::string& text, bool is_problem) {
        if (is_problem) problems.push_back(text);
    };
};

TEST_F(Writing, AMissingFolderGivesOneMessage) {
    const std::string path = folder / "absent/run.visor";
    {
        OutputStream stream(path, announce);
        complete(stream, "game");
    }
    EXPECT_THAT(problems, ElementsAre(HasSubstr(path + ": No such file")));
}

#ifdef __linux__
TEST_F(Writing, AFullDiskGivesOneMessage) {
    {
        OutputStream stream("/dev/full", announce);
        complete(stream, "game");
    }
    EXPECT_THAT(problems, ElementsAre(HasSubstr("No space left")));
}
#endif

TEST_F(Writing, AnOutputReplacesAFileThatAViewerHasOpenAndLeavesNoOther) {
    const std::string path = folder / "run.visor";
    SnapshotPtr viewed;
    for (const char* program : {"first", "second"}) {
        {
            OutputStream stream(path, announce);
            complete(stream, program);
        }
        if (!viewed) viewed = open_capture(path);
    }
    EXPECT_EQ(open_capture(path)->info.program, "second");
    viewed.reset();
    EXPECT_THAT(problems, ElementsAre());
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Writing, ASecondWriterOfAnOutputGetsAFileOfItsOwn) {
    const std::string path = folder / "run.visor";
    write_file(path, std::string(10'000, 'x'));
    {
        OutputStream first(path, announce);
        complete(first, "first");
        ASSERT_TRUE(wait_until([&] { return read_file(path).find("first") != std::string::npos; }));
        OutputStream later(path, announce);
        complete(later, "later");
    }
    EXPECT_EQ(open_capture(path)->info.program, "first");
    EXPECT_EQ(open_capture(folder / ("run." + std::to_string(os_process_id()) + ".visor"))->info.program, "later");
}

#ifdef __linux__
TEST_F(Writing, WhatAStalledDiskCannotTakeIsCountedAsAGap) {
    const std::string pipe = folder / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
    constexpr Time zones = 20'000;
    std::optional<OutputStream> stream(std::in_place, pipe, announce, 10'000);
    BlockBuilder builder([&](const BlockPtr& block) { stream->add(block); });
    ZoneEncoder& encoder = builder.add_track({TrackId{1}}, 0);
    for (Time zone = 0; zone < zones; ++zone) {
        encoder.begin(SiteId{3}, 10 * zone);
        encoder.end(10 * zone + 5);
        if (zone % 10 == 9) builder.seal();
    }
    stream->add(encode_range(BlockType::end, {0, 10 * zones}));

    std::string bytes;
    {
        const std::jthread closer([&] { stream.reset(); });
        std::array<char, 4096> buffer{};
        pollfd readable{reader, POLLIN};
        for (ssize_t got = 0; poll(&readable, 1, -1) == 1 && (got = read(reader, buffer.data(), buffer.size())) > 0;) {
            bytes.append(buffer.data(), got);
        }
        close(reader);
    }
    write_file(folder / "run.visor", bytes);
    const SnapshotPtr opened = open_capture(folder / "run.visor");
    EXPECT_FALSE(opened->truncated);
    EXPECT_GT(dropped_events(*opened), 0U);
    EXPECT_EQ(zone_statistics(*opened, always).zones_per_track.at(TrackId{1}) + dropped_events(*opened) / 2, zones);
}
#endif

TEST_F(Writing, SavesInTheSameSecondGetAFileEachInAFolderThatIsMade) {
    {
        Saver saver({folder / "new/captures"}, announce);
        for (int count = 0; count < 3; ++count) {
            saver.start({{}, snapshot_of("game")});
        }
    }
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "new/captures")) {
        const std::string name = entry.path().filename().string();
        EXPECT_TRUE(std::regex_match(name, std::regex("game-[0-9]{8}-[0-9]{6}(-[23])?\\.visor"))) << name;
        EXPECT_FALSE(open_capture(entry.path())->truncated);
        ++files;
    }
    EXPECT_EQ(files, 3);
}

TEST_F(Writing, ASaveReplacesAFileButLeavesNothingWhenItFails) {
    write_file(folder / "old.visor", "old");
    std::filesystem::create_directory(folder / "taken");
    {
        Saver saver({}, announce);
        saver.start({folder / "old.visor", snapshot_of("new")});
        saver.start({folder / "taken", snapshot_of("new")});
    }
    EXPECT_EQ(open_capture(folder / "old.visor")->info.program, "new");
    EXPECT_THAT(problems, ElementsAre(HasSubstr("taken: Is a directory")));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

}  // namespace
}  // namespace visor
