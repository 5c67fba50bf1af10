"""YOLO's data.yaml: the class names, and where the images of each part are."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from vitrail.data.labels import whole_number
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.names import Names, names_files, read_names
from vitrail.data.layouts.text import lines_of, read_bytes
from vitrail.data.layouts.tree import YAML_SUFFIXES, Tree, name_of, suffix_of
from vitrail.data.layouts.words import part_named
from vitrail.data.scan import IMAGE_SUFFIXES, listing
from vitrail.errors import VitrailError

_USUAL_NAMES = ("data.yaml", "data.yml", "dataset.yaml", "dataset.yml")
_MAX_CLASSES = 100_000


@dataclass
class Settings:
    file: str
    names: Names
    has_keypoints: bool = False
    parts: dict[str, str] = field(default_factory=dict)  # the part of each image that it lists
    lists: list[str] = field(default_factory=list)  # the text files that it refers to
    problems: list[str] = field(default_factory=list)


def read_settings(lookup: Lookup) -> Settings | None:
    """The settings in the first YAML file that names classes, if any."""
    tree = lookup.tree
    files = tree.annotations(*YAML_SUFFIXES)
    files = [file for file in files if name_of(file).lower() in _USUAL_NAMES] or files
    is_above = not files and not names_files(tree)
    for file in tree.above(*_USUAL_NAMES) if is_above else files:
        path = tree.path(file)
        is_expected = file == tree.chosen or name_of(file).lower() in _USUAL_NAMES
        try:
            document = _document(path)
        except VitrailError:
            if is_expected or b"names" in read_bytes(path, 1_000_000):
                raise
            continue
        if "names" in document or "nc" in document or (is_expected and "train" in document):
            settings = Settings(file, Names(path, _names(document, path, tree)), "kpt_shape" in document)
            if not is_above:  # the user has chosen one part's folder
                _find_parts(document, settings, lookup)
            return settings
    return None


def _document(path: Path) -> dict[str, Any]:
    try:  # this loader leaves everything as text, so that a class named "no" or "007" keeps its name
        document = yaml.load(read_bytes(path), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", "save it as UTF-8")
        raise VitrailError(f"{place}: this is not valid YAML ({problem})") from error
    return {key.strip().lower(): value for key, value in document.items()} if isinstance(document, dict) else {}


def _names(document: dict[str, Any], path: Path, tree: Tree) -> dict[int, str]:
    count = whole_number(document["nc"]) if isinstance(document.get("nc"), str) else None
    listed = document.get("names")
    if listed is None:
        names = read_names(tree).by_value or {index: str(index) for index in range(min(count or 0, _MAX_CLASSES))}
        if not names:
            raise VitrailError(f"{path} does not name the classes: add a line like names: [cat, dog]")
        return names
    if isinstance(listed, list):
        listed = dict(enumerate(listed))
    malformed = VitrailError(f"{path}: names must be a list like [cat, dog], or lines like 0: cat")
    if not isinstance(listed, dict) or not listed:
        raise malformed
    names = {}
    for key, name in listed.items():
        index = whole_number(str(key))
        if index is None or not isinstance(name, str) or not name:
            raise malformed
        names[index] = name
    if count not in (None, len(names)):
        raise VitrailError(f"{path}: nc is {count}, but there are {len(names)} names")
    return names


def _find_parts(document: dict[str, Any], settings: Settings, lookup: Lookup) -> None:
    path = lookup.tree.path(settings.file)
    bases = _bases(document.get("path"), path.absolute().parent)
    for part in ("test", "val", "train"):  # an image that is listed for training is never held out
        value: object = next((value for key, value in document.items() if part_named(key) == part), [])
        for entry in value if isinstance(value, list) else [value]:
            if not isinstance(entry, str) or entry.strip() in ("", "null", "~", "None"):
                continue
            if target := _target(entry.strip().replace("\\", "/"), bases):
                settings.parts |= dict.fromkeys(_images(target, settings, lookup), part)
            elif part != "test":
                settings.problems.append(f"{path}: the {part} images are not at {entry}")


def _bases(stated: object, folder: Path) -> list[Path]:
    """Where the paths of the parts may start: at `path:`, or else in the YAML file's folder.

    Ultralytics takes a relative `path:` from the working folder or from its folder of data sets, named datasets.
    """
    if not isinstance(stated, str) or not stated.strip():
        return [folder]
    stated = stated.strip().replace("\\", "/")
    starts = [folder, folder.parent, Path.cwd(), folder / "datasets", folder.parent / "datasets"]
    moved = folder / name_of(stated.rstrip("/"))  # where `path:` is that of another computer
    if stated in (".", "./"):
        return [folder, Path.cwd()]
    return [*(start / stated for start in starts), moved, folder]


def _target(entry: str, bases: list[Path]) -> Path | None:
    """Roboflow writes ../train/images for train/images, and many files hold the paths of another computer."""
    pieces = [piece for piece in entry.split("/") if piece not in ("", "..")]
    candidates = []
    for base in bases:
        if len(bases) == 1:
            candidates.append(base / entry.removeprefix("../"))
        candidates += [base / entry, base / entry.removeprefix("../")]
    for start in range(len(pieces)):
        candidates += [base.joinpath(*pieces[start:]) for base in bases]
    normalised = (Path(os.path.normpath(candidate)) for candidate in candidates)
    return next(filter(os.path.exists, normalised), None)


def _images(target: Path, settings: Settings, lookup: Lookup) -> list[str]:
    """The images below the folder `target`, or those that it lists if it is a text file."""
    root = Path(os.path.abspath(lookup.tree.root))  # noqa: PTH100 (links are not to be followed)
    is_inside = target.is_relative_to(root)
    file = (target.relative_to(root) if is_inside else target).as_posix()
    if not target.is_dir():
        settings.lists.append(file)
        names = [line for _, line in lines_of(target)]
        if not is_inside:  # such a list has its images beside it
            names = [name if name.startswith(("/", ".")) else f"./{name}" for name in names]
        return [image for name in names for image in lookup.find(name, file)]
    if is_inside:
        start = "" if target == root else file + "/"
        return [image for image in lookup.tree.images if image.startswith(start)]
    found = ("/".join((file, *folders, name)) for folders, name in listing(target))
    images = [image for image in found if suffix_of(image) in IMAGE_SUFFIXES]
    return [image.removeprefix(root.as_posix() + "/") for image in images]
