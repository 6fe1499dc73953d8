"""Zones, frames, plots and messages for a Python program. Recording starts at the first of them."""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Generator
from types import TracebackType
from typing import Any, TypeVar, cast, overload

from . import _recording
from .results import SEVERITIES, Severity

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _decorated(function: _Function, name: str) -> _Function:
    if inspect.isasyncgenfunction(function):
        raise TypeError("visor.zone cannot time an asynchronous generator: put zones inside it")
    code = getattr(inspect.unwrap(function), "__code__", None)
    qualified = getattr(function, "__qualname__", type(function).__qualname__)
    site = (name or qualified, qualified, code.co_filename if code else "", code.co_firstlineno if code else 0)

    def call(*args: Any, **kwargs: Any) -> Any:
        handle = _recording.begin_zone(*site)
        try:
            return function(*args, **kwargs)
        finally:
            _recording.end_zone(handle)

    # These two are suspended while other code runs on their thread, so they are spans, which need not nest.
    async def call_coroutine(*args: Any, **kwargs: Any) -> Any:
        span = _recording.begin_span(*site)
        try:
            return await function(*args, **kwargs)
        finally:
            _recording.end_span(span)

    def call_generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        span = _recording.begin_span(*site)
        try:
            return (yield from function(*args, **kwargs))
        finally:
            _recording.end_span(span)

    wrapper: Callable[..., Any] = call
    if inspect.iscoroutinefunction(function):
        wrapper = call_coroutine
    elif inspect.isgeneratorfunction(function):
        wrapper = call_generator
    return cast(_Function, functools.wraps(function)(wrapper))


class Zone:
    """What zone() returns. Do not `await` or `yield` within its `with`."""

    __slots__ = ("_name", "_open")

    def __init__(self, name: str) -> None:
        self._name = name
        self._open: list[int] = []

    def __call__(self, function: _Function) -> _Function:
        return _decorated(function, self._name)

    def __enter__(self) -> "Zone":
        caller = sys._getframe(1)
        code = caller.f_code
        name = self._name or code.co_name
        self._open.append(_recording.begin_zone(name, code.co_name, code.co_filename, caller.f_lineno))
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        _recording.end_zone(self._open.pop())

    def text(self, text: str) -> None:
        """Adds a line to the open zone's description."""
        _recording.zone_text(self._open[-1] if self._open else 0, text)

    def value(self, value: int) -> None:
        _recording.zone_value(self._open[-1] if self._open else 0, value)


@overload
def zone(name: str = "") -> Zone: ...
@overload
def zone(name: _Function) -> _Function: ...
def zone(name: str | Callable[..., Any] = "") -> Any:
    """`with visor.zone("load"):`, `@visor.zone("load")` or `@visor.zone`. With no name it has its function's."""
    return _decorated(name, "") if callable(name) else Zone(name)


def frame(name: str = "") -> None:
    """Ends a frame and begins the next, of the main frames or a named set."""
    _recording.frame(name)


def plot(name: str, value: float) -> None:
    _recording.plot(name, value)


def message(text: str, severity: Severity = "info") -> None:
    if severity not in SEVERITIES:
        raise ValueError(f"the severity must be one of {', '.join(SEVERITIES)}, not {severity!r}")
    _recording.message(SEVERITIES.index(severity), text)


def thread_name(name: str) -> None:
    _recording.thread_name(name)


def start(*, output: str | os.PathLike[str] = "", listen: str | int = "") -> None:
    """Starts recording, to a file or for viewers. The VISOR_ variables win where they are set."""
    if not _recording.start(os.fspath(output), str(listen)):
        raise RuntimeError("Visor did not start: it is recording already, or a setting is bad; see stderr")


def stop() -> None:
    """Ends the recording and completes its file. Exit does the same."""
    _recording.stop()
