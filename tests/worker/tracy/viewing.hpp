// Visor as the viewer of a program that speaks Tracy's protocol.
#pragma once

#include <gmock/gmock.h>

#include "tests/worker/stream/served_game.hpp"
#include "worker/queries/records.hpp"
#include "worker/tracy/event_writer.hpp"

namespace visor::tracy_wire {

inline Address tracy_at(std::uint16_t port) {
    return {"127.0.0.1", port, true};
}

inline std::string hello_of(std::uint32_t version) {
    return std::string(magic) + as_text(bytes_of(version));
}

// Turns away other versions, as Tracy's client does.
inline Wire accept_version(const Port& port, std::uint32_t version) {
    for (;;) {
        Wire wire = port.accept();
        if (wire.receive(12) == hello_of(version)) return wire;
        wire.send(as_text(bytes_of(Answer::other_version)));
    }
}

struct Viewed {
    RemoteStatus status;
    SnapshotPtr snapshot;
    std::string queries;
};

// With no version it accepts any.
inline Viewed view(const std::string& client_bytes, std::optional<std::uint32_t> version = std::nullopt) {
    const Port port;
    auto viewer = std::make_unique<RemoteGame>(tracy_at(port.number()), RemoteGame::Options());
    const Wire wire = version ? accept_version(port, *version) : port.accept();
    wire.send(client_bytes);
    wire.finish_sending();
    Viewed viewed{final_status(*viewer), viewer->latest()};
    viewer.reset();
    viewed.queries = wire.receive();
    return viewed;
}

inline TrackId track_named(const Snapshot& snapshot, std::string_view name) {
    for (const auto& [id, track] : snapshot.tracks) {
        if (track.name == name) return id;
    }
    ADD_FAILURE() << "no track is called " << name;
    return {};
}

inline const Protocol& protocol_numbered(std::uint32_t number) {
    return *std::ranges::find(protocols(), number, &Protocol::number);
}

}  // namespace visor::tracy_wire
