#include "worker/collector/code_recorder.hpp"

#include <utility>

#include <xxhash.h>

#include "client/log.hpp"

namespace visor {

void CodeRecorder::begin_pass(Time now) {
    last_pass_ = std::exchange(now_, now);
    has_refreshed_ = false;
    // A module that comes and goes must be seen while it is there.
    if (module_list_) refresh_modules();
}

void CodeRecorder::refresh_modules() {
    if (std::exchange(has_refreshed_, true) || !modules_.refresh(module_list_ ? last_pass_ : 0)) return;
    module_list_ = encode_list(modules_.list());
    recent_.assign(4096, {});
}

StackId CodeRecorder::intern(std::span<const std::uint64_t> addresses, Time time, bool is_sampled) {
    if (addresses.empty()) return StackId::none;
    refresh_modules();
    const std::uint64_t hash = XXH3_64bits(addresses.data(), addresses.size_bytes());
    Recent& recent = recent_[hash % recent_.size()];
    if (recent.hash == hash) return recent.stack;
    located_.clear();
    for (const std::uint64_t address : addresses) {
        located_.push_back(modules_.locate(address, time));
    }
    const StackId stack = stacks_.intern(located_, [&](CodeAddress address) { ask(address, is_sampled, time); });
    if (stack == StackId::none) reports_.report(Fault::too_many_stacks, SiteId::none, TrackId::none, time);
    // An earlier event may be from a module that has since been replaced.
    if (time >= last_pass_) recent = {hash, stack};
    return stack;
}

CodeAddress CodeRecorder::locate_sampled(std::uint64_t address, Time time) {
    refresh_modules();
    const CodeAddress located = modules_.locate(address, time);
    ask(located, true, time);
    return located;
}

void CodeRecorder::ask(CodeAddress address, bool wants_code, Time time) {
    const auto known = asked_.find(address);
    if (address == CodeAddress::unknown || (known != asked_.end() && (known->second || !wants_code))) return;
    if (asked_.size() * address_bytes > share_bytes_ / 2 || stored_bytes_ > share_bytes_)
        return reports_.report(Fault::too_many_symbols, SiteId::none, TrackId::none, time);
    asked_[address] = wants_code;
    if (!symbols_) symbols_.emplace(share_bytes_);
    symbols_->ask(modules_.module(address), address, wants_code);
}

void CodeRecorder::take_symbols(Time patience) {
    if (!symbols_) return;
    const SymbolThread::Answers answers = symbols_->exchange(patience);
    for (const CodeLocation& location : answers.locations) {
        builder_.add(code_series<CodeLocation>, location);
        // Once compressed.
        stored_bytes_ += 16 + 24 * location.frames.size();
    }
    for (const SymbolCode& code : answers.code) {
        if (stored_bytes_ > share_bytes_ / 2) break;
        builder_.add(code_series<SymbolCode>, code);
        stored_bytes_ += code.bytes.size();
    }
    if (answers.problem.empty()) return;
    const std::string text = "stacks have no names: " + answers.problem + ", or use `visor symbolize`";
    log_line(text);
    builder_.add(Message{now_, TrackId::none, VISOR_SEVERITY_WARNING, "Visor: " + text});
}

}  // namespace visor
