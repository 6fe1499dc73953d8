// visor-sample: an arena shooter on Vulkan and SDL3, instrumented with Visor.
#include "samples/game/main_loop.hpp"
#include "samples/vulkan/renderer.hpp"
#include "samples/vulkan/window.hpp"

int main(int argc, char** argv) {
    return sample::run<sample::Window, sample::Renderer>(argc, argv, "Vulkan");
}
