#include "overlay/analysis/call_tabs.hpp"

#include "overlay/views/plain_table.hpp"
#include "overlay/views/sample_rows.hpp"
#include "worker/queries/frame_report.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/wording/format.hpp"
#include "worker/wording/function_names.hpp"

namespace visor {
namespace {

CallPaths load_paths(const Snapshot& snapshot, const Scope& scope, const ZoneScope& source,
                     const std::stop_token& stop) {
    ZoneScope zones = zone_scope(snapshot, scope, source.is_gpu);
    zones.stream = source.stream;
    CallPaths paths{top_down_tree(snapshot, zones, stop)};
    paths.bottom_up = bottom_up_tree(paths.top_down, stop);
    paths.frames = frames_covered(snapshot, leading_frame_set(snapshot), zones.range, stop);
    return paths;
}

std::string source_name(const Snapshot& snapshot, const ZoneScope& source) {
    if (source.stream == 0) return "All threads";
    return (source.is_gpu ? "GPU " : "") + stream_name(snapshot, source.is_gpu, source.stream);
}

void put_sources(const Snapshot& snapshot, ZoneScope& chosen) {
    std::vector<ZoneScope> sources(1);
    for (const bool is_gpu : {true, false}) {
        for (const std::uint32_t stream : snapshot.streams(is_gpu ? BlockType::gpu_zones : BlockType::zones)) {
            sources.push_back({.is_gpu = is_gpu, .stream = stream});
        }
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(sources.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            if (put_row_button(index, sources[index] == chosen)) chosen = sources[index];
            put_fitted_text(source_name(snapshot, sources[index]));
        }
    }
}

}  // namespace

CallPaths CallPaths::of_stacks(std::shared_ptr<const CodeIndex> code, const StackWeights& weights, StackView view,
                               Measure measure) {
    StackTree made = stack_tree(*code, weights, view);
    CallTree bottom_up = bottom_up_tree(made.tree);
    return {std::move(made.tree), std::move(bottom_up), 0, measure, std::move(code), std::move(made.functions)};
}

std::string CallPaths::format(Time amount) const {
    return is_of_zones()               ? format_time(amount)
           : measure == Measure::bytes ? format_bytes(amount)
                                       : format_count(amount);
}

std::string call_name(const Snapshot& snapshot, const CallPaths& paths, const CallNode& node) {
    if (node.site == SiteId::none) return "too many more paths to list";
    return paths.is_of_zones() ? site_name(snapshot.site(node.site))
                               : shown_function(paths.functions.at(node.site)->name);
}

ImU32 call_color(const Snapshot& snapshot, const CallPaths& paths, const CallNode& node) {
    if (node.site == SiteId::none) return colors::problem;
    return paths.is_of_zones() ? site_color(snapshot.site(node.site)) : function_color(*paths.functions.at(node.site));
}

void put_call_tooltip(const Snapshot& snapshot, const CallPaths& paths, const CallNode& node, std::string_view hint) {
    if (!ImGui::BeginTooltip()) return;
    const auto field = [](std::string_view name, const std::string& value) {
        put_text(name, colors::dim_text);
        ImGui::SameLine(px(88));
        put_text(value);
    };
    const auto with_share = [&](Time time) {
        return paths.format(time) + ", " +
               format_share(static_cast<double>(time), static_cast<double>(paths.top_down.nodes[0].width()));
    };
    put_swatch(call_color(snapshot, paths, node));
    put_text(call_name(snapshot, paths, node));
    if (node.count > 0) {
        field("Total", with_share(node.total));
        field("Self", with_share(node.self));
        if (paths.is_of_zones() || paths.measure == CallPaths::Measure::bytes) field("Count", format_count(node.count));
        if (paths.frames >= 1)
            field("Per frame", format_time(std::llround(static_cast<double>(node.total) / paths.frames)));
    }
    if (node.partial > 0)
        field("Partial",
              format_time(node.partial) + " more, in calls that cross the\nrange's ends, are still open or were cut");
    if (const auto function = paths.functions.find(node.site); function != paths.functions.end()) {
        field("Location", function_location(*function->second));
    } else if (const Site& site = snapshot.site(node.site); !site.file.empty()) {
        field("Location", short_location(site));
    }
    put_text(hint, colors::dim_text);
    ImGui::EndTooltip();
}

CallTabs::CallTabs(QueryThread& thread) : paths_(thread, load_paths) {}

void CallTabs::show_source(Inspection& inspection, ScopeLine& scope) {
    put_list_choice(source_name(*inspection.snapshot, source_), [&] { put_sources(*inspection.snapshot, source_); });
    same_line_if_room(px(200), px(12));
    scope.show(inspection);
    if (paths_.ask(inspection.snapshot, inspection.scope, source_))
        std::ranges::for_each(tables_, &CallTable::forget_rows);
    if (!paths_.answer() || !paths_.answer()->top_down.overflowed) return;
    same_line_if_room(px(320), px(12));
    put_text("Too many paths: select less time, or one thread.", colors::problem);
}

void CallTabs::put_paths(const std::function<void(const CallPaths&)>& show) const {
    paths_.put([&](const CallPaths& paths) {
        if (paths.top_down.nodes.size() > 1) return show(paths);
        put_wrapped_text(
            "No zone lies in this range. Select a longer one, or put VISOR_ZONE(\"name\") at the top of a scope.",
            colors::dim_text);
    });
}

SiteId CallTabs::show_flame_graph(Inspection& inspection, ScopeLine& scope) {
    show_source(inspection, scope);
    const Snapshot& snapshot = *inspection.snapshot;
    SiteId wanted{};
    put_paths([&](const CallPaths& paths) {
        wanted = flame_.show(snapshot, paths, source_name(snapshot, paths_.options()));
    });
    return wanted;
}

SiteId CallTabs::show_tree(Inspection& inspection, ScopeLine& scope) {
    direction_ = put_choice(direction_, {"Top-down", "Bottom-up"});
    same_line_if_room(px(180), px(12));
    show_source(inspection, scope);
    SiteId wanted{};
    put_paths([&](const CallPaths& paths) {
        wanted = tables_[direction_].show(*inspection.snapshot, paths, direction_ == 1);
    });
    return wanted;
}

}  // namespace visor
