#include "tests/support/wire.hpp"

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#include <array>
#include <system_error>
#include <utility>

namespace visor {
namespace {

#ifdef _WIN32
// Asio has started the socket library.
constexpr int SOCK_CLOEXEC = 0;
constexpr int MSG_NOSIGNAL = 0;
constexpr int SHUT_WR = SD_SEND;

void close(int descriptor) {
    closesocket(descriptor);
}

int accept4(int descriptor, sockaddr* address, int* size, int /*flags*/) {
    return static_cast<int>(accept(descriptor, address, size));
}
#endif

int new_socket() {
    return static_cast<int>(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

template <typename Call>
void on_loopback(Call call, int descriptor, std::uint16_t port) {
    sockaddr_in address{AF_INET, htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (call(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw std::system_error(errno, std::generic_category(), "port " + std::to_string(port));
    }
}

}  // namespace

Wire Wire::to_port(std::uint16_t port) {
    Wire wire(new_socket());
    const int bytes = 128 << 10;
    setsockopt(wire.descriptor_, SOL_SOCKET, SO_RCVBUF, reinterpret_cast<const char*>(&bytes), sizeof bytes);
    on_loopback(connect, wire.descriptor_, port);
    return wire;
}

Wire::Wire(Wire&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

Wire::~Wire() {
    if (descriptor_ >= 0) close(descriptor_);
}

void Wire::send(std::string_view bytes) const {
    ::send(descriptor_, bytes.data(), static_cast<int>(bytes.size()), MSG_NOSIGNAL);
}

std::string Wire::receive(std::size_t count) const {
    std::string bytes;
    std::array<char, 65536> piece{};
    while (bytes.size() < count) {
        const auto got =
            recv(descriptor_, piece.data(), static_cast<int>(std::min(piece.size(), count - bytes.size())), 0);
        if (got <= 0) break;
        bytes.append(piece.data(), got);
    }
    return bytes;
}

void Wire::finish_sending() const {
    shutdown(descriptor_, SHUT_WR);
}

Port::Port() : socket_(new_socket()) {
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
