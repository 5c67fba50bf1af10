"""Predictions as files: a table or JSON lines, and pictures in folders that mirror the inputs'."""

import csv
import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from vitrail.data.video import is_video
from vitrail.outputs import writing
from vitrail.results.names import folded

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
        yield [as_text(cells.get(column, "")) for column in header]


def as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula. An apostrophe before it keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def common_folder(inputs: Sequence[Path]) -> str:
    """The deepest folder that holds all of the files and folders in `inputs`."""
    folders = [path if os.path.isdir(path) else path.parent for path in inputs]  # noqa: PTH112 (never raises)
    return os.path.commonpath([os.path.abspath(path) for path in folders])  # noqa: PTH100 (keeps links)


def relative_name(file: Path, folder: str | Path) -> Path:
    return Path(os.path.relpath(file, folder))


def mirrored(inputs: Sequence[Path], files: Sequence[Path], folder: Path) -> list[Path]:
    """A PNG's or an MP4's path under `folder` for each of the `files` found in `inputs`. Different files differ.

    `a.jpg` gives `a.png`, or `a.jpg.png` where the shorter name would serve two images.
    """
    root = common_folder(inputs)
    names = [relative_name(file, root) for file in files]
    short_names = {name: name.with_suffix(".mp4" if is_video(name) else ".png") for name in names}
    uses = Counter(map(folded, short_names.values()))

    def shares_stem(name: Path) -> bool:
        return uses[folded(short_names[name])] > 1

    def candidates(name: Path) -> Iterator[Path]:
        if not shares_stem(name):
            yield short_names[name]
        yield Path(f"{name}{short_names[name].suffix}")
        yield from (Path(f"{name}-{number}{short_names[name].suffix}") for number in count(2))

    subfolders = {name.parent for name in names}
    taken = {folded(path) for subfolder in subfolders for path in (subfolder, *subfolder.parents)}
    chosen = {}
    for name in sorted(short_names, key=shares_stem, reverse=True):
        chosen[name] = next(candidate for candidate in candidates(name) if folded(candidate) not in taken)
        taken.add(folded(chosen[name]))
    return [folder / chosen[name] for name in names]
