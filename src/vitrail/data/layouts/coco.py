"""COCO JSON."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vitrail.data.dataset import Dataset
from vitrail.data.labels import some, whole_number
from vitrail.data.layouts.detection import Annotated, Box, detection_dataset
from vitrail.data.layouts.text import number, read_bytes
from vitrail.data.layouts.tree import Tree, part_named
from vitrail.errors import VitrailError

log = logging.getLogger(__name__)

_OTHER_TASKS = ("captions_", "person_keypoints_", "panoptic_", "stuff_", "image_info_")
_TELLING_NAME = re.compile("annot|instances|coco", re.IGNORECASE)


def read(tree: Tree) -> Dataset | None:
    files = [file for file in tree.files(".json") if not file.name.startswith(_OTHER_TASKS)]
    if tree.chosen:
        files = [tree.chosen] if tree.chosen.suffix.lower() == ".json" else []
    elif files:  # a file named after an image describes that image alone
        keys = set(map(tree.key, tree.images))
        files = [file for file in files if tree.key(file) not in keys]
    parts = {file: part_named(*tree.folders(file), *re.split(r"[\W_]", file.stem)) for file in files}
    images: dict[Path, Annotated] = {}
    recognised = False
    # Where two files list an image the later one counts, so that a split overrules the file that it was cut from.
    for file in sorted(files, key=lambda file: (None, "test", "val", "train").index(parts[file])):
        document = _load(file)
        if document and ("annotations" in document or parts[file] != "test"):
            recognised = True
            found = _images(document, file, tree, parts[file])
            if parts[file]:
                tree.assign(found, parts[file])
            images |= found
    return detection_dataset(images.values()) if recognised else None


def _load(file: Path) -> dict[str, Any] | None:
    """The document, or None for JSON that is about something else."""
    data = read_bytes(file)
    try:
        document = json.loads(data, object_hook=_without_outline)
    except (ValueError, RecursionError) as error:
        if b'"images"' not in data and not _TELLING_NAME.search(file.name):
            return None
        if isinstance(error, json.JSONDecodeError):
            raise VitrailError(f"{file}, line {error.lineno}: this is not valid JSON ({error.msg})") from error
        raise VitrailError(f"{file} is not valid JSON in UTF-8") from error
    keys = {key.lower() for key in document} if isinstance(document, dict) else set()
    return document if len(keys & {"images", "annotations", "categories"}) > 1 else None


def _without_outline(entry: dict[str, Any]) -> dict[str, Any]:
    entry.pop("segmentation", None)  # most of a large file, and of its memory
    return entry


def _images(document: dict[str, Any], file: Path, tree: Tree, part: str | None) -> dict[Path, Annotated]:
    names = _by_id(document, "categories", file, "name")
    images = _by_id(document, "images", file, "file_name")
    boxes: dict[str, list[Box]] = {key: [] for key in images}
    for place, entry in _entries(document, "annotations", file, "image_id", "category_id", "bbox"):
        for field, known in (("image_id", images), ("category_id", names)):
            if _id(entry[field]) not in known:
                raise VitrailError(f"{place}: the {field} {entry[field]!r:.40} is not defined in this file")
        if not isinstance(entry["bbox"], list) or len(entry["bbox"]) != 4:
            raise VitrailError(f"{place}: bbox must be four numbers: x, y, width and height")
        x, y, width, height = (number(value, place) for value in entry["bbox"])
        crowd = str(entry.get("iscrowd")).lower() in ("1", "1.0", "true")
        name, area = str(names[_id(entry["category_id"])]["name"]), number(entry.get("area") or 0, place)
        boxes[_id(entry["image_id"])].append(Box(name, (x, y, x + width, y + height), crowd, area))

    found: dict[Path, Annotated] = {}
    missing = []
    for key, entry in images.items():
        place = f"{file}, image {key}"
        if image := tree.find_one(str(entry["file_name"]), file, place, part):
            canvas = number(entry.get("height") or 0, place), number(entry.get("width") or 0, place)
            found.setdefault(image, Annotated(image, [], canvas)).boxes.extend(boxes[key])
        else:
            missing.append(entry["file_name"])
    if missing:
        log.warning("%s: left out the images that are not there: %s", file, some(missing, 3))
    return found


def _by_id(document: dict[str, Any], section: str, file: Path, field: str) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for place, entry in _entries(document, section, file, "id", field):
        if found.setdefault(_id(entry["id"]), entry)[field] != entry[field]:
            raise VitrailError(f"{place}: the id {entry['id']!r:.40} is used twice")
    return found


def _entries(document: dict[str, Any], section: str, file: Path, *fields: str) -> Iterator[tuple[str, dict[str, Any]]]:
    if not isinstance(document.get(section), list):
        raise VitrailError(f'{file}: COCO JSON needs a list named "{section}"')
    for index, entry in enumerate(document[section]):
        place = f"{file}, {section}[{index}]"
        for field in fields:
            if not isinstance(entry, dict) or entry.get(field) in (None, ""):
                raise VitrailError(f'{place}: "{field}" is missing')
        yield place, entry


def _id(value: object) -> str:
    """Tools write 7, 7.0 and "7" for the same thing."""
    whole = value if type(value) is int else whole_number(str(value).strip())
    return str(value if whole is None else whole)
