// What a Tracy client's keys stand for. It asks for each at first sight, and keeps the replies.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <utility>

#include "client/site_table.hpp"
#include "worker/tracy/protocol.hpp"

namespace visor::tracy_wire {

class Names {
public:
    // For every event as it arrives. Throws FormatError past a million keys, or 256 MB of text.
    void see(const Event& event);
    // Since the last call.
    std::vector<Query> take_queries() { return std::exchange(queries_, {}); }
    bool awaits_replies() const { return awaited_ > 0; }
    // No more replies will come, so all counts as known.
    void give_up() { has_given_up_ = true; }

    // Whether the replies have come that an event which has been seen depends on.
    bool knows(const Event& event) const;
    // Empty if it has not come.
    std::string_view text(Query::Type type, std::uint64_t key) const;
    SiteKey location(std::uint64_t key) const;

private:
    struct Location {
        bool is_answered = false;
        std::uint64_t name = 0;
        std::uint64_t function = 0;
        std::uint64_t file = 0;
        std::uint32_t line = 0;
        std::uint32_t color = 0;
        mutable bool is_complete = false;
    };

    void ask(Query::Type type, std::uint64_t key);
    void take_text(Query::Type type, const Event& reply);
    void take_location(const Event& reply);
    bool has_text(Query::Type type, std::uint64_t key) const;

    std::map<std::pair<Query::Type, std::uint64_t>, std::optional<std::string>> texts_;
    std::unordered_map<std::uint64_t, Location> locations_;
    std::deque<std::uint64_t> asked_locations_;  // their replies have no key, and come in this order
    std::vector<Query> queries_;
    std::size_t awaited_ = 0;
    std::size_t text_bytes_ = 0;
    bool has_given_up_ = false;
};

}  // namespace visor::tracy_wire
