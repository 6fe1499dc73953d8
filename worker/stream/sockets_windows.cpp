#include "worker/stream/sockets.hpp"

#include <winsock2.h>

#include <mstcpip.h>

namespace visor {

void keep_from_children(std::intptr_t socket) {
    SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
}

// Windows does that by itself, and its SO_REUSEADDR would let two listeners share a port.
void allow_rebinding(std::intptr_t /*socket*/) {}

// No child has a copy.
void stop_accepting(std::intptr_t /*socket*/) {}

void watch_for_dead_peer(std::intptr_t socket) {
    tcp_keepalive milliseconds{.onoff = 1, .keepalivetime = 15'000, .keepaliveinterval = 5'000};
    DWORD returned = 0;
    WSAIoctl(socket, SIO_KEEPALIVE_VALS, &milliseconds, sizeof milliseconds, nullptr, 0, &returned, nullptr, nullptr);
}

std::string socket_error_text(const std::error_code& error) {
    switch (error.value()) {
        case WSAEACCES:
            return "Permission denied";
        case WSAEADDRINUSE:
            return "Address already in use";
        case WSAEADDRNOTAVAIL:
            return "Cannot assign requested address";
        case WSAECONNREFUSED:
            return "Connection refused";
        case WSAECONNRESET:
            return "Connection reset by peer";
        case WSAEHOSTUNREACH:
            return "No route to host";
        case WSAENETUNREACH:
            return "Network is unreachable";
        case WSAETIMEDOUT:
            return "Connection timed out";
        case WSAHOST_NOT_FOUND:
            return "Host not found";
        default:
            return error.message() + " (" + std::to_string(error.value()) + ")";
    }
}

}  // namespace visor
