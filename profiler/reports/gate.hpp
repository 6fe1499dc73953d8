// What `visor compare` is asked, what it finds, and its two forms.
#pragma once

#include "profiler/reports/scope.hpp"
#include "worker/compare/comparison.hpp"

namespace visor {

struct GateRequest {
    std::vector<std::string> a;  // files
    std::vector<std::string> b;
    compare::Options options;  // with at least one subject
    Time warmup = 0;
    std::optional<SectionName> section;
};

// These are the exit statuses.
enum class GateResult : std::uint8_t { pass = 0, regression = 3, inconclusive = 4 };

struct GateReport {
    GateRequest request;
    GateResult result{};
    compare::Comparison comparison;
    std::vector<compare::Row> changed_zones;  // if the frame time regressed; greatest growth first
};

bool is_same_file(const std::string& a, const std::string& b);

// Throws std::runtime_error, which names the file, if one cannot be read.
GateReport run_gate(GateRequest request);

std::string to_text(const GateReport& report);
std::string to_json(const GateReport& report);

}  // namespace visor
