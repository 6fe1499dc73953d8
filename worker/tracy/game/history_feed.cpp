#include "worker/tracy/game/history_feed.hpp"

#include <cmath>

#include "client/text.hpp"
#include "worker/history/oldest_first.hpp"
#include "worker/queries/records.hpp"
#include "worker/symbols/loaded_modules.hpp"
#include "worker/wording/format.hpp"

namespace visor::tracy_wire {

HistoryFeed::HistoryFeed(const Protocol& protocol, const Snapshot& snapshot)
    : out_(protocol, snapshot), cursor_(snapshot.ledger.evicted_serial) {
    if (cursor_ > 0) memory_.skip();
}

Bytes HistoryFeed::greeting(const Snapshot& snapshot) const {
    constexpr std::uint8_t architecture = own_machine == Module::Machine::x86_64 ? 2 : 4;
    const std::vector<Sampling> states = list_of<Sampling>(snapshot);
    const std::uint32_t hz = !states.empty() && states.back().hz > 0 ? states.back().hz : Sampling::usual_hz;
    Welcome welcome{
        .unix_seconds = static_cast<std::uint64_t>((snapshot.info.started_unix_ns + out_.origin()) / one_second),
        .process_id = snapshot.info.process_id,
        .sample_period_ns = one_second / hz,
        .flags = Welcome::on_demand | Welcome::tolerates_memory_faults | Welcome::has_code,
        .architecture = architecture};
    std::string host;
    for (const HostFact& fact : list_of<HostFact>(snapshot)) {
        host += fact.name + ": " + fact.value + "\n";
    }
    std::ranges::copy(cut_to(welcome.program.size() - 1, snapshot.info.program), welcome.program.begin());
    std::ranges::copy(cut_to(welcome.host.size() - 1, host), welcome.host.begin());
    const OnDemand start = frames_.start();
    Bytes bytes(sizeof welcome + sizeof start);
    std::ranges::copy(bytes_of(start), std::ranges::copy(bytes_of(welcome), bytes.begin()).out);
    return bytes;
}

bool HistoryFeed::write_sealed(const Snapshot& snapshot) {
    if (snapshot.ledger.publication == publication_) return true;
    out_.look_at(snapshot);
    out_.answer_waiting(false);
    pass_evicted(snapshot);
    for (OldestFirst unsent(snapshot, cursor_); !unsent.empty();) {
        if (out_.writer.size() >= batch_bytes) return false;
        const Block& block = *unsent.pop();
        write_block(block);
        cursor_ = block.serial();
        // The GPU's times can lie ahead.
        const BlockType type = block.series().type;
        if (type != BlockType::gpu_zones && type != BlockType::gpu_semaphores)
            sealed_until_ = std::max(sealed_until_, block.range().end);
        if (sealed_until_ - overlap_of_blocks > flushed_until_ + 100 * millisecond)
            flush(sealed_until_ - overlap_of_blocks);
    }
    flush(sealed_until_ - overlap_of_blocks);
    write_lists(snapshot);
    publication_ = snapshot.ledger.publication;
    return true;
}

void HistoryFeed::pass_evicted(const Snapshot& snapshot) {
    if (snapshot.ledger.evicted_serial <= cursor_) return;
    cursor_ = snapshot.ledger.evicted_serial;
    memory_.skip();
    out_.warn(snapshot.range.start, "this viewer fell behind the game, and lacks events before here");
}

void HistoryFeed::write_block(const Block& block) {
    const std::uint32_t stream = block.series().stream;
    const auto add_each = [&]<typename Record>(auto& feed, std::vector<Record> records) {
        for (Record& record : records) {
            feed.add(std::move(record));
        }
    };
    switch (block.series().type) {
        case BlockType::zones:
            return tracks_.add_zones(block);
        case BlockType::messages:
            return add_each(tracks_, decode_records<Message>(block));
        case BlockType::fiber_runs:
            return add_each(tracks_, decode_records<FiberRun>(block));
        case BlockType::locks:
            return add_each(locks_, decode_records<LockUse>(block));
        case BlockType::images:
            return add_each(frames_, decode_records<FrameImage>(block));
        case BlockType::gpu_zones:
            return gpus_.add(GpuContextId{stream}, decode_records<GpuZone>(block));
        case BlockType::memory:
        case BlockType::checkpoints:
            return memory_.add(block);
        case BlockType::samples:
        case BlockType::wait_stacks:
        case BlockType::thread_spans:
            return schedule_.add(block);
        case BlockType::plot:
            return write_plot(block);
        case BlockType::frames:
            for (const Frame& frame : decode_records<Frame>(block)) {
                frames_.add(SiteId{stream}, frame);
            }
            break;
        case BlockType::sections:
            for (const Section& section : decode_records<Section>(block)) {
                write_section(section);
            }
            break;
        case BlockType::gaps:
            for (const Gap& gap : decode_records<Gap>(block)) {
                if (gap.events > 0)
                    out_.warn(gap.start,
                              format_count(gap.events, "event") + " lost in " + format_time(gap.end - gap.start));
            }
            break;
        default:
            break;
    }
}

void HistoryFeed::write_plot(const Block& block) {
    const SiteId site{block.series().stream};
    const auto& series = out_.snapshot().series;
    // The viewer plots a pool by itself.
    if (series.contains({BlockType::memory, raw(site)}) || series.contains({BlockType::checkpoints, raw(site)})) return;
    const std::uint64_t key = Outlet::name_key(site);
    if (plots_.insert(site).second) {
        const Site& plot = out_.snapshot().site(site);
        out_.put({.kind = Kind::plot_config, .key = key, .value = 1, .color = plot.color, .mode = raw(plot.unit)});
    }
    for (const PlotPoint& point : decode_records<PlotPoint>(block)) {
        // The viewer would drop any other, and lose its place in time.
        if (std::isfinite(point.value))
            out_.put({.kind = Kind::plot_double,
                      .time = point.time,
                      .key = key,
                      .value = std::bit_cast<std::uint64_t>(point.value)});
    }
}

void HistoryFeed::write_section(const Section& section) {
    const SectionKey key{section.start, section.id};
    if (!out_.writer.has(Kind::section_enter) || ended_sections_.contains(key)) return;
    const auto [entry, is_new] = open_sections_.try_emplace(key);
    if (is_new) {
        entry->second = ++section_count_;
        if (!section.category.empty() && categories_.size() < UINT16_MAX &&
            categories_.try_emplace(section.category, categories_.size() + 1).second) {
            out_.writer.stage(section.category);
            out_.put({.kind = Kind::section_setup, .value = categories_.size()});
        }
        const auto category = categories_.find(section.category);
        out_.writer.stage(section.label);
        out_.put({.kind = Kind::section_enter,
                  .time = section.start,
                  .id = entry->second,
                  .value = category != categories_.end() ? category->second : 0});
    }
    if (section.state == ZoneState::open) return;
    out_.put({.kind = Kind::section_leave, .time = section.end, .id = entry->second});
    open_sections_.erase(entry);
    ended_sections_.insert(key);
    // The newest began too late to be in a list.
    if (ended_sections_.size() > 2 * RecordEncoder::max_records)
        ended_sections_.erase(std::prev(ended_sections_.end()));
}

void HistoryFeed::write_lists(const Snapshot& snapshot) {
    const std::vector<Section> open = list_of<Section>(snapshot);
    for (const Section& section : open) {
        write_section(section);
    }
    std::erase_if(ended_sections_, [&](const SectionKey& key) {
        return std::ranges::none_of(
            open, [&](const Section& section) { return SectionKey(section.start, section.id) == key; });
    });
    for (const Tag& tag : list_of<Tag>(snapshot)) {
        if (std::exchange(tags_[tag.name], tag.value) == tag.value) continue;
        out_.writer.stage(tag.name + ": " + tag.value);
        out_.put({.kind = Kind::app_info, .time = snapshot.range.end});
    }
    for (const Parameter& parameter : list_of<Parameter>(snapshot)) {
        if (std::ranges::count(parameters_, parameter.name) > 0) continue;
        const bool lacks_kind = parameter.kind == Parameter::Kind::trigger && !out_.writer.protocol().has_triggers;
        out_.put({.kind = Kind::parameter,
                  .key = out_.text_key(parameter.name),
                  .id = parameters_.size(),
                  .value = static_cast<std::uint32_t>(parameter.value),
                  .mode = raw(lacks_kind ? Parameter::Kind::boolean : parameter.kind)});
        parameters_.push_back(parameter.name);
    }
}

void HistoryFeed::flush(Time time) {
    flushed_until_ = time;
    tracks_.flush(time);
    frames_.flush(time);
    gpus_.flush(time);
    locks_.flush(time);
    schedule_.flush(time);
}

void HistoryFeed::write_end(const Snapshot& snapshot) {
    out_.look_at(snapshot);
    out_.answer_waiting(true);
    flush(max_time);
    for (const Incident& incident : list_of<Incident>(snapshot)) {
        if (incident.kind != Incident::Kind::crash) continue;
        out_.writer.select(out_.thread(incident.track));
        out_.put_stack(incident.stack);
        out_.put({.kind = Kind::crash_report, .time = incident.end, .key = out_.text_key(incident.signal_name)});
        out_.put({.kind = Kind::crash});
    }
    out_.put({.kind = Kind::terminate});
}

void HistoryFeed::answer(const Snapshot& snapshot, const Query& query) {
    out_.look_at(snapshot);
    out_.answer(query);
}

}  // namespace visor::tracy_wire
