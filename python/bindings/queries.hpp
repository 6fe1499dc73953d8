// The worker's queries as methods of a snapshot. python/visor/_reading.pyi says what each returns.
#pragma once

#include "python/bindings/casts.hpp"
#include "worker/history/snapshot.hpp"

namespace visor::python {

struct HeldSnapshot {
    SnapshotPtr pointer;

    const Snapshot& operator*() const { return *pointer; }
    const Snapshot* operator->() const { return pointer.get(); }
};

void add_zone_queries(nanobind::class_<HeldSnapshot>& snapshot);
void add_record_queries(nanobind::class_<HeldSnapshot>& snapshot);

}  // namespace visor::python
