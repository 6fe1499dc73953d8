#include "tests/plugin/vulkan_layer/on_desktop.hpp"

#include <csignal>

#include "tests/support/open_capture.hpp"

namespace visor {

void OnDesktop::start(const Words& command, const Words& flags, const Words& variables) {
    Words all{"-o", folder / "run.visor", "--capture-dir", folder.path()};
    all.insert(all.end(), flags.begin(), flags.end());
    game.emplace(visor_run(all, command), desktop.variables(variables));
}

void OnDesktop::start_and_focus(const Words& command, const Words& flags, const Words& variables) {
    start(command, flags, variables);
    window = desktop.wait_for_window(*game);
}

bool OnDesktop::wait_for_line(const std::string& line) const {
    const auto printed = [&] { return game->out().find("\n" + line + "\n") != std::string::npos; };
    return wait_until([&] { return printed() || !game->running(); }) && printed();
}

bool OnDesktop::wait_for_window(const std::function<bool(const Picture&)>& wanted) {
    return desktop.wait_for_picture(
        [&](const Picture& screen) { return wanted(screen.crop(desktop.area_of(window))); });
}

bool OnDesktop::wait_until_shown(Shown wanted) {
    return wait_for_window([&](const Picture& picture) {
        if (!picture.at(picture.width - 1, picture.height - 1).near(game_color)) return false;
        // The top only, since notices appear at the bottom.
        const int width = picture.crop({0, 0, picture.width, picture.height / 2})
                              .bounds([](Pixel pixel) { return !pixel.near(game_color); })
                              .width;
        if (width == 0) return wanted == Shown::nothing;
        return wanted == (width > picture.width * 9 / 10 ? Shown::timeline : Shown::hud);
    });
}

bool OnDesktop::wait_for_cursor(int x, int y) {
    return wait_for_window([&](const Picture& picture) {
        desktop.move_mouse(x + 1, y);
        desktop.move_mouse(x, y);
        return picture.crop({x, y, 10, 14}).count_near({255, 255, 255}, 0) > 10;
    });
}

std::string OnDesktop::save() {
    const std::string announcement = "visor: saved ";
    const std::size_t earlier = game->err().size();
    desktop.press("F6");
    std::string path;
    wait_until([&] {
        const std::string err = game->err();
        for (const std::string& line : visor_lines(err.substr(earlier, err.rfind('\n') + 1 - earlier))) {
            if (line.starts_with(announcement)) path = line.substr(announcement.size());
        }
        return !path.empty() || !game->running();
    });
    return path;
}

SnapshotPtr OnDesktop::finish(const Words& problems) {
    const Outcome outcome = game->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(validation_findings(outcome.out + outcome.err), testing::IsEmpty());
    Words lines = visor_lines(outcome.err);
    std::erase_if(lines, [](const std::string& line) { return line.starts_with("visor: saved "); });
    std::vector<testing::Matcher<std::string>> expected;
    for (const std::string& problem : problems) {
        expected.push_back(testing::StartsWith(problem));
    }
    EXPECT_THAT(lines, testing::ElementsAreArray(expected));
    SnapshotPtr capture = open_capture(folder / "run.visor");
    EXPECT_FALSE(capture->truncated);
    return capture;
}

SnapshotPtr OnDesktop::end_game() {
    game->signal(SIGTERM);
    return finish();
}

}  // namespace visor
