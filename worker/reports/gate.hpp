// What `visor compare` is asked, what it finds, and its two forms.
#pragma once

#include <functional>

#include "worker/compare/comparison.hpp"
#include "worker/reports/scope.hpp"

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

// `open` is called for each of A's files and then B's. Throws std::runtime_error, which names the file, if one is
// damaged.
using OpenRun = std::function<SnapshotPtr(const std::string&)>;
GateReport run_gate(GateRequest request, const OpenRun& open);

std::string to_text(const GateReport& report);
std::string to_json(const GateReport& report);

}  // namespace visor
