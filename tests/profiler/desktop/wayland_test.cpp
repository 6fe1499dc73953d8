// The real desktop profiler under a headless sway, whose output has a scale of 1.5.
#include <unistd.h>

#include <sstream>

#include "tests/profiler/desktop/desk.hpp"

namespace visor {
namespace {

class Sway {
public:
    explicit Sway(const ScratchFolder& home) : home_(home) {
        write_file(home / "config",
                   "xwayland disable\nswaybg_command -\ndefault_border none\n"
                   "output HEADLESS-1 resolution 1920x1080 scale 1.5\n");
        Words command{"sway", "--config", home / "config"};
        // sway is for ordinary users.
        if (constexpr uid_t nobody = 65534; geteuid() == 0) {
            if (chown(home.path().c_str(), nobody, nobody) != 0)
                throw std::runtime_error("cannot give the folder away");
            const std::string id = std::to_string(nobody);
            command.insert(command.begin(),
                           {"setpriv", "--reuid", id, "--regid", id, "--clear-groups", "--pdeathsig", "keep"});
        }
        Words headless = variables_of_home(home);
        headless.insert(headless.end(), {"WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1"});
        server_.emplace(command, headless);
        wait_until([&] { return std::filesystem::exists(home / "wayland-1") || !server_->running(); });
        if (!server_->running()) throw std::runtime_error("sway did not start: " + server_->err());
        // The seat has a keyboard for as long as this runs.
        keyboard_.emplace(Words{"wtype", "-s", "170000"}, variables());
    }

    Words variables() const {
        Words all = variables_of_home(home_);
        for (const Words& more :
             {lavapipe_variables(), validation_variables(), Words{"WAYLAND_DISPLAY=wayland-1", "DISPLAY="}}) {
            all.insert(all.end(), more.begin(), more.end());
        }
        return all;
    }

    // With wtype's arguments.
    void press(Words keys) const {
        keys.insert(keys.begin(), "wtype");
        ASSERT_EQ(run(keys, variables()).status, 0);
    }

    Picture screenshot() const {
        const std::string bytes = run({"grim", "-t", "ppm", "-"}, variables()).out;
        Picture picture;
        std::istringstream header(bytes.substr(0, 32));
        header.ignore(2) >> picture.width >> picture.height;
        for (std::size_t at = bytes.size() - std::size_t{3} * picture.width * picture.height; at < bytes.size();
             at += 3) {
            const auto channel = [&](std::size_t index) { return static_cast<unsigned char>(bytes[at + index]); };
            picture.pixels.push_back(channel(0) << 16 | channel(1) << 8 | channel(2));
        }
        return picture;
    }

private:
    const ScratchFolder& home_;
    std::optional<Process> server_;
    std::optional<Process> keyboard_;
};

// The height of the toolbar's first button, which is 21 at a scale of 1.
int button_height(const Picture& picture) {
    const Picture corner = picture.crop({0, 0, picture.width / 4, picture.height / 6});
    return corner.bounds([](Pixel pixel) { return pixel == button_color; }).height;
}

TEST(DesktopOnWayland, FillsAnOutputWithAFractionalScaleAndTakesKeys) {
    const ScratchFolder home;
    write_run(home / "run.visor");
    const Sway sway(home);
    Process viewer({built("bin/visor"), home / "run.visor"}, sway.variables());

    Picture picture;
    const auto shows_hitch = [&] { return (picture = sway.screenshot()).count_near(loading_color, 0) > 10'000; };
    ASSERT_TRUE(wait_until(shows_hitch)) << viewer.err();
    EXPECT_EQ(picture.width, 1920);
    EXPECT_NEAR(button_height(picture), 21 * 1.5, 2);
    const Area drawn = picture.bounds([](Pixel pixel) { return pixel == Pixel{0x12, 0x15, 0x1B}; });
    EXPECT_EQ(std::pair(drawn.x + drawn.width, drawn.y + drawn.height), std::pair(1920, 1080));

    sway.press({"-k", "End"});
    EXPECT_TRUE(wait_until([&] { return !shows_hitch(); }));
    sway.press({"-M", "ctrl", "q", "-m", "ctrl"});
    ASSERT_TRUE(wait_until([&] { return !viewer.running(); }));
    const Outcome outcome = viewer.wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(validation_findings(outcome.out + outcome.err), testing::IsEmpty());
}

}  // namespace
}  // namespace visor
