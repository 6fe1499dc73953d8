// The source of the selected zone.
#include <sys/stat.h>

#include "tests/overlay/views/activities.hpp"
#include "tests/support/process.hpp"

namespace visor::test {
namespace {

class Source : public Activities {
protected:
    explicit Source(Display display = {1920, 1080}) : Activities(display) {
        std::string text = "\xEF\xBB\xBF#include \"%s##.h\"\r\n";
        for (int line = 2; line <= 50'000; ++line) {
            text += line == 40'000   ? "\tVISOR_ZONE(\"solve\");  // islands\r\n"
                    : line == 40'002 ? "\t\tVISOR_ZONE(\"pair\");\r\n"
                                     : "\tfor (int i = 0; i < count; ++i) step(" + std::to_string(line) + ");\r\n";
        }
        write_file(path, text);
    }

    void record(const std::string& file) {
        const TrackId thread = game->track("solver");
        const SiteId pair = game->site(Site{"pair", "", file, 40'002});
        game->begin(thread, game->site(Site{"solve", "", file, 40'000}), at(1));
        game->zone(thread, pair, at(2), at(4));
        game->zone(thread, pair, at(5), at(6));
        game->end(thread, at(9));
        game->zone(thread, pair, at(17), at(21));
        inspect();
    }
    // The runs of one colour may or may not be read as one text.
    std::string squeezed() const {
        std::string text = screen.text();
        std::erase(text, ' ');
        return text;
    }

    ScratchFolder folder;
    const std::string path = folder / "solver.cpp";
};

class SourceOnASmallScreen : public Source {
protected:
    SourceOnASmallScreen() : Source({1280, 720}) {}
};

TEST_F(Source, OpensAtTheZonesLineWithTheTimesOfTheScope) {
    record(path);
    screen.click("solve");
    screen.click("Show source");
    EXPECT_THAT(squeezed(), HasSubstr("step(39999);\n8.00ms×140000VISOR_ZONE(\"solve\");//islands\n40001for"));
    EXPECT_THAT(squeezed(), AllOf(HasSubstr("\n3.00ms×240002VISOR_ZONE(\"pair\");\n"), Not(HasSubstr("newer"))));
    EXPECT_EQ(screen.find("40000").color, colors::accent);
    EXPECT_LT(screen.vertices(), 15'000);
    screen.tap(ImGuiKey_RightArrow);
    EXPECT_THAT(squeezed(), HasSubstr("\n4.00ms×140002"));
    chord(ImGuiKey_LeftCtrl, ImGuiKey_DownArrow);
    EXPECT_EQ(screen.find("40002").color, colors::accent);
    EXPECT_THAT(hover("40002"), HasSubstr("pair 4.00 ms in 1 zone"));
    screen.click("solve");
    EXPECT_EQ(screen.find("40000").color, colors::accent);
}

TEST_F(SourceOnASmallScreen, AFileThatIsNotAtItsPathIsFoundUnderAFolderThatTheUserNames) {
    game->builder().emit(encode_info({"game", 77, 1'000'000'000 * one_second}));
    record(R"(D:\build\Solver.cpp)");
    screen.click(screen.find("solve", 1).centre());
    chord(ImGuiKey_LeftCtrl, ImGuiKey_U);
    EXPECT_THAT(screen.text(), HasSubstr(R"(D:\build\Solver.cpp was not found.)"));
    screen.click("A folder that holds the game's source");
    screen.type(folder.path().string());
    screen.tap(ImGuiKey_Enter);
    EXPECT_THAT(screen.overlay.workspace().layout.source_folders, ElementsAre(folder.path().string()));
    EXPECT_THAT(squeezed(), HasSubstr("40000VISOR_ZONE(\"solve\");"));
    EXPECT_THAT(screen.text(), HasSubstr("This file is newer than the recording"));
}

TEST_F(SourceOnASmallScreen, ALongLineScrollsSideways) {
    write_file(path, std::string(200, 'x') + " /*end*/");
    record(path);
    screen.click("solve");
    chord(ImGuiKey_LeftCtrl, ImGuiKey_U);
    EXPECT_THAT(screen.text(), Not(HasSubstr("/*end*/")));
    screen.move({300, 650});
    screen.overlay.turn_wheel(100, 0);
    screen.settle();
    EXPECT_THAT(screen.text(), HasSubstr("/*end*/"));
}

TEST_F(Source, TheFileIsReadWhenTheViewOpensAndNotBefore) {
    record(path);
    screen.click("solve");
    write_file(path, "// %s##short");
    chord(ImGuiKey_LeftCtrl, ImGuiKey_U);
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("1 // %s##short"), HasSubstr("This file has only 1 line,")));
    screen.click("CPU zones");
    std::filesystem::remove(path);
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    chord(ImGuiKey_LeftCtrl, ImGuiKey_U);
    EXPECT_THAT(screen.text(), HasSubstr("solver.cpp is not a regular file."));
}

}  // namespace
}  // namespace visor::test
