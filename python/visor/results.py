"""What a Worker's methods return. Times are integer nanoseconds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar, get_args

Severity = Literal["trace", "debug", "info", "warning", "error", "fatal"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

_Value = TypeVar("_Value")


class Site(NamedTuple):
    id: int
    name: str
    function: str
    file: str
    line: int
    color: int
    waiting: bool

    @property
    def label(self) -> str:
        place = self.file.replace("\\", "/").rpartition("/")[2]
        return f"{self.name} ({place}:{self.line}) <{self.id}>" if place else f"{self.name} <{self.id}>"


class ByLabel(dict[str, _Value]):
    """A dict by label, in which a bare name also finds the sites that have it, taken together."""

    def __init__(
        self, entries: Iterable[tuple[Site, _Value]] = (), join: Callable[[_Value, _Value], _Value] | None = None
    ) -> None:
        def add(table: dict[str, _Value], key: str, value: _Value) -> None:
            table[key] = join(table[key], value) if join and key in table else table.get(key, value)

        by_label: dict[str, _Value] = {}
        self._by_name: dict[str, _Value] = {}
        for site, value in entries:
            add(by_label, site.label, value)
            add(self._by_name, site.name, value)
        super().__init__(by_label)

    def __missing__(self, name: str) -> _Value:
        return self._by_name[name]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self._by_name

    def get(self, key: str, default: Any = None, /) -> Any:
        return super().get(key, self._by_name.get(key, default))


@dataclass(frozen=True)
class ZoneStats:
    count: int = 0
    total: int = 0
    min: int = 0
    max: int = 0
    sum_sq: float = 0.0
    self_time: int = 0
    """The total, less the time in zones within."""

    @property
    def avg(self) -> float:
        return self.total / self.count if self.count else 0.0

    def __add__(self, other: "ZoneStats") -> "ZoneStats":
        return ZoneStats(
            self.count + other.count,
            self.total + other.total,
            min((each.min for each in (self, other) if each.count), default=0),
            max(self.max, other.max),
            self.sum_sq + other.sum_sq,
            self.self_time + other.self_time,
        )


@dataclass(frozen=True)
class GpuContext:
    name: str
    count: int
    type: str
    """The graphics API."""
    thread: int
    """The first that submitted to it, or 0."""


@dataclass(frozen=True)
class Message:
    time: int
    text: str
    thread: int
    severity: Severity
    callstack_idx: int
    color: int = 0
    """Always 0: Visor colours a message by its severity."""


@dataclass(frozen=True)
class Plot:
    """`count` is of all its points, and the other figures of the finite ones."""

    name: str
    count: int
    min: float
    max: float
    sum: float
    avg: float
    unit: str
    """Empty, "bytes" or "percent"."""


@dataclass(frozen=True)
class Lock:
    """All the locks that one place in the source declares."""

    name: str
    holds: int
    shared_holds: int
    waits: int
    hold_time: int
    wait_time: int
    max_wait_time: int
    threads: list[int]

    @property
    def is_contended(self) -> bool:
        return self.waits > 0
