"""LabelMe: a JSON file for each image."""

import math
from collections.abc import Iterator
from typing import Any

from vitrail.data.dataset import DataTask
from vitrail.data.layouts import shapes
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.reading import Reading
from vitrail.data.layouts.shapes import Annotated, Shape
from vitrail.data.layouts.text import entries, number, read_json, read_start
from vitrail.data.layouts.tree import Tree
from vitrail.errors import VitrailError

_FILES_SAMPLED = 20


def propose(lookup: Lookup, task: DataTask | None) -> Iterator[Reading]:
    tree = lookup.tree
    paired = {} if tree.chosen else lookup.companions(tree.files(".json"))
    files = list(paired.values())
    sampled = files[:: len(files) // _FILES_SAMPLED + 1]
    if any('"shapes"' in read_start(tree.path(file), 10_000_000) for file in sampled):  # the image may be embedded
        yield from shapes.shape_readings(
            tree,
            task,
            {image: tree.part(image) or tree.part(file) for image, file in paired.items()},
            lambda image: _annotated(tree, image, paired[image]),
            source="LabelMe JSON",
            files=files,
            lacking="no JSON file",
        )


def _annotated(tree: Tree, image: str, file: str) -> Annotated:
    path = tree.path(file)
    document = read_json(path)
    found = []
    skipped = []
    for place, entry in entries(document, "shapes", str(path), "label", "points"):
        if shape := _shape(entry, place):
            found.append(shape)
        else:
            skipped.append(str(entry.get("shape_type")))
    flags = document.get("flags")
    if isinstance(flags, dict):
        found += [Shape(name) for name, is_set in flags.items() if is_set is True]
    height, width = (number(document.get(key) or 0, f"{path}, {key}") for key in ("imageHeight", "imageWidth"))
    return Annotated(image, found, (height, width), skipped)


def _shape(entry: dict[str, Any], place: str) -> Shape | None:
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
    return None
