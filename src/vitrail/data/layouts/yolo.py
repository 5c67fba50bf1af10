"""YOLO: a text file for each image, and the class names in data.yaml or classes.txt."""

import logging
import os
import re
from pathlib import Path
from typing import Any

import yaml

from vitrail.data.dataset import Dataset
from vitrail.data.labels import some, whole_number
from vitrail.data.layouts.detection import Annotated, Box, detection_dataset
from vitrail.data.layouts.names import NAME_FILES, class_names
from vitrail.data.layouts.text import lines_of, number, read_bytes
from vitrail.data.layouts.tree import Tree, part_named
from vitrail.errors import VitrailError

log = logging.getLogger(__name__)

_SETTINGS_FILES = ("data.yaml", "data.yml", "dataset.yaml", "dataset.yml")
_BOX_START = re.compile(rb"^\W*\d[\d.]*(?:[\s,;]+-?[\d.]+){3}", re.MULTILINE)
_LARGEST_FRACTION = 2  # a box may pass the edge, but larger numbers are pixels


def read(tree: Tree) -> Dataset | None:
    texts = {tree.key(file): file for file in tree.files(".txt")}
    paired = {image: texts[key] for image in tree.images if (key := tree.key(image)) in texts} if texts else {}
    # Text beside images may as well be captions.
    if not any(file.parent != image.parent or _BOX_START.search(read_bytes(file)) for image, file in paired.items()):
        return None
    settings, settings_file = _settings(tree)
    names, names_file = (_names(settings, settings_file), settings_file) if settings_file else class_names(tree)
    tree.assign_listed(tree.files(".txt"))
    if settings_file:
        _assign_parts(settings, settings_file, tree)
    labelled_folders = {image.parent for image in paired}
    if bare := [image for image in tree.images if image not in paired and tree.part(image) != "test"]:
        if empty := [image for image in bare if image.parent in labelled_folders]:
            log.warning("Took the images that have no text file to show no object: %s", some(empty, 3))
        if apart := [image for image in bare if image.parent not in labelled_folders]:
            log.warning("Left out the images in folders that have no labels: %s", some(apart, 3))

    def boxes(file: Path) -> list[Box]:
        rows = lines_of(file)
        return [_box(row, f"{file}, line {line}", names, names_file, "kpt_shape" in settings) for line, row in rows]

    return detection_dataset(
        Annotated(image, boxes(paired[image]) if image in paired else [], None)
        for image in tree.images
        if image.parent in labelled_folders
    )


def _box(row: str, place: str, names: dict[int, str], names_file: Path | None, has_keypoints: bool) -> Box:
    row = row.partition("#")[0].strip(",; \t")
    cells = re.split(r"\s*;\s*|\s*,\s+|\s+", row)
    first, *rest = cells if len(cells) > 1 else row.split(",")
    values = [number(cell, place) for cell in rest]
    is_outline = len(values) >= 6 and len(values) % 2 == 0 and not has_keypoints
    if len(values) < 4 or not (len(values) <= 5 or is_outline or has_keypoints):  # a fifth is a confidence
        raise VitrailError(f"{place}: a box is five numbers: class, centre x, centre y, width and height")
    if max(values if is_outline else values[:4]) > _LARGEST_FRACTION:
        raise VitrailError(f"{place}: coordinates must be fractions of the image from 0 to 1, not pixels")
    index = number(first, place)
    if index < 0 or index % 1 or (names and index not in names):
        known = f"{names_file} names {min(names)} to {max(names)}" if names else "classes are whole numbers from 0"
        raise VitrailError(f"{place}: there is no class {first}: {known}")
    name = names.get(int(index), str(int(index)))
    if is_outline:
        return Box(name, (min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2])))
    x, y, width, height = values[:4]
    return Box(name, (x - width / 2, y - height / 2, x + width / 2, y + height / 2))


def _settings(tree: Tree) -> tuple[dict[str, Any], Path | None]:
    """The YAML file that names the classes."""
    files = tree.named(*_SETTINGS_FILES) or tree.files(".yaml", ".yml")
    if not files and not tree.named(*NAME_FILES):
        files = tree.above(*_SETTINGS_FILES)
    for file in [tree.chosen] if tree.chosen else files:
        try:  # this loader leaves everything as text, so that a class named "no" or "007" keeps its name
            document = yaml.load(read_bytes(file), yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "save it as UTF-8")
            place = f"{file}, line {mark.line + 1}" if mark else file
            raise VitrailError(f"{place}: this is not valid YAML ({problem})") from error
        settings = {key.lower(): value for key, value in document.items()} if isinstance(document, dict) else {}
        if "names" in settings:
            return settings, file
        if file.name.lower() in _SETTINGS_FILES and not class_names(tree)[0]:
            raise VitrailError(f"{file} does not name the classes: add a line like names: [cat, dog]")
    return {}, None


def _names(settings: dict[str, Any], file: Path) -> dict[int, str]:
    listed = settings["names"]
    pairs = listed.items() if isinstance(listed, dict) else enumerate(listed) if isinstance(listed, list) else ()
    names: dict[int, str] = {}
    for key, name in pairs:
        index = whole_number(str(key))
        if index is None or not isinstance(name, str) or not name:
            names = {}
            break
        names[index] = name
    if not names:
        raise VitrailError(f"{file}: names must be a list like [cat, dog], or lines like 0: cat")
    count = settings.get("nc")
    if isinstance(count, str) and whole_number(count) not in (None, len(names)):
        raise VitrailError(f"{file}: nc is {count}, but there are {len(names)} names")
    return names


def _assign_parts(settings: dict[str, Any], file: Path, tree: Tree) -> None:
    """Follow train, val and test. Their paths are often another computer's, so the longest end that exists counts."""
    for part in ("test", "val", "train"):
        value: object = next((value for key, value in settings.items() if part_named(key) == part), [])
        for entry in value if isinstance(value, list) else [value]:
            pieces = [piece for piece in re.split(r"[\\/]", entry) if piece != ".."] if isinstance(entry, str) else []
            ends = (file.parent.joinpath(*pieces[start:]) for start in range(len(pieces)))
            target = next((end for end in ends if end != file.parent and os.path.exists(end)), None)  # noqa: PTH110
            if target and target.is_dir():
                tree.assign([image for image in tree.images if image.is_relative_to(target)], part)
            elif target:
                tree.assign(tree.listed(target), part)
