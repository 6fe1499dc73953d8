// Makes a recording out of a Tracy client's events.
#pragma once

#include "worker/collector/changed_lists.hpp"
#include "worker/collector/open_intervals.hpp"
#include "worker/collector/thread_spans.hpp"
#include "worker/tracy/viewer/code_reader.hpp"
#include "worker/tracy/viewer/gpu_reader.hpp"
#include "worker/tracy/viewer/names.hpp"
#include "worker/tracy/viewer/serial_events.hpp"

namespace visor::tracy_wire {

struct Greeting {
    const Protocol* protocol = nullptr;
    Welcome welcome;
    OnDemand on_demand;  // zero for an ordinary client
};

class Translator {
public:
    Translator(const Greeting& greeting, const Names& names, std::function<void(const BlockPtr&)> emit,
               std::size_t allocation_bytes);

    // In order, and only once `names` knows it. Throws FormatError.
    void take(const Event& event);
    // The latest time of any event.
    Time now() const { return now_; }
    CodeReader& code() { return code_; }
    bool has_crashed() const { return has_crashed_; }
    std::optional<std::uint32_t> parameter_index(const std::string& name) const;
    // The client does not confirm it.
    void set_parameter(std::uint32_t index, std::int32_t value);

    // Nothing that happened by `time` is still on its way.
    void settle(Time time) { serial_.release(time); }
    void checkpoint() { serial_.pools.checkpoint(0); }
    void emit_lists();
    void seal();
    std::vector<BlockPtr> tails() { return builder_.tails(now_); }
    // No call but the const ones may follow.
    void finish();

private:
    struct Lock {
        SiteId site{};
        std::uint64_t owner = 0;  // its release names no thread
    };

    void describe_game();
    Time time_of(const Event& event);
    Thread& thread(std::uint64_t id);
    Thread& current() { return current_ != nullptr ? *current_ : main_thread(); }
    Thread& main_thread();

    SiteId intern(SiteKey key, SiteTable::Origin origin = SiteTable::Origin::source);
    SiteId site_of(const Event& event);
    SiteId site_named(Query::Type type, std::uint64_t key, std::uint32_t flags = 0);
    SiteId latest_site(const ZoneTrack& track);

    void take_other(const Event& event);
    void annotate(const Event& event);
    void take_message(const Event& event);
    void take_frame(const Event& event);
    void take_image(const Event& event);
    void take_plot(const Event& event);
    void take_lock(const Event& event);
    void take_memory(const Event& event);
    void take_section(const Event& event);
    void take_gpu(const Event& event);
    void take_parameter(const Event& event);
    void take_sample(const Event& event);
    void take_switch(const Event& event);
    void take_crash(const Event& event);

    const Greeting greeting_;
    const Names& names_;
    SiteTable sites_;
    WriterSet track_ids_;
    BlockBuilder builder_;
    MarkupReports reports_{sites_, builder_};
    Fibers fibers_{track_ids_, builder_, reports_};
    OpenIntervals intervals_{builder_, reports_};
    SerialEvents serial_;
    CodeReader code_{builder_, greeting_.welcome};
    ThreadSpans spans_{builder_};
    ChangedLists lists_;
    Time now_ = 0;
    bool has_crashed_ = false;

    // What has come ahead of its event.
    std::string text_;
    std::string second_text_;
    StackId serial_stack_{};
    std::string location_;
    std::string image_;
    std::uint64_t pool_ = 0;

    std::unordered_map<std::uint64_t, Thread> threads_;
    Thread* current_ = nullptr;
    Thread* first_ = nullptr;
    std::unordered_map<std::uint64_t, SiteId> located_sites_;
    std::map<std::pair<Query::Type, std::uint64_t>, SiteId> named_sites_;
    std::unordered_map<std::uint64_t, std::uint32_t> plot_flags_;
    std::unordered_map<std::uint64_t, Lock> locks_;
    std::map<std::uint64_t, GpuReader> gpus_;
    std::map<std::uint64_t, std::string> categories_;
    std::map<std::uint64_t, std::optional<Time>> sections_;  // the open ones, and the ends that came first
    std::map<std::uint32_t, Parameter> parameters_;
    std::vector<Tag> tags_;
    Sampling sampling_;
};

}  // namespace visor::tracy_wire
