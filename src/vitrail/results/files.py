"""Predictions as files: a table or JSON lines, and pictures in folders that mirror the inputs'."""

import csv
import json
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TextIO

from vitrail.errors import UsageError, VitrailError
from vitrail.results.figures import check_replaceable

_COLUMNS = ("path", "index", "label", "score", "x0", "y0", "x1", "y1", "error")
_OPENINGS = {".csv": ",".join(_COLUMNS).encode(), ".jsonl": b'{"path": '}


class PredictionFile:
    """Takes one record an image and writes it at once. An earlier file of predictions goes at the first record."""

    def __init__(self, path: Path) -> None:
        self.path, self.suffix = path, path.suffix.lower()
        self.stream: TextIO | None = None
        if self.suffix not in _OPENINGS:
            raise UsageError(f"--output is a .csv or a .jsonl file, not {path}")
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as earlier:
                if not earlier.readline(256).startswith(_OPENINGS[self.suffix]):
                    raise VitrailError(f"{path} holds something other than predictions, so it stays: name another file")

    def write(self, record: dict[str, Any]) -> None:
        if self.stream is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.stream = self.path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
            if self.suffix == ".csv":
                csv.writer(self.stream).writerow(_COLUMNS)
        if self.suffix == ".jsonl":
            self.stream.write(json.dumps(record) + "\n")
        else:
            for prediction in record.get("predictions") or [{}]:
                row = record | prediction | dict(zip(_COLUMNS[4:], prediction.get("box", ()), strict=False))
                csv.writer(self.stream).writerow(_inert(row.get(column, "")) for column in _COLUMNS)
        self.stream.flush()

    def close(self) -> None:
        if self.stream:
            self.stream.close()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula. An apostrophe before it keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def mirrored(inputs: Sequence[Path], images: Sequence[Path], folder: Path) -> list[Path]:
    """A PNG's path under `folder` for each of the `images` that were found in `inputs`, no two alike."""
    root = os.path.commonpath([os.path.abspath(path if path.is_dir() else path.parent) for path in inputs])  # noqa: PTH100
    names = [Path(os.path.relpath(image, root)) for image in images]
    uses = Counter(str(name.with_suffix("")).casefold() for name in set(names))
    clashing = {name for name in names if uses[str(name.with_suffix("")).casefold()] > 1}
    paths = [folder / (f"{name}.png" if name in clashing else name.with_suffix(".png")) for name in names]
    originals = {image.resolve() for image in images}
    for path in filter(Path.exists, paths):
        if path.resolve() in originals:
            raise VitrailError(f"{path} is one of the inputs, so it stays: choose another folder for the output")
        check_replaceable(path)
    return paths
