#include "worker/tracy/viewer/names.hpp"

namespace visor::tracy_wire {
namespace {

constexpr std::size_t max_keys = std::size_t{1} << 20;
constexpr std::size_t max_name_text = std::size_t{256} << 20;

// How to learn what an event's key stands for. A recording is replayed with the replies to Tracy's own
// queries, so locations are asked for at the same events as there, needed or not.
std::optional<Query::Type> query_for(const Event& event) {
    if (event.key == 0) return std::nullopt;
    switch (event.kind) {
        case Kind::zone_begin:
        case Kind::gpu_begin:
        case Kind::lock_announce:
        case Kind::lock_mark:
            return Query::Type::location;
        case Kind::message:
        case Kind::staged_pool:
        case Kind::discard:
        case Kind::parameter:
        case Kind::crash_report:
            return Query::Type::string;
        case Kind::plot_integer:
        case Kind::plot_float:
        case Kind::plot_double:
        case Kind::plot_config:
            return Query::Type::plot_name;
        case Kind::frame_mark:
        case Kind::frame_begin:
        case Kind::frame_end:
            return Query::Type::frame_name;
        case Kind::fiber_enter:
            return Query::Type::fiber_name;
        default:
            return std::nullopt;
    }
}

}  // namespace

void Names::see(const Event& event) {
    // The scheduler's events are about the threads of all programs.
    if (event.thread != 0 && event.kind != Kind::context_switch && event.kind != Kind::wakeup)
        ask(Query::Type::thread_name, event.thread);
    switch (event.kind) {
        case Kind::string:
            return take_text(Query::Type::string, event);
        case Kind::thread_name:
            return take_text(Query::Type::thread_name, event);
        case Kind::plot_name:
            return take_text(Query::Type::plot_name, event);
        case Kind::frame_name:
            return take_text(Query::Type::frame_name, event);
        case Kind::fiber_name:
            return take_text(Query::Type::fiber_name, event);
        case Kind::location:
            return take_location(event);
        default:
            if (const std::optional<Query::Type> type = query_for(event)) ask(*type, event.key);
    }
}

void Names::ask(Query::Type type, std::uint64_t key) {
    const bool is_location = type == Query::Type::location;
    if (key == 0 || !(is_location ? locations_.try_emplace(key).second : texts_.try_emplace({type, key}).second))
        return;
    if (locations_.size() + texts_.size() > max_keys) throw FormatError("it has over a million names");
    if (is_location) asked_locations_.push_back(key);
    queries_.push_back({type, key});
    ++awaited_;
}

void Names::take_text(Query::Type type, const Event& reply) {
    const auto [entry, is_unasked] = texts_.try_emplace({type, reply.key});
    if (entry->second) return;
    awaited_ -= is_unasked ? 0 : 1;
    entry->second = reply.payload;
    text_bytes_ += reply.payload.size() + 128;
    if (text_bytes_ > max_name_text) throw FormatError("its names take over 256 MB");
}

void Names::take_location(const Event& reply) {
    if (asked_locations_.empty()) return;
    locations_.at(asked_locations_.front()) = {true,
                                               reply.key,
                                               reply.id,
                                               reply.extra,
                                               static_cast<std::uint32_t>(reply.value),
                                               static_cast<std::uint32_t>(reply.color)};
    asked_locations_.pop_front();
    --awaited_;
    for (const std::uint64_t key : {reply.key, reply.id, reply.extra}) {
        ask(Query::Type::string, key);
    }
}

bool Names::has_text(Query::Type type, std::uint64_t key) const {
    return key == 0 || texts_.at({type, key}).has_value();
}

bool Names::knows(const Event& event) const {
    if (awaited_ == 0 || has_given_up_) return true;
    const std::optional<Query::Type> type = query_for(event);
    if (!type) return true;
    if (type != Query::Type::location) return has_text(*type, event.key);
    const Location& location = locations_.at(event.key);
    const auto has_string = [this](std::uint64_t key) { return has_text(Query::Type::string, key); };
    location.is_complete = location.is_complete || (location.is_answered && has_string(location.name) &&
                                                    has_string(location.function) && has_string(location.file));
    return location.is_complete;
}

std::string_view Names::text(Query::Type type, std::uint64_t key) const {
    const auto found = texts_.find({type, key});
    return found != texts_.end() && found->second ? std::string_view(*found->second) : "";
}

SiteKey Names::location(std::uint64_t key) const {
    const auto found = locations_.find(key);
    if (found == locations_.end()) return {};
    const Location& location = found->second;
    const auto string = [this](std::uint64_t each) { return text(Query::Type::string, each); };
    return {string(location.name), string(location.function), string(location.file), location.line, location.color};
}

}  // namespace visor::tracy_wire
