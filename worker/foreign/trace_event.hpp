// What the readers of other tools' traces hand on. Chrome's format and Fuchsia's have the same kinds of event.
#pragma once

#include <charconv>

#include "worker/queries/events.hpp"
#include "worker/wording/format.hpp"

namespace visor {

// A trace's times lie strictly within this, either side of 0: it may count from 1970, or from any other moment.
constexpr Time max_trace_time = Time{1} << 62;

struct TraceArgument {
    std::string_view name;
    std::string_view value;  // a number too
};

// Its views last for one call.
struct TraceEvent {
    enum class Kind : std::uint8_t {
        begin,
        end,
        complete,
        instant,
        counter,
        async_begin,
        async_end,
        flow_begin,
        flow_step,
        flow_end,
        flow_end_at_next,  // in the zone that begins next, not in the one that is open
    };

    // What Visor's own export adds, so that it comes back as it was.
    struct Own {
        EventRow::Kind kind{};
        std::uint64_t site = 0;
        ZoneState state = ZoneState::whole;
        std::uint32_t stream = 0;
        std::uint32_t depth = 0;
        Time self = 0;
        std::int64_t number = 0;
    };

    Kind kind{};
    Time time = 0;
    std::optional<Time> length;  // of a complete one, unless it never ended
    std::string_view process;
    std::string_view thread;
    bool is_global = false;  // an instant that is of no thread
    std::string_view name;
    std::string_view category;
    std::string_view id;
    std::string_view id_scope;
    bool id_is_local = false;  // to its process
    std::vector<TraceArgument> arguments;
    std::optional<Own> own;

    std::optional<std::string_view> argument(std::string_view wanted) const {
        const auto found = std::ranges::find(arguments, wanted, &TraceArgument::name);
        return found != arguments.end() ? std::optional(found->value) : std::nullopt;
    }
};

// If all of the text is one.
template <typename Number>
std::optional<Number> number_in(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// How often each thing went wrong in an import, by the words that follow the count.
class Complaints {
public:
    void count(std::string_view noun, std::string_view what, std::uint64_t times = 1) {
        if (times > 0) counts_[{std::string(what), std::string(noun)}] += times;
    }
    void leave_out(std::string_view why) { count("event", "left out: " + std::string(why)); }

    // Such as "2 events left out: no time".
    std::vector<std::string> lines() const {
        std::vector<std::string> lines;
        for (const auto& [words, times] : counts_) {
            lines.push_back(format_count(times, words.second) + ' ' + words.first);
        }
        return lines;
    }

private:
    std::map<std::pair<std::string, std::string>, std::uint64_t> counts_;
};

}  // namespace visor
