// Pairs the events of spans, sections and flows by their ids, from any thread but in order of time.
#pragma once

#include <unordered_map>

#include "worker/collector/zone_track.hpp"

namespace visor {

class OpenIntervals {
public:
    // Past these, the older half is cut.
    static constexpr std::size_t max_spans = 16384;
    static constexpr std::size_t max_sections = 1024;
    static constexpr std::size_t max_flows = 65536;
    // Of each kind, only so many of the oldest are known to readers before they end.
    static constexpr std::size_t max_listed = 1024;

    OpenIntervals(BlockBuilder& builder, MarkupReports& reports) : builder_(builder), reports_(reports) {}

    void add(const SpanEvent& event, std::string_view text, const Origin& origin);
    void add(const SectionEvent& event, std::string_view text, const Origin& origin);
    void add(const FlowEvent& event, const Origin& origin);
    // Events of these `types` were lost from `time` on, and any of them may have been an end.
    void lose(std::uint32_t types, Time time);

    std::vector<BlockPtr> lists(Time now) const;
    std::size_t memory_bytes() const;

private:
    template <typename Kind>
    using Open = std::unordered_map<std::uint64_t, Kind>;

    template <typename Kind>
    void begin(Open<Kind>& open, std::size_t limit, Kind interval, const Origin& origin);
    template <typename Kind>
    void emit(Kind interval, Time time, ZoneState state);
    template <typename Kind>
    void cut(Open<Kind>& open, Time started_by, Time time);

    BlockBuilder& builder_;
    MarkupReports& reports_;
    Open<Span> spans_;
    Open<Section> sections_;
    Open<Flow> flows_;
};

}  // namespace visor
