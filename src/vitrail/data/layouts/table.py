"""A CSV file with a column of images, as spreadsheets save it."""

import csv
import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from vitrail.data.labels import some
from vitrail.data.layouts.text import read_text
from vitrail.data.layouts.tree import Tree, part_named
from vitrail.data.scan import IMAGE_SUFFIXES
from vitrail.errors import VitrailError

log = logging.getLogger(__name__)

_FILE = re.compile(r"(file|image|img|photo|picture)s?(file)?(name|path|id)?|path|fname|id|name")
_PART_HEADINGS = ("split", "subset", "set", "partition", "dataset")
_ROWS_SAMPLED = 200


@dataclass(frozen=True)
class Row:
    line: int
    image: Path
    cells: list[str]


@dataclass(frozen=True)
class Table:
    path: Path
    delimiter: str
    header: list[str]  # empty where there is none
    rows: list[Row]
    columns: list[int]  # those that hold something, other than the image and its part

    def column(self, headings: Sequence[str]) -> int | None:
        """The column under the first of `headings` that there is, or else the only one."""
        for heading in headings:
            found = [column for column, name in enumerate(self.header) if _plain(name) in (heading, heading + "s")]
            if len(found) > 1:
                raise VitrailError(f"{self.path} has several columns named {self.header[found[0]]}: keep one")
            if found and found[0] not in self.columns:
                raise VitrailError(f"{self.path}: the column {self.header[found[0]]} is empty")
            if found:
                return found[0]
        return self.columns[0] if len(self.columns) == 1 else None


def read_table(path: Path, tree: Tree) -> Table:
    """Rows that name no image are left out, with a message. A column of train, val and test goes to `tree`."""
    text = read_text(path)
    _, delimiter, file_column = max((_layout(text, each, path, tree) for each in ",;\t|"), key=lambda found: found[0])
    header: list[str] = []
    part_column: int | None = None
    rows: list[Row] = []
    missing = []
    for line, cells in _rows(text, delimiter, path):
        name = cells[file_column] if file_column < len(cells) else ""
        part = part_named(*cells[part_column : part_column + 1]) if part_column is not None else None
        is_header = not rows and bool(_FILE.fullmatch(_plain(name)))  # even if there is an image.jpg
        if name and not is_header and (image := tree.find_one(name, path, f"{path}, line {line}", part)):
            rows.append(Row(line, image, cells + [""] * (len(header) - len(cells))))
            if part:
                tree.assign([image], part)
        elif header and (cells[0].startswith("#") or cells == header) and not is_header:
            continue
        elif not is_header and (rows or _has_suffix(name) or _names_file_column(header, file_column)):
            missing.append(f"line {line} ({name or 'no name'})")
        elif sum(map(bool, cells)) > 1:  # the last such row above the data is its header, and the others are titles
            header = cells
            part_column = next((column for column, cell in enumerate(cells) if _plain(cell) in _PART_HEADINGS), None)
    if not rows:
        cause = f"no such image in {tree.root}: {some(missing, 2)}" if missing else "no row has an image and a value"
        raise VitrailError(f"{path}: {cause}")
    if missing:
        log.warning("%s: left out the rows whose image is not there: %s", path, some(missing, 3))
    filled = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    return Table(path, delimiter, header, rows, sorted(filled - {file_column, part_column}))


def _rows(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    # A space after a closing quote would fail the strict parser, which is what notices a quote left open.
    text = re.sub(rf'(?<=[^"{delimiter} ]") +(?=[{delimiter}\r\n]|$)', "", text)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            cells = [cell.strip().strip("\ufeff\u200b") for cell in raw]
            while len(cells) > 2 and not cells[-1]:
                cells.pop()
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise VitrailError(f"{path}, line {line}: check the quotes in this row ({error})") from error


def _layout(text: str, delimiter: str, path: Path, tree: Tree) -> tuple[float, str, int]:
    """How well `delimiter` cuts out a column of images, and which column that is."""
    columns = defaultdict(set)
    with suppress(VitrailError):
        for _, cells in islice(_rows(text[:1_000_000], delimiter, path), _ROWS_SAMPLED):
            for column, cell in enumerate(cells if len(cells) > 1 else []):
                columns[column].add(cell)

    def score(column: int) -> float:
        # The heading decides between columns of bare numbers, when the images are numbered too.
        cells = columns[column] - {""}
        evidence = sum(_has_suffix(cell) + bool(tree.find(cell, path)) for cell in cells)
        return (evidence + 0.1) * (1.5 if any(_FILE.fullmatch(_plain(cell)) for cell in cells) else 1)

    return max(((score(c), delimiter, c) for c in columns), key=lambda found: found[0], default=(0, delimiter, 0))


def _names_file_column(header: list[str], column: int) -> bool:
    return column < len(header) and bool(_FILE.fullmatch(_plain(header[column])))


def _has_suffix(name: str) -> bool:
    return name[name.rfind(".") :].lower() in IMAGE_SUFFIXES


def _plain(heading: str) -> str:
    return re.sub(r"\(.*|[\W_]", "", heading.lower())
