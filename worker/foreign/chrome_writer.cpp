// What Chrome's format has no place for is under the key "visor" and in metadata named "visor_", which others ignore.

#include <cmath>
#include <set>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "worker/foreign/export.hpp"

namespace visor {
namespace {

std::string json_string(std::string_view bytes) {
    return nlohmann::json(bytes).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class ChromeWriter {
public:
    ChromeWriter(const Snapshot& snapshot, TextOutput& out)
        : snapshot_(snapshot), out_(out), process_(std::clamp<std::uint64_t>(snapshot.info.process_id, 1, INT32_MAX)) {}

    void write(TimeRange range) {
        const RecordingInfo& info = snapshot_.info;
        const TimeRange known = range.within(snapshot_.range);
        out_.print(
            R"({{"displayTimeUnit":"ns","traceEvents":[{}{{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})",
            '\n', process_, json_string(info.program));
        put_metadata(
            "visor_recording", 0, info.program,
            fmt::format(R"(,"started_unix_ns":{},"frame_budget_ns":{},"start_ns":{},"end_ns":{},"truncated":{})",
                        info.started_unix_ns, info.frame_budget, std::min(known.start, known.end), known.end,
                        snapshot_.truncated));
        for (const auto& [id, track] : snapshot_.tracks) {
            put_metadata("thread_name", raw(id), place_of(snapshot_, {.stream = raw(id)}));
        }
        for (const auto& [id, context] : snapshot_.gpu_contexts) {
            put_metadata("visor_gpu_context", 0, context.info.name, fmt::format(R"(,"id":{})", raw(id)));
        }
        visit_events(snapshot_, range, [this](const EventRow& row) { put(row); });
        out_.put("\n]}\n");
    }

private:
    using Kind = EventRow::Kind;

    void put_metadata(std::string_view kind, std::uint32_t thread, std::string_view name, std::string_view more = {}) {
        out_.put(",\n");
        out_.print(R"({{"ph":"M","pid":{},"tid":{},"name":"{}","args":{{"name":{}{}}}}})", process_, thread, kind,
                   json_string(name), more);
    }

    // Describes the site at its first use, and returns its title as JSON.
    const std::string& introduce(SiteId id) {
        std::string& title = titles_[id];
        if (!title.empty()) return title;
        const Site& site = snapshot_.site(id);
        put_metadata("visor_site", 0, site.name,
                     fmt::format(R"(,"id":{},"function":{},"file":{},"line":{},"color":{},"waiting":{},"unit":{})",
                                 raw(id), json_string(site.function), json_string(site.file), site.line, site.color,
                                 site.waiting, raw(site.unit)));
        return title = json_string(site.title());
    }

    // A thread that stands for a set of frames, or for one lane of a GPU context, whose zones need not nest.
    std::uint32_t pretend_thread(const EventRow& row) {
        constexpr std::uint32_t first = 1U << 30;
        const bool is_gpu = row.kind == Kind::gpu_zone;
        const std::tuple key(is_gpu, is_gpu ? row.stream : raw(*row.site), row.depth.value_or(0));
        const auto [entry, is_new] = pretend_threads_.try_emplace(key, first + pretend_threads_.size());
        if (is_new) {
            put_metadata("thread_name", entry->second,
                         is_gpu ? fmt::format("GPU: {}, level {}", place_of(snapshot_, row), *row.depth + 1)
                                : fmt::format("Frames: {}", name_of(snapshot_, row)));
        }
        return entry->second;
    }

    // Leaves the object open.
    void open_event(const EventRow& row, char phase, Time time, std::uint32_t thread) {
        const std::string* title = row.site ? &introduce(*row.site) : nullptr;
        out_.put(",\n");
        out_.print(R"({{"ph":"{}","pid":{},"tid":{},"ts":{}.{:03},"cat":"{}","name":)", phase, process_, thread,
                   time / 1000, time % 1000, event_kind_names.at(raw(row.kind)));
        title != nullptr&& row.name.empty() ? out_.put(*title)
                                            : out_.put(json_string(phase == 'i' ? row.text : row.name));
        // Of no thread.
        if (thread == 0 && phase != 'C') out_.put(R"(,"s":"g")");
    }

    void close_event(const EventRow& row) {
        out_.print(R"(,"visor":{{"site":{})", raw(row.site.value_or(SiteId::none)));
        if (row.state != ZoneState::whole) out_.print(R"(,"state":"{}")", state_names.at(raw(row.state)));
        if (row.kind == Kind::gpu_zone || row.kind == Kind::frame) {
            out_.print(R"(,"stream":{},"depth":{},"self":{})", row.stream, row.depth.value_or(0), *row.self);
        }
        if (row.number && row.kind != Kind::zone) out_.print(R"(,"number":{})", *row.number);
        out_.put("}}");
    }

    void put_arguments(const EventRow& row) {
        const bool has_value = row.number && row.kind == Kind::zone;
        if (row.text.empty() && !has_value) return;
        out_.put(R"(,"args":{)");
        if (!row.text.empty()) out_.print(R"("text":{}{})", json_string(row.text), has_value ? "," : "");
        if (has_value) out_.print(R"("value":{})", *row.number);
        out_.put("}");
    }

    void put_pair(const EventRow& row, std::string_view phases, TimeRange times, std::uint32_t first_thread,
                  std::uint32_t last_thread) {
        ++ids_;
        open_event(row, phases[0], times.start, first_thread);
        out_.print(R"(,"id":{})", ids_);
        put_arguments(row);
        close_event(row);
        open_event(row, phases[1], times.end, last_thread);
        out_.print(R"(,"id":{}{})", ids_, phases[1] == 'f' ? R"(,"bp":"e")" : "");
        close_event(row);
    }

    void put(const EventRow& row) {
        switch (row.kind) {
            case Kind::zone:
            case Kind::gpu_zone:
            case Kind::frame:
                open_event(row, 'X', row.start, row.kind == Kind::zone ? row.stream : pretend_thread(row));
                out_.print(R"(,"dur":{}.{:03})", (row.end - row.start) / 1000, (row.end - row.start) % 1000);
                put_arguments(row);
                return close_event(row);
            case Kind::job:
                if (row.stream == 0 || row.other_track == TrackId::none) return;
                return put_pair(row, "sf", {row.start - *row.number, row.start}, raw(row.other_track), row.stream);
            case Kind::plot:
                // JSON has no number for these.
                if (!std::isfinite(*row.value)) return;
                open_event(row, 'C', row.start, 0);
                out_.print(R"(,"args":{{"value":{}}})", *row.value);
                return close_event(row);
            case Kind::message:
            case Kind::bookmark:
                open_event(row, 'i', row.start, row.stream);
                return close_event(row);
            default:
                return put_pair(row, "be", {row.start, row.end}, row.stream,
                                row.other_track != TrackId::none ? raw(row.other_track) : row.stream);
        }
    }

    const Snapshot& snapshot_;
    TextOutput& out_;
    const std::uint64_t process_;
    std::unordered_map<SiteId, std::string> titles_;
    std::map<std::tuple<bool, std::uint32_t, std::uint32_t>, std::uint32_t> pretend_threads_;
    std::uint64_t ids_ = 0;
};

}  // namespace

void write_chrome_trace(const Snapshot& snapshot, TimeRange range, TextOutput& out) {
    ChromeWriter(snapshot, out).write(range);
}

}  // namespace visor
