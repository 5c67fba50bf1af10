"""A text file with a column of images, as spreadsheets and scripts save it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from vitrail.data.labels import some
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.names import is_names_file
from vitrail.data.layouts.reading import Notes
from vitrail.data.layouts.text import read_start, read_text
from vitrail.data.layouts.tree import name_of, stem_of, suffix_of
from vitrail.data.layouts.words import part_named, split_name
from vitrail.data.scan import IMAGE_SUFFIXES
from vitrail.errors import VitrailError

_FILE_HEADING = re.compile(r"(file|image|img|photo|picture)s?(file)?(name|path|id)?s?|path|fname|id|idcode|name")
_PART_HEADINGS = ("split", "subset", "set", "partition", "dataset", "datasets", "usage")
_NO_VALUE = ("", "#N/A", "#REF!", "#VALUE!", "#NAME?")
_ROWS_SAMPLED = 200
_BYTES_SAMPLED = 200_000


class Row(NamedTuple):
    line: int
    image: str
    cells: list[str]


@dataclass
class Table:
    file: str
    path: Path
    delimiter: str
    header: list[str] = field(default_factory=list)  # empty where there is none
    rows: list[Row] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)  # those that hold something, other than the image and its part
    stated_parts: dict[str, str] = field(default_factory=dict)  # from a column of train, val and test
    missing: list[str] = field(default_factory=list)  # the rows whose image is not there

    def column(self, headings: Sequence[str]) -> int | None:
        """The column under the first of `headings` that there is."""
        for heading in headings:
            found = [column for column, name in enumerate(self.header) if plain(name) in (heading, heading + "s")]
            if len(found) > 1:
                raise VitrailError(f"{self.path} has several columns named {self.header[found[0]]}: keep one")
            if found:
                return found[0]
        return None

    def cell(self, row: Row, column: int) -> str:
        if len(row.cells) > len(self.header) > 0 and any(row.cells[len(self.header) :]):
            raise VitrailError(
                f"{self.path}, line {row.line}: there are more cells than headings: "
                f"name every column, and put text that holds {self.delimiter!r} in double quotes"
            )
        cell = row.cells[column] if column < len(row.cells) else ""
        return "" if cell in _NO_VALUE else cell

    def note_missing(self, notes: Notes) -> None:
        if self.missing:
            notes.problems.append(f"{self.path}: left out the rows whose image is not there: {some(self.missing, 3)}")


class _Format(NamedTuple):
    score: float  # how well the delimiter cuts out a column of images
    delimiter: str
    file_column: int
    names_images: bool


def find_tables(lookup: Lookup, is_strict: bool) -> tuple[list[Table], dict[str, VitrailError]]:
    """The files that name images row by row, and the error of each such file that cannot be read.

    `is_strict`: the error is raised if the name of the file says that it holds labels or a part, or the user gave it.
    """
    tree = lookup.tree
    files = tree.files(".csv", ".tsv", ".txt")
    present = set(files)
    tables = []
    errors = {}
    for file in files:
        is_expected = is_label_table(file) or file == tree.chosen
        if not is_expected and (tree.is_named_after_image(file) or _is_list_for_one_class(file, present)):
            continue  # such as the boxes of one image
        if not is_expected and (is_names_file(tree, file) or "submission" in stem_of(file)):
            continue
        found = _format(file, lookup)
        if not found.names_images and (not is_expected or is_names_file(tree, file)):
            continue
        try:
            table = _read(file, found, lookup)
        except VitrailError as error:
            if is_strict and (is_expected or (tree.part(file) or listed_part(file)) in ("train", "val")):
                raise
            errors[file] = error
            continue
        if table.rows:
            tables.append(table)
        elif is_strict and is_expected:
            raise _no_rows(table, tree.root)
        elif listed_part(file) != "test":
            errors[file] = _no_rows(table, tree.root)
    return tables, errors


def is_label_table(file: str) -> bool:
    """Whether this is a labels.csv or captions.csv, which holds labels whatever its headings are."""
    return name_of(file).lower().partition(".")[0] in ("labels", "captions") and suffix_of(file) != ".txt"


def listed_part(file: str) -> str | None:
    """The part that the name of a table or a list mentions."""
    return split_name(name_of(file).rpartition(".")[0])[0]


def plain(heading: str) -> str:
    return re.sub(r"\(.*|[\W_]", "", heading.lower())


def _is_list_for_one_class(file: str, files: set[str]) -> bool:
    """Pascal VOC has cat_train.txt and dog_train.txt beside train.txt."""
    folder, _, name = file.rpartition("/")
    return folder.endswith("ImageSets/Main") and "_" in name and f"{folder}/{name.rpartition('_')[2]}" in files


def _read(file: str, found: _Format, lookup: Lookup) -> Table:
    path = lookup.tree.path(file)
    table = Table(file, path, found.delimiter)
    file_part = listed_part(file)
    part_column: int | None = None
    for line, cells in _rows(read_text(path), found.delimiter, path):
        name = cells[found.file_column] if found.file_column < len(cells) else ""
        part = part_named(cells[part_column]) if part_column is not None and part_column < len(cells) else None
        is_header = not table.rows and _is_file_heading(name)  # even if there is an image.jpg
        image = None if is_header or not name else lookup.find_one(name, file, f"line {line}", part or file_part, cells)
        if image:
            table.rows.append(Row(line, image, cells + [""] * (len(table.header) - len(cells))))
            if part and table.stated_parts.get(image) != "train":
                table.stated_parts[image] = part
        elif not is_header and (cells[0].startswith("#") or cells == table.header) and (table.header or table.rows):
            continue
        elif not is_header and (table.rows or _has_suffix(name) or _has_file_heading(table.header, found.file_column)):
            table.missing.append(f"line {line} ({name or 'no name'})")
        elif sum(map(bool, cells)) > 1:  # the last such row above the data is its header, and the others are titles
            table.header = cells
            part_column = next((column for column, cell in enumerate(cells) if plain(cell) in _PART_HEADINGS), None)
    filled = {column for row in table.rows for column, cell in enumerate(row.cells) if cell}
    table.columns = sorted(filled - {found.file_column, part_column})
    return table


def _no_rows(table: Table, root: Path) -> VitrailError:
    if table.missing:
        return VitrailError(f"{table.path}: no such image in {root}: {some(table.missing, 2)}")
    return VitrailError(f"{table.path}: no row has an image and a value")


def _rows(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    if '" ' in text and delimiter != " ":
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


def _format(file: str, lookup: Lookup) -> _Format:
    """The delimiter and the column that name images best."""
    path = lookup.tree.path(file)
    text = read_start(path, _BYTES_SAMPLED)
    best = _Format(0, ",", 0, False)
    for delimiter in ",;\t| " if suffix_of(file) == ".txt" else ",;\t|":
        rows: list[list[str]] = []
        with suppress(VitrailError):
            rows.extend(cells for _, cells in islice(_rows(text, delimiter, path), _ROWS_SAMPLED))
        columns = defaultdict(set)
        for cells in rows:
            for column, cell in enumerate(cells):
                if cell and (len(cells) > 1 or not _holds_other_cells(cell)):
                    columns[column].add(cell)
        for column, held in columns.items():
            with_suffix = sum(map(_has_suffix, held))
            found = [cell for cell in held if lookup.find(cell, file)]
            has_heading = any(map(_is_file_heading, held))
            # The heading decides between columns of bare numbers, when the images are numbered too.
            score = (with_suffix + len(found) + 0.1) * (1.5 if has_heading else 1)
            are_numbers = all(cell.isdigit() for cell in found)
            is_mostly_images = 2 * max(with_suffix, len(found)) >= len(held) - has_heading > 0
            names_images = (is_mostly_images or (has_heading and bool(found))) and (
                has_heading or bool(with_suffix) or not are_numbers or bool(listed_part(file))
            )
            if score > best.score:
                best = _Format(score, delimiter, column, names_images)
    return best


def _holds_other_cells(line: str) -> bool:
    """Whether a line that one delimiter leaves whole would be cut by another."""
    return any(delimiter in line for delimiter in ",;\t|")


def _is_file_heading(cell: str) -> bool:
    return bool(_FILE_HEADING.fullmatch(plain(cell)))


def _has_file_heading(header: list[str], column: int) -> bool:
    return column < len(header) and _is_file_heading(header[column])


def _has_suffix(name: str) -> bool:
    return suffix_of(name) in IMAGE_SUFFIXES
