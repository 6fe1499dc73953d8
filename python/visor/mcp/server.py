"""The server's tools and resources. Each tool's docstring is what the assistant reads of it."""

import contextlib
import io
import itertools
import os
import sys
from collections.abc import AsyncIterator
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal

import anyio
from anyio.to_thread import run_sync
from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel, Field

from .. import _reading
from ..comparison import compare
from ..sources import listening_games
from ..worker import Worker
from . import replies
from .evaluation import Outcome, Task, TaskOutput

_MOST_LOADED = 32
_MOST_TASKS = 32
_EVAL_SECONDS = 60

_Capture = Annotated[str, Field(description="The `capture` that load_capture or connect returned")]
_Limit = Annotated[int, Field(ge=1, le=replies.MOST_ROWS)]
_Time = Annotated[int | None, Field(ge=0, le=1 << 61)]
_Names = Annotated[list[str], Field(max_length=20)]


class Listing(BaseModel):
    files: list[dict[str, Any]]
    more_files: int
    games: list[dict[str, Any]]
    loaded: dict[str, str]


class Tasks(BaseModel):
    tasks: list[Outcome]


class _Loaded:
    def __init__(self) -> None:
        self.workers: dict[str, Worker] = {}
        self._numbers = itertools.count(1)

    def __getitem__(self, capture: str) -> Worker:
        if capture not in self.workers:
            raise ValueError(
                f"{replies.short(capture)!r} is not loaded; these are: {', '.join(self.workers) or 'none'}"
            )
        return self.workers[capture]

    async def add(self, worker: Worker) -> replies.Overview:
        if len(self.workers) >= _MOST_LOADED:
            raise ValueError(f"{_MOST_LOADED} captures are loaded: unload one first")
        capture = f"c{next(self._numbers)}"
        reply = await run_sync(replies.overview, capture, worker)
        self.workers[capture] = worker
        return reply


def _files_in(folders: list[Path]) -> list[dict[str, Any]]:
    files = []
    for path in {path.absolute() for folder in folders for path in folder.glob("*.visor")}:
        with contextlib.suppress(OSError):
            facts = path.stat()
            text = os.fsencode(path).decode(errors="replace")
            files.append({"path": text, "bytes": facts.st_size, "modified_unix": facts.st_mtime})
    return sorted(files, key=lambda file: file["modified_unix"], reverse=True)


def _add_opening_tools(server: FastMCP, loaded: _Loaded, folders: list[Path]) -> None:
    @server.tool()
    def list_captures(limit: _Limit = 30) -> Listing:
        """Lists capture files, newest first; the games that listen on this machine; and what is loaded."""
        files = _files_in(folders)
        return Listing(
            files=files[:limit],
            more_files=len(files[limit:]),
            games=replies.bounded(listening_games(), limit),
            loaded={capture: worker.get_capture_name() for capture, worker in loaded.workers.items()},
        )

    @server.tool()
    async def load_capture(path: str) -> replies.Overview:
        """Opens a .visor file, or a Chrome or Fuchsia trace. Other tools take the reply's `capture`."""
        file = Path(path).expanduser()
        # Reading a pipe, such as the protocol's own, would never end.
        if not file.is_file():
            raise ValueError(f"{replies.short(path)}: there is no such file")
        return await loaded.add(await run_sync(Worker, file))

    @server.tool()
    async def connect(address: str) -> replies.Overview:
        """Follows a running game at HOST:PORT or tracy://HOST:PORT. Its token is the server's VISOR_TOKEN."""
        return await loaded.add(await run_sync(Worker.connect, address))

    @server.tool()
    def unload_capture(capture: _Capture) -> None:
        """Closes a capture, or leaves a game."""
        loaded[capture].disconnect()
        del loaded.workers[capture]


def _add_analysis_tools(server: FastMCP, loaded: _Loaded) -> None:
    @server.tool()
    async def overview(capture: _Capture) -> replies.Overview:
        """Frame times, threads, sections, the machine, and warnings about what the capture lacks."""
        return await run_sync(replies.overview, capture, loaded[capture])

    @server.tool()
    async def top_zones(
        capture: _Capture,
        order: Literal["self", "total", "count", "max"] = "self",
        gpu: bool = False,
        name_contains: str = "",
        start_ns: _Time = None,
        end_ns: _Time = None,
        limit: _Limit = 20,
    ) -> replies.TopZones:
        """The CPU or GPU zones that take the most time, in the whole capture or a range of it."""
        worker = loaded[capture].snapshot()
        return await run_sync(replies.top_zones, worker, order, gpu, name_contains, start_ns, end_ns, limit)

    @server.tool()
    async def frame_breakdown(
        capture: _Capture, frame: int | None = None, limit: _Limit = 15
    ) -> replies.FrameBreakdown:
        """A frame's zones on all threads, and the GPU work it submitted, by self time. With no number, the slowest."""
        return await run_sync(replies.frame_breakdown, loaded[capture].snapshot(), frame, limit)

    @server.tool()
    async def hitches(capture: _Capture, limit: _Limit = 10) -> replies.Hitches:
        """The slow frames, longest first, each with its three greatest causes against a typical frame."""
        return await run_sync(replies.hitches, loaded[capture].snapshot(), limit)

    @server.tool(name="compare")
    async def compare_captures(
        a: _Names,
        b: _Names,
        zones: _Names | None = None,
        gpu_zones: _Names | None = None,
        percentile: float = 50,
        threshold_percent: float = 10,
        warmup_ns: _Time = None,
        section: str | None = None,
    ) -> replies.Comparison:
        """Whether the captures `b` are slower than `a`, allowing for noise: by frame time, or by zones' names."""
        before, after = [loaded[each] for each in a], [loaded[each] for each in b]
        report = await run_sync(
            lambda: compare(
                before,
                after,
                zones=zones or (),
                gpu_zones=gpu_zones or (),
                percentile=percentile,
                threshold_percent=threshold_percent,
                warmup_ns=warmup_ns or 0,
                section=section,
            )
        )
        return replies.Comparison(**replies.bounded(report, 40))


def _add_eval_tools(server: FastMCP, loaded: _Loaded) -> None:
    tasks: dict[str, Task] = {}
    numbers = itertools.count(1)

    @server.tool(name="eval")
    async def evaluate(code: str, capture: _Capture, async_mode: bool = False) -> Outcome:
        """Runs Python with the capture's Worker as `ctx`. Read visor://eval first.

        With `async_mode`, or after a minute, it returns while still running: poll its `task_id` with `task`.
        """
        if len(tasks) >= _MOST_TASKS:
            ended = next((each for each in tasks.values() if not each.is_running), None)
            if ended is None:
                raise ValueError(f"{_MOST_TASKS} tasks are running: cancel one first")
            del tasks[ended.id]
        started = Task(f"t{next(numbers)}", code, loaded[capture])
        tasks[started.id] = started
        with anyio.move_on_after(0 if async_mode else _EVAL_SECONDS):
            while started.is_running:
                await anyio.sleep(0.005)
        return started.outcome()

    @server.tool()
    def task(action: Literal["poll", "cancel", "list"], task_id: str = "") -> Tasks:
        """Polls or cancels a task of `eval`, or lists them all without their output."""
        if action == "list":
            return Tasks(tasks=[each.outcome().model_copy(update={"output": ""}) for each in tasks.values()])
        if task_id not in tasks:
            raise ValueError(f"there is no task {replies.short(task_id)!r}; these are: {', '.join(tasks) or 'none'}")
        if action == "cancel":
            tasks[task_id].cancel()
        return Tasks(tasks=[tasks[task_id].outcome()])


@contextlib.asynccontextmanager
async def _with_streams_hidden(_: FastMCP) -> AsyncIterator[None]:
    """The transport has the real ones by now. Evaluated code must not print into the protocol, or read from it."""
    sys.stdin, sys.stdout = io.StringIO(), TaskOutput()
    yield


def make_server(folders: list[Path] | None, allow_eval: bool) -> FastMCP:
    server = FastMCP(
        "visor",
        instructions="Profiles of games. Read visor://analysis before you draw conclusions from one.",
        lifespan=_with_streams_hidden,
        log_level="WARNING",
    )
    loaded = _Loaded()
    saved = Path(os.environ.get("VISOR_CAPTURE_DIR") or _reading.usual_capture_folder())
    _add_opening_tools(server, loaded, folders or [Path(), saved])
    _add_analysis_tools(server, loaded)
    if allow_eval:
        _add_eval_tools(server, loaded)

    @server.resource("visor://analysis", mime_type="text/markdown")
    def analysis_guide() -> str:
        """How to find out from a capture why a game is slow."""
        return (resources.files("visor.mcp") / "analysis.md").read_text("utf-8")

    @server.resource("visor://eval", mime_type="text/markdown")
    def eval_guide() -> str:
        """How to use the eval tool, and what `ctx` offers."""
        return (resources.files("visor.mcp") / "eval.md").read_text("utf-8")

    return server
