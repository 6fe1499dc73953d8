"""The typed tools' replies, each of a bounded size whatever the capture holds."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from ..results import ZoneStats
from ..worker import Worker

MOST_ROWS = 100
_MOST_CHARACTERS = 300


def short(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[: _MOST_CHARACTERS - 20]}…{text[-19:]}"


def bounded(value: Any, rows: int) -> Any:
    """A report's JSON with its texts and its lists cut short."""
    if isinstance(value, dict):
        return {short(key): bounded(value[key], rows) for key in list(value)[:30]}
    if isinstance(value, list):
        return [bounded(each, rows) for each in value[:rows]]
    return short(value) if isinstance(value, str) else value


class Frames(BaseModel):
    count: int
    mean_ns: int
    p50_ns: int
    p99_ns: int
    max_ns: int


class Overview(BaseModel):
    capture: str
    program: str
    is_live: bool
    start_ns: int
    end_ns: int
    warnings: list[str]
    frames: Frames
    zone_count: int
    gpu_zone_count: int
    hitch_count: int
    thread_count: int
    busiest_threads: list[dict[str, Any]]
    sections: list[dict[str, Any]]
    message_counts: dict[str, int]
    hottest_functions: list[dict[str, Any]]
    incident: str | None
    host: dict[str, str]


class ZoneRow(BaseModel):
    label: str
    count: int
    total_ns: int
    self_ns: int


class TopZone(ZoneRow):
    mean_ns: int
    max_ns: int
    is_waiting: bool


class TopZones(BaseModel):
    zones: list[TopZone]
    more: int
    warnings: list[str]


class FrameBreakdown(BaseModel):
    frame: int
    start_ns: int
    duration_ns: int
    median_frame_ns: int
    zones: list[ZoneRow]
    gpu_zones: list[ZoneRow]
    more: int
    warnings: list[str]


class Hitches(BaseModel):
    hitches: list[dict[str, Any]]
    more: int
    warnings: list[str]


class Comparison(BaseModel):
    result: Literal["pass", "regression", "inconclusive"]
    checks: list[dict[str, Any]]
    changed_zones: list[dict[str, Any]]
    warnings: list[str]


def _warnings(worker: Worker) -> list[str]:
    return [short(warning) for warning in worker.get_warnings()[:20]]


def overview(capture: str, live: Worker) -> Overview:
    worker = live.snapshot()
    report = worker.get_report()
    functions = [
        {key: each[key] for key in ("name", "self_samples", "total_samples")} for each in report["symbols"][:10]
    ]
    return Overview(
        capture=capture,
        program=short(report["program"]),
        is_live=live.is_connected(),
        start_ns=worker.get_first_time(),
        end_ns=worker.get_last_time(),
        warnings=_warnings(worker),
        frames=report["frames"],
        zone_count=sum(zone["count"] for zone in report["zones"]),
        gpu_zone_count=sum(zone["count"] for zone in report["gpu_zones"]),
        hitch_count=report["hitch_count"],
        thread_count=len(report["threads"]),
        busiest_threads=bounded(sorted(report["threads"], key=lambda thread: -thread["zone_count"]), 10),
        sections=bounded(report["sections"], 10),
        message_counts=report["message_counts"],
        hottest_functions=bounded(functions, 10),
        incident=short(report["incident"]["line"]) if report["incident"] else None,
        host=bounded(report["host"], 0),
    )


def top_zones(
    worker: Worker, order: str, gpu: bool, name: str, start: int | None, end: int | None, limit: int
) -> TopZones:
    stats = worker.get_all_gpu_zone_stats(start, end) if gpu else worker.get_all_zone_stats(start, end)
    waiting = {label for label, site in worker.get_all_zone_source_locations().items() if site["waiting"]}

    def row(label: str, zone: ZoneStats) -> TopZone:
        return TopZone(
            label=short(label),
            count=zone.count,
            total_ns=zone.total,
            self_ns=zone.self_time,
            mean_ns=round(zone.avg),
            max_ns=zone.max,
            is_waiting=label in waiting,
        )

    found = [(label, zone) for label, zone in stats.items() if name.casefold() in label.casefold()]
    found.sort(key=lambda entry: -getattr(entry[1], "self_time" if order == "self" else order))
    return TopZones(zones=[row(*entry) for entry in found[:limit]], more=len(found[limit:]), warnings=_warnings(worker))


def frame_breakdown(worker: Worker, frame: int | None, limit: int) -> FrameBreakdown:
    numbers, times = worker.get_frame_numbers(), worker.get_frame_times()
    if not len(numbers):
        raise ValueError("the capture has no frames: use top_zones")
    if frame is not None and frame not in numbers:
        raise ValueError(f"there is no frame {frame}: the capture has the detail of {numbers[0]} to {numbers[-1]}")
    index = int(np.argmax(times if frame is None else numbers == frame))
    cpu, gpu = (
        sorted(worker.get_zones_in_frame(index, gpu=on_gpu).items(), key=lambda entry: -entry[1]["self_ns"])
        for on_gpu in (False, True)
    )
    return FrameBreakdown(
        frame=int(numbers[index]),
        start_ns=int(worker.get_frame_boundaries()[index, 0]),
        duration_ns=int(times[index]),
        median_frame_ns=int(np.median(times)),
        zones=[ZoneRow(label=short(label), **figures) for label, figures in cpu[:limit]],
        gpu_zones=[ZoneRow(label=short(label), **figures) for label, figures in gpu[:limit]],
        more=len(cpu[limit:]) + len(gpu[limit:]),
        warnings=_warnings(worker),
    )


def hitches(worker: Worker, limit: int) -> Hitches:
    found = worker.get_hitches()
    return Hitches(
        hitches=[bounded(hitch, 3) for hitch in found[:limit]], more=len(found[limit:]), warnings=_warnings(worker)
    )
