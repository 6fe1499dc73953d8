#include "tests/support/desktop/sway.hpp"

#include <unistd.h>

#include <stdexcept>

namespace visor {

Sway::Sway(const std::string& output, std::vector<std::string> backend) {
    write_file(home_ / "config", "xwayland disable\nswaybg_command -\ndefault_border none\n" + output + "\n");
    std::vector<std::string> command{"sway", "--config", home_ / "config"};
    // sway is for ordinary users.
    if (constexpr uid_t nobody = 65534; geteuid() == 0) {
        if (chown(home_.path().c_str(), nobody, nobody) != 0) throw std::runtime_error("cannot give the folder away");
        const std::string id = std::to_string(nobody);
        command.insert(command.begin(),
                       {"setpriv", "--reuid", id, "--regid", id, "--clear-groups", "--pdeathsig", "keep"});
    }
    backend.insert(backend.end(), {"HOME=" + home_.path().string(), "XDG_RUNTIME_DIR=" + home_.path().string(),
                                   "DBUS_SESSION_BUS_ADDRESS=unix:path=" + home_ / "no-bus",
                                   "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + home_ / "no-bus", "WLR_RENDERER=pixman",
                                   "WLR_LIBINPUT_NO_DEVICES=1"});
    server_.emplace(command, backend);
    wait_until([&] { return std::filesystem::exists(home_ / "wayland-1") || !server_->running(); });
    if (!server_->running()) throw std::runtime_error("sway did not start: " + server_->err());
}

std::vector<std::string> Sway::variables() const {
    return {"WAYLAND_DISPLAY=" + home_ / "wayland-1", "DISPLAY=", "XDG_SESSION_TYPE=wayland",
            "SDL_VIDEO_DRIVER=wayland"};
}

}  // namespace visor
