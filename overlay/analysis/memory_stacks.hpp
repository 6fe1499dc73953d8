// Allocations by their call stacks.
#pragma once

#include "overlay/analysis/stack_views.hpp"

namespace visor {

class MemoryStacks {
public:
    explicit MemoryStacks(QueryThread& thread) : query_(thread, load) {}

    // Fills the current ImGui window, with what the scope allocated or with what was never freed.
    void show(Inspection& inspection, std::optional<SiteId> pool, bool never_freed);
    void cancel() { query_.cancel(); }

private:
    struct Options {
        std::optional<SiteId> pool;
        bool never_freed = false;
        StackView view;

        bool operator==(const Options&) const = default;
    };

    static StackAnswer load(const Snapshot& snapshot, const Scope& scope, const Options& options,
                            const std::stop_token& stop);

    PatientQuery<Options, StackAnswer> query_;
    StackViews views_;
};

}  // namespace visor
