// A table of measured figures, and the runs that they come from.
#pragma once

#include <malloc.h>

#include <algorithm>

#include <fmt/core.h>

#include "tests/support/process.hpp"

namespace visor {

constexpr double game_zones = 20'000'000;
constexpr double megabyte = 1 << 20;

struct Figure {
    std::string name;
    std::string unit;
    double target = 0;  // 0 if it has none
    std::vector<double> values;
};

class Figures {
public:
    void add(const std::string& name, const std::string& unit, double target, double value) {
        auto found = std::ranges::find(figures_, name, &Figure::name);
        if (found == figures_.end()) found = figures_.insert(found, {name, unit, target});
        found->values.push_back(value);
    }

    // Returns whether every target is met.
    bool print() {
        bool all_met = true;
        fmt::print("{:<56} {:>11}  {:>19}  {:>9}\n", "Figure", "Median", "Range", "Target");
        for (auto& [name, unit, target, values] : figures_) {
            std::ranges::sort(values);
            const double median = values[values.size() / 2];
            const int decimals = std::abs(median) < 100 ? 2 : 0;
            fmt::print("{:<56} {:>8.{}f} {:<2}  {:>19}", name, median, decimals, unit,
                       fmt::format("{:.{}f} to {:.{}f}", values.front(), decimals, values.back(), decimals));
            if (target != 0) fmt::print("  {:>6g} {:<2}  {}", target, unit, median <= target ? "met" : "MISSED");
            fmt::print("\n");
            all_met = all_met && (target == 0 || median <= target);
        }
        return all_met;
    }

private:
    std::vector<Figure> figures_;
};

// A child's peak memory is never under this process's memory at the fork.
inline Outcome run_from_a_small_process(const std::vector<std::string>& command,
                                        const std::vector<std::string>& variables) {
    malloc_trim(0);
    return run(command, variables);
}

struct Run : Outcome {
    Run(const std::vector<std::string>& command, const std::vector<std::string>& variables = {})
        : Outcome(run_from_a_small_process(command, variables)) {
        if (status != 0) throw std::runtime_error(fmt::format("{} exited with {}: {}", command[0], status, err));
    }

    // From its "name value" lines.
    double operator[](const std::string& name) const {
        const std::size_t line = ("\n" + out).find("\n" + name + " ");
        if (line == std::string::npos) throw std::runtime_error("a load did not print " + name);
        return std::stod(out.substr(line + name.size()));
    }

    double peak_bytes() const { return static_cast<double>(peak_kib) * 1024; }
};

// `load` is tests/bench/zone_load.cpp built with Tracy, and `capture` is tracy-capture.
void measure_peer(Figures& figures, const std::string& load, const std::string& capture);

}  // namespace visor
