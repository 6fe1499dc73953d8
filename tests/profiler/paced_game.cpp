// A game whose zones spin until a deadline, and are so short that a busy machine interrupts few of them.
//
//   paced_game MICROSECONDS    the length of the zone "physics"

#include <chrono>
#include <cstdlib>

#include <visor/visor.hpp>

namespace {

void spin(long microseconds) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
    while (std::chrono::steady_clock::now() < deadline) {
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    for (int frame = 0; frame <= 300; ++frame) {
        {
            VISOR_ZONE("physics");
            spin(std::atol(argv[1]));
        }
        {
            VISOR_ZONE("render");
            spin(25);
        }
        VISOR_FRAME();
    }
}
