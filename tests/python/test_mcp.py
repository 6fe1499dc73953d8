"""The server, through the SDK's own client."""

import contextlib
import json
import os
import re
import sys
from pathlib import Path

import anyio
import pytest
from conftest import MS, write_known
from mcp import ClientSession, StdioServerParameters, stdio_client

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Assistant:
    def __init__(self, session):
        self.session = session

    async def call(self, tool, **arguments):
        result = await self.session.call_tool(tool, arguments)
        assert not result.isError, result.content
        return result.structuredContent

    async def error_of(self, tool, **arguments):
        result = await self.session.call_tool(tool, arguments)
        assert result.isError
        return result.content[0].text

    async def load(self, path):
        return (await self.call("load_capture", path=str(path)))["capture"]

    async def poll(self, task_id, condition):
        while not condition(task := (await self.call("task", action="poll", task_id=task_id))["tasks"][0]):
            await anyio.sleep(0.01)
        return task


@contextlib.asynccontextmanager
async def serve(*flags):
    command = str(Path(sys.executable).with_name("visor-mcp"))
    server = StdioServerParameters(command=command, args=list(flags), env={**os.environ, "VISOR_TOKEN": "secret"})
    with anyio.fail_after(120):
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            yield Assistant(session)


async def test_the_tools_explain_a_capture(known_path):
    async with serve() as assistant:
        assert [file["path"] for file in (await assistant.call("list_captures"))["files"]] == [str(known_path)]
        capture = await assistant.load(known_path)
        overview = await assistant.call("overview", capture=capture)
        assert (overview["program"], overview["zone_count"], overview["hitch_count"]) == ("known game", 401, 1)
        assert (overview["frames"]["p50_ns"], overview["hottest_functions"][0]["name"]) == (10 * MS, "spawn")

        top = await assistant.call("top_zones", capture=capture, limit=3)
        assert [(zone["self_ns"], zone["is_waiting"]) for zone in top["zones"]] == [
            (300 * MS, False),
            (200 * MS, False),
            (100 * MS, True),
        ]
        assert top["more"] == 2
        top = await assistant.call("top_zones", capture=capture, gpu=True, name_contains="SHAD", end_ns=20 * MS)
        assert [zone["count"] for zone in top["zones"]] == [2]

        (hitch,) = (await assistant.call("hitches", capture=capture))["hitches"]
        frame = await assistant.call("frame_breakdown", capture=capture, frame=hitch["frame"])
        assert frame == await assistant.call("frame_breakdown", capture=capture)
        assert (frame["duration_ns"], frame["gpu_zones"][0]["total_ns"]) == (60 * MS, 3 * MS)
        assert frame["zones"][0]["label"].startswith(hitch["causes"][0]["name"])

        slower = await assistant.load(write_known("slower.visor", 3 * MS))
        verdict = await assistant.call("compare", a=[capture], b=[slower])
        assert verdict["result"] == "regression"
        assert {zone["name"] for zone in verdict["changed_zones"]} == {"update", "physics"}
        await assistant.call("unload_capture", capture=slower)
        assert list((await assistant.call("list_captures"))["loaded"]) == [capture]


async def test_mistakes_get_their_cause_and_there_is_no_eval_unless_allowed(known_path):
    async with serve() as assistant:
        assert not {"eval", "task"} & {tool.name for tool in (await assistant.session.list_tools()).tools}
        capture = await assistant.load(known_path)
        assert "Unknown tool" in await assistant.error_of("eval", code="1", capture=capture)
        assert "no such file" in await assistant.error_of("load_capture", path="missing.visor")
        assert f"these are: {capture}" in await assistant.error_of("overview", capture="other")
        assert "1 to 100" in await assistant.error_of("frame_breakdown", capture=capture, frame=500)
        assert "less than or equal to 100" in await assistant.error_of("top_zones", capture=capture, limit=5000)


async def test_replies_are_bounded_whatever_the_capture_holds():
    events = [
        {"ph": "X", "name": f"{n} {'x' * 500}", "ts": n, "dur": 1, "tid": f"{n} {'y' * 500}"} for n in range(3000)
    ]
    Path("big.json").write_text(json.dumps(events))
    async with serve() as assistant:
        capture = await assistant.load("big.json")
        for tool in ("overview", "top_zones"):
            assert len(json.dumps(await assistant.call(tool, capture=capture))) < 12_000


async def test_a_running_game_is_found_and_followed(game):
    async with serve() as assistant:
        (listed,) = (await assistant.call("list_captures"))["games"]
        joined = await assistant.call("connect", address=listed["address"])
        assert joined["is_live"]
        game.stdin.write(b"\n" * 4)
        while (await assistant.call("overview", capture=joined["capture"]))["zone_count"] < 4:
            await anyio.sleep(0.01)


async def test_eval_returns_what_the_code_prints_gives_or_raises(known_path):
    async with serve("--allow-eval") as assistant:
        capture = await assistant.load(known_path)
        for code, state, ending in (
            ("print('frames')\nctx.get_frame_count()", "done", "frames\n100"),
            ("1 / 0", "failed", "ZeroDivisionError: division by zero\n"),
            ("input()", "failed", "EOF when reading a line\n"),
            ("exit()", "failed", "SystemExit: None\n"),
            ("print('x' * 50_000, end='')", "done", "x\n[30,000 more characters]"),
        ):
            outcome = await assistant.call("eval", code=code, capture=capture)
            assert (outcome["state"], outcome["output"][-len(ending) :]) == (state, ending)


async def test_tasks_run_beside_the_tools_and_can_be_cancelled(known_path):
    waits = "import os\nprint('begun')\nwhile not os.path.exists('go'): pass\n'ended'"
    spins = "try:\n  print('begun')\n  while True: pass\nfinally: print('stopped')"
    async with serve("--allow-eval") as assistant:
        capture = await assistant.load(known_path)
        first, second = [
            (await assistant.call("eval", code=code, capture=capture, async_mode=True))["task_id"]
            for code in (waits, spins)
        ]
        await assistant.poll(second, lambda task: "begun" in task["output"])
        await assistant.call("task", action="cancel", task_id=second)
        await assistant.poll(second, lambda task: "stopped" in task["output"])
        listed = (await assistant.call("task", action="list"))["tasks"]
        assert [(task["task_id"], task["state"]) for task in listed] == [(first, "running"), (second, "cancelled")]
        Path("go").touch()
        assert (await assistant.poll(first, lambda task: task["state"] == "done"))["output"] == "begun\n'ended'"


async def test_the_guides_snippets_run_and_what_they_name_exists(known_path):
    async with serve("--allow-eval") as assistant:
        session = assistant.session
        capture = await assistant.load(known_path)
        guides = [
            (await session.read_resource(each.uri)).contents[0].text
            for each in (await session.list_resources()).resources
        ]
        assert len(guides) == 2
        for guide in guides:
            snippets = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
            named = re.findall(r"visor://\w+", guide)
            assert snippets and named
            for snippet in snippets:
                outcome = await assistant.call("eval", code=snippet, capture=capture)
                assert (outcome["state"], bool(outcome["output"])) == ("done", True), outcome
            for uri in named:
                assert (await session.read_resource(uri)).contents[0].text in guides
