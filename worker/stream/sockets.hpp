// What the stream needs of sockets that Asio does not give.
#pragma once

#include <cstdint>
#include <string>
#include <system_error>

namespace visor {

// Keeps the socket from programs that this one starts.
void keep_from_children(std::intptr_t socket);
// Lets a port be taken again right after its last listener has gone, but not while one is there.
void allow_rebinding(std::intptr_t socket);
// Ends a listening socket even where a forked child has a copy.
void stop_accepting(std::intptr_t socket);
// Makes a connection fail within about a minute of the other machine's vanishing.
void watch_for_dead_peer(std::intptr_t socket);

// The same words on every system, for the failures that users meet.
std::string socket_error_text(const std::error_code& error);

}  // namespace visor
