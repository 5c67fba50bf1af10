"""Predictions as files: a table or JSON lines, and pictures in folders that mirror the inputs'."""

import csv
import json
import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from vitrail.outputs import writing

TABLE_SUFFIXES = (".csv", ".jsonl")
_BOX_COLUMNS = ("x0", "y0", "x1", "y1")
PREDICTION_COLUMNS = ("index", "label", "score", *_BOX_COLUMNS)

Record = dict[str, Any]


@contextmanager
def prediction_file(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Record], object]]:
    """Yield a function that writes one image's record. The file is put in place when the block succeeds."""
    with writing(path) as draft, draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        if path.suffix.lower() == ".jsonl":
            yield lambda record: stream.write(json.dumps(record) + "\n")
        else:
            table = csv.writer(stream)
            header = ("path", *columns, "error")
            table.writerow(header)
            yield lambda record: table.writerows(_rows(record, header))


def _rows(record: Record, header: Sequence[str]) -> Iterator[list[object]]:
    """One row for each prediction. An image that has none still gets a row."""
    for prediction in record.get("predictions") or [{}]:
        corners = dict(zip(_BOX_COLUMNS, prediction.get("box", ()), strict=False))
        cells = record | prediction | corners
        yield [_as_text(cells.get(column, "")) for column in header]


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula. An apostrophe before it keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def mirrored(inputs: Sequence[Path], images: Sequence[Path], folder: Path) -> list[Path]:
    """A PNG's path under `folder` for each of the `images` that were found in `inputs`. Different images differ.

    `a.jpg` gives `a.png`, or `a.jpg.png` where the shorter name would serve two images.
    """
    input_folders = [path if os.path.isdir(path) else path.parent for path in inputs]  # noqa: PTH112 (never raises)
    root = os.path.commonpath([os.path.abspath(path) for path in input_folders])  # noqa: PTH100 (keeps links)
    names = [Path(os.path.relpath(image, root)) for image in images]
    distinct = list(dict.fromkeys(names))
    uses = Counter(_folded(name.with_suffix(".png")) for name in distinct)

    def shares_stem(name: Path) -> bool:
        return uses[_folded(name.with_suffix(".png"))] > 1

    def candidates(name: Path) -> Iterator[Path]:
        if not shares_stem(name):
            yield name.with_suffix(".png")
        yield Path(f"{name}.png")
        yield from (Path(f"{name}-{number}.png") for number in count(2))

    subfolders = {name.parent for name in distinct}
    taken = {_folded(path) for subfolder in subfolders for path in (subfolder, *subfolder.parents)}
    chosen = {}
    for name in sorted(distinct, key=shares_stem, reverse=True):
        chosen[name] = next(candidate for candidate in candidates(name) if _folded(candidate) not in taken)
        taken.add(_folded(chosen[name]))
    return [folder / chosen[name] for name in names]


def _folded(path: Path) -> str:
    """The same for names that are one file on macOS or Windows."""
    return unicodedata.normalize("NFC", str(path)).casefold()
