// Bare sockets on loopback, for a test that plays a viewer or a game and breaks the rules.
#pragma once

#include <cstdint>
#include <string>

namespace visor {

// Calls block. A failure to connect throws std::system_error.
class Wire {
public:
    // Its receive buffer is small, so that a sender soon notices if it does not read.
    static Wire to_port(std::uint16_t port);
    explicit Wire(int descriptor) : descriptor_(descriptor) {}
    Wire(Wire&& other) noexcept;
    ~Wire();

    // What the peer does not take is dropped.
    void send(std::string_view bytes) const;
    // Fewer bytes if the peer closes first.
    std::string receive(std::size_t count = SIZE_MAX) const;
    void finish_sending() const;

private:
    friend class Port;

    int descriptor_;
};

// Listens on a free port.
class Port {
public:
    Port();

    std::uint16_t number() const;
    Wire accept() const;

private:
    Wire socket_;
};

}  // namespace visor
