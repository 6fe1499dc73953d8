"""Events as a Parquet file, a batch at a time. Its columns are the CSV's, after `capture`."""

import os
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from . import _reading

_TEXT, _INTEGER = pa.string(), pa.int64()
_SCHEMA = pa.schema(
    {
        "capture": _TEXT,
        "kind": _TEXT,
        "track": _TEXT,
        "name": _TEXT,
        "file": _TEXT,
        "line": _INTEGER,
        "start_ns": _INTEGER,
        "duration_ns": _INTEGER,
        "self_ns": _INTEGER,
        "depth": _INTEGER,
        "state": _TEXT,
        "number": _INTEGER,
        "value": pa.float64(),
        "text": _TEXT,
    }
)


def write_parquet(snapshot: _reading.Snapshot, name: str, path: str | os.PathLike[str], start: int, end: int) -> None:
    capture = name.encode(errors="backslashreplace").decode()

    def write(integers: NDArray[np.int64], values: NDArray[np.float64], texts: list[str]) -> None:
        words = pa.array([text or None for text in texts], _TEXT)
        columns = [pa.repeat(capture, len(values))]
        for kind, column in zip(_SCHEMA.types[1:], integers.reshape(len(values), -1).T, strict=True):
            absent = column == np.iinfo(np.int64).min
            figures = pa.array(values if kind == pa.float64() else column, mask=absent)
            columns.append(words.take(figures) if kind == _TEXT else figures)
        writer.write_batch(pa.record_batch(columns, schema=_SCHEMA))

    unfinished = Path(f"{os.fspath(path)}.{os.getpid()}.part")
    try:
        with pq.ParquetWriter(unfinished, _SCHEMA, compression="zstd") as writer:
            snapshot.visit_batches(start, end, write)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
