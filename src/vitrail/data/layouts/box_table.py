"""Boxes in a table, one a row."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from vitrail.data.layouts.reading import Loaded, Notes
from vitrail.data.layouts.shapes import Annotated, Corners, Shape, load_shapes
from vitrail.data.layouts.table import Row, Table
from vitrail.data.layouts.text import number, plain
from vitrail.data.layouts.tree import Tree
from vitrail.errors import VitrailError

_HEADINGS = {
    "corners": ["xmin ymin xmax ymax", "x1 y1 x2 y2", "x0 y0 x1 y1", "left top right bottom"],
    "centre": ["xcenter ycenter w h", "xcenter ycenter width height"],
    "corner": [
        "bboxx bboxy bboxwidth bboxheight",
        "x y w h",
        "x y width height",
        "xmin ymin w h",
        "xmin ymin width height",
        "left top width height",
        "bbox",  # "[x, y, width, height]" in one cell
    ],
}
_RETINANET_LABEL = 5


class _Columns(NamedTuple):
    origin: str  # "corners" for two of them; "corner" or "centre" for one point with the width and the height
    numbers: list[int]


def holds_boxes(table: Table) -> bool:
    return _box_columns(table) is not None


def load(tree: Tree, tables: list[Table], images: Sequence[str], notes: Notes, label_headings: Sequence[str]) -> Loaded:
    """Numbers are pixels, unless none is above 1. A row without numbers is an image that shows no object."""
    wanted = set(images)
    shapes: dict[str, list[Shape]] = defaultdict(list)
    canvases = {}
    for table in tables:
        columns = _box_columns(table)
        assert columns
        label = table.column(label_headings) if table.header else _RETINANET_LABEL
        if label is None:
            notes.problems.append(f"{table.path} has no column named label or class, so each box is an object")
        sides = [table.column([side, f"image{side}"]) for side in ("height", "width")]
        sides = [None if side in columns.numbers else side for side in sides]  # those may be the sides of the box
        for row in table.rows:
            if row.image not in wanted:
                continue
            place = f"{table.path}, line {row.line}"
            if corners := _corners(table, row, columns, place):
                name = "object" if label is None else table.cell(row, label)
                if not name:
                    raise VitrailError(f"{place}: the box has no class")
                shapes[row.image].append(Shape(name, corners))
            height, width = (0 if side is None else number(row.cells[side] or 0, place) for side in sides)
            canvases[row.image] = height, width
    are_fractions = all(max(shape.corners or [0]) <= 1.01 for listed in shapes.values() for shape in listed)
    annotated = {image: Annotated(shapes[image], None if are_fractions else canvases[image]) for image in images}
    return load_shapes(tree, "detect", annotated, notes)


def _box_columns(table: Table) -> _Columns | None:
    headings = [plain(heading) for heading in table.header]
    for origin, spellings in _HEADINGS.items():
        for names in map(str.split, spellings):
            if set(names) <= set(headings):
                return _Columns(origin, [headings.index(name) for name in names])
    if table.header or table.columns != [1, 2, 3, 4, 5]:
        return None
    # RetinaNet's table has no header: the image, two corners and the class.
    cells = next(row.cells for row in table.rows if any(row.cells[1:]))
    are_numbers = [bool(re.fullmatch(r"-?[\d.,]+([eE][-+]?\d+)?", cell)) for cell in cells[1:]]
    return _Columns("corners", [1, 2, 3, 4]) if are_numbers == [True] * 4 + [False] else None


def _corners(table: Table, row: Row, columns: _Columns, place: str) -> Corners | None:
    cells = [table.cell(row, column) for column in columns.numbers]
    if len(cells) == 1:
        cells = re.findall(r"[^\s,;()\[\]]+", cells[0])
    if not any(cells):
        return None
    if len(cells) != 4:
        raise VitrailError(f"{place}: bbox must be four numbers: x, y, width and height")
    x, y, third, fourth = (number(cell, place) for cell in cells)
    if columns.origin == "corners":
        return x, y, third, fourth
    if columns.origin == "centre":
        x -= third / 2
        y -= fourth / 2
    return x, y, x + third, y + fourth
