"""Runs the assistant's Python, each piece on a thread of its own."""

import ast
import contextlib
import ctypes
import io
import threading
import traceback
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

import visor

MOST_CHARACTERS = 20_000

_running = threading.local()


class Outcome(BaseModel):
    task_id: str
    state: Literal["running", "done", "failed", "cancelled"]
    output: str
    """What it has printed, then the value of its last expression or its traceback."""


class _Cancelled(BaseException):
    pass


class TaskOutput(io.TextIOBase):
    """Stands in for sys.stdout, which belongs to the protocol."""

    def write(self, text: str) -> int:
        if task := getattr(_running, "task", None):
            task.add_output(text)
        return len(text)


class Task:
    def __init__(self, task_id: str, code: str, worker: visor.Worker) -> None:
        self.id = task_id
        self._state: Literal["running", "done", "failed", "cancelled"] = "running"
        self._output = ""
        self._left_out = 0
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._run, args=(code, worker), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._state == "running"

    def add_output(self, text: str) -> None:
        room = max(0, MOST_CHARACTERS - len(self._output))
        self._output += text[:room]
        self._left_out += len(text[room:])

    def outcome(self) -> Outcome:
        state = self._state
        more = f"\n[{self._left_out:,} more characters]" if self._left_out else ""
        return Outcome(task_id=self.id, state=state, output=self._output.encode(errors="replace").decode() + more)

    def cancel(self) -> None:
        """It stops at its next Python instruction, so a query that is under way ends first."""
        with self._lock:
            if self.is_running:
                self._state = "cancelled"
                thread = ctypes.c_ulong(self._thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Cancelled))

    def _evaluate(self, code: str, worker: visor.Worker) -> None:
        names: dict[str, Any] = {"ctx": worker, "np": np, "visor": visor}
        program = ast.parse(code, "<eval>")
        last = program.body.pop() if program.body and isinstance(program.body[-1], ast.Expr) else None
        exec(compile(program, "<eval>", "exec"), names)
        value = (
            eval(compile(ast.Expression(last.value), "<eval>", "eval"), names) if isinstance(last, ast.Expr) else None
        )
        if value is not None:
            self.add_output(repr(value))

    def _run(self, code: str, worker: visor.Worker) -> None:
        with contextlib.suppress(_Cancelled):
            _running.task = self
            ending: Literal["done", "failed"] = "done"
            try:
                self._evaluate(code, worker)
            except (Exception, SystemExit, KeyboardInterrupt):
                ending = "failed"
                self._output += traceback.format_exc(limit=-3)[-2000:]
            with self._lock:
                if self.is_running:
                    self._state = ending
