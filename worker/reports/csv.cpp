#include <fmt/core.h>

#include "worker/reports/stats.hpp"
#include "worker/wording/format.hpp"

namespace visor {

std::string to_csv(const Stats& stats) {
    std::string csv = "kind,context,name,file,line,count,total_ns,self_ns,min_ns,max_ns\n";
    for (const auto* sites : {&stats.zones, &stats.gpu_zones}) {
        for (const auto& [id, context, summary, work] : *sites) {
            const Site& site = stats.capture.site(id);
            csv += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", sites == &stats.gpu_zones ? "gpu" : "cpu",
                               csv_cell(stats.context_name(context)), csv_cell(site.name), csv_cell(site.file),
                               site.line, summary.count, summary.total, summary.self, summary.min, summary.max);
        }
    }
    return csv;
}

}  // namespace visor
