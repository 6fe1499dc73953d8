#include "overlay/analysis/analysis_tabs.hpp"

namespace visor {
namespace {

constexpr std::string_view flame_tab = "Flame graph";
constexpr std::string_view tree_tab = "Call tree";
constexpr std::string_view frames_tab = "Frame stats";

bool is_gpu_zone(const Inspection& inspection) {
    return inspection.zone->row.kind == RowKind::gpu;
}

// A zone is compared with all of its kind, rather than with those of the frame that happened to be selected.
void leave_frame(Inspection& inspection) {
    if (inspection.scope.frame != 0) inspection.scope = {};
}

}  // namespace

bool can_be_found(const Inspection& inspection, const ZoneDetails* selected) {
    return selected && selected->site != SiteId::none && inspection.zone && !inspection.zone->activity;
}

void AnalysisTabs::add_tabs(std::vector<Tab>& tabs, Inspection& inspection, ScopeLine& scope,
                            const ZoneDetails* selected) {
    const auto add = [&](std::string_view label, float least_width, std::function<void()> show) {
        tabs.push_back({label, std::move(show), 0, least_width});
    };
    const float usual_width = inspection.zone ? Tab().least_width : FLT_MAX;
    // Its list selects zones, and must not move when it does.
    add(FindZoneTab::label, 1200,
        [&, selected] { find_.show(inspection, scope, can_be_found(inspection, selected) ? selected : nullptr); });
    add(flame_tab, usual_width, [&] { pointed_at_ = calls_.show_flame_graph(inspection, scope); });
    add(tree_tab, usual_width, [&] { pointed_at_ = calls_.show_tree(inspection, scope); });
    add(frames_tab, std::max(usual_width, 1000.0F), [&] { frames_.show(inspection, scope); });
    add(CompareTab::label, FLT_MAX, [&] { compare_.show(inspection); });
}

void AnalysisTabs::add_sample_tabs(std::vector<Tab>& tabs, Inspection& inspection, ScopeLine& scope) {
    tabs.push_back({SamplesTab::label, [&] { samples_.show(inspection, scope); }, 0, FLT_MAX});
    if (!inspection.symbols.empty())
        tabs.push_back({SymbolTab::label, [&] { symbol_.show(inspection, scope); }, 0, FLT_MAX});
}

void AnalysisTabs::find_selected(Inspection& inspection, const ZoneDetails& selected) {
    leave_frame(inspection);
    find_.open(inspection, selected.site, is_gpu_zone(inspection));
}

void AnalysisTabs::follow(Inspection& inspection, const ZoneDetails* selected) {
    const std::string& tab = inspection.workspace.layout.tab;
    if (tab != FindZoneTab::label) find_.cancel();
    if (tab != flame_tab && tab != tree_tab) calls_.cancel();
    if (tab != frames_tab) frames_.cancel();
    if (tab != CompareTab::label) compare_.cancel();
    if (tab != SamplesTab::label) samples_.cancel();
    if (tab != SymbolTab::label) symbol_.cancel();

    const SiteId pointed_at = std::exchange(pointed_at_, SiteId::none);
    const auto search = [&] {
        leave_frame(inspection);
        find_.open_search(inspection);
    };
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_G)) search();
    if (!is_plain_key_pressed(ImGuiKey_G)) return;
    const bool has_zone = can_be_found(inspection, selected);
    const int step = ImGui::GetIO().KeyShift ? -1 : 1;
    if (tab == FindZoneTab::label) {
        has_zone&& find_.is_news(inspection, *selected) ? find_selected(inspection, *selected) : find_.step(step);
    } else if (tab == frames_tab) {
        frames_.step(step);
    } else if (pointed_at != SiteId::none) {
        find_.open(inspection, pointed_at, calls_.is_gpu());
    } else if (has_zone) {
        find_selected(inspection, *selected);
    } else if (inspection.highlighted != SiteId::none) {
        find_.open(inspection, inspection.highlighted, tab == "GPU zones");
    } else {
        search();
    }
}

}  // namespace visor
