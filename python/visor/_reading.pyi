import os
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# Rows of integers, one after another.
_Integers: TypeAlias = NDArray[np.int64]
# Site, count, total, min, max, sum of squares, self.
_SiteRows: TypeAlias = list[tuple[int, int, int, int, int, float, int]]
_Side: TypeAlias = Sequence[tuple[str, Snapshot]]

class CaptureError(RuntimeError): ...

class Snapshot:
    def facts(self) -> tuple[str, int, int, bool, int]:
        """Program, start, end, whether it is truncated, dropped events."""
    def host(self) -> list[tuple[str, str]]: ...
    def sites(self, first: int, /) -> list[tuple[str, str, str, int, int, bool]]:
        """Name, function, file, line, colour, whether it waits."""
    def tracks(self) -> list[tuple[int, str, int, bool]]:
        """Id, name, the system's id, whether it is a fiber."""
    def zones_per_track(self) -> list[tuple[int, int]]: ...
    def gpu_contexts(self) -> list[tuple[str, int, str, int]]:
        """Name, zones, API, first submitter."""
    def statistics(self, on_gpu: bool, start: int, end: int, /) -> _SiteRows: ...
    def children(self, parents: Sequence[int], /) -> _SiteRows: ...
    def in_frame(self, on_gpu: bool, start: int, end: int, /) -> _SiteRows: ...
    def zone_times(self, on_gpu: bool, sites: Sequence[int], /) -> _Integers:
        """Start, length."""
    def frame_sets(self) -> list[int]: ...
    def frames(self, frame_set: int | None, /) -> _Integers:
        """Start, end, number."""
    def messages(self) -> list[tuple[int, str, int, int, int]]:
        """Time, text, track, severity, stack."""
    def plots(self) -> list[tuple[int, int]]:
        """Site, unit."""
    def points(self, plot: int, /) -> tuple[_Integers, NDArray[np.float64]]: ...
    def locks(self) -> list[tuple[int, int, int, int, int, int, int, list[int]]]:
        """Site, holds, shared holds, waits, time held, time waited, longest wait, tracks."""
    def lifetimes(self) -> _Integers:
        """Pool, address, size, allocated, freed, track, stack."""
    def thread_spans(self, track: int, /) -> _Integers:
        """Start, end, core, the next state."""
    def stack(self, stack: int, /) -> list[tuple[str, str, int, int, str]]:
        """Function, file, line, the symbol's address, module."""
    def symbols(self) -> list[tuple[str, str, int, int, str, int, int]]:
        """The same, then total and self samples."""
    def sections(self) -> list[tuple[int, int, str, str]]:
        """Start, end, label, category."""
    def report(self, section: str | None, /) -> str: ...
    def hitches(self) -> str: ...
    def export(self, path: str | os.PathLike[str], start: int, end: int, /) -> None: ...
    def visit_batches(
        self, start: int, end: int, take: Callable[[_Integers, NDArray[np.float64], list[str]], None], /
    ) -> None: ...

class File:
    def __init__(self, path: str | os.PathLike[str], /) -> None: ...
    def snapshot(self) -> Snapshot: ...
    def remarks(self) -> list[str]: ...

class Game:
    def __init__(self, address: str, token: str, history_mb: int, /) -> None: ...
    def snapshot(self) -> Snapshot: ...
    def status(self) -> tuple[int, str]: ...

def usual_capture_folder() -> os.PathLike[str]: ...
def listening_games() -> list[tuple[str, int, str, bool]]: ...
def compare(
    a: _Side,
    b: _Side,
    zones: Sequence[str],
    gpu_zones: Sequence[str],
    percentile: float,
    threshold_percent: float,
    min_change: int,
    warmup: int,
    section: str | None,
    /,
) -> str: ...
