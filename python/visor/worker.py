"""Questions to a capture or a running game. Each is one of the worker's queries, and runs without the GIL."""

import json
import operator
import os
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _reading
from .results import SEVERITIES, ByLabel, GpuContext, Lock, Message, Plot, Site, ZoneStats
from .sources import Phase, join

_LATEST = 1 << 61
_SiteRow = tuple[int, int, int, int, int, float, int]


def _range(start: int | None, end: int | None) -> tuple[int, int]:
    if start is not None and end is not None and end < start:
        raise ValueError(f"the range ends at {end}, before its start at {start}")
    return 0 if start is None else int(start), _LATEST if end is None else int(end)


def _first(count: int | None) -> slice:
    if count is not None and count < 0:
        raise ValueError(f"a limit cannot be negative, as {count} is")
    return slice(count)


def _records(integers: NDArray[np.int64], *names: str) -> NDArray[Any]:
    return integers.view([(name, np.uint64 if name in ("ptr", "size") else np.int64) for name in names])


class Worker:
    """A capture, a Chrome or Fuchsia trace, or a running game. Times are nanoseconds since the recording began.

    Where a method takes a zone's `name`, a label picks one site, and a bare name all that have it.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        """Opens a file, or raises CaptureError."""
        file = _reading.File(path)
        self._adopt(file, os.fspath(path), file.remarks())

    @classmethod
    def connect(
        cls, address: str | int, *, token: str | None = None, timeout: float = 60, history_mb: int = 2048
    ) -> "Worker":
        """Follows the game at HOST:PORT, PORT or tracy://HOST:PORT, and returns once its history has arrived.

        The token is VISOR_TOKEN unless given. Raises ConnectionError or TimeoutError.
        """
        worker = cls.__new__(cls)
        worker._adopt(join(str(address), token, timeout, history_mb), str(address), [])
        return worker

    def _adopt(self, source: _reading.File | _reading.Game | _reading.Snapshot, name: str, remarks: list[str]) -> None:
        self._source = source
        self._name = name
        self._remarks = remarks
        self._known_sites: list[Site] = []
        self._known_frames: tuple[object, NDArray[np.int64]] = (None, np.empty(0, np.int64))

    def _snapshot(self) -> _reading.Snapshot:
        source = self._source
        return source if isinstance(source, _reading.Snapshot) else source.snapshot()

    def _sites(self, snapshot: _reading.Snapshot) -> list[Site]:
        known = self._known_sites
        if more := snapshot.sites(len(known)):
            known = self._known_sites = known + [Site(len(known) + at, *row) for at, row in enumerate(more)]
        return known

    def _site(self, snapshot: _reading.Snapshot, site_id: int) -> Site:
        sites = self._known_sites if site_id < len(self._known_sites) else self._sites(snapshot)
        return sites[site_id] if site_id < len(sites) else Site(site_id, "", "", "", 0, 0, False)

    def _ids(self, snapshot: _reading.Snapshot, zone: str | int) -> list[int]:
        if not isinstance(zone, str):
            return [operator.index(zone)] if 0 < zone < 1 << 32 else []
        sites = self._sites(snapshot)
        if (found := re.search(r"<(\d{1,9})>$", zone)) and self._site(snapshot, int(found[1])).label == zone:
            return [int(found[1])]
        return [site.id for site in sites[1:] if site.name == zone]

    def _stats(self, snapshot: _reading.Snapshot, rows: Iterable[_SiteRow]) -> ByLabel[ZoneStats]:
        return ByLabel(((self._site(snapshot, row[0]), ZoneStats(*row[1:])) for row in rows), operator.add)

    def _frames(self, snapshot: _reading.Snapshot) -> NDArray[np.int64]:
        """Rows of start, end and number. They are kept, since a script may ask about each frame in turn."""
        facts, known = snapshot.facts(), self._known_frames
        if known[0] != facts or isinstance(self._source, _reading.Game):
            known = self._known_frames = (facts, snapshot.frames(None).reshape(-1, 3))
        return known[1]

    def _times(self, zone: str | int, on_gpu: bool, most: int | None) -> NDArray[np.int64]:
        snapshot = self._snapshot()
        return snapshot.zone_times(on_gpu, self._ids(snapshot, zone)).reshape(-1, 2)[_first(most)]

    # ---- The recording ----

    def snapshot(self) -> "Worker":
        """The recording as it is now. A game's own Worker moves on from one call to the next."""
        worker = Worker.__new__(Worker)
        source = self._source
        worker._adopt(source.snapshot() if isinstance(source, _reading.Game) else source, self._name, self._remarks)
        worker._known_sites = self._known_sites
        return worker

    def is_connected(self) -> bool:
        source = self._source
        return isinstance(source, _reading.Game) and source.status()[0] <= Phase.LIVE

    def disconnect(self) -> None:
        """Leaves the game. What has arrived stays."""
        self._source = self.snapshot()._source

    def get_capture_name(self) -> str:
        """The file's path or the game's address, as it was given."""
        return self._name

    def get_capture_program(self) -> str:
        return self._snapshot().facts()[0]

    def get_first_time(self) -> int:
        """After 0 if older history was evicted. All other methods cover the time from here on."""
        return self._snapshot().facts()[1]

    def get_last_time(self) -> int:
        return self._snapshot().facts()[2]

    def get_resolution(self) -> int:
        """The least time between two readings of the game's timer, or 0 if that is not known."""
        found = re.fullmatch(r"(\d+) ns", dict(self._snapshot().host()).get("timer resolution", ""))
        return int(found[1]) if found else 0

    def get_host_info(self) -> str:
        """A line for each fact, such as "cores: 8"."""
        return "".join(f"{name}: {value}\n" for name, value in self._snapshot().host())

    def get_warnings(self) -> list[str]:
        """Why the figures may not be of all that happened. Empty if they are."""
        _, start, _, truncated, dropped = self._snapshot().facts()
        return [
            *self._remarks,
            *(["the recording is truncated"] if truncated else []),
            *([f"{dropped:,} events were dropped"] if dropped else []),
            *([f"there is no detail of the first {start / 1e9:.3f} s"] if start > 0 else []),
        ]

    def get_report(self, section: str | None = None) -> dict[str, Any]:
        """What `visor stats --json` prints, for all of it or within the sections of one label."""
        report: dict[str, Any] = json.loads(self._snapshot().report(section))
        return report

    def get_hitches(self) -> list[dict[str, Any]]:
        """The hitches of `visor hitches --json`, longest first. Each has its explanation in `line` and `causes`."""
        hitches: list[dict[str, Any]] = json.loads(self._snapshot().hitches())["hitches"]
        return hitches

    def export(self, path: str | os.PathLike[str], start: int | None = None, end: int | None = None) -> None:
        """Writes the events that overlap a range: as a Chrome trace (.json), CSV (.csv) or Parquet (.parquet)."""
        if os.fspath(path).lower().endswith(".parquet"):
            from .parquet import write_parquet

            write_parquet(self._snapshot(), self._name, path, *_range(start, end))
        else:
            self._snapshot().export(path, *_range(start, end))

    # ---- Zones ----

    def get_all_zone_stats(self, start: int | None = None, end: int | None = None) -> ByLabel[ZoneStats]:
        """Of the whole zones, or those that lie within a range. Greatest total first."""
        snapshot = self._snapshot()
        return self._stats(snapshot, snapshot.statistics(False, *_range(start, end)))

    def get_root_zone_stats(self) -> ByLabel[ZoneStats]:
        """Of the zones that are inside no other, so their totals can be added up."""
        snapshot = self._snapshot()
        return self._stats(snapshot, snapshot.children([0]))

    def get_zone_stats(self, zone: str | int) -> ZoneStats:
        """Of a site id, a label or a name. All zero if there is no such zone."""
        snapshot = self._snapshot()
        ids = set(self._ids(snapshot, zone))
        rows = snapshot.statistics(False, 0, _LATEST)
        return sum((ZoneStats(*row[1:]) for row in rows if row[0] in ids), ZoneStats())

    def get_child_zone_stats(self, name: str | int, max_parents: int | None = None) -> ByLabel[ZoneStats]:
        """Of the zones directly inside those of this name. All parents are read, whatever `max_parents` is."""
        snapshot = self._snapshot()
        return self._stats(snapshot, snapshot.children(self._ids(snapshot, name)))

    def get_zone_durations(self, name: str, max_samples: int | None = None) -> NDArray[np.int64]:
        """In order of start."""
        return self._times(name, False, max_samples)[:, 1].copy()

    def get_zone_durations_by_id(self, site_id: int, max_samples: int | None = None) -> NDArray[np.int64]:
        return self._times(int(site_id), False, max_samples)[:, 1].copy()

    def get_zone_occurrences(self, name: str | int, max_samples: int | None = None) -> NDArray[np.int64]:
        """A row of start and duration for each."""
        return self._times(name, False, max_samples)

    def get_zone_count(self) -> int:
        return sum(count for _, count in self._snapshot().zones_per_track())

    def get_all_zone_source_locations(self) -> ByLabel[dict[str, Any]]:
        """For each site of CPU zones: `id`, `name`, `function`, `file`, `line`, `color` and `waiting`."""
        snapshot = self._snapshot()
        sites = (self._site(snapshot, row[0]) for row in snapshot.statistics(False, 0, _LATEST))
        return ByLabel((site, site._asdict()) for site in sites)

    # ---- The GPU ----

    def get_all_gpu_zone_stats(self, start: int | None = None, end: int | None = None) -> ByLabel[ZoneStats]:
        """Over all contexts."""
        snapshot = self._snapshot()
        return self._stats(snapshot, snapshot.statistics(True, *_range(start, end)))

    def get_gpu_zone_durations(self, name: str | int, max_samples: int | None = None) -> NDArray[np.int64]:
        return self._times(name, True, max_samples)[:, 1].copy()

    def get_gpu_contexts(self) -> list[GpuContext]:
        return [GpuContext(*row) for row in self._snapshot().gpu_contexts()]

    # ---- Frames: the main ones, or the first named set if the game marks only those ----

    def get_frame_count(self) -> int:
        return len(self.get_frame_boundaries())

    def get_frame_boundaries(self) -> NDArray[np.int64]:
        """A row of start and end for each frame."""
        return self._frames(self._snapshot())[:, :2].copy()

    def get_frame_numbers(self) -> NDArray[np.int64]:
        """What the overlay and the hitches call each frame. They count from 1, evicted frames included."""
        return self._frames(self._snapshot())[:, 2].copy()

    def get_frame_times(self) -> NDArray[np.int64]:
        return np.diff(self.get_frame_boundaries()).ravel()

    def get_frame_times_named(self, name: str) -> NDArray[np.int64]:
        """Empty if there is no such set."""
        snapshot = self._snapshot()
        sets = [each for each in snapshot.frame_sets() if self._site(snapshot, each).name == name]
        frames = snapshot.frames(sets[-1]) if sets else np.empty(0, np.int64)
        return frames[1::3] - frames[::3]

    def get_zones_in_frame(self, frame_idx: int, *, gpu: bool = False) -> ByLabel[dict[str, int]]:
        """`count`, `total_ns` and `self_ns` of the zones that begin in a frame, or the GPU zones that it submits.

        The index is that of get_frame_times(). Empty if there is no such frame.
        """
        snapshot = self._snapshot()
        frames = self._frames(snapshot)
        if not -len(frames) <= frame_idx < len(frames):
            return ByLabel()
        rows = sorted(snapshot.in_frame(gpu, *frames[frame_idx, :2].tolist()), key=lambda row: -row[2])
        return ByLabel(
            ((self._site(snapshot, row[0]), {"count": row[1], "total_ns": row[2], "self_ns": row[6]}) for row in rows),
            lambda a, b: {key: a[key] + b[key] for key in a},
        )

    # ---- Threads, which go by Visor's own ids, since the system reuses its ----

    def get_threads(self) -> list[dict[str, Any]]:
        """For each thread and fiber: `id`, `name`, `os_id`, `is_fiber`, and the `count` of its zones."""
        snapshot = self._snapshot()
        counts = dict(snapshot.zones_per_track())
        return [
            {"id": track, "name": name, "os_id": os_id, "is_fiber": is_fiber, "count": counts.get(track, 0)}
            for track, name, os_id, is_fiber in snapshot.tracks()
        ]

    def get_thread_name(self, tid: int) -> str:
        """Empty if there is no such thread."""
        return next((row[1] for row in self._snapshot().tracks() if row[0] == tid), "")

    def get_thread_context_switches(self, tid: int, max_samples: int | None = None) -> NDArray[Any]:
        """When it ran, as records of `start`, `end`, `cpu` and `reason`: 1 it waited, 2 it was pre-empted, or 0."""
        return _records(self._snapshot().thread_spans(tid), "start", "end", "cpu", "reason")[_first(max_samples)]

    # ---- All else ----

    def get_messages(self) -> list[Message]:
        rows = self._snapshot().messages()
        return [Message(time, text, track, SEVERITIES[severity], stack) for time, text, track, severity, stack in rows]

    def get_plots(self) -> list[Plot]:
        snapshot = self._snapshot()
        plots = []
        for site, unit in snapshot.plots():
            values = snapshot.points(site)[1]
            finite = values[np.isfinite(values)]
            figures = [float(of(finite)) if len(finite) else 0.0 for of in (np.min, np.max, np.sum, np.mean)]
            least, most, total, mean = figures
            name = self._site(snapshot, site).name
            plots.append(Plot(name, len(values), least, most, total, mean, ("", "bytes", "percent")[unit]))
        return plots

    def get_plot_points(self, name: str) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Times and values. Empty if there is no such plot."""
        snapshot = self._snapshot()
        found = (site for site, _ in snapshot.plots() if self._site(snapshot, site).name == name)
        return snapshot.points(next(found, 0))

    def get_locks(self) -> list[Lock]:
        """Longest waited for first."""
        snapshot = self._snapshot()
        return [Lock(self._site(snapshot, row[0]).name, *row[1:]) for row in snapshot.locks()]

    def get_memory_events(self, max_count: int | None = None, pool_name: str = "") -> NDArray[Any]:
        """A record for each allocation, of one pool or all, in order of time.

        Its fields are `pool`, `ptr`, `size`, `time_alloc`, `time_free` (-1 if it is live), `thread_alloc` and
        `callstack_idx`.
        """
        snapshot = self._snapshot()
        fields = ("ptr", "size", "time_alloc", "time_free", "thread_alloc", "callstack_idx")
        rows = _records(snapshot.lifetimes(), "pool", *fields)
        pools, places = np.unique(rows["pool"], return_inverse=True)
        events = rows.astype([("pool", object), *rows.dtype.descr[1:]])
        events["pool"] = np.array([self._site(snapshot, pool).name for pool in pools.tolist()], object)[places]
        if pool_name:
            events = events[events["pool"] == pool_name]
        in_order: NDArray[Any] = events[np.argsort(events["time_alloc"], kind="stable")[_first(max_count)]]
        return in_order

    def get_callstack_frames(self, callstack_idx: int) -> list[dict[str, Any]]:
        """Innermost first, inlined functions too: `name`, `file`, `line`, and the symbol's `addr` in its `image`."""
        keys = ("name", "file", "line", "addr", "image")
        return [dict(zip(keys, row, strict=True)) for row in self._snapshot().stack(int(callstack_idx))]

    def get_symbol_stats(self) -> list[dict[str, Any]]:
        """The same for each sampled function, with its samples: `incl`, and `excl`, by which they are sorted."""
        keys = ("name", "file", "line", "addr", "image", "incl", "excl")
        return [dict(zip(keys, row, strict=True)) for row in self._snapshot().symbols()]

    def get_sections(self) -> list[dict[str, Any]]:
        """`start`, `end`, `text` and `category` of each."""
        return [
            dict(zip(("start", "end", "text", "category"), row, strict=True)) for row in self._snapshot().sections()
        ]
