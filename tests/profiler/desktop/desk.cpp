#include "tests/profiler/desktop/desk.hpp"

#include <cstdlib>
#include <thread>

#include "tests/support/open_capture.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/queries/frames.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

constexpr const char* zenity = R"(#!/bin/sh
[ "$1" = --version ] && exit 0
answer=$(dirname "$0")/answer
cat "$answer" && rm "$answer" || exit 2
)";

std::uint32_t packed(Pixel color) {
    return color.red << 16 | color.green << 8 | color.blue;
}

// How often each thread has been on a core. None if one wants to be.
std::optional<std::string> thread_turns(int process) {
    std::string turns;
    std::vector<fs::directory_entry> threads(fs::directory_iterator("/proc/" + std::to_string(process) + "/task"), {});
#if defined(__SANITIZE_THREAD__)
    // The second is the sanitizer's own, which wakes ten times a second.
    if (threads.size() > 1) threads.erase(threads.begin() + 1);
#endif
    for (const auto& thread : threads) {
        const std::string status = read_file(thread.path() / "status");
        if (status.find("State:\tS") == std::string::npos) return std::nullopt;
        turns += status.substr(status.find("voluntary_ctxt_switches"));
    }
    return turns;
}

}  // namespace

void write_run(const std::string& path, Time physics, std::uint64_t frames) {
    SyntheticRecording game;
    const TrackId thread = game.track("main");
    const SiteId physics_site = game.site(Site{"physics", "step", "world.cpp", 1, packed(physics_color)});
    const SiteId loading_site = game.site(Site{"loading", "load", "level.cpp", 1, packed(loading_color)});
    constexpr Time usual = 16 * millisecond;
    Time now = 0;
    for (std::uint64_t number = 1; number <= frames; ++number) {
        const Frame frame{number, now, now + (number == 100 ? 5 : number == 1000 ? 3 : 1) * usual, 0, thread};
        game.zone(thread, physics_site, now, now + physics);
        if (number == 100) game.zone(thread, loading_site, now + usual, frame.end);
        if (frame.length() > usual) {
            game.builder().add(Hitch{.start = frame.start,
                                     .end = frame.end,
                                     .frame_number = number,
                                     .length = frame.length(),
                                     .typical = usual});
        }
        game.add(main_frames, frame);
        if (number % 30 == 0) game.seal();
        now = frame.end;
    }
    save_capture(game.publish(), path);
}

Words variables_of_home(const ScratchFolder& home) {
    return {"HOME=" + home.path().string(), "XDG_DATA_HOME=" + home / "data", "XDG_RUNTIME_DIR=" + home.path().string(),
            "DBUS_SESSION_BUS_ADDRESS=unix:path=" + home / "no-bus",
            "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + home / "no-bus"};
}

std::vector<Area> runs_in_row(const Picture& picture, int y, Pixel color, int least_width) {
    std::vector<Area> runs;
    for (int x = 0, length = 0; x <= picture.width; ++x) {
        if (x < picture.width && picture.at(x, y) == color) {
            ++length;
        } else if (const int ended = std::exchange(length, 0); ended >= least_width) {
            runs.push_back({x - ended, y, ended, 8});
        }
    }
    return runs;
}

std::vector<Area> buttons_below(const Picture& picture, int top) {
    for (int y = top; y < picture.height; ++y) {
        if (std::vector<Area> runs = runs_in_row(picture, y, button_color, 20); !runs.empty()) return runs;
    }
    return {};
}

Desk::Desk() {
    fs::create_directory(home / "bin");
    write_file(home / "bin/zenity", zenity);
    fs::permissions(home / "bin/zenity", fs::perms::owner_all);
}

void Desk::TearDown() {
    const char* folder = std::getenv("VISOR_TEST_PICTURES");
    if (folder == nullptr || !HasFailure()) return;
    std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::ranges::replace(name, '/', '-');
    desktop.screenshot().save(fs::path(folder) / (name + ".png"));
}

Words Desk::variables(const Words& more) const {
    Words all = variables_of_home(home);
    all.push_back("PATH=" + home / "bin:" + std::getenv("PATH"));
    all.insert(all.end(), more.begin(), more.end());
    return desktop.variables(all);
}

void Desk::start(Words arguments, const Words& more_variables) {
    arguments.insert(arguments.begin(), built("bin/visor"));
    desktop.move_mouse(1279, 719);
    window = desktop.wait_for_window(viewer.emplace(arguments, variables(more_variables)));
}

void Desk::start_with_run() {
    if (!fs::exists(run_path)) write_run(run_path);
    start({run_path});
    await_picture("the hitch", [](const Picture& picture) { return picture.count_near(loading_color, 0) > 3000; });
}

void Desk::quit() {
    desktop.press("ctrl+q");
    await("its end", [&] { return !viewer->running(); });
    desktop.forget(window);
    const Outcome outcome = viewer->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(validation_findings(outcome.out + outcome.err), testing::IsEmpty());
    EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("ImGui")));
}

void Desk::await(const std::string& what, const std::function<bool()>& condition) {
    if (wait_until(condition)) return;
    throw std::runtime_error("waited in vain for " + what + " in the window \"" + desktop.title_of(window) + "\"\n" +
                             (viewer ? viewer->err() : ""));
}

void Desk::await_title(const std::string& title) {
    await("the title " + title, [&] { return desktop.title_of(window) == title; });
}

void Desk::await_error(const std::string& part) {
    await("the error " + part, [&] { return viewer->err().find(part) != std::string::npos; });
}

Picture Desk::await_picture(const std::string& what, const std::function<bool(const Picture&)>& wanted) {
    await(what, [&] { return desktop.wait_for_picture(wanted, std::chrono::seconds(1)); });
    return desktop.last_picture();
}

Picture Desk::await_rest(std::chrono::milliseconds length) {
    await("it to rest", [&] {
        const std::optional<std::string> before = thread_turns(viewer->id());
        if (before) std::this_thread::sleep_for(length);
        return before && thread_turns(viewer->id()) == before;
    });
    return desktop.screenshot();
}

void Desk::click(Area area) {
    desktop.move_mouse(area.x + area.width / 2, area.y + area.height / 2);
    desktop.click();
}

void Desk::enter(const std::string& text) {
    await_rest();
    desktop.press("ctrl+a");
    desktop.type(text);
    desktop.press("Return");
}

void Desk::choose_first_listed() {
    await_rest();
    desktop.press("Down");
    await_rest();
    desktop.press("Return");
}

void Desk::answer_dialog_with(const std::string& path) const {
    write_file(home / "bin/answer", path + "\n");
}

SnapshotPtr Desk::save(const std::string& chord, const std::string& name) {
    answer_dialog_with(home / name);
    desktop.press(chord);
    await("the file " + name, [&] { return fs::exists(home / name); });
    return open_capture(home / name);
}

}  // namespace visor
