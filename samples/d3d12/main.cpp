// visor-sample-d3d12: an arena shooter on Direct3D 12 and Win32, instrumented with Visor.
#include "samples/d3d12/renderer.hpp"
#include "samples/d3d12/window.hpp"
#include "samples/game/main_loop.hpp"

int main(int argc, char** argv) {
    return sample::run<sample::Window, sample::Renderer>(argc, argv, "Direct3D 12");
}
