"""Label Studio's own JSON: a list of tasks, each with an image and its annotations."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from vitrail.data.dataset import DataTask
from vitrail.data.labels import some
from vitrail.data.layouts import shapes
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.reading import Reading
from vitrail.data.layouts.shapes import Annotated, Shape
from vitrail.data.layouts.text import entries, number, read_json, read_start
from vitrail.data.layouts.tree import suffix_of
from vitrail.data.scan import IMAGE_SUFFIXES
from vitrail.errors import VitrailError

_BYTES_SAMPLED = 100_000


def propose(lookup: Lookup, task: DataTask | None) -> Iterator[Reading]:
    tree = lookup.tree
    files = [file for file in tree.collections(".json") if _is_export(lookup, file)]
    results = {}
    missing = []
    for file in files:
        document = read_json(tree.path(file))
        listed = {"tasks": document if isinstance(document, list) else [document]}
        for place, entry in entries(listed, "tasks", str(tree.path(file)), "data"):
            done = [each for each in entries(entry, "annotations", place) if not each[1].get("was_cancelled")]
            name = _image_name(entry["data"], place)
            image = lookup.find_one(name, file, name)
            if not image:
                missing.append(name)
            elif done:
                last_place, last = done[-1]
                results[image] = entries(last, "result", last_place)
    yield from shapes.shape_readings(
        tree,
        task,
        results,
        lambda image: _annotated(results[image]),
        problems=shapes.not_there(missing),
        source=f"Label Studio JSON ({some(files, 2)})",
        files=files,
        lacking="not annotated in the JSON",
    )


def _is_export(lookup: Lookup, file: str) -> bool:
    start = read_start(lookup.tree.path(file), _BYTES_SAMPLED)
    return '"annotations"' in start and '"result"' in start


def _image_name(data: object, place: str) -> str:
    """From an address such as /data/upload/3/ab12cd34-cat.jpg or /data/local-files/?d=pets/cat.jpg."""
    for value in data.values() if isinstance(data, dict) else ():
        name = unquote(str(value).replace("?d=", "").partition("?")[0])
        if suffix_of(name) in IMAGE_SUFFIXES:
            return name
    raise VitrailError(f'{place}: "data" names no image')


def _annotated(results: list[tuple[str, dict[str, Any]]]) -> Annotated:
    found: list[Shape | str] = []
    for place, result in results:
        kind = str(result.get("type"))
        value = result.get("value")
        if kind == "brushlabels":
            raise VitrailError(f"{place}: brush strokes are not read from JSON: use polygons, or PNG masks")
        names = value.get(kind) if isinstance(value, dict) else None
        if isinstance(names, list) and kind in ("choices", "rectanglelabels", "polygonlabels", "ellipselabels"):
            found += [_shape(str(name), kind, result, place) for name in names]
        else:
            found.append(kind)
    return Annotated(found, None)


def _shape(name: str, kind: str, result: dict[str, Any], place: str) -> Shape:
    """The shape in fractions. Label Studio writes percentages of the image's width and height."""
    value = result["value"]
    if kind == "choices":
        return Shape(name)
    if kind == "polygonlabels":
        return shapes.polygon(name, shapes.points_of(value.get("points"), place) / 100)

    def fraction(key: str) -> float:
        return number(value.get(key), f"{place}, {key}") / 100

    x = fraction("x")
    y = fraction("y")
    if kind == "ellipselabels":
        (points,) = shapes.ellipse(name, x, y, fraction("radiusX"), fraction("radiusY")).polygons
    else:
        points = shapes.corner_points((x, y, x + fraction("width"), y + fraction("height")))
    if degrees := number(value.get("rotation") or 0, place):  # around x and y, in pixels
        width, height = (number(result.get(key) or 1, place) for key in ("original_width", "original_height"))
        points = shapes.rotated(points * (width, height), degrees, (x * width, y * height)) / (width, height)
    return shapes.polygon(name, points) if kind == "ellipselabels" else Shape(name, shapes.bounds([points]))
