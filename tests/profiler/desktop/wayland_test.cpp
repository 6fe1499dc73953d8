// The real desktop profiler under a headless sway, whose output has a scale of 1.5.
#include <sstream>

#include "tests/profiler/desktop/desk.hpp"
#include "tests/support/desktop/sway.hpp"

namespace visor {
namespace {

class HeadlessSway {
public:
    explicit HeadlessSway(const ScratchFolder& home) : home_(home) {}

    Words variables() const {
        Words all = variables_of_home(home_);
        for (const Words& more : {lavapipe_variables(), validation_variables(), sway_.variables()}) {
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
    Sway sway_{"output HEADLESS-1 resolution 1920x1080 scale 1.5", {"WLR_BACKENDS=headless"}};
    // The seat has a keyboard for as long as this runs.
    Process keyboard_{{"wtype", "-s", "170000"}, variables()};
};

// The height of the toolbar's first button, which is 21 at a scale of 1.
int button_height(const Picture& picture) {
    const Picture corner = picture.crop({0, 0, picture.width / 4, picture.height / 6});
    return corner.bounds([](Pixel pixel) { return pixel == button_color; }).height;
}

TEST(DesktopOnWayland, FillsAnOutputWithAFractionalScaleAndTakesKeys) {
    const ScratchFolder home;
    write_run(home / "run.visor");
    const HeadlessSway sway(home);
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
