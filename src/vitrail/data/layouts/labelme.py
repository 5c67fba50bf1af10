"""LabelMe: a JSON file for each image."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vitrail.data.dataset import DataTask
from vitrail.data.layouts import shapes
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.reading import Reading
from vitrail.data.layouts.shapes import Annotated, Shape
from vitrail.data.layouts.text import entries, read_json, read_start
from vitrail.data.layouts.tree import spread
from vitrail.errors import VitrailError

_FILES_SAMPLED = 20
_BYTES_SAMPLED = 10_000_000  # the image may be embedded


def propose(lookup: Lookup, task: DataTask | None) -> Iterator[Reading]:
    """Read the folder as LabelMe, if some of the JSON files that are named after its images list shapes."""
    tree = lookup.tree
    paired = {} if tree.chosen else lookup.companions(tree.files(".json"))
    starts = (read_start(tree.path(file), _BYTES_SAMPLED) for file in spread(list(paired.values()), _FILES_SAMPLED))
    if any('"shapes"' in start for start in starts):
        yield from shapes.one_file_readings(tree, task, paired, _annotated, "LabelMe JSON")


def _annotated(path: Path) -> Annotated:
    document = read_json(path)
    found = [_shape(entry, place) for place, entry in entries(document, "shapes", str(path), "label", "points")]
    if isinstance(flags := document.get("flags"), dict):
        found += [Shape(name) for name, is_set in flags.items() if is_set is True]
    return Annotated(found, shapes.stated_size(document.get, path, "imageHeight", "imageWidth"))


def _shape(entry: dict[str, Any], place: str) -> Shape | str:
    """A shape that has no area, such as a point, gives the name of its kind, to be reported as left out."""
    name = str(entry["label"])
    points = shapes.points_of(entry["points"], place)
    kind = str(entry.get("shape_type") or "polygon").strip().lower()
    if kind in ("rectangle", "rotation", "oriented_rectangle"):  # dragged in any direction
        return Shape(name, shapes.bounds([points]))
    if kind == "polygon":
        return shapes.polygon(name, points)
    if kind == "circle" and len(points) == 2:  # the centre, and a point on the rim
        radius = math.dist(*points)
        return shapes.ellipse(name, points[0, 0], points[0, 1], radius, radius)
    if kind == "mask":
        raise VitrailError(f"{place}: shapes of the type mask are not read: convert the folder to PNG masks first")
    return kind
