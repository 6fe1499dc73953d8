import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import visor

BUILD = Path(__file__).parents[2] / "build"
MS = 1_000_000


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("VISOR_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


def write_known(path, slower=0):
    subprocess.run([BUILD / "tests/bin/known_capture", path, str(slower)], check=True)
    return path


@pytest.fixture
def known_path(tmp_path):
    """See known_capture.cpp."""
    return write_known(tmp_path / "known.visor")


@pytest.fixture
def known(known_path):
    return visor.Worker(known_path)


def run_visor(*arguments):
    return subprocess.run([BUILD / "bin/visor", *arguments], capture_output=True, text=True)


def report_of(*arguments):
    return json.loads(run_visor(*arguments, "--json").stdout)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@pytest.fixture
def game():
    """It marks a frame for each line that it is given, and ends with its input."""
    code = """
import sys, visor
visor.frame()
for line in sys.stdin:
    with visor.zone("tick"):
        pass
    visor.frame()
"""
    variables = {**os.environ, "VISOR_LISTEN": "0", "VISOR_TOKEN": "secret"}
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, bufsize=0, env=variables) as process:
        listed = wait_until(lambda: [each for each in visor.listening_games() if each["pid"] == process.pid])
        process.address = listed[0]["address"]
        yield process
