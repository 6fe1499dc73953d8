#include "worker/stream/sockets.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

namespace visor {
namespace {

void set_option(std::intptr_t socket, int level, int name, int value) {
    setsockopt(static_cast<int>(socket), level, name, &value, sizeof value);
}

}  // namespace

void keep_from_children(std::intptr_t socket) {
    fcntl(static_cast<int>(socket), F_SETFD, FD_CLOEXEC);
}

void allow_rebinding(std::intptr_t socket) {
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
}

void stop_accepting(std::intptr_t socket) {
    shutdown(static_cast<int>(socket), SHUT_RDWR);
}

void watch_for_dead_peer(std::intptr_t socket) {
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 15);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 5);
}

std::string socket_error_text(const std::error_code& error) {
    return error.message();
}

}  // namespace visor
