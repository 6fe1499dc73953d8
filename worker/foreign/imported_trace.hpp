// Gathers the events of another tool's trace, which come in any order, and makes a recording of them.
#pragma once

#include <deque>
#include <unordered_map>

#include "worker/blocks/block_builder.hpp"
#include "worker/file/progress.hpp"
#include "worker/foreign/thread_zones.hpp"

namespace visor {

class ImportedTrace {
public:
    // The blocks go to `snapshot`, which is empty.
    explicit ImportedTrace(Snapshot& snapshot);

    void add(const TraceEvent& event);
    void name_process(std::string_view process, std::string_view name);
    void name_thread(std::string_view process, std::string_view thread, std::string_view name);

    // The tables of Visor's own export, which come before its events. Its times are not moved to start at 0.
    void add_own_recording(const RecordingInfo& info, TimeRange range, bool truncated);
    void add_own_site(std::uint64_t id, Site site);
    void add_own_gpu_context(std::uint32_t id, std::string_view name);

    // Throws std::runtime_error if there was no event to use, or Cancelled.
    void finish(Progress& progress);

    Complaints complaints;

private:
    // One end of a span, or a point of a flow.
    struct Link {
        Time time = 0;
        std::uint32_t thread = 0;
        TraceEvent::Kind kind{};
        SiteId site{};
        std::string text;
        std::optional<TraceEvent::Own> own;
        TimeRange zone;  // that a flow's point lies in or leads to
    };
    struct Thread {
        std::string process;
        std::string id;
        std::string name;
        bool is_used = false;
        ThreadZones zones;
        std::vector<Link*> flow_points;
        TrackId track{};
    };
    struct Plot {
        std::string process;
        std::string name;
        SiteId own_site{};
        std::vector<PlotPoint> points;
    };
    using Links = std::map<std::string, std::vector<Link>>;

    std::uint32_t thread_of(std::string_view process, std::string_view id);
    std::uint32_t use_thread(std::string_view process, std::string_view id);
    SiteId add_site(Site site);
    SiteId site_of(const TraceEvent& event);
    void add_zone(const TraceEvent& event, Time end);
    bool add_own(const TraceEvent& event, Time end);
    void add_counter(const TraceEvent& event);
    void add_link(Links& links, const TraceEvent& event, bool by_name);

    // ---- In imported_trace_finish.cpp ----
    std::string process_name(const std::string& process) const;
    std::vector<Thread*> threads_in_order();
    void encode_thread(Thread& thread, bool names_process);
    void encode_spans(std::vector<Link>& halves);
    void encode_span(const Link& begin, const Link* end);
    void encode_flows(std::vector<Link>& points);
    void encode_plots();
    void encode_records();

    // ---- While gathering, a record's track is its thread's place in `threads_`, and its times are the trace's ----
    Snapshot& snapshot_;
    BlockBuilder builder_;
    RecordingInfo info_;
    bool is_own_ = false;
    TimeRange range_{max_trace_time, -max_trace_time};
    Time origin_ = 0;
    std::uint32_t tracks_ = 0;
    std::uint64_t link_ids_ = 0;
    std::string key_;  // a buffer for look-ups

    std::unordered_map<std::string, SiteId> sites_;
    std::unordered_map<std::uint64_t, std::pair<SiteId, std::string>> own_sites_;  // with their titles
    std::map<std::string, std::string> process_names_;
    std::unordered_map<std::string, std::uint32_t> thread_places_;
    std::deque<Thread> threads_{1};  // the first stands for none
    std::uint32_t last_thread_ = 0;
    std::map<std::string, Plot> plots_;
    Links spans_;
    Links flows_;
    std::deque<Message> messages_;
    std::deque<Bookmark> bookmarks_;
    std::map<SiteId, std::deque<Frame>> frames_;
    std::map<GpuContextId, std::deque<GpuZone>> gpu_zones_;
};

}  // namespace visor
