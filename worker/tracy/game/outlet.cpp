#include "worker/tracy/game/outlet.hpp"

namespace visor::tracy_wire {
namespace {

constexpr Time one_hour = 3600 * one_second;
// Far fewer than a viewer may have open, which holds up its other queries.
constexpr std::size_t max_waiting_queries = 1000;
constexpr std::string_view unknown_text = "(unknown)";

}  // namespace

Outlet::Outlet(const Protocol& protocol, const Snapshot& first)
    : writer(protocol),
      snapshot_(&first),
      origin_(first.range.end < 24 * one_hour ? 0 : first.range.end - 12 * one_hour) {
    look_at(first);
}

void Outlet::warn(Time time, std::string_view text) {
    writer.select(own_thread);
    writer.stage("Visor: " + std::string(text));
    put({.kind = Kind::message, .traits = staged, .time = time, .mode = VISOR_SEVERITY_WARNING << 4});
}

std::uint64_t Outlet::location(SiteId site) {
    if (has_location(site)) return name_key(site);
    if (location_count_ == max_locations) return name_key(SiteId::overflow);
    located_.resize(std::max<std::size_t>(located_.size(), raw(site) + 1));
    located_[raw(site)] = true;
    ++location_count_;
    return name_key(site);
}

std::uint64_t Outlet::text_key(std::string text) {
    texts_.push_back(std::move(text));
    return first_text_key + texts_.size() - 1;
}

std::uint32_t Outlet::thread(TrackId track) {
    if (const auto found = thread_ids_.find(track); found != thread_ids_.end()) return found->second;
    if (track == TrackId::none || threads_.size() == max_threads) return own_thread;
    const Track& entry = snapshot_->track(track);
    auto id = static_cast<std::uint32_t>(entry.os_id);
    // The system gives an id out again, and a fiber has none.
    if (id == 0 || id >= own_thread || threads_.contains(id))
        id = own_thread + 1 + static_cast<std::uint32_t>(threads_.size());
    threads_[id] = entry;
    return thread_ids_[track] = id;
}

std::string_view Outlet::text_of(std::uint64_t key) const {
    if (key >= first_text_key)
        return key - first_text_key < texts_.size() ? texts_[key - first_text_key] : unknown_text;
    const std::uint64_t index = key / keys_per_site - 1;
    if (index >= snapshot_->sites.size()) return unknown_text;
    const Site& site = *snapshot_->sites[index];
    return key % keys_per_site == 0 ? site.name : key % keys_per_site == 1 ? site.function : site.file;
}

std::string Outlet::name_of_thread(std::uint64_t id) const {
    const auto found = threads_.find(id);
    if (found == threads_.end()) return id == own_thread ? "Visor" : std::string(unknown_text);
    const std::string& present = snapshot_->track(found->second.id).name;
    return !present.empty() ? present : !found->second.name.empty() ? found->second.name : std::to_string(id);
}

void Outlet::stage_stack(StackId callers, CodeAddress sampled) {
    std::vector<CodeAddress> addresses = code_.addresses_of(callers, sampled);
    for (CodeAddress& address : std::span(addresses).subspan(sampled != CodeAddress::none ? 1 : 0)) {
        returns_.insert(address = CodeAddress{raw(address) + 1});
    }
    writer.put({.kind = Kind::staged_stack,
                .payload = {reinterpret_cast<const char*>(addresses.data()), addresses.size() * sizeof(CodeAddress)}});
}

Trait Outlet::put_stack(StackId stack, bool is_serial) {
    if (stack == StackId::none || raw(stack) > code_.nodes().size()) return {};
    stage_stack(stack, CodeAddress::none);
    writer.put({.kind = Kind::stack, .traits = is_serial ? serial : Trait{}});
    return with_stack;
}

std::span<const CodeFrame> Outlet::frames_for(CodeAddress key) const {
    return code_.frames_at(returns_.contains(key) ? CodeAddress{raw(key) - 1} : key);
}

void Outlet::answer_waiting(bool hurried) {
    is_hurried_ = hurried;
    std::erase_if(waiting_, [&](const auto& query) {
        const bool is_due = hurried || snapshot_->range.end - query.second > 4 * one_second ||
                            frames_for(query.first).back().function->symbol != CodeAddress::none;
        if (is_due) answer_frames(query.first);
        return is_due;
    });
}

void Outlet::answer_frames(CodeAddress address) {
    const std::span frames = frames_for(address);
    const CodeAddress symbol = frames.back().function->symbol;
    writer.stage(code_.module(address).path);
    writer.put({.kind = Kind::frame_count, .key = raw(address), .value = frames.size()});
    for (const CodeFrame& frame : frames) {
        writer.stage(frame.function->name);
        writer.stage(frame.file->empty() ? "[unknown]" : *frame.file, Kind::second_text);
        // The viewer tells inlined functions apart by their addresses, which Visor does not keep.
        const bool is_inlined = frame.function->is_inlined;
        writer.put({.kind = Kind::stack_frame,
                    .key = is_inlined ? inlined_key(*frame.function) : raw(symbol),
                    .value = frame.line,
                    .extra = is_inlined ? 0 : code_.code_of(symbol).size()});
    }
}

std::uint64_t Outlet::inlined_key(const Function& function) {
    const auto found = inlined_keys_.try_emplace(&function, raw(code_address(Module::max_count + 1, inlined_.size())));
    if (found.second) inlined_.push_back(&function);
    return found.first->second;
}

void Outlet::answer(const Query& query) {
    using Type = Query::Type;
    const std::uint64_t key = query.key;
    const auto reply = [&](Kind kind, std::string_view text) {
        writer.put({.kind = kind, .key = key, .payload = text});
    };
    switch (query.type) {
        case Type::string:
            return reply(Kind::string, text_of(key));
        case Type::plot_name:
            return reply(Kind::plot_name, text_of(key));
        case Type::frame_name:
            return reply(Kind::frame_name, text_of(key));
        case Type::thread_name:
            return reply(Kind::thread_name, name_of_thread(key));
        case Type::fiber_name:
            return reply(Kind::fiber_name, name_of_thread(key));
        case Type::external_name:
            reply(Kind::external_thread_name, unknown_text);
            return reply(Kind::external_name, unknown_text);
        case Type::location: {
            const Site& site = snapshot_->site(SiteId{static_cast<std::uint32_t>(key / keys_per_site - 1)});
            return writer.put({.kind = Kind::location,
                               .key = key,
                               .id = key + 1,
                               .value = site.line,
                               .color = site.color,
                               .extra = key + 2});
        }
        case Type::stack_frame:
            if (is_hurried_ || waiting_.size() >= max_waiting_queries ||
                frames_for(CodeAddress{key}).back().function->symbol != CodeAddress::none)
                return answer_frames(CodeAddress{key});
            waiting_.emplace_back(CodeAddress{key}, snapshot_->range.end);
            return;
        case Type::symbol: {
            const std::uint64_t index = key - raw(code_address(Module::max_count + 1, 0));
            const Function& function = index < inlined_.size() ? *inlined_[index] : code_.function_at(CodeAddress{key});
            writer.stage(function.file);
            return writer.put({.kind = Kind::symbol, .key = key, .value = function.line});
        }
        case Type::code: {
            const std::string_view code = code_.code_of(CodeAddress{key});
            return code.empty() || code.size() != query.extra ? writer.put({.kind = Kind::no_code})
                                                              : reply(Kind::code, code);
        }
        case Type::source:
            return writer.put({.kind = Kind::no_source, .id = key});
        case Type::parameter:
        case Type::upload:
        case Type::upload_part:
            return writer.put({.kind = Kind::acknowledgement});
        case Type::terminate:
        case Type::disconnect:
            return;
    }
    throw FormatError("it sent a query of the unknown type " + std::to_string(raw(query.type)));
}

}  // namespace visor::tracy_wire
