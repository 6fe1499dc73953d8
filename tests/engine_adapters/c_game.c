/* Every overlay macro, as C99. It is compiled with Visor and, to be linked without the library, without. */
#include <visor/vulkan_overlay.h>

#include <GLFW/glfw3.h>
#include <SDL3/SDL.h>
#include <visor/glfw.h>
#include <visor/sdl3.h>

static int taken_events(SDL_Window* window) {
    SDL_Event event;
    int taken = 0;
    SDL_zero(event);
    event.type = SDL_EVENT_KEY_DOWN;
    event.key.scancode = SDL_SCANCODE_W;
    event.key.down = true;
    (void)window;
    taken += VISOR_SDL3_EVENT(window, &event);
    taken += VISOR_INPUT_KEY(VISOR_KEY_A, true, 0) + VISOR_INPUT_TEXT("a") + VISOR_INPUT_MOUSE_MOVE(0, 0, 1, 1);
    taken += VISOR_INPUT_MOUSE_BUTTON(VISOR_MOUSE_LEFT, true) + VISOR_INPUT_MOUSE_WHEEL(0, 1);
    taken += VISOR_INPUT_GAMEPAD_BUTTON(0, VISOR_GAMEPAD_A, true);
    VISOR_GLFW_FILTER_GAMEPAD(NULL, GLFW_JOYSTICK_1, &((GLFWgamepadstate){{0}, {0}}));
    VISOR_INPUT_FOCUS_LOST();
    return taken;
}

int main(void) {
    const VisorVulkanTarget target = VISOR_VULKAN_TARGET(VK_FORMAT_B8G8R8A8_UNORM);
    VisorVulkanOverlay* overlay = VISOR_VULKAN_OVERLAY_CREATE(NULL, &target);
    int wanted = 0;
    VISOR_VULKAN_OVERLAY_SET_TARGET(overlay, &target);
    VISOR_VULKAN_OVERLAY_DRAW(overlay, VK_NULL_HANDLE, ((VkExtent2D){1, 1}));
    VISOR_VULKAN_OVERLAY_DESTROY(overlay);

    VISOR_OVERLAY_SET_SCALE(2);
    VISOR_OVERLAY_SET_MODE(VISOR_OVERLAY_TIMELINE);
    VISOR_OVERLAY_CYCLE();
    VISOR_OVERLAY_SET_INSPECTING(true); /* refused, since nothing draws */
    VISOR_GLFW_UPDATE(NULL);
    wanted += VISOR_OVERLAY_INSPECTING() + VISOR_OVERLAY_WANTS_CURSOR() + VISOR_OVERLAY_WANTS_TEXT();
    return wanted + taken_events(NULL) + (int)VISOR_OVERLAY_MODE();
}
