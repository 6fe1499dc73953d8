// The Lua sample in LÖVE, which draws with OpenGL.
#include "tests/plugin/vulkan_layer/on_desktop.hpp"
#include "tests/plugin/vulkan_layer/zone_color.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/hitches.hpp"

namespace visor {
namespace {

using Love = OnDesktop;

TEST_F(Love, ItsLuaZonesAreInTheOverlayAndInTheCapture) {
    start({"love", LOVE_GAME}, {"--gl", "--overlay", "timeline"},
          {"LIBGL_ALWAYS_SOFTWARE=1", "HOME=" + folder.path().string(), "XDG_DATA_HOME=" + folder.path().string(),
           "DBUS_SESSION_BUS_ADDRESS=unix:path=" + folder / "no-bus", "LUA_CPATH=" + built("lib/lua/5.1/?.so")});
    ASSERT_TRUE(desktop.wait_for_picture([](const Picture& picture) {
        return picture.count_near(color_of_zone("respawn_sparks"), 0) > 100;
    })) << game->err();
    SnapshotPtr capture;
    ASSERT_TRUE(wait_until([&] {
        capture = open_capture(folder / "run.visor");
        return std::ranges::any_of(all_hitches(*capture), [&](const Hitch& hitch) {
            return !hitch.causes.empty() && capture->site(hitch.causes.front().site).name == "respawn_sparks";
        });
    }));
    EXPECT_THAT(visor_lines(game->err()), testing::IsEmpty());
    const Zone slow = zones_named(*capture, "respawn_sparks").at(0);
    EXPECT_EQ(slow.depth, zones_named(*capture, "love.update").at(0).depth + 1);
    EXPECT_EQ(capture->site(slow.site).file, "main.lua");
    EXPECT_EQ(zones_named(*capture, "sparks").at(0).annotation.text, "500 of them");
}

}  // namespace
}  // namespace visor
