#ifdef __linux__
#include <sys/stat.h>
#endif

#include <fstream>

#include <gmock/gmock.h>

#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "worker/queries/source_file.hpp"

namespace visor {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

// What is not plain is in brackets, after the first letter of its kind.
std::vector<std::string> marked_lines(const SourceText& text) {
    std::vector<std::string> lines(text.lines());
    for (std::size_t index = 0; index < lines.size(); ++index) {
        for (const SourceText::Run& run : text.line(index)) {
            const std::string piece(run.text);
            lines[index] += run.token == Token::plain ? piece : " knqcd"[raw(run.token)] + ("<" + piece + ">");
        }
    }
    return lines;
}

std::vector<std::string> marked_lines(const std::string& bytes) {
    return marked_lines(SourceText(bytes));
}

TEST(SourceLines, AreCountedAsACompilerDoesWhateverTheirEndingsAndEncoding) {
    EXPECT_THAT(marked_lines("\xEF\xBB\xBFone\r\n\r\ntwo\rthree\nfour"),
                ElementsAre("one", "", "two", "three", "four"));
    EXPECT_THAT(marked_lines("\xFF\xFEx\0\r\0\n\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE"s), ElementsAre("x", "é€😀"));
    EXPECT_THAT(marked_lines("\xFE\xFF\0x\0\n"s), ElementsAre("x"));
    EXPECT_THAT(marked_lines("\tx\né\ty\ncaf\xE9\x1B\n"), ElementsAre("    x", "é   y", R"(caf\xe9\x1b)"));
    EXPECT_THAT(marked_lines(std::string(5000, 'x') + "\ny"), ElementsAre(std::string(1000, 'x') + "…", "y"));
    EXPECT_THAT(marked_lines(""), ElementsAre());
}

TEST(SourceLines, AreColouredAcrossLines) {
    EXPECT_THAT(
        marked_lines("  # if a # b\nint print2 = 1'000.5f; // \"x\n\"a\\\"//\" '\"' /*/ if\n\n*/ do R\"x(\n)\" )x\";"
                     "\n\"open\\"),
        ElementsAre("  d<# if> a # b", "k<int> print2 = n<1'000.5f>; c<// \"x>", "q<\"a\\\"//\"> q<'\"'> c</*/ if>", "",
                    "c<*/> k<do> q<R\"x(>", "q<)\" )x\">;", "q<\"open\\>"));
}

class SourceFiles : public testing::Test {
protected:
    SourceFiles() {
        create_directory(folder.path() / "one");
        create_directory(folder.path() / "two");
    }

    std::string put(const std::string& name, const std::string& bytes) const {
        const std::filesystem::path path = folder / name;
        create_directories(path.parent_path());
        std::ofstream(path, std::ios::binary) << bytes;
        return path.string();
    }
    // Its first line, or why it was refused.
    std::string read(const std::string& recorded) const {
        const SourceFile file = read_source(recorded, std::vector<std::string>{folder / "one", folder / "two"});
        return file.refusal.empty() ? marked_lines(file.text).at(0) : file.refusal;
    }

    ScratchFolder folder;
};

TEST_F(SourceFiles, TheRecordedPathComesFirstAndThenTheLongestEndOfIt) {
    put("one/world.cpp", "shortest");
    put("one/physics/world.cpp", "shorter");
    put("two/src/physics/world.cpp", "longest");
    EXPECT_EQ(read(put("src/physics/world.cpp", "recorded")), "recorded");
    EXPECT_EQ(read("/no/such/build/../src/./physics/world.cpp"), "longest");
    EXPECT_EQ(read("/no/such/physics/world.cpp"), "shorter");
#ifdef __linux__
    EXPECT_EQ(read("/no/such/World.cpp"), "was not found");
#endif
    EXPECT_EQ(read(R"(C:\Game\SRC\Physics\World.cpp)"), "longest");
    EXPECT_EQ(read("c:world.cpp"), "shortest");
}

TEST_F(SourceFiles, APathFromTheBuildFolderIsFoundFromTheRoot) {
    put("root/src/world.cpp", "here");
    put("root/key", "secret");
    const std::filesystem::path before = std::filesystem::current_path();
    current_path(folder.path() / "root");
    EXPECT_EQ(read("../../src/world.cpp"), "here");
    EXPECT_EQ(read("../lib/src/world.cpp"), "was not found");
    EXPECT_THAT(read("../key"), testing::StartsWith("is not named like a source file"));
    current_path(before);
}

TEST_F(SourceFiles, AMistypedFolderIsNamed) {
    remove(folder.path() / "two");
    EXPECT_THAT(read("/no/such.cpp"),
                testing::AllOf(testing::HasSubstr("there is no folder"), testing::EndsWith(folder / "two")));
}

TEST_F(SourceFiles, APathCannotLeadOutOfAFolder) {
    put("one/inside.cpp", "inside");
    put("outside.cpp", "outside");
    EXPECT_EQ(read("/no/such/../../../outside.cpp"), "was not found");
    EXPECT_EQ(read(R"(..\outside.cpp)"), "was not found");
    // On Windows, two slashes lead to another machine or to a device.
    const std::filesystem::path outside = folder / "outside.cpp";
    EXPECT_EQ(read((outside.has_root_name() ? R"(\\?\)" : "/") + outside.string()), "was not found");
}

TEST_F(SourceFiles, WhatIsNotNamedLikeSourceIsReadOnlyFromTheUsersFolders) {
    const std::string key = put("private/key", "secret");
    EXPECT_THAT(read(key), testing::StartsWith("is not named like a source file"));
#ifdef __linux__
    std::filesystem::create_symlink(key, folder / "private/key.cpp");
    EXPECT_THAT(read(folder / "private/key.cpp"), testing::StartsWith("is not named like a source file"));
#endif
    EXPECT_EQ(read(put("private/Old.CPP", "loud")), "loud");
    EXPECT_EQ(read(put("one/door.script", "opens")), "opens");
}

TEST_F(SourceFiles, OnlyRegularTextFilesWithinTheLimitsAreRead) {
#ifdef __linux__
    const std::string pipe = folder / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    std::filesystem::create_symlink(pipe, folder / "link");
    EXPECT_EQ(read(pipe), "is not a regular file");
    EXPECT_EQ(read(folder / "link"), "is not a regular file");
#else
    EXPECT_EQ(read("NUL"), "is not a regular file");
#endif
    EXPECT_EQ(read(folder / "."), "is not a regular file");
    EXPECT_EQ(read(put("program.cpp", "\177ELF\0\0"s)), "is not a text file");
    EXPECT_EQ(read(put("noise.cpp", std::string(100, '\1'))), "is not a text file");
    const std::string large = put("large.cpp", "");
    std::filesystem::resize_file(large, SourceFile::max_bytes + 1);
    EXPECT_EQ(read(large), "is larger than 8.00 MB");
    EXPECT_EQ(read(put("long.cpp", std::string(SourceText::max_lines + 1, '\n'))), "has over 400,000 lines");
    EXPECT_EQ(read(put("fine", "fine") + "\0.cpp"s), "is not a valid path");
    EXPECT_EQ(read(std::string(5000, '/')), "is not a valid path");
}

TEST(SourceSites, AreSummedByLineForEverySpellingOfTheFile) {
    SyntheticRecording recording;
    const TrackId thread = recording.track("main");
    const SiteId brief = recording.site({"brief", "", "src/a.h", 5});
    const SiteId slow = recording.site({"slow", "", "src/b/../a.h", 5});
    recording.site({"idle", "", "src/a.h", 9});
    recording.zone(thread, brief, 0, 10);
    recording.zone(thread, slow, 10, 40);
    recording.zone(thread, recording.site({"other", "", "lib/a.h", 5}), 40, 140);
    const SnapshotPtr snapshot = recording.publish();
    const auto lines = source_lines(*snapshot, "src/a.h", zone_statistics(*snapshot, snapshot->range).sites);
    ASSERT_EQ(lines.size(), 2U);
    EXPECT_EQ(lines.at(5).summary.total, 40);
    EXPECT_EQ(lines.at(5).sites.at(0).site, slow);
    EXPECT_EQ(lines.at(9).summary.count, 0U);
}

}  // namespace
}  // namespace visor
