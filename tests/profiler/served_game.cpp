// A game that prints the number of each frame, and does what its parameter "order" says.

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include <visor/visor.hpp>

namespace {

enum Order { play, quit, crash, stop_listening, fork_a_child };

}  // namespace

int main(int argc, char** argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    if (argc > 1) {
        VISOR_ZONE("first");
        std::printf("port %d\n", visor_listen(*argv[1] != '\0' ? argv[1] : nullptr));
    }
    for (int frame = 1, obeyed = play;; ++frame) {
        {
            VISOR_ZONE("update");
            usleep(2000);
        }
        VISOR_FRAME();
        std::printf("frame %d\n", frame);
        const int order = VISOR_PARAMETER_INT("order", play, play, fork_a_child);
        if (order == obeyed) continue;
        obeyed = order;
        if (order == quit) return 0;
        if (order == crash) std::abort();
        if (order == stop_listening) visor_stop_listening();
        if (order == fork_a_child && fork() == 0) std::exit(visor_listen(nullptr));
        int status = 0;
        wait(&status);
        std::printf("obeyed with status %d\n", status);
    }
}
