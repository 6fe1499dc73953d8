// A game on SDL_GPU that knows nothing of Visor. It clears its window to 0x336699 inside two debug groups, and prints
// its input. It can take the mouse, as a shooter does. It ends at SIGTERM, or after a number of frames.
//
//     sdl_gpu_game FRAMES [lock | lock-on-click]
#include <SDL3/SDL.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

template <typename Result>
Result checked(Result result) {
    if (result) return result;
    std::fprintf(stderr, "%s\n", SDL_GetError());
    std::exit(1);
}

// Returns false at the end.
bool print_events(bool click_locks) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_EVENT_QUIT) return false;
        if ((event.type == SDL_EVENT_KEY_DOWN || event.type == SDL_EVENT_KEY_UP) && !event.key.repeat) {
            std::printf("key %s %s\n", SDL_GetScancodeName(event.key.scancode), event.key.down ? "down" : "up");
        }
        if (event.type == SDL_EVENT_MOUSE_BUTTON_DOWN) {
            if (click_locks) checked(SDL_SetWindowRelativeMouseMode(SDL_GetWindowFromEvent(&event), true));
            std::printf("button %d down\n", event.button.button);
        }
    }
    return true;
}

void draw(SDL_GPUDevice* device, SDL_Window* window) {
    SDL_GPUCommandBuffer* const commands = checked(SDL_AcquireGPUCommandBuffer(device));
    SDL_GPUColorTargetInfo target{.clear_color = {0.2F, 0.4F, 0.6F, 1}, .load_op = SDL_GPU_LOADOP_CLEAR};
    checked(SDL_WaitAndAcquireGPUSwapchainTexture(commands, window, &target.texture, nullptr, nullptr));
    if (target.texture != nullptr) {
        SDL_PushGPUDebugGroup(commands, "Frame");
        SDL_PushGPUDebugGroup(commands, "Sky");
        SDL_EndGPURenderPass(SDL_BeginGPURenderPass(commands, &target, 1, nullptr));
        SDL_PopGPUDebugGroup(commands);
        SDL_PopGPUDebugGroup(commands);
    }
    checked(SDL_SubmitGPUCommandBuffer(commands));
}

}  // namespace

int main(int count, char** arguments) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const int frames = count > 1 ? std::atoi(arguments[1]) : 0;
    const std::string_view mouse = count > 2 ? arguments[2] : "";
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    checked(SDL_Init(SDL_INIT_VIDEO));
    SDL_Window* const window =
        checked(SDL_CreateWindow("game", 800, 600, SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY));
    SDL_GPUDevice* const device = checked(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, nullptr));
    checked(SDL_ClaimWindowForGPUDevice(device, window));
    if (mouse == "lock") checked(SDL_SetWindowRelativeMouseMode(window, true));
    std::printf("driver %s\n", SDL_GetCurrentVideoDriver());
    for (int frame = 1; print_events(mouse == "lock-on-click") && (frames == 0 || frame <= frames); ++frame) {
        draw(device, window);
        if (frame == 10) std::puts("playing");
        SDL_Delay(5);
    }
    SDL_ReleaseWindowFromGPUDevice(device, window);
    SDL_DestroyGPUDevice(device);
    SDL_DestroyWindow(window);
    SDL_Quit();
}
