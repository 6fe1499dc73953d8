// What the feeds of one Tracy viewer write through. It gives out the keys, and answers the queries for them.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "worker/queries/code_index.hpp"
#include "worker/tracy/event_writer.hpp"

namespace visor::tracy_wire {

class Outlet {
public:
    // Tracy numbers each of these in 16 bits.
    static constexpr std::size_t max_locations = 32'000;
    static constexpr std::size_t max_threads = 60'000;
    // And has times in 48, which is 39 hours.
    static constexpr Time max_length = 36 * 3600 * one_second;

    Outlet(const Protocol& protocol, const Snapshot& first);

    // For the calls until the next.
    void look_at(const Snapshot& snapshot) {
        snapshot_ = &snapshot;
        code_.update(snapshot, snapshot.ledger.sealed_code);
    }
    const Snapshot& snapshot() const { return *snapshot_; }

    // The viewer's ticks are nanoseconds from here. It is 0 for the first day.
    Time origin() const { return origin_; }
    std::int64_t ticks_of(Time time) const { return std::max<Time>(0, time - origin_); }
    // With times of the recording.
    void put(Event event) {
        event.time = ticks_of(event.time);
        event.gpu = ticks_of(event.gpu);
        writer.put(event);
    }
    // On a thread of Visor's own.
    void warn(Time time, std::string_view text);

    // Past the limit, that of SiteId::overflow.
    std::uint64_t location(SiteId site);
    bool has_location(SiteId site) const { return raw(site) < located_.size() && located_[raw(site)]; }
    // For a query of any type that is answered with text.
    static std::uint64_t name_key(SiteId site) { return (std::uint64_t{raw(site)} + 1) * keys_per_site; }
    std::uint64_t text_key(std::string text);
    // Past the limit, that of Visor's own thread.
    std::uint32_t thread(TrackId track);
    bool has_thread(TrackId track) { return thread(track) != own_thread; }

    // For the event behind it. Returns with_stack, or no trait if there is none.
    Trait put_stack(StackId stack, bool is_serial = false);
    // For the sample behind it.
    void stage_stack(StackId callers, CodeAddress sampled);

    // The game's memory and files are never read.
    void answer(const Query& query);
    // A viewer asks for an address once, so the answer waits for its name: for a few seconds, unless `hurried`.
    void answer_waiting(bool hurried);

    EventWriter writer;

private:
    static constexpr std::uint64_t keys_per_site = 4;
    static constexpr std::uint64_t first_text_key = std::uint64_t{1} << 32;
    static constexpr std::uint32_t own_thread = 0x7FFF'FFFF;

    std::span<const CodeFrame> frames_for(CodeAddress key) const;
    void answer_frames(CodeAddress address);
    std::uint64_t inlined_key(const Function& function);
    std::string_view text_of(std::uint64_t key) const;
    std::string name_of_thread(std::uint64_t id) const;

    const Snapshot* snapshot_;
    const Time origin_;
    CodeIndex code_;
    std::unordered_set<CodeAddress> returns_;  // the keys that are one past their address
    std::unordered_map<const Function*, std::uint64_t> inlined_keys_;
    std::vector<const Function*> inlined_;
    std::vector<std::pair<CodeAddress, Time>> waiting_;  // and since when
    bool is_hurried_ = false;
    std::vector<bool> located_;
    std::size_t location_count_ = 0;
    std::vector<std::string> texts_;
    std::unordered_map<TrackId, std::uint32_t> thread_ids_;
    std::unordered_map<std::uint64_t, Track> threads_;  // as at first sight, since a track can be evicted
};

}  // namespace visor::tracy_wire
