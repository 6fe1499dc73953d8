// A game for the layer's tests, which prints the input that it gets. It is built with and without
// the plugin. With it, it has its own zones, overlay and input, and a frame for every two presents.
//
//     GAME xcb|xlib|headless FRAMES [WORD...]      0 frames: until SIGTERM
//
//     submit2         use vkQueueSubmit2
//     no-host-reset   name hostQueryReset as off
//     remake          remake the swapchain every 7 frames
//     two-windows     present two swapchains in each frame
//     one-call        the same in one call, and close the first window half way
//     two-threads     present a second window, of a second device, from another thread
//     srgb, storage   the swapchain's format, or its only use
//     lock            lock the pointer to the window
//     compile         make a shader module in frame 40, and wait for another thread to make one in frame 80
//     no-window       only submit, to a queue of each family; so does a headless game with no surface
//     slow-input      take events only every 40 frames
//     no-cleanup      exit with everything alive
#include <csignal>
#include <cstdio>
#include <list>
#include <set>
#include <string>
#include <thread>

#include "tests/plugin/vulkan_layer/game/screen.hpp"
#include "tests/plugin/vulkan_layer/game/window.hpp"

#include <visor/visor.hpp>

// NOLINTBEGIN(bugprone-sizeof-expression): in the macros, without VISOR_ENABLE
namespace game {
namespace {

volatile std::sig_atomic_t ending = 0;

void handle_events() {
    for (const Event& event : take_events()) {
#ifdef VISOR_ENABLE
        constexpr int x_f1 = 67;
        if (event.kind == "key" && event.code >= x_f1 && event.code < x_f1 + 10) {
            visor_input_key(VISOR_KEY_F1 + event.code - x_f1, event.down, 0);
        }
#endif
        std::printf("%s %d %s\n", event.kind.c_str(), event.code, event.down ? "down" : "up");
    }
}

VisorVulkan* create_visor([[maybe_unused]] const Device& device) {
    VisorVulkanSettings settings{};
    VISOR_VULKAN_DEFAULT_SETTINGS(&settings);
    settings.get_instance_proc_addr = vkGetInstanceProcAddr;
    settings.instance = device.instance;
    settings.physical_device = device.physical;
    settings.device = device.handle;
    return VISOR_VULKAN_CREATE(&settings);
}

// Not every driver that the loader lists a kind of surface for can present to it.
bool can_present(const Device& device, VkSurfaceKHR surface) {
    VkBool32 supported = VK_FALSE;
    return vkGetPhysicalDeviceSurfaceSupportKHR(device.physical, device.families[0], surface, &supported) >= 0 &&
           supported != VK_FALSE;
}

void make_shader(const Device& device) {
    static constexpr std::uint32_t code[] = {
#include "nothing.comp.inc"
    };
    const VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = sizeof code, .pCode = code};
    VkShaderModule module{};
    check(vkCreateShaderModule(device.handle, &info, nullptr, &module));
    vkDestroyShaderModule(device.handle, module, nullptr);
}

void compile_in(int frame, const Device& device) {
    if (frame == 40) make_shader(device);
    if (frame != 80) return;
    std::thread([&] {
        pthread_setname_np(pthread_self(), "compiler");
        make_shader(device);
    }).join();
}

// The two keep in step, so that their presents meet.
void play_on_two_threads(const std::string& kind, int frames) {
    const Device devices[] = {{surface_extension(kind), false}, {surface_extension(kind), false}};
    Screen first(devices[0], open_window(devices[0].instance, kind), {});
    Screen second(devices[1], open_window(devices[1].instance, kind), {});
    for (int frame = 0; frame < frames; ++frame) {
        const std::jthread other(&Screen::draw, &second);
        first.draw();
    }
}

void play(const std::string& kind, int frames, const std::set<std::string>& words) {
    if (words.contains("two-threads")) return play_on_two_threads(kind, frames);
    const Device device(surface_extension(kind), words.contains("no-host-reset"));
    VisorVulkan* const visor = create_visor(device);
    VisorVulkanQueue* const timed = VISOR_VULKAN_QUEUE(visor, device.queues[0], device.families[0], "The game's queue");
    const VisorVulkanTarget target = VISOR_VULKAN_TARGET(Screen::format);
    VisorVulkanOverlay* const overlay = VISOR_VULKAN_OVERLAY_CREATE(visor, &target);

    std::list<Screen> screens;
    const int windows = !device.has_surfaces || words.contains("no-window")           ? 0
                        : words.contains("two-windows") || words.contains("one-call") ? 2
                                                                                      : 1;
    for (int window = 0; window < windows; ++window) {
        const VkSurfaceKHR surface = open_window(device.instance, kind, words.contains("lock"));
        if (can_present(device, surface)) {
            screens.emplace_back(device, surface,
                                 Screen::Options{words.contains("submit2"), timed, overlay, words.contains("srgb"),
                                                 words.contains("storage")});
        } else {
            vkDestroySurfaceKHR(device.instance, surface, nullptr);
        }
    }
    std::list<Submitter> submitters;
    for (std::size_t queue = 0; screens.empty() && queue < device.queues.size(); ++queue) {
        submitters.emplace_back(device, queue, words.contains("submit2"));
    }
    std::printf("windows %zu\nqueues %zu\n", screens.size(), std::max<std::size_t>(submitters.size(), 1));

    for (int frame = 1; frames == 0 ? ending == 0 : frame <= frames; ++frame) {
        {
            VISOR_ZONE("Update");
            if (!words.contains("slow-input") || frame % 40 == 0) handle_events();
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        if (frame == 10) std::puts("playing");
        if (words.contains("compile")) compile_in(frame, device);
        if (words.contains("one-call") && frame == frames / 2) screens.pop_front();
        std::vector<Screen*> together;
        for (Screen& screen : screens) {
            if (words.contains("remake") && frame % 7 == 0) screen.remake();
            words.contains("one-call") ? together.push_back(&screen) : screen.draw();
        }
        if (!together.empty()) Screen::draw_all(together);
        for (Submitter& submitter : submitters) {
            submitter.begin_frame();
            submitter.submit(VK_NULL_HANDLE);
        }
        if (frame % 2 == 0) VISOR_FRAME();
    }
    if (words.contains("no-cleanup")) {
        check(vkDeviceWaitIdle(device.handle));
        std::exit(0);
    }
    screens.clear();
    for (const Submitter& submitter : submitters) {
        submitter.finish();
    }
    VISOR_VULKAN_OVERLAY_DESTROY(overlay);
    VISOR_VULKAN_DESTROY(visor);
}

}  // namespace
}  // namespace game
// NOLINTEND(bugprone-sizeof-expression)

int main(int count, char** arguments) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    std::signal(SIGTERM, [](int) { game::ending = 1; });
    try {
        if (count < 3) throw std::runtime_error("expected a kind of surface and a number of frames");
        game::play(arguments[1], std::stoi(arguments[2]), {arguments + 3, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
