// The real desktop profiler, joined to the sample game.
#include <sys/resource.h>

#include <csignal>

#include "tests/profiler/desktop/desk.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

using testing::HasSubstr;

// What a file that is being written holds so far.
SnapshotPtr so_far(const std::string& path) {
    try {
        return open_capture(path);
    } catch (const std::runtime_error&) {
        return std::make_shared<const Snapshot>();
    }
}

std::vector<std::tuple<std::uint64_t, Time, Time>> frame_times_of(const Snapshot& capture,
                                                                  std::size_t most = SIZE_MAX) {
    std::vector<std::tuple<std::uint64_t, Time, Time>> times;
    for (const Frame& frame : main_frames_of(capture)) {
        if (times.size() < most) times.emplace_back(frame.number, frame.start, frame.end);
    }
    return times;
}

std::vector<TimeRange> updates_until(const Snapshot& capture, Time end) {
    std::vector<TimeRange> times;
    for (const Zone& zone : zones_named(capture, "Update")) {
        if (zone.end < end) times.push_back({zone.start, zone.end});
    }
    return times;
}

// The sample's first parameter.
std::int32_t hitch_length_in(const Snapshot& capture) {
    for (const Parameter& parameter : list_of<Parameter>(capture)) {
        if (parameter.name == "Hitch length (ms)") return parameter.value;
    }
    return 0;
}

class DesktopGames : public Desk {
protected:
    // Returns once it has written some frames to its own file.
    void start_game(Words more_variables, const std::string& width = "160", const std::string& height = "90") {
        more_variables.insert(more_variables.end(), {"VISOR_OUTPUT=" + run_path, "VK_INSTANCE_LAYERS="});
        game.reset();
        desktop.forget(game_window);
        std::filesystem::remove(run_path);
        game.emplace(Words{built("bin/visor-sample"), "--width", width, "--height", height, "--hitch-length", "7"},
                     variables(more_variables));
        game_window = desktop.wait_for_window(*game);
        await("the game's frames", [&] { return main_frames_of(*so_far(run_path)).size() >= 5; });
    }
    std::string address() const {
        const std::string printed = game->err();
        const std::size_t start = printed.find("127.0.0.1:");
        return printed.substr(start, printed.find('\n', start) - start);
    }
    void press_in_game(const std::string& chord) {
        desktop.focus(game_window);
        desktop.press(chord);
    }
    SnapshotPtr quit_game() {
        press_in_game("q");
        EXPECT_EQ(game->wait().status, 0);
        return open_capture(run_path);
    }
    // The toolbar is under the first run's hints.
    std::vector<Area> toolbar() {
        const auto buttons = [](const Picture& picture) { return buttons_below(picture, 32); };
        return buttons(
            await_picture("the toolbar", [&](const Picture& picture) { return buttons(picture).size() > 8; }));
    }

    std::optional<Process> game;
    WindowId game_window{};
};

enum class Killed { window, capture };

class TwoViewers : public DesktopGames, public testing::WithParamInterface<Killed> {
protected:
    void drag_hitch_length() {
        desktop.press("ctrl+p");
        Area slider;
        await_picture("the parameters", [&](const Picture& picture) {
            for (int y = picture.height / 2; y < picture.height; ++y) {
                for (const Area run : runs_in_row(picture, y, button_color, 280)) {
                    slider = run;
                    if (run.x > 100 && run.width <= 300) return true;
                }
            }
            return false;
        });
        click(slider);
    }
};

TEST_P(TwoViewers, HoldTheGamesFramesFromBeforeTheyJoinedAndOneOutlivesTheOther) {
    start_game({"VISOR_LISTEN=0"});
    const std::size_t frames_before = main_frames_of(*so_far(run_path)).size();
    const std::string captured_path = home / "captured.visor";
    Process capture({built("bin/visor"), "capture", address(), "-o", captured_path}, variables());
    start({address()});
    await_title("visor-sample (live) - Visor");
    toolbar();

    drag_hitch_length();
    await("the change to reach the other viewer", [&] {
        const SnapshotPtr captured = so_far(captured_path);
        return hitch_length_in(*captured) > 1000 && main_frames_of(*captured).size() >= frames_before;
    });

    SnapshotPtr saved;
    if (GetParam() == Killed::window) saved = save("ctrl+shift+s", "saved.visor");
    Process& victim = GetParam() == Killed::window ? *viewer : capture;
    victim.signal(SIGKILL);
    EXPECT_EQ(victim.wait().status, 128 + SIGKILL);
    press_in_game("shift+F6");
    await("a bookmark", [&] { return !records_in<Bookmark>(*so_far(run_path), {0, max_time}).empty(); });
    const SnapshotPtr own = quit_game();
    if (GetParam() == Killed::window) {
        EXPECT_EQ(capture.wait().status, 0);
    } else {
        await_title("visor-sample (ended) - Visor");
        desktop.focus(window);
        saved = save("ctrl+shift+s", "saved.visor");
        quit();
    }

    const SnapshotPtr captured = open_capture(captured_path);
    for (const SnapshotPtr& held : {saved, captured}) {
        const std::vector<Frame> frames = main_frames_of(*held);
        ASSERT_GE(frames.size(), frames_before);
        EXPECT_EQ(frame_times_of(*held), frame_times_of(*own, frames.size()));
        const Time joined = frames[frames_before - 1].end;
        EXPECT_GE(updates_until(*held, joined).size(), frames_before);
        EXPECT_EQ(updates_until(*held, joined), updates_until(*own, joined));
    }
    const Snapshot& survivor = GetParam() == Killed::window ? *captured : *saved;
    EXPECT_FALSE(survivor.truncated);
    EXPECT_EQ(frame_times_of(survivor), frame_times_of(*own));
    EXPECT_EQ(records_in<Bookmark>(survivor, survivor.range).size(), 1U);
    EXPECT_GT(hitch_length_in(*own), 1000);
    EXPECT_EQ(hitch_length_in(survivor), hitch_length_in(*own));
}

INSTANTIATE_TEST_SUITE_P(Desktop, TwoViewers, testing::Values(Killed::window, Killed::capture), [](const auto& test) {
    return test.param == Killed::window ? "WindowIsKilled" : "CaptureIsKilled";
});

TEST_F(DesktopGames, TheOverlaysButtonStartsAViewerThatHasTheTokenAndShowsTheGamesCrash) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    start_game({"VISOR_TOKEN=open sesame"}, "1280", "720");
    EXPECT_THAT(game->err(), testing::Not(HasSubstr("listening")));
    desktop.move_mouse(640, 719);
    desktop.press("shift+F7");
    const Picture inspector = await_picture("inspect mode", [](const Picture& picture) {
        return buttons_below(picture.crop({0, 0, picture.width, 20}), 0).size() > 8;
    });
    // It is the last, on a second line if the first is full.
    const std::vector<Area> second_line = buttons_below(inspector.crop({0, 0, inspector.width, 40}), 29);
    click(second_line.empty() ? buttons_below(inspector, 0).back() : second_line.back());

    window = desktop.wait_for_window(*game);
    await_title("visor-sample (live) - Visor");
    game->signal(SIGABRT);
    await_title("visor-sample (lost) - Visor");
    const auto shows_crash = [&] {
        return read_file(home / "data/visor/desktop.json").find("\"Crash\"") != std::string::npos;
    };
    await("the tab of the crash", shows_crash);
    desktop.press("ctrl+q");
    await_title("");
}

TEST_F(DesktopGames, AViewThatIsHeldCanGoOnToWhatHappenedSince) {
    start_game({"VISOR_LISTEN=0"});
    start({address()});
    await_title("visor-sample (live) - Visor");
    toolbar();
    desktop.press("space");
    await_title("visor-sample (held) - Visor");
    press_in_game("shift+F6");
    const auto bookmarks = [&] { return records_in<Bookmark>(*so_far(run_path), {0, max_time}); };
    await("a bookmark", [&] { return !bookmarks().empty(); });

    desktop.focus(window);
    int saves = 0;
    await("a frame after it to be selected", [&] {
        desktop.press("End");
        answer_dialog_with(home / std::to_string(++saves));
        desktop.press("ctrl+s");
        const std::string path = home / (std::to_string(saves) + ".visor");
        return wait_until([&] { return std::filesystem::exists(path); }, std::chrono::seconds(1)) &&
               open_capture(path)->range.end > bookmarks().front().time;
    });
    EXPECT_EQ(desktop.title_of(window), "visor-sample (held) - Visor");
}

TEST_F(DesktopGames, AListedGameIsJoinedWithItsTokenHeldPausedLostAndJoinedAgain) {
    const Words guarded{"VISOR_LISTEN=0", "VISOR_TOKEN=open sesame"};
    start_game(guarded);
    start({});
    choose_first_listed();
    enter("open barley");
    await_error("the token is wrong");
    enter("open sesame");
    await_title("visor-sample (live) - Visor");

    const Area pause = toolbar().at(4);
    desktop.press("space");
    await_title("visor-sample (held) - Visor");
    desktop.press("space");
    await_title("visor-sample (live) - Visor");
    const auto pauses = [&] { return intervals_in<Pause>(*so_far(run_path), {0, max_time}); };
    click(pause);
    await("a pause", [&] { return pauses().size() == 1; });
    click(pause);
    await("its end", [&] { return pauses().front().state == ZoneState::whole; });

    game->signal(SIGKILL);
    await_title("visor-sample (lost) - Visor");
    const SnapshotPtr rescued = save("ctrl+shift+s", "rescued.visor");
    EXPECT_TRUE(rescued->truncated);
    EXPECT_GE(main_frames_of(*rescued).size(), 5U);

    start_game(guarded);  // on another port
    desktop.focus(window);
    desktop.press("ctrl+r");
    await_title("visor-sample (live) - Visor");
    quit();
}

}  // namespace
}  // namespace visor
