"""Import and export, against real tools' traces and other programs' readers."""

import collections
import csv
import json
import os
import pty
import subprocess
from decimal import Decimal

import duckdb
import pytest
from conftest import BUILD, MS, report_of, run_visor, write_known

import visor


def run_clang(folder):
    (folder / "a.cpp").write_text("#include <vector>\nint f() { return std::vector<int>(3).size(); }\n")
    subprocess.run(["clang++", "-c", "a.cpp", "-ftime-trace", "-ftime-trace-granularity=0"], check=True)
    return "a.json"


def run_cmake(folder):
    (folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.25)\nproject(p C)\n")
    flags = ["--profiling-format=google-trace", "--profiling-output=cmake.json"]
    subprocess.run(["cmake", "-S.", "-Btree", *flags], check=True)
    return "cmake.json"


def run_node(folder):
    code = "require('fs').readFileSync(process.execPath); console.time('t'); setTimeout(() => console.timeEnd('t'), 5)"
    categories = "v8,node,node.async_hooks,node.fs.sync,node.console"
    subprocess.run(["node", "--trace-events-enabled", "--trace-event-categories", categories, "-e", code], check=True)
    return "node_trace.1.log"


def totals_in(path):
    """The count and the total of each name, of zones and of spans, in a trace whose begins and ends are in order."""
    with open(path) as file:
        trace = json.load(file, parse_float=Decimal)
    zones, spans = (collections.defaultdict(lambda: [0, 0]) for _ in range(2))
    begun = collections.defaultdict(list)
    for event in trace["traceEvents"] if isinstance(trace, dict) else trace:
        phase = event["ph"]
        key = (event["cat"], event["id"], event["name"]) if phase in "be" else (event["pid"], event.get("tid"))
        if phase in "Bb":
            begun[key].append(event)
        elif phase == "X" or (phase in "Ee" and begun[key]):
            start = event if phase == "X" else begun[key].pop()
            entry = (spans if phase == "e" else zones)[start["name"]]
            entry[0] += 1
            entry[1] += int(1000 * (event["dur"] if phase == "X" else event["ts"] - start["ts"]))
    return dict(zones), dict(spans)


def totals_of(rows):
    totals = collections.defaultdict(lambda: [0, 0])
    for row in rows:
        totals[row["name"]][0] += row["count"]
        totals[row["name"]][1] += row["total_ns"]
    return dict(totals)


@pytest.mark.parametrize("tool", [run_clang, run_cmake, run_node])
def test_a_real_tools_trace_has_the_right_counts_and_totals(tool, tmp_path):
    trace = tool(tmp_path)
    zones, spans = totals_in(trace)
    assert len(zones) > 5
    assert spans or tool is not run_node
    outcome = run_visor("import", trace, "-o", "out.visor")
    assert f"{sum(count for count, _ in zones.values()):,} zones" in outcome.stderr
    report = report_of("stats", "out.visor")
    assert (totals_of(report["zones"]), totals_of(report["spans"])) == (zones, spans)
    assert visor.Worker(trace).get_report()["zones"] == report["zones"]


def test_export_and_then_import_keeps_every_zone(known_path):
    assert run_visor("export", known_path, "-o", "trace.json").returncode == 0
    assert run_visor("import", "trace.json", "-o", "back.visor").stderr.count("\n") == 1
    before, after = (report_of("stats", path) for path in (known_path, "back.visor"))
    for key in ("program", "duration_ns", "zones", "gpu_zones", "frames", "named_frames", "sections"):
        assert after[key] == before[key]
    assert totals_in("trace.json")[0]["update"] == [100, 550 * MS]


def test_csv_is_limited_to_a_range_or_a_section(known_path):
    for flags, frames in ((["--from", "0.011", "--to", "0.039"], 3), (["--section", "caves"], 31)):
        assert run_visor("export", known_path, "-o", "events.csv", *flags).returncode == 0
        with open("events.csv", newline="", encoding="utf-8") as file:
            assert sum(row["kind"] == "frame" and row["name"] == "frame" for row in csv.DictReader(file)) == frames


def test_many_captures_are_one_table_in_duckdb(known, tmp_path):
    known.export("known.parquet")
    visor.Worker(write_known("slower.visor", MS)).export(tmp_path / "slower.parquet", end=10 * MS)
    query = "select count(*), sum(self_ns) from '*.parquet' where name = 'physics' and line = 20 group by capture"
    assert sorted(duckdb.sql(query).fetchall()) == [(1, 3 * MS), (100, 200 * MS)]
    known.export("known.csv")
    table = duckdb.sql("from 'known.parquet'")
    assert table.columns == ["capture", *duckdb.sql("from 'known.csv'").columns]
    figures = "select kind, start_ns, duration_ns, self_ns, depth, number, value::text from "
    assert duckdb.sql(figures + "'known.parquet'").fetchall() == duckdb.sql(figures + "'known.csv'").fetchall()


def test_what_an_import_leaves_out_is_said_and_stored(tmp_path):
    (tmp_path / "t.json").write_text('[{"ph":"X","name":"a","ts":0,"dur":1},{"ph":"X"}]')
    outcome = run_visor("import", "t.json", "-o", "t.visor")
    assert outcome.returncode == 0
    assert "t.json: 1 event left out" in outcome.stderr
    assert "1 event left out" in visor.Worker("t.visor").get_host_info()
    assert "1 event left out" in visor.Worker("t.json").get_warnings()[0]


def test_a_failure_names_the_cause_and_replaces_nothing(known_path, tmp_path):
    (tmp_path / "notes.json").write_text("{}")
    before = known_path.read_bytes()
    for arguments, status, cause in (
        (["import", "notes.json", "-o", known_path], 1, "notes.json: it is JSON with no"),
        (["import", "notes.json", "-o", "./notes.json"], 2, "would replace the input"),
        (["export", known_path, "-o", "out.txt"], 2, "must end in .json"),
        (["export", known_path, "-o", "notes.json", "--from", "99"], 1, "nothing in that range"),
    ):
        outcome = run_visor(*arguments)
        assert (outcome.returncode, cause in outcome.stderr) == (status, True), outcome.stderr
    assert (known_path.read_bytes(), (tmp_path / "notes.json").read_text()) == (before, "{}")


def test_an_import_shows_its_progress_on_a_terminal():
    ours, theirs = pty.openpty()
    command = [BUILD / "bin/visor", "import", "/dev/stdin", "-o", "out.visor"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=theirs) as process:
        assert b"reading" in os.read(ours, 100)
        process.communicate(b'[{"ph":"X","name":"a","ts":0,"dur":1}')
    assert visor.Worker("out.visor").get_zone_count() == 1
