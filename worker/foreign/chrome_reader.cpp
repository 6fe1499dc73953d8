// Reads the Trace Event Format of Chrome, which Perfetto and many tools share.

#include <cmath>

#include "client/log.hpp"
#include "worker/foreign/chrome_fields.hpp"
#include "worker/foreign/json_cutter.hpp"
#include "worker/foreign/trace_readers.hpp"

namespace visor {
namespace {

// From microseconds. A double would lose the nanoseconds of a time since 1970.
std::optional<Time> nanoseconds_in(std::string_view text) {
    const std::size_t point = std::min(text.find('.'), text.size());
    const std::string_view decimals = text.substr(std::min(point + 1, text.size()));
    const std::optional<Time> whole = number_in<Time>(text.substr(0, point));
    constexpr Time most = max_trace_time / 1000 - 1;
    if (!whole || !std::ranges::all_of(decimals, [](char letter) { return letter >= '0' && letter <= '9'; })) {
        const double value = number_in<double>(text).value_or(NAN);
        return std::abs(value) < static_cast<double>(most) ? std::optional(std::llround(value * 1000)) : std::nullopt;
    }
    if (*whole <= -most || *whole >= most) return std::nullopt;
    Time tenths = 0;
    for (std::size_t place = 0; place < 4; ++place) {
        tenths = tenths * 10 + (place < decimals.size() ? decimals[place] - '0' : 0);
    }
    return *whole * 1000 + (text.front() == '-' ? -1 : 1) * ((tenths + 5) / 10);
}

std::optional<TraceEvent::Kind> kind_of_phase(const ChromeFields& fields) {
    using Kind = TraceEvent::Kind;
    switch (fields.ph.size() == 1 ? fields.ph.front() : 0) {
        case 'X':
            return Kind::complete;
        case 'B':
            return Kind::begin;
        case 'E':
            return Kind::end;
        case 'C':
            return Kind::counter;
        case 'i':
        case 'I':
        case 'R':
        case 'n':
        case 'T':
        case 'p':
            return Kind::instant;
        case 'b':
        case 'S':
            return Kind::async_begin;
        case 'e':
        case 'F':
            return Kind::async_end;
        case 's':
            return Kind::flow_begin;
        case 't':
            return Kind::flow_step;
        case 'f':
            return fields.bp == "e" ? Kind::flow_end : Kind::flow_end_at_next;
        default:
            return std::nullopt;
    }
}

std::string_view value_in(const std::vector<TraceArgument>& arguments, std::string_view name) {
    const auto found = std::ranges::find(arguments, name, &TraceArgument::name);
    return found != arguments.end() ? found->value : "";
}

template <typename Number>
Number number_named(const std::vector<TraceArgument>& arguments, std::string_view name) {
    return number_in<Number>(value_in(arguments, name)).value_or(0);
}

std::optional<TraceEvent::Own> own_part_of(const ChromeFields& fields) {
    const std::vector<TraceArgument>& own = fields.visor;
    if (own.empty()) return std::nullopt;
    const auto* const kind = std::ranges::find(event_kind_names, fields.cat);
    if (kind == event_kind_names.end()) return std::nullopt;
    return TraceEvent::Own{static_cast<EventRow::Kind>(kind - event_kind_names.begin()),
                           number_named<std::uint64_t>(own, "site"),
                           value_in(own, "state").empty() ? ZoneState::whole : ZoneState::cut,
                           number_named<std::uint32_t>(own, "stream"),
                           number_named<std::uint16_t>(own, "depth"),
                           number_named<Time>(own, "self"),
                           number_named<std::int64_t>(own, "number")};
}

class ChromeReader {
public:
    ChromeReader(TraceInput& input, ImportedTrace& trace) : cutter_(input), trace_(trace) {}

    bool read() {
        const char first = cutter_.peek();
        if (first != '[' && first != '{') {
            throw std::runtime_error("it is not a Visor capture, a Chrome trace in UTF-8 or a Fuchsia trace");
        }
        const bool is_whole = first == '[' ? read_events() : read_object();
        if (cutter_.peek() != 0) trace_.complaints.count("stretch", "of text after the end of the trace left out");
        if (broken_ > 0) {
            trace_.complaints.count(
                "event", "left out: not valid JSON (the first is number " + format_count(first_broken_) + ")", broken_);
        }
        return is_whole;
    }

private:
    bool read_object() {
        cutter_.skip();
        bool has_events = false;
        bool is_whole = true;
        while (is_whole && cutter_.peek(",") == '"') {
            const bool is_events = cutter_.take_value() == "\"traceEvents\"";
            if (cutter_.peek(":") == '[' && is_events) {
                has_events = true;
                is_whole = read_events();
            } else {
                cutter_.take_value();
            }
        }
        if (!has_events)
            throw std::runtime_error("it is JSON with no \"traceEvents\" array, so it is not a Chrome trace");
        if (cutter_.peek() == '}') cutter_.skip();
        return is_whole;
    }

    // The format allows for a writer that never closes the array.
    bool read_events() {
        cutter_.skip();
        for (char next = cutter_.peek(","); next != 0; next = cutter_.peek(",")) {
            if (next == ']') {
                cutter_.skip();
                break;
            }
            const std::optional<std::string_view> text = cutter_.take_value();
            if (!text) return false;
            ++events_;
            if (text->empty()) {
                trace_.complaints.leave_out("over " + format_bytes(JsonCutter::max_value_bytes));
            } else if (parser_.parse(*text, fields_)) {
                use_event();
            } else if (broken_++ == 0) {
                first_broken_ = events_;
            }
        }
        return true;
    }

    void use_metadata() {
        const std::vector<TraceArgument>& args = fields_.args;
        const std::string_view name = value_in(args, "name");
        if (fields_.name == "process_name") {
            trace_.name_process(fields_.pid, name);
        } else if (fields_.name == "thread_name") {
            trace_.name_thread(fields_.pid, fields_.tid, name);
        } else if (fields_.name == "visor_recording") {
            const auto time = [&](const char* key) {
                return std::clamp<Time>(number_named<Time>(args, key), 0, max_time);
            };
            trace_.add_own_recording(
                {std::string(name), number_in<std::uint32_t>(fields_.pid).value_or(0), time("started_unix_ns"),
                 std::clamp<Time>(time("frame_budget_ns"), 1, 1000 * one_second)},
                {time("start_ns"), std::max(time("start_ns"), time("end_ns"))}, value_in(args, "truncated") == "true");
        } else if (fields_.name == "visor_site") {
            trace_.add_own_site(
                number_named<std::uint64_t>(args, "id"),
                {std::string(name), std::string(value_in(args, "function")), std::string(value_in(args, "file")),
                 number_named<std::uint32_t>(args, "line"), number_named<std::uint32_t>(args, "color") & 0xFFFFFF,
                 value_in(args, "waiting") == "true",
                 Unit{std::min(number_named<std::uint8_t>(args, "unit"), raw(Unit::percent))}});
        } else if (fields_.name == "visor_gpu_context") {
            trace_.add_own_gpu_context(number_named<std::uint32_t>(args, "id"), name);
        }
    }

    void use_event() {
        if (fields_.ph == "M") return use_metadata();
        const std::optional<TraceEvent::Kind> kind = kind_of_phase(fields_);
        // Some writers close their array with an empty object, to absorb the last comma.
        if (!kind && fields_.ph.empty() && fields_.name.empty() && fields_.ts.empty()) return;
        if (!kind) {
            const std::string type = fields_.ph.size() == 1 ? '"' + printable(fields_.ph) + '"' : "none";
            return trace_.complaints.leave_out("a type (\"ph\") that Visor does not read: " + type);
        }
        const std::optional<Time> time = nanoseconds_in(fields_.ts);
        const std::optional<Time> length = fields_.dur.empty() ? std::nullopt : nanoseconds_in(fields_.dur);
        if (!time) return trace_.complaints.leave_out("\"ts\" is missing, not a number or out of range");
        if (*kind == TraceEvent::Kind::complete && !length && !fields_.dur.empty()) {
            return trace_.complaints.leave_out("\"dur\" is not a number or out of range");
        }
        const bool is_local = !fields_.local_id.empty();
        TraceEvent event{*kind,
                         *time,
                         length,
                         fields_.pid,
                         fields_.tid,
                         fields_.s == "g",
                         fields_.name,
                         fields_.cat,
                         is_local ? fields_.local_id : fields_.id,
                         fields_.scope,
                         is_local,
                         {},
                         own_part_of(fields_)};
        event.arguments.swap(fields_.args);
        trace_.add(event);
        event.arguments.swap(fields_.args);

        // A zone may carry its own point of a flow.
        const bool flows_in = fields_.flow_in == "true";
        const bool flows_out = fields_.flow_out == "true";
        if (!flows_in && !flows_out) return;
        using Kind = TraceEvent::Kind;
        trace_.add({.kind = !flows_in   ? Kind::flow_begin
                            : flows_out ? Kind::flow_step
                                        : Kind::flow_end,
                    .time = *time,
                    .process = fields_.pid,
                    .thread = fields_.tid,
                    .name = fields_.name,
                    .id = fields_.bind_id});
    }

    JsonCutter cutter_;
    ImportedTrace& trace_;
    ChromeParser parser_;
    ChromeFields fields_;
    std::uint64_t events_ = 0;
    std::uint64_t broken_ = 0;
    std::uint64_t first_broken_ = 0;
};

}  // namespace

bool read_chrome_trace(TraceInput& input, ImportedTrace& trace) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (input.ahead().starts_with(byte_order_mark)) input.skip(byte_order_mark.size());
    return ChromeReader(input, trace).read();
}

}  // namespace visor
