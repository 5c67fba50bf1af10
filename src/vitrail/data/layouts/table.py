"""A text file with a column of images, as spreadsheets and scripts save it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from vitrail.data.labels import some
from vitrail.data.layouts.json_table import json_as_csv
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.names import is_names_file
from vitrail.data.layouts.reading import Notes
from vitrail.data.layouts.text import csv_rows, plain, read_start, read_text
from vitrail.data.layouts.tree import Tree, name_of, stem_of, suffix_of
from vitrail.data.layouts.words import PARTS, part_named, split_name
from vitrail.data.scan import IMAGE_SUFFIXES
from vitrail.errors import VitrailError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl")

_FILE_HEADING = re.compile(r"(file|image|img|photo|picture)s?(file)?(name|path|id)?s?|path|fname|id|idcode|name")
_PART_HEADINGS = ("split", "subset", "set", "partition", "dataset", "datasets", "usage")
_ANSWERS = re.compile(r"submission|(train|val|test).*(pred|result)|(pred|result).*(train|val|test)")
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
    delimiter: str = ","
    file_column: int = 0
    names_images: bool = False  # enough of its rows do to take it for a table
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


def find_tables(lookup: Lookup, is_strict: bool) -> tuple[list[Table], dict[str, VitrailError]]:
    """The files that name images row by row, and the error of each such file that cannot be read.

    `is_strict`: the error is raised if the name of the file says that it holds labels or a part, or the user gave it.
    """
    tree = lookup.tree
    files = tree.files(*TABLE_SUFFIXES)
    present = set(files)
    tables = []
    errors = {}
    for file in files:
        is_expected = (file == tree.chosen if tree.chosen else is_label_table(file)) and not _is_json(file)
        if not is_expected and _is_no_table(tree, file, present):
            continue
        table = sniff(file, lookup)
        if not table.names_images and not is_expected:
            continue
        try:
            read_rows(table, lookup)
        except VitrailError as error:
            if is_strict and (is_expected or (tree.part(file) or listed_part(file)) in ("train", "val")):
                raise
            errors[file] = error
            continue
        if table.rows:
            tables.append(table)
        elif is_strict and is_expected and (table.names_images or not table.header):
            raise _no_rows(table, tree.root)
        elif listed_part(file) != "test":
            errors[file] = _no_rows(table, tree.root)
    return tables, errors


def is_label_table(file: str) -> bool:
    """Whether this is a labels.csv or captions.csv, which holds labels whatever its headings are."""
    return name_of(file).lower().partition(".")[0] in ("labels", "captions") and suffix_of(file) in (".csv", ".tsv")


def listed_part(file: str) -> str | None:
    """The part that the name of a table or a list mentions."""
    return split_name(name_of(file).rpartition(".")[0])[0]


def _is_no_table(tree: Tree, file: str, files: set[str]) -> bool:
    """Whether it describes one image, names the classes, or holds a model's answers."""
    if tree.is_named_after_image(file) or is_names_file(tree, file) or _ANSWERS.search(stem_of(file)):
        return True
    # Pascal VOC has cat_train.txt and dog_train.txt beside train.txt.
    folder, _, name = file.rpartition("/")
    return folder.endswith("ImageSets/Main") and "_" in name and f"{folder}/{name.rpartition('_')[2]}" in files


def read_rows(table: Table, lookup: Lookup) -> None:
    file = table.file
    file_part = listed_part(file)
    part_column: int | None = None
    is_below_header = False
    text = json_as_csv(table.path) if _is_json(file) else read_text(table.path)
    for line, cells in csv_rows(text, table.delimiter, table.path):
        name = cells[table.file_column] if table.file_column < len(cells) else ""
        part = None
        if part_column is not None and part_column < len(cells):
            part = _stated_part(table.header[part_column], cells[part_column])
        is_header = not table.rows and _is_file_heading(name)  # even if there is an image.jpg
        image = None if is_header or not name else lookup.find_one(name, file, f"line {line}", part or file_part, cells)
        if image:
            table.rows.append(Row(line, image, cells + [""] * (len(table.header) - len(cells))))
            if part and table.stated_parts.get(image) != "train":
                table.stated_parts[image] = part
        elif not is_header and (cells[0].startswith("#") or cells == table.header) and (table.header or table.rows):
            continue
        elif not is_header and (table.rows or has_image_suffix(name) or is_below_header):
            table.missing.append(f"line {line} ({name or 'no name'})")
        elif sum(map(bool, cells)) > 1:  # the last such row above the data is its header, and the others are titles
            table.header = cells
            part_column = _part_column(cells)
            is_below_header = _is_file_heading(name)
    filled = {column for row in table.rows for column, cell in enumerate(row.cells) if cell}
    table.columns = sorted(filled - {table.file_column, part_column})


def _part_column(header: list[str]) -> int | None:
    # Beside the file alone, is_valid is the label.
    headings = (*_PART_HEADINGS, "isvalid") if len(header) > 2 else _PART_HEADINGS
    return next((column for column, cell in enumerate(header) if plain(cell) in headings), None)


def _stated_part(heading: str, cell: str) -> str | None:
    if plain(heading) == "isvalid":  # fastai's
        return {"true": "val", "1": "val", "false": "train", "0": "train"}.get(cell.lower())
    if plain(heading) == "partition" and cell in ("0", "1", "2"):  # CelebA's
        return PARTS[int(cell)]
    return part_named(cell)


def _no_rows(table: Table, root: Path) -> VitrailError:
    if table.missing:
        return VitrailError(f"{table.path}: no such image in {root}: {some(table.missing, 2)}")
    return VitrailError(f"{table.path}: no row has an image and a value")


def sniff(file: str, lookup: Lookup) -> Table:
    """A table without rows, with the delimiter and the column that name images best."""
    path = lookup.tree.path(file)
    text = json_as_csv(path) if _is_json(file) else read_start(path, _BYTES_SAMPLED)
    best = Table(file, path)
    best_score = 0.0
    for delimiter in ",;\t| " if suffix_of(file) == ".txt" else ",;\t|":
        rows: list[list[str]] = []
        with suppress(VitrailError):
            rows.extend(cells for _, cells in islice(csv_rows(text, delimiter, path), _ROWS_SAMPLED))
        columns = defaultdict(set)
        for cells in rows:
            for column, cell in enumerate(cells):
                if cell and (len(cells) > 1 or not _holds_other_cells(cell)):
                    columns[column].add(cell)
        for column, cells_held in columns.items():
            score, names_images = _score(cells_held, file, lookup)
            if score > best_score:
                best = Table(file, path, delimiter, column, names_images)
                best_score = score
    return best


def _score(cells: set[str], file: str, lookup: Lookup) -> tuple[float, bool]:
    """How much the cells of a column look like images, and whether that is enough to take the file for a table."""
    with_suffix = sum(map(has_image_suffix, cells))
    found = [cell for cell in cells if lookup.find(cell, file)]
    has_heading = any(map(_is_file_heading, cells))
    # The heading decides between columns of bare numbers, when the images are numbered too.
    score = (with_suffix + len(found) + 0.1) * (1.5 if has_heading else 1)
    if has_heading:
        return score, bool(with_suffix or found)
    may_be_row_numbers = not with_suffix and all(map(str.isdigit, found)) and not part_named(stem_of(file))
    return score, 2 * max(with_suffix, len(found)) >= len(cells) and not may_be_row_numbers


def _holds_other_cells(line: str) -> bool:
    """Whether a line that one delimiter leaves whole would be cut by another."""
    return any(delimiter in line for delimiter in ",;\t|") or has_image_suffix(line.rpartition(" ")[0])


def _is_file_heading(cell: str) -> bool:
    return bool(_FILE_HEADING.fullmatch(plain(cell)))


def _is_json(file: str) -> bool:
    return suffix_of(file) in (".json", ".jsonl")


def has_image_suffix(name: str) -> bool:
    return suffix_of(name) in IMAGE_SUFFIXES
