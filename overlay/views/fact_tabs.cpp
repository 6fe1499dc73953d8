#include "overlay/views/fact_tabs.hpp"

#include <chrono>

#include <fmt/format.h>

#include "worker/queries/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::size_t longest_value = 1000;

std::vector<Parameter> load_parameters(const SnapshotPtr& snapshot, const QueryContext& /*context*/) {
    return list_of<Parameter>(*snapshot);
}

// In UTC, since a capture may be from another time zone.
std::string format_date(std::int64_t unix_ns) {
    using namespace std::chrono;
    const sys_seconds time{seconds(unix_ns / one_second)};
    const year_month_day date(floor<days>(time));
    const hh_mm_ss clock(time - floor<days>(time));
    return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02} UTC", int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()}, clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

// The host's facts are recorded under lower-case names.
std::string title_of(const HostFact& fact) {
    std::string title = fact.name == "gpu" ? "GPU" : shown(fact.name);
    if (!title.empty() && title[0] >= 'a' && title[0] <= 'z') title[0] = static_cast<char>(title[0] - 'a' + 'A');
    return title;
}

void put_facts(const std::vector<HostFact>& facts) {
    if (!ImGui::BeginTable("facts", 2, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
        return;
    }
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, px(130));
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
    for (const HostFact& fact : facts) {
        ImGui::TableNextColumn();
        put_wrapped_text(fact.name, colors::dim_text);
        ImGui::TableNextColumn();
        put_wrapped_text(fact.value);
    }
    ImGui::EndTable();
}

}  // namespace

ParametersTab::ParametersTab(QueryThread& thread) : query_(thread, load_parameters) {}

void ParametersTab::put_control(const Parameter& parameter, std::vector<ParameterChange>& changes) {
    Value& known = values_[parameter.name];
    // Another viewer may have changed it.
    if (std::exchange(known.recorded, parameter.value) != parameter.value) known.shown = parameter.value;
    std::int32_t& value = known.shown;
    if (parameter.kind == Parameter::Kind::trigger) {
        if (ImGui::Button("Trigger")) {
            ++value;
            changes.push_back({parameter.name, 1});
        }
        ImGui::SameLine();
        put_text(value > 0 ? "pressed " + format_count(static_cast<std::uint64_t>(value), "time") : " ",
                 colors::dim_text);
        return;
    }
    const std::int32_t before = value;
    if (parameter.kind == Parameter::Kind::boolean) {
        if (bool is_on = value != 0; ImGui::Checkbox("##value", &is_on)) value = is_on ? 1 : 0;
    } else if (parameter.least == INT32_MIN && parameter.most == INT32_MAX) {
        ImGui::SetNextItemWidth(std::min(px(300), ImGui::GetContentRegionAvail().x));
        ImGui::InputInt("##value", &value);
    } else {
        // ImGui's sliders take only half of their type's range.
        std::int64_t wide = value;
        const std::int64_t least = parameter.least;
        const std::int64_t most = parameter.most;
        ImGui::SetNextItemWidth(std::min(px(300), ImGui::GetContentRegionAvail().x));
        ImGui::SliderScalar("##value", ImGuiDataType_S64, &wide, &least, &most, nullptr, ImGuiSliderFlags_AlwaysClamp);
        value = static_cast<std::int32_t>(std::clamp(wide, least, most));
        ImGui::SameLine();
        put_text(fmt::format("{} to {}", least, most), colors::dim_text);
    }
    if (value != before) changes.push_back({parameter.name, value});
}

void ParametersTab::show(const SnapshotPtr& snapshot, std::vector<ParameterChange>& changes) {
    put_answer(query_, snapshot, [&](const std::vector<Parameter>& parameters) {
        if (parameters.empty()) {
            return put_wrapped_text(
                "No parameters. Read one with VISOR_PARAMETER_INT, VISOR_PARAMETER_BOOL or VISOR_PARAMETER_TRIGGER.",
                colors::dim_text);
        }
        put_wrapped_text(reaches_game ? "The game gets each change at once. Ctrl+click a slider to type its value."
                                      : "These were the last values. Only those of a running game can be changed.",
                         colors::dim_text);
        const float name_width = std::min(px(220), ImGui::GetContentRegionAvail().x / 3);
        if (!ImGui::BeginTable("parameters", 2, ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX)) return;
        ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, name_width);
        ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(parameters.size()));
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                ImGui::TableNextColumn();
                const Rect name = Rect::at(ImGui::GetCursorScreenPos(), {name_width, ImGui::GetFrameHeight()});
                Canvas(*ImGui::GetWindowDrawList()).text(name, colors::text, shown(parameters[index].name));
                ImGui::TableNextColumn();
                ImGui::PushID(index);
                ImGui::BeginDisabled(!reaches_game);
                put_control(parameters[index], changes);
                ImGui::EndDisabled();
                ImGui::PopID();
            }
        }
        ImGui::EndTable();
    });
}

InfoTab::InfoTab(QueryThread& thread) : query_(thread, load) {}

InfoTab::Answer InfoTab::load(const SnapshotPtr& snapshot, const QueryContext& /*context*/) {
    const RecordingInfo& info = snapshot->info;
    Answer answer{{{"Program", shown(info.program, longest_value)}}};
    if (info.process_id != 0) answer.facts.push_back({"Process", fmt::to_string(info.process_id)});
    if (info.started_unix_ns > 0) answer.facts.push_back({"Started", format_date(info.started_unix_ns)});
    answer.facts.push_back({"Recorded for", format_time(snapshot->range.end)});
    answer.facts.push_back({"Frame budget", format_time(info.frame_budget)});
    for (const HostFact& fact : list_of<HostFact>(*snapshot)) {
        answer.facts.push_back({title_of(fact), shown(fact.value, longest_value)});
    }
    for (const Tag& tag : list_of<Tag>(*snapshot)) {
        answer.tags.push_back({shown(tag.name), shown(tag.value, longest_value)});
    }
    return answer;
}

void InfoTab::show(const SnapshotPtr& snapshot) {
    put_answer(query_, snapshot, [&](const Answer& answer) {
        const auto show_tags = [&] {
            if (!answer.tags.empty()) return put_facts(answer.tags);
            put_wrapped_text("No tags. Name the build or the map with VISOR_TAG.", colors::dim_text);
        };
        put_side_by_side(
            0.55F, [&] { put_facts(answer.facts); }, show_tags);
    });
}

}  // namespace visor
