#include <unordered_map>

#include "worker/foreign/export.hpp"
#include "worker/wording/format.hpp"

namespace visor {

void write_event_csv(const Snapshot& snapshot, TimeRange range, TextOutput& out) {
    const auto put_figure = [&](const auto& figure) {
        if (figure) out.print("{}", *figure);
        out.put(",");
    };
    std::unordered_map<SiteId, std::pair<std::string, std::string>>
        sites;  // the cells of its name, and of its location
    std::pair<bool, std::uint32_t> last_stream;
    std::string place = csv_cell("");

    out.put("kind,track,name,file,line,start_ns,duration_ns,self_ns,depth,state,number,value,text\n");
    visit_events(snapshot, range, [&](const EventRow& row) {
        const std::pair stream(row.kind == EventRow::Kind::gpu_zone, row.stream);
        if (std::exchange(last_stream, stream) != stream) place = csv_cell(place_of(snapshot, row));
        out.print("{},{},", event_kind_names.at(raw(row.kind)), place);
        if (row.site) {
            auto& [name, location] = sites[*row.site];
            if (name.empty()) {
                const Site& site = snapshot.site(*row.site);
                name = csv_cell(site.title());
                location = fmt::format(",{},{}", csv_cell(site.file), site.line);
            }
            row.name.empty() ? out.put(name) : out.put(csv_cell(row.name));
            out.put(location);
        } else {
            out.print("{},,", csv_cell(row.name));
        }
        out.print(",{},{},", row.start, row.end - row.start);
        put_figure(row.self);
        put_figure(row.depth);
        put_figure(std::optional(state_names.at(raw(row.state))));
        put_figure(row.number);
        put_figure(row.value);
        if (!row.text.empty()) out.put(csv_cell(row.text));
        out.put("\n");
    });
}

}  // namespace visor
