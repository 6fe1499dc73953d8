"""Joining a running game."""

import os
import time
from enum import IntEnum
from typing import Any

from . import _reading


class Phase(IntEnum):
    """In the order of RemoteStatus::Phase."""

    CONNECTING = 0
    CATCHING_UP = 1
    LIVE = 2
    ENDED = 3
    LOST = 4
    FAILED = 5
    WRONG_TOKEN = 6


def listening_games() -> list[dict[str, Any]]:
    """This user's games on this machine that listen for viewers: `program`, `pid`, `address` and `needs_token`."""
    keys = ("program", "pid", "address", "needs_token")
    return [dict(zip(keys, row, strict=True)) for row in _reading.listening_games()]


def join(address: str, token: str | None, timeout: float, history_mb: int) -> _reading.Game:
    if not 8 <= history_mb <= 1 << 20:
        raise ValueError(f"history_mb must be from 8 to {1 << 20}, not {history_mb}")
    game = _reading.Game(address, os.environ.get("VISOR_TOKEN", "") if token is None else token, history_mb)
    deadline = time.monotonic() + timeout
    # Waiting here, and not in the module, lets Ctrl+C through.
    while game.status()[0] < Phase.LIVE:
        if time.monotonic() > deadline:
            raise TimeoutError(f"{address}: its history has not arrived after {timeout:g} s")
        time.sleep(0.005)
    phase, problem = game.status()
    if phase >= Phase.FAILED:
        raise ConnectionError(f"{address}: {problem}")
    return game
