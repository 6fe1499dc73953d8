#include "tests/support/wire.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <utility>

namespace visor {
namespace {

void on_loopback(int (*call)(int, const sockaddr*, socklen_t), int descriptor, std::uint16_t port) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (call(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw std::system_error(errno, std::generic_category(), "port " + std::to_string(port));
    }
}

}  // namespace

Wire Wire::to_port(std::uint16_t port) {
    Wire wire(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int bytes = 128 << 10;
    setsockopt(wire.descriptor_, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes);
    on_loopback(connect, wire.descriptor_, port);
    return wire;
}

Wire::Wire(Wire&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

Wire::~Wire() {
    if (descriptor_ >= 0) close(descriptor_);
}

void Wire::send(std::string_view bytes) const {
    ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string Wire::receive(std::size_t count) const {
    std::string bytes;
    std::array<char, 65536> piece{};
    while (bytes.size() < count) {
        const ssize_t got = read(descriptor_, piece.data(), std::min(piece.size(), count - bytes.size()));
        if (got <= 0) break;
        bytes.append(piece.data(), got);
    }
    return bytes;
}

void Wire::finish_sending() const {
    shutdown(descriptor_, SHUT_WR);
}

Port::Port() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    on_loopback(bind, socket_.descriptor_, 0);
    listen(socket_.descriptor_, 8);
}

std::uint16_t Port::number() const {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    getsockname(socket_.descriptor_, reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
}

Wire Port::accept() const {
    return Wire(accept4(socket_.descriptor_, nullptr, nullptr, SOCK_CLOEXEC));
}

}  // namespace visor
