"""labels.csv and captions.csv."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.labels import Numbering, some, spelling_key, whole_number
from vitrail.data.layouts.table import Row, Table, read_table
from vitrail.data.layouts.tree import Tree
from vitrail.errors import VitrailError

log = logging.getLogger(__name__)

_LABEL_HEADINGS = ["label", "labelname", "classname", "class", "classes", "category", "categories", "tag", "target"]
_LABEL_HEADINGS += ["labelid", "classid", "categoryid", "classindex"]
_CAPTION_HEADINGS = ("caption", "text", "description", "sentence", "comment", "prompt")
_TICKS = {"1": True, "true": True, "yes": True, "x": True, "0": False, "false": False, "no": False, "": False}
_NO_VALUE = ("", "#N/A", "#REF!", "#VALUE!", "#NAME?")


def read_labels(tree: Tree) -> Dataset | None:
    named: dict[Path, list[str]] = {}
    for table in _tables(tree, "labels"):
        for row, names in _labels(table):
            named.setdefault(row.image, []).extend(names)
    if not named:
        return None
    known = {name for names in named.values() for name in names}
    if any(
        "," in name and whole_number(name) is None and known.issuperset(_pieces(name, ",")) for name in known
    ):  # else "tench, Tinca tinca"
        named = {image: _pieces(",".join(names), ",") for image, names in named.items()}
    numbers = {name: whole_number(name) for names in named.values() for name in names}
    indexed = None not in numbers.values()
    if indexed:
        named = {image: [str(numbers[name]) for name in names] for image, names in named.items()}
    several = [image for image, names in named.items() if len(set(map(spelling_key, names))) > 1]
    if several:
        log.info("The data is multi-label, since these have several labels: %s", some(several, 3))
    elif blank := [image for image, names in named.items() if not names]:
        log.warning("Left out the images whose label is empty: %s", some(blank, 3))
    if unlisted := [image for image in tree.images if image not in named and tree.part(image) != "test"]:
        log.info("Left out the images that have no row in the table: %s", some(unlisted, 3))
    labels = Numbering()
    samples = [Sample(image, tuple(labels[n] for n in names)) for image, names in named.items() if names or several]
    return Dataset("classify", tuple(labels), tuple(samples), multi_label=bool(several), indexed=indexed)


def read_captions(tree: Tree) -> Dataset | None:
    samples = []
    tables = _tables(tree, "captions")
    for table in tables:
        column = table.column(_CAPTION_HEADINGS)
        if column is None:
            raise _no_column(table, "caption")
        captions = [(row, _cell(table, row, column)) for row in table.rows]
        if blank := [row.line for row, caption in captions if not caption]:
            log.warning("%s: left out the rows whose caption is empty: line %s", table.path, some(blank))
        samples += [Sample(row.image, caption=" ".join(caption.split())) for row, caption in captions if caption]
    return Dataset("match", train=tuple(samples)) if tables else None


def _tables(tree: Tree, stem: str) -> list[Table]:
    files = [file for file in tree.files(".csv", ".tsv") if file.name.lower().partition(".")[0] == stem]
    if tree.chosen:  # a table of any name holds labels, unless it says otherwise
        holds = "captions" if "caption" in tree.chosen.name.lower() else "labels"
        files = [tree.chosen] if holds == stem and tree.chosen.suffix.lower() in (".csv", ".tsv", ".txt") else []
    return [read_table(file, tree) for file in files]


def _labels(table: Table) -> Iterator[tuple[Row, list[str]]]:
    column = table.column(_LABEL_HEADINGS)
    if column is None:
        yield from _ticked(table)
        return
    for row in table.rows:
        cell = _cell(table, row, column)
        if "\n" in cell:
            raise VitrailError(f"{table.path}, line {row.line}: the label runs over several lines: check its quotes")
        if re.fullmatch(r"\[('.*'|[0-9, ]*)\]", cell):  # a list, as pandas writes it
            yield row, [name.strip("'") for name in _pieces(cell[1:-1], ",")]
        else:
            yield row, _pieces(cell, "[;|]")


def _pieces(cell: str, separator: str) -> list[str]:
    return [piece.strip() for piece in re.split(separator, cell) if piece.strip()]


def _ticked(table: Table) -> Iterator[tuple[Row, list[str]]]:
    """One column of 0 and 1 a class. Columns that are mostly something else are notes."""

    def tick(row: Row, column: int) -> bool | None:
        return _TICKS.get(re.sub(r"[.,]0+$", "", row.cells[column].lower()))

    def is_class(column: int) -> bool:
        ticks = [tick(row, column) is not None for row in table.rows if row.cells[column]]
        return 2 * sum(ticks) > len(ticks)

    columns = [
        column for column, name in enumerate(table.header) if name and column in table.columns and is_class(column)
    ]
    if len(columns) < 2:
        raise _no_column(table, "label")
    for row in table.rows:
        for column in columns:
            if tick(row, column) is None:
                raise VitrailError(f"{table.path}, line {row.line}: {table.header[column]} must be 0 or 1")
        yield row, [table.header[column] for column in columns if tick(row, column)]


def _cell(table: Table, row: Row, column: int) -> str:
    if table.header and any(row.cells[len(table.header) :]):
        raise VitrailError(
            f"{table.path}, line {row.line}: there are more cells than headings: "
            f"name every column, and put text that holds {table.delimiter!r} in double quotes"
        )
    cell = row.cells[column] if column < len(row.cells) else ""
    return "" if cell in _NO_VALUE else cell


def _no_column(table: Table, heading: str) -> VitrailError:
    if not table.columns:
        return VitrailError(f"{table.path} names images but no {heading}s: add a column named {heading}")
    widest = max(table.rows, key=lambda row: len(row.cells))
    return VitrailError(
        f"{table.path}, line {widest.line}: several cells could be the {heading}: name its column {heading} in a header"
    )
