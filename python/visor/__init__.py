"""Reads Visor's captures, follows running games, and profiles Python programs."""

from ._reading import CaptureError
from .comparison import compare
from .markup import frame, message, plot, start, stop, thread_name, zone
from .results import ByLabel, GpuContext, Lock, Message, Plot, ZoneStats
from .sources import listening_games
from .worker import Worker

__all__ = [
    "ByLabel",
    "CaptureError",
    "GpuContext",
    "Lock",
    "Message",
    "Plot",
    "Worker",
    "ZoneStats",
    "compare",
    "frame",
    "listening_games",
    "message",
    "plot",
    "start",
    "stop",
    "thread_name",
    "zone",
]
