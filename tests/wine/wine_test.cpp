// A user runs the Windows programs under Wine, beside the Linux `visor`. The environment names Wine's prefix and
// driver.
#include <gmock/gmock.h>

#include <regex>

#include <nlohmann/json.hpp>

#include "tests/profiler/desktop/desk.hpp"
#include "tests/samples/overlay_signs.hpp"
#include "tests/samples/select_zone.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/hitches.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

std::string windows_program(const std::string& name) {
    return WINDOWS_PROGRAMS "/" + name;
}

std::string given_variable(const std::string& name) {
    const char* const value = std::getenv(name.c_str());
    if (value == nullptr) throw std::runtime_error(name + " is not set: run scripts/test d3d12");
    return value;
}

class UnderWine : public testing::Test {
protected:
    // Wine's services hold on to the display that they started on.
    ~UnderWine() override {
        program.reset();
        run({"wineserver", "--kill"});
        run({"wineserver", "--wait"});
    }

    void TearDown() override {
        const char* pictures = std::getenv("VISOR_TEST_PICTURES");
        if (pictures != nullptr && HasFailure())
            desktop.screenshot().save(std::filesystem::path(pictures) / "wine.png");
    }

    void start(const std::string& name, Words arguments, Words variables = {}) {
        given_variable("WINEPREFIX");
        const std::string driver = given_variable("VK_ICD_FILENAMES");
        arguments.insert(arguments.begin(), {"wine", windows_program(name)});
        variables.insert(variables.end(),
                         {"VK_ICD_FILENAMES=" + driver, "VK_DRIVER_FILES=" + driver,
                          "VK_INSTANCE_LAYERS=", "SDL_VIDEO_DRIVER=windows", "VISOR_OUTPUT=Z:" + output});
        program.emplace(arguments, desktop.variables(variables));
    }

    // Paused, a sample draws the same picture every frame, so whatever differs from `still` is the overlay.
    void start_paused(const std::string& sample, Words variables = {}) {
        start(sample, {"--paused", "--width", "960", "--height", "540"}, std::move(variables));
        window = desktop.wait_for_window(*program);
        place({0, 0, 960, 540});
    }

    static bool is_whole(const Picture& picture) {
        return picture.crop({0, picture.height - 1, picture.width, 1}).count_near({0, 0, 0}, 0) < picture.width / 8;
    }

    void place(Area wanted) {
        area = wanted;
        Picture earlier;
        int same = 0;
        ASSERT_TRUE(comes_to([&](const Picture& picture, const Picture&) {
            // A program that is still starting may move its window again.
            if (const Area now = desktop.area_of(window); now.x != area.x || now.width != area.width)
                desktop.place(window, area);
            same = is_whole(picture) && picture == std::exchange(earlier, picture) ? same + 1 : 0;
            return same == 20;
        })) << program->err();
        still = earlier;
    }

    bool comes_to(const std::function<bool(const Picture&, const Picture&)>& shows) {
        return desktop.wait_for_picture([&](const Picture& screen) { return shows(screen.crop(area), still); });
    }

    void cycle_through_the_views() {
        desktop.press("F7");
        ASSERT_TRUE(comes_to(shows_hud)) << program->err();
        desktop.press("F7");
        ASSERT_TRUE(comes_to(shows_timeline));
        desktop.press("F7");
        ASSERT_TRUE(comes_to(std::equal_to<>()));
    }

    SnapshotPtr finish() {
        const Outcome outcome = program->wait();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(visor_lines(outcome.err), testing::Each(HasSubstr("listening on")));
        SnapshotPtr capture = open_capture(output);
        EXPECT_FALSE(capture->truncated);
        return capture;
    }

    SnapshotPtr quit() {
        desktop.press("q");
        return finish();
    }

    ScratchFolder folder;
    const std::string output = folder / "größe 测试.visor";
    Desktop desktop;
    std::optional<Process> program;
    WindowId window{};
    Area area;
    Picture still;
};

class SampleUnderWine : public UnderWine, public testing::WithParamInterface<const char*> {};

INSTANTIATE_TEST_SUITE_P(, SampleUnderWine, testing::Values("visor-sample-d3d12.exe", "visor-sample.exe"),
                         [](const auto& each) { return each.index == 0 ? "D3D12" : "Vulkan"; });

TEST_P(SampleUnderWine, F7ShowsTheHudAndTheTimelineAlsoAfterAResizeAndInspectionSelectsAZone) {
    ASSERT_NO_FATAL_FAILURE(start_paused(GetParam()));
    ASSERT_NO_FATAL_FAILURE(cycle_through_the_views());
    ASSERT_NO_FATAL_FAILURE(place({0, 0, 1120, 630}));
    ASSERT_NO_FATAL_FAILURE(cycle_through_the_views());

    desktop.press("F7");
    desktop.press("F7");
    ASSERT_TRUE(comes_to(shows_timeline));
    desktop.press("shift+F7");
    ASSERT_TRUE(comes_to(shows_inspector));
    EXPECT_TRUE(click_selects_scene_zone(desktop, area));

    // With the timeline showing. Wine leaves room on the screen for a title bar.
    desktop.press("shift+F7");
    desktop.place(window, area = {0, 0, 1216, 684});
    ASSERT_TRUE(comes_to([](const Picture& picture, const Picture&) {
        return is_whole(picture) && picture.count_near(scene_zone_color, 0) > 300;
    }));
    const Picture wider = desktop.last_picture().crop(area);
    desktop.press("F7");
    ASSERT_TRUE(
        comes_to([](const Picture& picture, const Picture&) { return picture.count_near(scene_zone_color, 0) < 10; }));
    ASSERT_NO_FATAL_FAILURE(place(area));
    EXPECT_GT(covered(wider, still, {1120, 0, 96, 684}), 10'000);
    EXPECT_THAT(message_texts(*quit(), VISOR_SEVERITY_INFO), IsEmpty()) << "the click would have taken the controls";
}

TEST_F(UnderWine, TheLinuxProgramReportsOnTheD3D12SamplesCapture) {
    constexpr std::size_t frames = 70;
    start("visor-sample-d3d12.exe", {"--frames", std::to_string(frames), "--width", "480", "--height", "270", "--hitch",
                                     "gpu", "--hitch-every", "50", "--hitch-length", "600"});
    const SnapshotPtr capture = finish();
    EXPECT_THAT(main_frames_of(*capture), SizeIs(frames - 1));
    EXPECT_THAT(zones_named(*capture, "Present"), SizeIs(frames));
    EXPECT_THAT(zones_named(*capture, "Shader compilation"), SizeIs(3));
    const auto plots_memory = [&](const auto& series) {
        return series.first.type == BlockType::plot &&
               capture->site(SiteId{series.first.stream}).name == "Video memory";
    };
    EXPECT_EQ(std::ranges::count_if(capture->series, plots_memory), 1);

    const nlohmann::json stats = nlohmann::json::parse(run({built("bin/visor"), "stats", output, "--json"}).out);
    EXPECT_EQ(stats["program"], "visor-sample-d3d12");
    EXPECT_EQ(stats["dropped_events"], 0);
    std::map<std::string, std::size_t> counts;
    for (const nlohmann::json& zone : stats["gpu_zones"]) {
        counts[zone["name"]] = zone["count"];
    }
    EXPECT_EQ(counts, (std::map<std::string, std::size_t>{{"Backdrop", frames},
                                                          {"Bake reflections", 1},
                                                          {"Glow", frames},
                                                          {"Nebula", frames},
                                                          {"Overlay", frames},
                                                          {"Scene", frames}}));
    EXPECT_THAT(run({built("bin/visor"), "hitches", output}).out, HasSubstr("Bake reflections"));
}

TEST_F(UnderWine, TheLinuxProgramFollowsTheD3D12SamplesStream) {
    ASSERT_NO_FATAL_FAILURE(start_paused("visor-sample-d3d12.exe", {"VISOR_LISTEN=0"}));
    std::smatch address;
    const std::string printed = program->err();
    ASSERT_TRUE(std::regex_search(printed, address, std::regex("127.0.0.1:[0-9]+"))) << printed;
    const std::string copy = folder / "copy.visor";
    Process viewer({built("bin/visor"), "capture", address.str(), "-o", copy});
    ASSERT_TRUE(wait_until([&] { return read_file(copy).find("visor-sample-d3d12") != std::string::npos; }));
    desktop.press("h");
    const SnapshotPtr recorded = quit();
    EXPECT_EQ(viewer.wait().status, 0);

    const SnapshotPtr followed = open_capture(copy);
    EXPECT_FALSE(followed->truncated);
    EXPECT_THAT(zones_named(*followed, "Load sector"), SizeIs(1));
    EXPECT_EQ(zones_named(*followed, "Render"), zones_named(*recorded, "Render"));
    EXPECT_THAT(gpu_zones_named(*followed, "Scene"), SizeIs(zones_named(*recorded, "Render").size()));
}

TEST_F(UnderWine, VisorExeOpensALinuxCaptureInItsWindow) {
    const std::string path = folder / "linux größe 测试.visor";
    write_run(path);
    start("visor.exe", {"Z:" + path});
    window = desktop.wait_for_window(*program);
    EXPECT_TRUE(desktop.wait_for_picture([](const Picture& picture) {
        return picture.count_near(loading_color, 0) > 3000 && picture.count_near(physics_color, 0) > 100;
    })) << program->err();
    desktop.press("ctrl+q");
    EXPECT_EQ(program->wait().status, 0);
}

TEST(VisorDll, ExportsOnlyItsOwnNamesAndNeedsNoGraphicsLibrary) {
    const std::string listing = run({"x86_64-w64-mingw32-objdump", "-p", windows_program("visor.dll")}).out;
    const auto all = [&](const std::string& pattern) {
        const std::regex line(pattern);
        return Words(std::sregex_token_iterator(listing.begin(), listing.end(), line, 1), {});
    };
    EXPECT_THAT(all("DLL Name: (.*)"),
                testing::AllOf(testing::Not(IsEmpty()),
                               testing::IsSubsetOf({"ADVAPI32.dll", "KERNEL32.dll", "MSWSOCK.dll", "msvcrt.dll",
                                                    "ntdll.dll", "USER32.dll", "WS2_32.dll"})));
    EXPECT_THAT(
        all(R"(\n\t\[ *[0-9]+\] ([^+ ]\w*)(?=\n))"),
        testing::AllOf(testing::Contains("visor_layer_negotiate"), testing::Each(testing::StartsWith("visor_"))));
}

}  // namespace
}  // namespace visor
