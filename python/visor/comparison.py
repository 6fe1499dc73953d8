"""The verdict of `visor compare`."""

import json
import os
from collections.abc import Iterable
from typing import Any

from . import _reading
from .worker import Worker

_Run = Worker | str | os.PathLike[str]


def _side(runs: _Run | Iterable[_Run]) -> list[tuple[str, _reading.Snapshot]]:
    listed = [runs] if isinstance(runs, Worker | str | os.PathLike) else list(runs)
    workers = [run if isinstance(run, Worker) else Worker(run) for run in listed]
    if not workers:
        raise ValueError("each side needs a run")
    # A repeated run would pass for evidence that runs do not vary.
    if len({os.path.realpath(worker.get_capture_name()) for worker in workers}) < len(workers):
        raise ValueError("a run is twice on one side")
    return [(worker.get_capture_name(), worker._snapshot()) for worker in workers]


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def compare(
    a: _Run | Iterable[_Run],
    b: _Run | Iterable[_Run],
    *,
    zones: str | Iterable[str] = (),
    gpu_zones: str | Iterable[str] = (),
    percentile: float = 50,
    threshold_percent: float = 10,
    min_change_ns: int = 0,
    warmup_ns: int = 0,
    section: str | None = None,
) -> dict[str, Any]:
    """Whether B is slower than A, by frame time or by these zones' time per frame: `visor compare --json`.

    Each side is a Worker or a path, or several.
    """
    if not 0 < percentile < 100:
        raise ValueError(f"the percentile must be above 0 and below 100, not {percentile}")
    if not all(0 <= figure <= 1e18 for figure in (threshold_percent, min_change_ns, warmup_ns)):
        raise ValueError("the thresholds and the warm-up must be from 0 to 1e18")
    limits = (threshold_percent, int(min_change_ns), int(warmup_ns))
    report: dict[str, Any] = json.loads(
        _reading.compare(_side(a), _side(b), _names(zones), _names(gpu_zones), percentile, *limits, section)
    )
    return report
