// The real desktop profiler on an X server, with captures.
#include <csignal>

#include "tests/profiler/desktop/desk.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

// A strip has its colour down its left edge.
bool has_strip(const Picture& picture, Pixel color) {
    return picture.crop({0, 0, 2, 120}).count_near(color, 0) > 40;
}

TEST(DesktopCommand, SaysWhatIsMissingAndLeavesTheOtherCommandsWorking) {
    const ScratchFolder home;
    write_run(home / "run.visor");
    Words bare = variables_of_home(home);
    bare.insert(bare.end(), {"DISPLAY=", "WAYLAND_DISPLAY=", "VK_ICD_FILENAMES=" + home / "none.json"});
    const std::vector<std::tuple<Words, int, std::string>> cases{
        {{}, 1, "needs an X11 or Wayland display"},
        {{home / "run.visor"}, 1, "needs an X11 or Wayland display"},
        {{"open", home / "gone.visor"}, 1, "gone.visor: there is no such file"},
        {{"--level", "20"}, 2, "--level"},
        {{"stast"}, 2, "\"stast\" is not a subcommand"},
        {{"stats", home / "run.visor"}, 0, ""},
        {{"--version"}, 0, ""},
    };
    for (auto [command, status, cause] : cases) {
        command.insert(command.begin(), built("bin/visor"));
        const Outcome outcome = run(command, bare);
        EXPECT_EQ(outcome.status, status) << outcome.err;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
}

class DesktopFiles : public Desk {
protected:
    void annotate(const std::string& text) {
        desktop.press("m");
        enter(text);
    }
    std::vector<Note> notes_in(const std::string& name) const { return list_of<Note>(*open_capture(home / name)); }
};

TEST_F(DesktopFiles, WithoutAVulkanDriverItSaysSo) {
    const std::string none = home / "none.json";
    const Outcome outcome =
        run({built("bin/visor")}, variables({"VK_ICD_FILENAMES=" + none, "VK_DRIVER_FILES=" + none}));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("needs a Vulkan driver"));
}

TEST_F(DesktopFiles, OpensAtTheWorstHitchAndThenNoThreadWakesUntilAKeyIsPressed) {
    write_run(run_path, 4 * millisecond, 1200);
    start_with_run();
    await_title("run.visor - Visor");
    const Picture hitch = await_rest(std::chrono::seconds(2));
    desktop.press("End");
    await_picture("the last frame", [&](const Picture& picture) {
        return picture.count_near(loading_color, 0) < 500 &&
               picture.count_near(physics_color, 0) > hitch.count_near(physics_color, 0);
    });
    desktop.place(window, {0, 0, 900, 600});
    await_rest(std::chrono::seconds(2));
    quit();
}

TEST_F(DesktopFiles, ADamagedFileIsRefusedWithTheCauseAndAnotherCanBeTypedOrDropped) {
    write_run(run_path);
    write_run(home / "dropped.visor");
    std::string bytes = read_file(run_path);
    bytes[bytes.size() / 2] ^= 1;
    write_file(home / "damaged.visor", bytes);

    start({home / "damaged.visor"});
    await_error("damaged.visor: it cannot be read from byte");
    await_picture("the problem", [](const Picture& picture) { return has_strip(picture, problem_color); });
    enter("~/run.visor");
    await_title("run.visor - Visor");

    desktop.drop_file(window, home / "bin/zenity");
    await_error("it is not a Visor capture");
    EXPECT_EQ(desktop.title_of(window), "run.visor - Visor");
    desktop.drop_file(window, home / "dropped.visor");
    await_title("dropped.visor - Visor");
    quit();
}

TEST_F(DesktopFiles, TheNextRunHasTheSameSizeLayoutAndRecentFilesAndNoHints) {
    start_with_run();
    desktop.place(window, {90, 10, 1100, 700});  // in the middle, where a new window goes
    const Picture first = await_rest().crop({90, 10, 1100, 700});
    ASSERT_TRUE(has_strip(first, accent_color));
    click(buttons_below(desktop.screenshot(), 0).front());
    desktop.move_mouse(1279, 719);
    desktop.press("ctrl+e");
    desktop.press("ctrl+minus");
    const Picture arranged = await_rest().crop({90, 10, 1100, 700});
    EXPECT_FALSE(has_strip(arranged, accent_color));
    EXPECT_GT(arranged.count_differences(first), 50'000);
    quit();

    start({});
    choose_first_listed();
    await_title("run.visor - Visor");
    EXPECT_LT(await_rest().crop({90, 10, 1100, 700}).count_differences(arranged), 2000);
    quit();

    write_file(home / "data/visor/desktop.json", R"({"zoom": "large", "width": -4, "panel_share": 1e30, "row_or)");
    start_with_run();
    EXPECT_EQ(desktop.area_of(window).width, 1280);
}

TEST_F(DesktopFiles, AnnotationsGoIntoTheFileAndComeBackEvenOneThatWasBeingTyped) {
    start_with_run();
    annotate("100%s ##slow");
    await_rest();
    EXPECT_THAT(notes_in("run.visor"),
                ElementsAre(Note{99 * 16 * millisecond, 104 * 16 * millisecond, "100%s ##slow"}));
    quit();

    start_with_run();
    desktop.press("End");
    await_rest();
    desktop.press("m");
    await_rest();
    desktop.type("unfinished");
    quit();
    EXPECT_THAT(notes_in("run.visor"),
                ElementsAre(Field(&Note::text, "100%s ##slow"), Field(&Note::text, "unfinished")));
    EXPECT_THAT(main_frames_of(*open_capture(run_path)), SizeIs(600));
}

TEST_F(DesktopFiles, AnnotationsThatTheFileCannotTakeAreNotLostByClosing) {
    write_run(run_path);
    std::filesystem::resize_file(run_path, std::filesystem::file_size(run_path) - 1);
    start_with_run();
    annotate("keep me");
    await_title("*run.visor (truncated) - Visor");
    desktop.press("ctrl+w");
    await_rest();
    desktop.press("Return");  // "Save as…", for which there is no dialog
    enter("~/kept");
    await_title("Visor");
    EXPECT_THAT(notes_in("kept.visor"), ElementsAre(Field(&Note::text, "keep me")));
    EXPECT_THAT(notes_in("run.visor"), IsEmpty());
    quit();
}

TEST_F(DesktopFiles, SavesTheSelectionOrAllOfItAndAsksBeforeItReplacesAFile) {
    start_with_run();
    const SnapshotPtr part = save("ctrl+s", "part.visor");
    EXPECT_THAT(zones_named(*part, "loading"), SizeIs(1));
    // Half a second to each side.
    EXPECT_THAT(main_frames_of(*part), SizeIs(63));

    const std::string before = read_file(home / "part.visor");
    desktop.press("ctrl+shift+s");
    enter("~/part.visor");
    await_rest();
    EXPECT_EQ(read_file(home / "part.visor"), before);
    desktop.press("Return");
    await_title("part.visor - Visor");
    EXPECT_THAT(main_frames_of(*open_capture(home / "part.visor")), SizeIs(600));

    answer_dialog_with(home / "no folder/run.visor");
    desktop.press("ctrl+shift+s");
    await_error("Nothing is saved");
    quit();
}

TEST_F(DesktopFiles, AChromeTraceOpensWithWhatWasLeftOutAndIsSavedAsACapture) {
    const std::string trace = R"([{"ph":"X","name":"compile","ts":0,"dur":900},{"ph":"P","ts":1}])";
    write_file(home / "trace.json", trace);
    start({home / "trace.json"});
    await_title("trace.json - Visor");
    await_picture("the remarks", [](const Picture& picture) { return has_strip(picture, problem_color); });
    EXPECT_EQ(save("ctrl+shift+s", "trace.visor")->range.length(), 900'000);
    quit();
    EXPECT_EQ(read_file(home / "trace.json"), trace);
}

TEST_F(DesktopFiles, AChordCountsEvenIfItsCtrlIsLetGoFirstWithinOneSlowFrame) {
    start_with_run();
    const Picture before = await_rest().crop({0, 0, 1280, 400});
    answer_dialog_with(home / "part.visor");
    desktop.key_down("ctrl");
    await_rest();
    viewer->signal(SIGSTOP);
    desktop.key_down("s");
    desktop.key_up("ctrl");
    viewer->signal(SIGCONT);
    await("the selection's file", [&] { return std::filesystem::exists(home / "part.visor"); });
    desktop.key_up("s");
    // S alone zooms out.
    EXPECT_EQ(await_rest().crop({0, 0, 1280, 400}).count_differences(before), 0);
}

TEST_F(DesktopFiles, AFileThatIsWrittenIntoIsNoLongerShownUntilItIsReopened) {
    start_with_run();
    const int physics_before = await_rest().count_near(physics_color, 0);
    write_run(home / "slower.visor", 12 * millisecond);
    write_file(run_path, read_file(home / "slower.visor"));
    desktop.press("Home");
    await_title("run.visor (changed) - Visor");
    const Picture refusal = await_rest();
    EXPECT_EQ(refusal.count_near(physics_color, 0), 0);

    click(buttons_below(refusal, 0).front());
    await_title("run.visor - Visor");
    await_picture("the new run",
                  [&](const Picture& picture) { return picture.count_near(physics_color, 0) > 2 * physics_before; });
    quit();
}

}  // namespace
}  // namespace visor
