import errno
import os
import re
import shutil
import socket
import subprocess
import sys
import threading

import numpy as np
import pytest
from conftest import MS, report_of, wait_until, write_known

import visor

UPDATE = "update (game.cpp:10) <3>"
PHYSICS = "physics (game.cpp:20) <4>"
MORE_PHYSICS = "physics (jobs.cpp:30) <5>"
LOAD = "load texture (assets.cpp:40) <6>"
PRESENT = "present (render.cpp:60) <8>"


def test_the_recording(known, known_path):
    assert known.get_capture_name() == str(known_path)
    assert known.get_capture_program() == "known game"
    assert (known.get_first_time(), known.get_last_time(), known.get_resolution()) == (0, 1050 * MS, 9)
    assert known.get_host_info() == "cores: 8\ntimer resolution: 9 ns\n"
    assert known.get_warnings() == []
    assert not known.is_connected()
    assert known.get_report() == report_of("stats", known_path)
    assert known.get_report("caves")["frames"]["count"] == 30


def test_zone_statistics(known):
    stats = known.get_all_zone_stats()
    assert list(stats) == [UPDATE, PHYSICS, PRESENT, LOAD, MORE_PHYSICS]
    update = stats[UPDATE]
    assert (update.count, update.total, update.min, update.max) == (100, 550 * MS, 5 * MS, 55 * MS)
    assert (update.avg, update.self_time) == (5.5 * MS, 300 * MS)
    assert update.sum_sq == pytest.approx(99 * (5 * MS) ** 2 + (55 * MS) ** 2)
    assert known.get_zone_count() == 401
    assert known.get_all_zone_stats(0, 20 * MS)[UPDATE].count == 2
    assert known.get_zone_stats(3) == known.get_zone_stats(UPDATE) == known.get_zone_stats("update") == update
    assert known.get_zone_stats("missing") == known.get_zone_stats(999) == visor.ZoneStats()


def test_a_bare_name_means_all_its_sites(known):
    stats = known.get_all_zone_stats()
    assert "physics" in stats and "missing" not in stats and stats.get("missing") is None
    both = stats["physics"]
    assert (both.count, both.total, both.min, both.max) == (200, 200 * MS + 5_050_000, 1000, 2 * MS)
    assert stats.get("physics") == known.get_zone_stats("physics") == both
    assert len(known.get_zone_durations("physics")) == 200


def test_roots_and_children(known):
    assert {label: each.total for label, each in known.get_root_zone_stats().items()} == {
        UPDATE: 550 * MS,
        PRESENT: 100 * MS,
        MORE_PHYSICS: 5_050_000,
    }
    assert {label: each.count for label, each in known.get_child_zone_stats("update").items()} == {
        PHYSICS: 100,
        LOAD: 1,
    }
    assert known.get_child_zone_stats("physics") == known.get_child_zone_stats("missing") == {}


def test_durations_are_arrays_in_order_of_time(known):
    durations = known.get_zone_durations(MORE_PHYSICS)
    assert durations.dtype == np.int64
    assert durations.tolist() == known.get_zone_durations_by_id(5).tolist() == list(range(1000, 100_001, 1000))
    assert known.get_zone_durations(MORE_PHYSICS, max_samples=2).tolist() == [1000, 2000]
    assert known.get_zone_occurrences("load texture").tolist() == [[593 * MS, 50 * MS]]
    assert known.get_zone_durations("missing").tolist() == []


def test_source_locations(known):
    locations = known.get_all_zone_source_locations()
    assert len(locations) == 5
    place = {"function": "tick", "file": "src/game.cpp", "line": 10}
    assert locations[UPDATE] == {"id": 3, "name": "update", **place, "color": 0x336699, "waiting": False}


def test_the_gpu(known):
    assert {label: each.total for label, each in known.get_all_gpu_zone_stats().items()} == {
        "shadows (render.cpp:50) <7>": 300 * MS
    }
    assert known.get_gpu_zone_durations("shadows").tolist() == [3 * MS] * 100
    assert known.get_gpu_contexts() == [visor.GpuContext("graphics", 100, "Vulkan", 1)]


def test_frames(known):
    assert known.get_frame_count() == 100
    assert known.get_frame_times().tolist() == [10 * MS] * 59 + [60 * MS] + [10 * MS] * 40
    assert known.get_frame_boundaries()[59].tolist() == [590 * MS, 650 * MS]
    assert known.get_frame_numbers()[59] == 60
    assert known.get_frame_times_named("audio").tolist() == [2500]
    assert known.get_frame_times_named("missing").tolist() == []
    zones = known.get_zones_in_frame(59)
    assert zones[UPDATE] == {"count": 1, "total_ns": 55 * MS, "self_ns": 3 * MS}
    assert zones["physics"]["total_ns"] == 2 * MS + 60_000
    assert LOAD in zones and LOAD not in known.get_zones_in_frame(58)
    assert known.get_zones_in_frame(3, gpu=True)["shadows"]["count"] == 1
    assert known.get_zones_in_frame(100) == {}


def test_threads(known):
    assert [(each["id"], each["name"], each["count"], each["is_fiber"]) for each in known.get_threads()] == [
        (1, "main thread", 301, False),
        (2, "worker", 100, False),
    ]
    assert (known.get_thread_name(2), known.get_thread_name(9)) == ("worker", "")
    switches = known.get_thread_context_switches(1)
    assert switches.tolist() == [(0, 700, 3, 2), (800, 900, 1, 0)]
    assert switches[0]["cpu"] == 3


def test_messages_plots_locks_and_sections(known):
    assert known.get_messages() == [visor.Message(500, "café \\xff", 2, "warning", 0)]
    assert known.get_plots() == [visor.Plot("drones", 3, 2, 6, 8, 4, "")]
    times, values = known.get_plot_points("drones")
    np.testing.assert_array_equal([times, values], [[10, 20, 30], [2, np.nan, 6]])
    assert known.get_locks() == [visor.Lock("world", 2, 0, 1, 350, 200, 200, [1, 2])]
    assert known.get_locks()[0].is_contended
    assert known.get_sections() == [{"start": 0, "end": 300 * MS, "text": "caves", "category": "level"}]


def test_memory_stacks_and_symbols(known):
    events = known.get_memory_events()
    assert events.tolist() == [("heap", 0xFFFF000000001000, 64, 100, 300, 1, 0), ("heap", 0x2000, 32, 200, -1, 2, 2)]
    assert len(known.get_memory_events(1, "heap")) == 1
    assert len(known.get_memory_events(pool_name="missing")) == 0
    assert known.get_callstack_frames(events[1]["callstack_idx"]) == [
        {"name": "spawn", "file": "spawn.cpp", "line": 7, "addr": 0x200, "image": "known"},
        {"name": "main", "file": "main.cpp", "line": 3, "addr": 0x100, "image": "known"},
    ]
    assert known.get_callstack_frames(999) == []
    assert [(each["name"], each["incl"], each["excl"]) for each in known.get_symbol_stats()] == [
        ("spawn", 2, 2),
        ("main", 3, 1),
    ]


def test_hitches_are_explained(known):
    (hitch,) = known.get_hitches()
    assert hitch["line"] == "60.0 ms: load texture +50.0 ms, main thread"
    assert (hitch["frame"], hitch["causes"][0]["name"]) == (60, "load texture")


def test_comparison_is_the_command_lines(known, known_path, tmp_path):
    slower = write_known(tmp_path / "slower.visor", 3 * MS)
    report = visor.compare(known, slower)
    assert report == report_of("compare", known_path, slower)
    assert report["result"] == "regression"
    assert {zone["name"] for zone in report["changed_zones"]} == {"update", "physics"}
    assert visor.compare(slower, known)["result"] == "pass"
    assert visor.compare(known, slower, threshold_percent=50)["result"] == "pass"
    assert visor.compare(known, [slower], gpu_zones="shadows")["result"] == "pass"
    assert visor.compare(known, slower, zones=["missing"])["result"] == "inconclusive"
    with pytest.raises(ValueError, match="twice"):
        visor.compare([known, known_path], slower)


def test_a_bad_file_raises_with_its_cause(known_path, tmp_path):
    with pytest.raises(visor.CaptureError, match=r"missing\.visor.*No such file"):
        visor.Worker("missing.visor")
    (tmp_path / "cut.visor").write_bytes(known_path.read_bytes()[:-10])
    assert visor.Worker("cut.visor").get_warnings() == ["the recording is truncated"]
    worker = visor.Worker(known_path)
    shutil.copyfile(write_known(tmp_path / "other.visor", MS), known_path)
    with pytest.raises(visor.CaptureError, match="another program wrote into it"):
        worker.get_zone_count()
    with pytest.raises(OSError) as failure:
        visor.Worker("other.visor").export("missing/trace.json")
    assert failure.value.errno == errno.ENOENT


def test_a_call_lets_other_threads_run(known_path):
    # With the GIL held, the writer could never fill the pipe.
    os.mkfifo("pipe")

    def feed():
        with open("pipe", "wb") as pipe:
            pipe.write(known_path.read_bytes())

    threading.Timer(0.05, feed).start()
    assert visor.Worker("pipe").get_frame_count() == 100


def test_a_game_is_followed_until_it_ends(game):
    game.stdin.write(b"\n" * 3)
    live = visor.Worker.connect(game.address, token="secret")
    wait_until(lambda: live.get_frame_count() == 3)
    held = live.snapshot()
    game.stdin.write(b"\n" * 2)
    wait_until(lambda: live.get_frame_count() == 5)
    assert held.get_frame_count() == 3
    assert live.is_connected()
    game.stdin.close()
    wait_until(lambda: not live.is_connected())
    assert live.get_zone_stats("tick").count == 5
    assert 0 < live.get_resolution() < 1000


def test_a_game_that_cannot_be_joined_raises(game):
    with pytest.raises(ConnectionError, match="token"):
        visor.Worker.connect(game.address, token="wrong")
    with pytest.raises(ValueError, match="HOST:PORT"):
        visor.Worker.connect("nonsense")
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(TimeoutError):
        visor.Worker.connect(silent.getsockname()[1], timeout=0.1)


def test_the_stubs_describe_the_modules():
    for module in ("visor._reading", "visor._recording"):
        stub = os.path.join(os.path.dirname(visor.__file__), module.partition(".")[2] + ".pyi")
        with open(stub) as file:
            declared = set(re.findall(r"def ([a-z]\w*)", file.read()))
        found = [sys.modules[module], *(each for each in vars(sys.modules[module]).values() if isinstance(each, type))]
        assert declared == {name for each in found for name in vars(each) if name[0].islower()}


def test_the_manuals_examples_run(known_path, tmp_path, request):
    manual = (request.config.rootpath / "docs/python.md").read_text()
    for name in ("run", "before", "after"):
        shutil.copyfile(known_path, f"{name}.visor")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(examples) >= 3
    for example in examples:
        subprocess.run([sys.executable, "-c", example], check=True)
