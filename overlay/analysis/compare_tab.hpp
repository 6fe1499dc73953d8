// Compare: the time per frame of the frames, zones and GPU passes of two ranges or two captures.
#pragma once

#include <array>

#include "overlay/analysis/compare_sides.hpp"
#include "overlay/analysis/patient_query.hpp"
#include "worker/compare/comparison.hpp"

namespace visor {

class CompareTab {
public:
    static constexpr std::string_view label = "Compare";

    explicit CompareTab(QueryThread& thread);

    // Fills the current ImGui window.
    void show(Inspection& inspection);
    void focus_filter() { focuses_filter_ = true; }
    void cancel() {
        table_.cancel();
        chart_.cancel();
    }

private:
    struct TableOptions {
        SideA a;
        double percentile = 0;
        double limit_percent = 0;
        std::string filter;

        bool operator==(const TableOptions&) const = default;
    };
    struct Table {
        compare::Comparison comparison;  // frames first, then greatest change first
        TableRows rows;                  // one for each of the comparison's; the site is its index plus 1
        std::string notice;
        bool is_warning = false;
        bool lacks_b = false;  // nothing is selected, and no frame follows A
    };
    struct ChartOptions {
        SideA a;
        compare::Subject subject;

        bool operator==(const ChartOptions&) const = default;
    };

    static Table load_table(const Snapshot& snapshot, const Scope& scope, const TableOptions& options,
                            const std::stop_token& stop);
    static compare::Distributions load_chart(const Snapshot& snapshot, const Scope& scope, const ChartOptions& options,
                                             const std::stop_token& stop);

    void show_settings();
    void show_table(const Inspection& inspection, const Table& table, const SideA& a);
    void show_row(const Inspection& inspection, const Table& table, const compare::Row& row, const SideA& a);

    SideChooser sides_;
    PatientQuery<TableOptions, Table> table_;
    PatientQuery<ChartOptions, compare::Distributions> chart_;
    int percentile_ = 0;  // these two are the indexes of buttons
    int limit_ = 1;
    std::array<char, 128> filter_{};
    bool focuses_filter_ = false;
    compare::Subject selected_;
};

}  // namespace visor
