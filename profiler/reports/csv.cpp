#include <fmt/core.h>

#include "client/log.hpp"
#include "profiler/reports/stats.hpp"

namespace visor {
namespace {

std::string cell(std::string_view bytes) {
    const std::string text = printable(bytes);
    // A spreadsheet would run it as a formula, even in quotes.
    const std::size_t sign = text.find_first_of("=+-@");
    const bool is_formula = sign != std::string::npos && sign == text.find_first_not_of(' ');
    std::string quoted = is_formula ? "\"'" : "\"";
    for (const char byte : text) {
        quoted.append(byte == '"' ? 2 : 1, byte);
    }
    return quoted + '"';
}

}  // namespace

std::string to_csv(const Stats& stats) {
    std::string csv = "kind,context,name,file,line,count,total_ns,self_ns,min_ns,max_ns\n";
    for (const auto* sites : {&stats.zones, &stats.gpu_zones}) {
        for (const auto& [id, context, summary, work] : *sites) {
            const Site& site = stats.capture.site(id);
            csv += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", sites == &stats.gpu_zones ? "gpu" : "cpu",
                               cell(stats.context_name(context)), cell(site.name), cell(site.file), site.line,
                               summary.count, summary.total, summary.self, summary.min, summary.max);
        }
    }
    return csv;
}

}  // namespace visor
