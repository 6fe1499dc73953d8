// The add-on and its sample, in a stock Godot.
#include "tests/plugin/vulkan_layer/on_desktop.hpp"
#include "tests/plugin/vulkan_layer/zone_color.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/hitches.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/queries/totals.hpp"
#include "worker/wording/explanation.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Godot : public OnDesktop {
protected:
    static constexpr TimeRange whole_run{0, max_time};

    void SetUp() override {
        fs::copy(SOURCE_FOLDER "/samples/godot", project, fs::copy_options::recursive);
        fs::copy(built("share/visor/godot/addons"), project + "/addons", fs::copy_options::recursive);
        const Outcome imported = run(godot({"--headless", "--import"}), variables({"VISOR_OUTPUT=" + output}));
        ASSERT_EQ(imported.status, 0) << imported.err;
        ASSERT_FALSE(fs::exists(output)) << "the editor was recorded";
    }

    Words godot(Words flags) const {
        flags.insert(flags.begin(),
                     {std::string(SOURCE_FOLDER) + "/scripts/godot", "--path", project, "--audio-driver", "Dummy"});
        return flags;
    }

    // Godot has a C library of its own, and the system's validation layer is not for that.
    Words variables(Words more = {}) const {
        more.insert(more.end(), {"HOME=" + folder.path().string(), "XDG_DATA_HOME=" + folder.path().string(),
                                 "XDG_CONFIG_HOME=" + folder.path().string(),
                                 "VK_INSTANCE_LAYERS=", "DBUS_SESSION_BUS_ADDRESS=unix:path=" + folder / "no-bus"});
        return more;
    }

    bool shows(const std::string& zone) {
        return desktop.wait_for_picture(
            [&](const Picture& picture) { return picture.count_near(color_of_zone(zone), 0) > 500; });
    }

    SnapshotPtr quit() {
        desktop.press("q");
        EXPECT_TRUE(wait_until([&] { return !game->running(); }));
        const Outcome outcome = game->wait();
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(visor_lines(outcome.err), IsEmpty());
        EXPECT_THAT(outcome.err,
                    Not(testing::AnyOf(HasSubstr("SCRIPT ERROR"), HasSubstr("leaked"), HasSubstr("still in use"))));
        return open_capture(output);
    }

    std::string project = folder / "project";
    std::string output = folder / "run.visor";
};

TEST_F(Godot, ShowsTheEngineAndNamesASlowFunction) {
    start(godot({"--verbose", "--remote-debug", "unix://" + folder / "visor.sock", "--skip-breakpoints",
                 "--ignore-error-breaks"}),
          {"--overlay", "timeline"}, variables());
    ASSERT_TRUE(wait_for_line("The arena is ready")) << game->err();
    window = desktop.wait_for_window(*game);
    ASSERT_TRUE(shows("Render"));
    // A hitch needs typical frames before it.
    ASSERT_TRUE(wait_until([&] { return main_frames_of(*open_capture(output)).size() > 40; }));
    desktop.press("space");
    ASSERT_TRUE(shows("Process"));
    EXPECT_TRUE(wait_until([&] {
        const SnapshotPtr read = open_capture(output);
        return std::ranges::any_of(all_hitches(*read), [&](const Hitch& hitch) {
            return testing::Value(hitch_line(*read, hitch), testing::ContainsRegex(": Process .*, in find_route \\+"));
        });
    }));

    desktop.press("shift+F7");
    ASSERT_TRUE(wait_for_cursor(600, 690));
    desktop.press("j");
    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until([&] {
        desktop.press("k");
        return game->out().find("Key K") != std::string::npos;
    }));
    EXPECT_THAT(game->out(), Not(HasSubstr("Key J")));

    const SnapshotPtr capture = quit();
    const auto frames = std::ssize(main_frames_of(*capture));
    EXPECT_LE(std::abs(std::ssize(zones_named(*capture, "Process")) - frames), 2);
    EXPECT_LE(std::abs(std::ssize(zones_named(*capture, "Render")) - frames), 2);
    EXPECT_THAT(zones_named(*capture, "Physics"), Not(IsEmpty()));
    EXPECT_EQ(zones_named(*capture, "spin").at(0).depth, 1);
    EXPECT_EQ(zones_named(*capture, "spin").at(0).annotation.text, "one box");

    Words stages, plots, messages, scenes;
    for (const SiteStatistics& row : gpu_zone_statistics(*capture, capture->range)) {
        stages.push_back(capture->site(row.site).name);
    }
    EXPECT_THAT(stages, Contains(testing::StartsWith("Render Opaque")));
    for (const SiteId plot : named_streams(*capture, BlockType::plot)) {
        plots.push_back(capture->site(plot).name);
    }
    EXPECT_THAT(plots, testing::IsSupersetOf({"Nodes", "Draw calls", "Routes", "Angle"}));
    for (const Message& message : messages_in(*capture, whole_run)) {
        messages.push_back(std::to_string(message.severity) + " " + message.text);
    }
    EXPECT_THAT(messages, testing::IsSupersetOf({"3 No saved game (res://menu.gd:6)", "2 The arena is ready"}));
    EXPECT_THAT(messages, Contains(testing::StartsWith("2 Found a route")));
    for (const Section& section : intervals_in<Section>(*capture, whole_run)) {
        scenes.push_back(section.label);
    }
    EXPECT_THAT(scenes, testing::ElementsAre("res://menu.tscn", "res://arena.tscn"));

    const TotalStatistics slowest = total_statistics(*capture, whole_run).at(0);
    EXPECT_EQ(capture->site(slowest.site).name, "find_route");
    EXPECT_EQ(capture->site(slowest.site).file, "res://arena.gd");
    EXPECT_EQ(slowest.calls, 1);
    EXPECT_GT(slowest.total, 590'000'000);
    EXPECT_THAT(zones_named(*capture, "find_route"), IsEmpty());
}

TEST_F(Godot, HasTheOverlayWithoutTheLauncher) {
    game.emplace(godot({}), desktop.variables(variables({"VISOR_OUTPUT=" + output})));
    ASSERT_TRUE(wait_for_line("The arena is ready")) << game->err();
    window = desktop.wait_for_window(*game);
    desktop.press("F7");
    ASSERT_TRUE(desktop.wait_for_picture([](const Picture& picture) { return picture.at(40, 12).blue < 80; }));
    desktop.press("F7");
    EXPECT_TRUE(shows("Render"));
    EXPECT_THAT(zones_named(*quit(), "spin"), Not(IsEmpty()));
}

TEST_F(Godot, AScriptErrorIsAMessageAndDoesNotStopTheGame) {
    write_file(project + "/menu.gd",
               "extends Node\nfunc _ready():\n\tprint(Engine.get_singleton('Visor').is_active())\n"
               "\tbreakpoint\n\tvar none\n\tnone.jump()\n");
    const Outcome outcome =
        run(godot({"--headless", "--quit-after", "5", "--remote-debug", "unix://" + folder / "visor.sock",
                   "--skip-breakpoints", "--ignore-error-breaks"}),
            variables({"VISOR_OUTPUT=" + output}));
    EXPECT_EQ(outcome.status, 0);
    const std::vector<Message> messages = messages_in(*open_capture(output), whole_run);
    ASSERT_GE(messages.size(), 2);
    EXPECT_EQ(messages[0].text, "true");
    EXPECT_EQ(messages[1].severity, VISOR_SEVERITY_ERROR);
    EXPECT_THAT(messages[1].text, testing::ContainsRegex("jump.*res://menu.gd:6"));
}

TEST_F(Godot, AGameRunsWithoutVisorsLibraryAndWithoutTheExtension) {
    for (const char* removed : {"addons/visor/linux/libvisor.so.1", ".godot/extension_list.cfg"}) {
        ASSERT_TRUE(fs::remove(project + "/" + removed));
        const Outcome outcome = run(godot({"--headless", "--quit-after", "10"}), variables({"VISOR_OUTPUT=" + output}));
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.out, HasSubstr("The arena is ready"));
        EXPECT_THAT(outcome.err, Not(HasSubstr("ERROR")));
        EXPECT_FALSE(fs::exists(output));
    }
}

}  // namespace
}  // namespace visor
