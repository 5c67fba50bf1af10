"""COCO JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from vitrail.data.dataset import DataTask
from vitrail.data.labels import some, whole_number
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.reading import Reading
from vitrail.data.layouts.shapes import Annotated, Corners, Shape, bounds, points_of, shape_readings, stated_size
from vitrail.data.layouts.table import listed_part
from vitrail.data.layouts.text import entries, number, read_bytes, read_json, read_start
from vitrail.data.layouts.tree import name_of, stem_of
from vitrail.data.masks import run_lengths
from vitrail.errors import VitrailError

_OTHER_TASKS = ("captions_", "person_keypoints_", "panoptic_", "stuff_", "image_info_")
_TELLING_WORDS = ("annot", "instances", "coco")
_SAYS_MASKS = re.compile(r'\s*\{\s*"info":\s*\{[^{}]*"task":\s*"segment"')  # as `predict` writes for a segmenter

Entry = tuple[str, dict[str, Any]]  # a JSON object, after its place for messages


@dataclass
class _Image:
    entry: Entry
    annotations: list[Entry]
    class_names: dict[str, str]


def propose(lookup: Lookup, task: DataTask | None) -> Iterator[Reading]:
    tree = lookup.tree
    files = [file for file in tree.collections(".json") if tree.chosen or not name_of(file).startswith(_OTHER_TASKS)]
    file_parts = {file: tree.part(file) or listed_part(file) for file in files}
    images: dict[str, _Image] = {}
    stated_parts: dict[str, str] = {}
    used = []
    problems: list[str] = []
    holds_masks = False
    # Where two files list an image the later one counts, so that a split overrules the file that it was cut from.
    for file in sorted(files, key=lambda file: (None, "test", "val", "train").index(file_parts[file])):
        part = file_parts[file]
        says_masks = bool(_SAYS_MASKS.match(read_start(tree.path(file))))
        holds_masks |= says_masks
        document = _document(lookup, file, keeps_outlines=task == "segment" or says_masks)
        if document and ("annotations" in document or part != "test"):
            found = _images(document, file, part, lookup, problems)
            images |= found
            if part:
                stated_parts |= dict.fromkeys(found, part)
            used.append(file)
    if used and not images:
        raise VitrailError(f"no image that {tree.path(used[0])} lists is in {tree.root}")
    yield from shape_readings(
        tree,
        task,
        images,
        lambda image: _annotated(images[image]),
        is_for_boxes=not holds_masks,
        problems=problems,
        source=f"COCO JSON ({some(used, 2)})",
        files=used,
        stated_parts=stated_parts,
        lacking="not listed in the JSON",
    )


def _document(lookup: Lookup, file: str, keeps_outlines: bool) -> dict[str, Any] | None:
    """The file's content, or None if it is JSON of another kind than COCO."""
    path = lookup.tree.path(file)
    try:
        document = read_json(path, object_hook=None if keeps_outlines else _without_outline)
    except VitrailError:
        if any(word in stem_of(file) for word in _TELLING_WORDS) or b'"images"' in read_bytes(path):
            raise
        return None
    keys = {key.lower() for key in document} if isinstance(document, dict) else set()
    return document if len(keys & {"images", "annotations", "categories"}) > 1 else None


def _without_outline(entry: dict[str, Any]) -> dict[str, Any]:
    if entry.get("bbox"):
        entry.pop("segmentation", None)  # most of a large file, and of its memory
    return entry


def _images(
    document: dict[str, Any], file: str, part: str | None, lookup: Lookup, problems: list[str]
) -> dict[str, _Image]:
    path = str(lookup.tree.path(file))
    names = {key: str(entry["name"]) for key, (_, entry) in _by_id(document, "categories", path, "name").items()}
    listed = _by_id(document, "images", path, "file_name")
    annotations = defaultdict(list)
    for place, entry in entries(document, "annotations", path, "image_id", "category_id"):
        key = _id(entry["image_id"])
        if key not in listed or _id(entry["category_id"]) not in names:
            field = "category_id" if key in listed else "image_id"
            raise VitrailError(f"{place}: the {field} {entry[field]!r:.40} is not defined in this file")
        annotations[key].append((place, entry))

    found: dict[str, _Image] = {}
    missing = []
    for key, (place, entry) in listed.items():
        if image := lookup.find_one(str(entry["file_name"]), file, f"image {key}", part):
            found.setdefault(image, _Image((place, entry), [], names)).annotations += annotations[key]
        else:
            missing.append(entry["file_name"])
    if missing:
        problems.append(f"{path}: left out the images that are not there: {some(missing, 3)}")
    return found


def _annotated(image: _Image) -> Annotated:
    names = image.class_names
    shapes = {place: _shape(names[_id(entry["category_id"])], entry, place) for place, entry in image.annotations}
    without_box = [place for place, shape in shapes.items() if not shape.corners]
    if 0 < len(without_box) < len(shapes):
        raise VitrailError(f'{without_box[0]}: "bbox" is missing')
    place, entry = image.entry
    return Annotated(list(shapes.values()), stated_size(entry.get, place))


def _shape(name: str, entry: dict[str, Any], place: str) -> Shape:
    outline = entry.get("segmentation")
    polygons = []
    runs = None
    corners: Corners | None = None
    if isinstance(outline, dict):
        runs, corners = run_lengths(outline, place)
    elif isinstance(outline, list) and any(outline):
        outlines = outline if isinstance(outline[0], list) else [outline]
        polygons = [points_of(points, place) for points in outlines if points]
        corners = bounds(polygons)
    if box := entry.get("bbox"):
        if not isinstance(box, list) or len(box) != 4:
            raise VitrailError(f"{place}: bbox must be four numbers: x, y, width and height")
        x, y, width, height = (number(value, place) for value in box)
        corners = x, y, x + width, y + height
    crowd = str(entry.get("iscrowd")).lower() in ("1", "1.0", "true")
    return Shape(name, corners, polygons, runs, crowd, area=number(entry.get("area") or 0, place))


def _by_id(document: dict[str, Any], section: str, path: str, field: str) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for place, entry in entries(document, section, path, "id", field):
        _, first = found.setdefault(_id(entry["id"]), (place, entry))
        if first[field] != entry[field]:
            raise VitrailError(f"{place}: the id {entry['id']!r:.40} is used twice")
    return found


def _id(value: object) -> str:
    """Tools write 7, 7.0 and "7" for the same thing."""
    if type(value) is int:
        return str(value)
    whole = whole_number(str(value).strip())
    return str(value if whole is None else whole)
