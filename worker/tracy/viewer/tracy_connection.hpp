// A connection to a program that is built with Tracy's own client.
#pragma once

#include "worker/stream/connection.hpp"

namespace visor::tracy_wire {

std::unique_ptr<Connection> connect(const Address& address, History& history, Connection::BlockObserver on_block);

}  // namespace visor::tracy_wire
