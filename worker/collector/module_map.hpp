// Which module had an address at a given time.
#pragma once

#include <memory>

#include "worker/model/code.hpp"

namespace visor {

class ModuleMap {
public:
    // Returns whether anything has been loaded or unloaded since the last call, which was at `before`.
    bool refresh(Time before);

    CodeAddress locate(std::uint64_t address, Time time) const;
    const std::shared_ptr<const Module>& module(CodeAddress address) const { return modules_[module_of(address) - 1]; }
    std::vector<Module> list() const;

private:
    struct Mapping {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        std::uint64_t bias = 0;
        std::size_t number = 0;
        Time since = 0;  // at the earliest
    };

    std::size_t number_of(const Module& module);

    std::optional<std::uint64_t> version_;
    std::vector<std::shared_ptr<const Module>> modules_;
    std::vector<Mapping> loaded_;    // in order of address
    std::vector<Mapping> unloaded_;  // the latest, for events that are still on their way
};

}  // namespace visor
