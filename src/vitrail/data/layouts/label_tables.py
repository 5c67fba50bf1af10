"""Tables of labels, captions or boxes, under any name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from vitrail.data.dataset import Dataset, DataTask, Sample
from vitrail.data.labels import natural_order, some
from vitrail.data.layouts import box_table
from vitrail.data.layouts.class_labels import are_amounts, are_measurements, are_numbers, classified, split_cells
from vitrail.data.layouts.mask_files import Masks
from vitrail.data.layouts.reading import Evidence, Loaded, Notes, Reading
from vitrail.data.layouts.table import Row, Table, has_image_suffix, is_label_table, listed_part
from vitrail.data.layouts.text import plain
from vitrail.data.layouts.tree import Tree, name_of, stem_of, suffix_of
from vitrail.errors import UsageError, VitrailError

_LABEL_HEADINGS = (
    *("label", "labelname", "classname", "class", "classes", "category", "categories", "tag", "target"),
    *("labelid", "classid", "categoryid", "classindex"),
    *("diagnosis", "dx", "species", "breed", "choice", "findinglabel"),
)
_PLURAL_HEADINGS = ("labels", "tags", "classes", "categories", "targets", "attributes", "genres")
_CAPTION_HEADINGS = ("caption", "text", "description", "sentence", "comment", "prompt")
_RUN_LENGTH_HEADINGS = ("rle", "rlemask", "encodedpixels", "maskrle")
_TICKS = {"1": True, "true": True, "yes": True, "x": True, "0": False, "false": False, "no": False}
_TICKS |= {"-1": False, "": False}
_ROWS_SAMPLED = 200


@dataclass
class _Group:
    """Tables that together label a data set, such as train.csv and val.csv."""

    task: DataTask
    evidence: Evidence
    tables: list[Table]
    images: set[str]


def propose(tree: Tree, tables: list[Table], task: DataTask | None, masks: Masks) -> Iterator[Reading]:
    tables = [table for table in tables if table.file not in masks.tables or _has_classes_too(table)]
    groups = _groups(tree, [table for table in tables if tree.chosen in (None, table.file)], task)
    if any(is_label_table(group.tables[0].file) for group in groups):
        for group in groups:
            if not is_label_table(group.tables[0].file) and group.task != "detect":
                group.evidence = Evidence.HINT
    for group in groups:
        if group.task != "segment" or not masks.of_photo:
            yield _reading(tree, group, asks_about_numbers=task is None)


def _has_classes_too(table: Table) -> bool:
    """In a table of masks, the column named label may be that of the masks."""
    column = table.column(_LABEL_HEADINGS)
    return column is not None and not any(has_image_suffix(row.cells[column]) for row in table.rows)


def _groups(tree: Tree, tables: list[Table], task: DataTask | None) -> list[_Group]:
    groups: list[_Group] = []
    for table in tables:
        is_expected = is_label_table(table.file) or table.file == tree.chosen
        if not (kind := _kind(tree, table, is_expected, task)):
            continue
        images = {row.image for row in table.rows}
        for group in groups:
            if _belongs(table, images, kind, group):
                group.tables.append(table)
                group.images |= images
                break
        else:
            groups.append(_Group(*kind, [table], images))
    return groups


def _belongs(table: Table, images: set[str], kind: tuple[DataTask, Evidence], group: _Group) -> bool:
    first = group.tables[0]
    if kind != (group.task, group.evidence) or is_label_table(table.file) != is_label_table(first.file):
        return False
    are_alike = table.header == first.header or bool(listed_part(table.file) and listed_part(first.file))
    are_alike = are_alike or name_of(table.file) == name_of(first.file)
    return is_label_table(table.file) or (are_alike and 2 * len(images & group.images) < len(images))


def _kind(tree: Tree, table: Table, is_expected: bool, task: DataTask | None) -> tuple[DataTask, Evidence] | None:
    """What a table holds. A list of images holds nothing."""
    if box_table.holds_boxes(table) and task != "classify":
        return "detect", Evidence.ANNOTATIONS
    headings = {plain(table.header[column]) for column in table.columns if column < len(table.header)}
    if headings.intersection(_RUN_LENGTH_HEADINGS) and task != "classify":
        return "segment", Evidence.ANNOTATIONS
    has_labels = any(heading in _LABEL_HEADINGS or heading[:-1] in _LABEL_HEADINGS for heading in headings)
    has_captions = any(heading.removesuffix("s") in _CAPTION_HEADINGS for heading in headings)
    says_captions = "caption" in stem_of(table.file) or (not has_labels and bool(headings & {"caption", "captions"}))
    if says_captions or (has_captions and task == "match"):
        return ("match", Evidence.ANNOTATIONS) if table.columns or is_expected else None
    if not is_expected and _repeats_folders(tree, table):
        return "classify", Evidence.HINT  # the folders say the same, and may hold more
    if is_expected or has_labels or _is_roboflows(table):
        return "classify", Evidence.ANNOTATIONS
    if has_captions:
        return "match", Evidence.HINT
    if not table.columns or _all_differ(table):
        return None
    is_part = listed_part(table.file) and suffix_of(table.file) != ".txt" and table.header
    says_labels = is_part or re.search(r"label|annotation|truth|(^|_)gt", stem_of(table.file))
    is_clear = len(table.columns) == 1 or _ticked_columns(table)
    return "classify", Evidence.ANNOTATIONS if says_labels and is_clear else Evidence.HINT


def _repeats_folders(tree: Tree, table: Table) -> bool:
    """Whether the label of each image is the name of its class folder."""
    column = table.column(_LABEL_HEADINGS)
    if column is None or listed_part(table.file):
        return False
    return all(tree.folder(row.image).subject == (row.cells[column].lower(),) for row in table.rows)


def _is_roboflows(table: Table) -> bool:
    """Whether it is Roboflow's _classes.csv, in which each heading is a class, even "label"."""
    return name_of(table.file) == "_classes.csv" and bool(_ticked_columns(table))


def _all_differ(table: Table) -> bool:
    """Whether each row has values of its own that are no numbers, such as web addresses or the names of masks."""
    rows = table.rows[:_ROWS_SAMPLED]
    for column in table.columns:
        values = {row.cells[column] for row in rows if column < len(row.cells)}
        are_files = all("/" in value or suffix_of(value) == ".png" for value in values)
        if not are_files and (len(rows) < 20 or len(values) < len(rows) or are_numbers(values)):
            return False
    return True


def _reading(tree: Tree, group: _Group, asks_about_numbers: bool) -> Reading:
    images: dict[str, str | None] = {}
    stated_parts: dict[str, str] = {}
    for table in group.tables:
        file_part = listed_part(table.file)
        for row in table.rows:
            folder_part = tree.part(row.image)
            # A train.csv may list the images of val/ too.
            part = (folder_part or file_part) if file_part in ("train", None) else file_part
            if images.get(row.image) != "train":
                images[row.image] = part
        stated_parts |= table.stated_parts

    def load(wanted: Sequence[str], notes: Notes) -> Loaded:
        for table in group.tables:
            table.note_missing(notes)
        if group.task == "segment":
            raise UsageError(
                f"{group.tables[0].path} holds masks as run lengths, which are not read: "
                "save them as PNG masks, or give --task classify for a column of classes"
            )
        if group.task == "detect":
            return box_table.load(tree, group.tables, wanted, notes, (*_LABEL_HEADINGS, "name"))
        if group.task == "match":
            return _load_captions(tree, group.tables, notes)
        return _load_labels(tree, group.tables, wanted, notes, asks_about_numbers)

    files = [table.file for table in group.tables]
    return Reading(
        task=group.task,
        source=some(files, 3),
        evidence=group.evidence,
        images=images,
        load=load,
        files=files,
        stated_parts=stated_parts,
        lacking="no row in the table",
        option=f"{tree.path(files[0])} as DATA",
    )


def _load_labels(
    tree: Tree, tables: list[Table], images: Sequence[str], notes: Notes, asks_about_numbers: bool
) -> Loaded:
    written: dict[str, list[str]] = {image: [] for image in images}
    cells = []
    headings: set[str] = set()
    for table in tables:
        column = None if _is_roboflows(table) else _column(table, _LABEL_HEADINGS)
        if column is None:
            for row, names in _ticked(table, notes):
                written[row.image] += names
            continue
        headings.update(map(plain, table.header[column : column + 1]))
        for row in table.rows:
            cell = table.cell(row, column)
            if "\n" in cell:
                raise VitrailError(
                    f"{table.path}, line {row.line}: the label runs over several lines: check its quotes"
                )
            cells.append((row.image, cell))
    values = {cell for _, cell in cells} - {""}
    says_classes = not headings or any(each in _LABEL_HEADINGS or each.endswith("id") for each in headings)
    if asks_about_numbers and (are_measurements(values) or (are_amounts(values) and not says_classes)):
        raise UsageError(
            f"the labels in {tables[0].path} ({some(sorted(values, key=natural_order), 4)}) could be classes or values "
            "to regress: --task classify takes them as classes, and --task regress is not available yet"
        )
    labels = split_cells(values, is_plural=not headings.isdisjoint(_PLURAL_HEADINGS))
    for image, cell in cells:
        written[image] += labels.get(cell, ())
    return classified(tree, written, notes)


def _load_captions(tree: Tree, tables: list[Table], notes: Notes) -> Loaded:
    samples = []
    for table in tables:
        column = _column(table, _CAPTION_HEADINGS)
        if column is None:
            raise _no_column(table, "caption")
        blank = []
        for row in table.rows:
            if caption := " ".join(table.cell(row, column).split()):
                samples.append((row.image, Sample(tree.path(row.image), caption=caption)))
            else:
                blank.append(row.line)
        if blank:
            notes.problems.append(f"{table.path}: left out the rows whose caption is empty: line {some(blank)}")
    return Loaded(Dataset("match"), samples)


def _column(table: Table, headings: Sequence[str]) -> int | None:
    """The column under one of `headings`, or else the only one, not counting the row numbers that pandas writes."""
    column = table.column(headings)
    if column is not None and column not in table.columns:
        raise VitrailError(f"{table.path}: the column {table.header[column]} is empty")
    if column is not None:
        return column
    has_row_numbers = len(table.columns) > 1 and table.header and plain(table.header[0]) in ("", "unnamed0")
    columns = [column for column in table.columns if column or not has_row_numbers]
    return columns[0] if len(columns) == 1 else None


def _ticked(table: Table, notes: Notes) -> Iterator[tuple[Row, list[str]]]:
    """Each row with its labels, from a table that has a column of 0 and 1 for each class."""
    columns = _ticked_columns(table)
    if not columns:
        raise _no_column(table, "label")
    unused = set(table.columns) - set(columns)
    if others := [name for column, name in enumerate(table.header) if name and column in unused]:
        notes.problems.append(f"{table.path}: did not use {some(others)}: to learn one, name its column label")
    # An apostrophe keeps a spreadsheet from running a heading as a formula.
    labels = [re.sub(r"^'(?=[=+@-])", "", table.header[column]) for column in columns]
    for row in table.rows:
        ticks = [_tick(row.cells[column]) for column in columns]
        if None in ticks:
            heading = table.header[columns[ticks.index(None)]]
            raise VitrailError(f"{table.path}, line {row.line}: {heading} must be 0 or 1")
        yield row, [label for label, tick in zip(labels, ticks, strict=True) if tick]


def _ticked_columns(table: Table) -> list[int]:
    """The columns that are mostly 0 and 1, if there are several."""
    columns = []
    for column in table.columns:
        if column < len(table.header) and table.header[column]:
            cells = Counter(row.cells[column] for row in table.rows if row.cells[column])
            ticks = sum(count for cell, count in cells.items() if _tick(cell) is not None)
            if 2 * ticks > cells.total():
                columns.append(column)
    return columns if len(columns) > 1 else []


def _tick(cell: str) -> bool | None:
    return _TICKS[cell] if cell in _TICKS else _TICKS.get(re.sub(r"[.,]0+$", "", cell.lower()))


def _no_column(table: Table, heading: str) -> VitrailError:
    if not table.columns:
        return VitrailError(f"{table.path} names images but no {heading}s: add a column named {heading}")
    widest = max(table.rows, key=lambda row: len(row.cells))
    return VitrailError(
        f"{table.path}, line {widest.line}: several cells could be the {heading}: name its column {heading} in a header"
    )
