import subprocess
import sys

import pytest

import visor

PROGRAM = """
import asyncio, threading, visor
visor.start(output="run.visor")

@visor.zone
def bare(depth):
    "Its docstring."
    return bare(depth - 1) if depth else 7

@visor.zone("named")
def fails():
    raise KeyError

@visor.zone
async def request():
    await asyncio.sleep(0.01)

@visor.zone
def numbers():
    yield from range(2)

async def both():
    await asyncio.gather(request(), request())

def work():
    visor.thread_name("helper")
    with visor.zone():
        pass

visor.frame()
with visor.zone("outer \\udcff") as zone:
    zone.text("said")
    zone.value(3)
    assert bare(2) == 7 and bare.__doc__ == "Its docstring."
    try:
        fails()
    except KeyError:
        visor.message("caught", "error")
visor.frame()
asyncio.run(both())
assert list(zip(numbers(), numbers(), strict=True)) == [(0, 0), (1, 1)]
visor.plot("heat", 1.5)
thread = threading.Thread(target=work)
thread.start()
thread.join()
"""


def test_a_python_program_records_itself(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    subprocess.run([sys.executable, "program.py"], check=True)
    run = visor.Worker("run.visor")
    assert run.get_warnings() == []
    outer = "outer \\udcff"
    sites = run.get_all_zone_source_locations()
    counts = {sites[label]["name"]: each.count for label, each in run.get_all_zone_stats().items()}
    assert counts == {outer: 1, "bare": 3, "named": 1, "work": 1}
    assert (sites[outer]["file"], sites[outer]["line"]) == (str(tmp_path / "program.py"), 31)
    assert (sites["named"]["function"], sites["named"]["line"]) == ("fails", 10)
    assert len(run.get_child_zone_stats(outer)) == 2
    assert {span["name"]: span["count"] for span in run.get_report()["spans"]} == {"request": 2, "numbers": 2}
    assert run.get_frame_count() == 1
    assert [(each.text, each.severity) for each in run.get_messages()] == [("caught", "error")]
    assert run.get_plot_points("heat")[1].tolist() == [1.5]
    assert "helper" in [thread["name"] for thread in run.get_threads()]
    run.export("run.csv")
    assert ',whole,3,,"said"' in (tmp_path / "run.csv").read_text()


def test_a_program_can_read_what_it_has_recorded():
    code = """
import visor
visor.start(output="run.visor")
with visor.zone("once"):
    pass
visor.stop()
print(visor.Worker("run.visor").get_zone_count())
"""
    assert subprocess.check_output([sys.executable, "-c", code]) == b"1\n"


def test_wrong_use_raises():
    async def stream():
        yield

    with pytest.raises(TypeError, match="asynchronous generator"):
        visor.zone(stream)
    with pytest.raises(ValueError, match="severity"):
        visor.message("text", "loud")
