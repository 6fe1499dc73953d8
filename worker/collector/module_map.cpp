#include "worker/collector/module_map.hpp"

#include <utility>

#include "client/stacks/unwind.hpp"
#include "worker/symbols/loaded_modules.hpp"

namespace visor {

// One that is loaded again keeps its number, wherever it is then. 0 if there are too many.
std::size_t ModuleMap::number_of(const Module& module) {
    const auto is_same = [&](const auto& known) {
        return known->path == module.path && known->build_id == module.build_id;
    };
    const auto index = static_cast<std::size_t>(std::ranges::find_if(modules_, is_same) - modules_.begin());
    if (index == Module::max_count) return 0;
    if (index == modules_.size()) modules_.push_back(std::make_shared<const Module>(module));
    return index + 1;
}

bool ModuleMap::refresh(Time before) {
    const std::uint64_t version = module_version();
    if (std::exchange(version_, version) == version) return false;
    std::vector<Mapping> gone = std::exchange(loaded_, {});
    for (const LoadedModule& each : loaded_modules()) {
        Mapping mapping{each.start, each.end, each.module.bias, number_of(each.module), before};
        const auto is_same = [&](const Mapping& old) {
            return old.start == mapping.start && old.number == mapping.number;
        };
        if (const auto old = std::ranges::find_if(gone, is_same); old != gone.end()) {
            mapping = *old;
            gone.erase(old);
        }
        if (mapping.number != 0) loaded_.push_back(mapping);
    }
    std::ranges::sort(loaded_, {}, &Mapping::start);
    forget_frame_rules();
    unloaded_.insert(unloaded_.begin(), gone.begin(), gone.end());
    unloaded_.resize(std::min<std::size_t>(unloaded_.size(), 64));
    return true;
}

CodeAddress ModuleMap::locate(std::uint64_t address, Time time) const {
    const auto holds = [&](const Mapping& mapping) { return mapping.start <= address && address < mapping.end; };
    const auto later = std::ranges::upper_bound(loaded_, address, {}, &Mapping::start);
    const Mapping* found = later != loaded_.begin() && holds(later[-1]) ? &later[-1] : nullptr;
    if (found == nullptr || time < found->since) {
        if (const auto old = std::ranges::find_if(unloaded_, holds); old != unloaded_.end()) found = &*old;
    }
    return found != nullptr ? code_address(found->number, address - found->bias) : CodeAddress::unknown;
}

std::vector<Module> ModuleMap::list() const {
    std::vector<Module> all;
    all.reserve(modules_.size());
    for (const auto& module : modules_) {
        all.push_back(*module);
    }
    return all;
}

}  // namespace visor
