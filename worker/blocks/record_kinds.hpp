// Each kind of record, and the type of block that holds it.
#pragma once

#include <variant>

#include "worker/blocks/block.hpp"
#include "worker/model/activity.hpp"
#include "worker/model/code.hpp"
#include "worker/model/facts.hpp"
#include "worker/model/hitch.hpp"

// A new kind needs a line here and its fields() in records.cpp.
#define VISOR_RECORD_KINDS(KIND)       \
    KIND(GpuZone, gpu_zones)           \
    KIND(Frame, frames)                \
    KIND(PlotPoint, plot)              \
    KIND(Message, messages)            \
    KIND(Gap, gaps)                    \
    KIND(LockUse, locks)               \
    KIND(MemoryEvent, memory)          \
    KIND(Span, spans)                  \
    KIND(Flow, flows)                  \
    KIND(Await, awaits)                \
    KIND(FiberRun, fiber_runs)         \
    KIND(Section, sections)            \
    KIND(Pause, pauses)                \
    KIND(Bookmark, bookmarks)          \
    KIND(FrameImage, images)           \
    KIND(Hitch, hitches)               \
    KIND(GpuSemaphore, gpu_semaphores) \
    KIND(Sample, samples)              \
    KIND(WaitStack, wait_stacks)       \
    KIND(ThreadSpan, thread_spans)     \
    KIND(StackCost, stack_costs)       \
    KIND(FrameTotal, totals)           \
    KIND(HostFact, host)               \
    KIND(Tag, tags)                    \
    KIND(Parameter, parameters)        \
    KIND(ZoneBudget, budgets)          \
    KIND(Pool, pools)                  \
    KIND(Incident, incidents)          \
    KIND(TimeRange, pins)              \
    KIND(Note, notes)                  \
    KIND(Module, modules)              \
    KIND(Sampling, sampling)           \
    KIND(StackNode, stack_nodes)       \
    KIND(CodeLocation, locations)      \
    KIND(SymbolCode, symbol_code)

namespace visor {

#define VISOR_ALTERNATIVE(Kind, type) , Kind
using AnyRecord = std::variant<std::monostate VISOR_RECORD_KINDS(VISOR_ALTERNATIVE)>;
#undef VISOR_ALTERNATIVE

template <typename Kind>
consteval BlockType block_type_of() = delete;

#define VISOR_BLOCK_TYPE(Kind, type)            \
    template <>                                 \
    consteval BlockType block_type_of<Kind>() { \
        return BlockType::type;                 \
    }
VISOR_RECORD_KINDS(VISOR_BLOCK_TYPE)
#undef VISOR_BLOCK_TYPE

}  // namespace visor
