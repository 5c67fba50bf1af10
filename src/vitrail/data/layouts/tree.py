"""The files of a data set: which there are, which belong together, and which are for validation."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from vitrail.data.layouts.text import lines_of
from vitrail.data.scan import IMAGE_SUFFIXES, child, walk
from vitrail.errors import VitrailError

MASK_FOLDERS = frozenset({"masks", "mask"})
IMAGE_FOLDERS = frozenset({"images", "image", "imgs", "img", "jpegimages"})
_CONTAINERS = MASK_FOLDERS | IMAGE_FOLDERS | {"labels", "label", "annotations", "annotation", "xmls", "xml"}
_ANNOTATION_SUFFIXES = frozenset({".csv", ".tsv", ".json", ".xml", ".txt", ".names", ".yaml", ".yml"})
_PART = re.compile(r"(?:(?P<train>train(?:ing)?)|(?P<val>val(?:id(?:ation)?)?)|(?P<test>test(?:ing)?))(?:20\d\d)?")


def part_named(*names: str) -> str | None:
    """The first of "train", "val" and "test" that one of `names` stands for."""
    return next((match.lastgroup for name in names if (match := _PART.fullmatch(name.lower()))), None)


class Tree:
    """One walk of the folder, which every layout then questions."""

    def __init__(self, path: Path):
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            raise VitrailError(f"{path} does not exist")
        self.chosen = None if path.is_dir() else path  # the one annotation file to read
        if self.chosen and path.suffix.lower() not in _ANNOTATION_SUFFIXES:
            raise VitrailError(f"{path} is not a data set: give a folder, or its CSV, JSON or YAML file")
        self.root = path if path.is_dir() else path.parent
        if self.chosen and self.root.name.lower() == "annotations":
            self.root = self.root.parent
        self.images: list[Path] = []
        self._annotations: list[Path] = []
        self._parts: dict[Path, str | None] = {}
        self._depth = len(self.root.parts)
        for file in walk(self.root, IMAGE_SUFFIXES | _ANNOTATION_SUFFIXES):
            (self.images if file.suffix.lower() in IMAGE_SUFFIXES else self._annotations).append(file)
        if not self.images:
            raise VitrailError(f"{self.root} holds no images")

    def files(self, *suffixes: str) -> list[Path]:
        return [file for file in self._annotations if file.suffix.lower() in suffixes]

    def named(self, *names: str) -> list[Path]:
        """The files with one of these names, in any letter case."""
        return [file for file in self._annotations if file.name.lower() in names]

    def above(self, *names: str) -> list[Path]:
        """The same one folder up, which is where they lie when the root is train/ or val/."""
        return [file for file in [child(self.root.resolve().parent, *names)] if file]

    def folders(self, path: Path) -> tuple[str, ...]:
        """The names between the root and a file."""
        parts = path.parts
        return parts[self._depth : -1] if parts[: self._depth] == self.root.parts else ()

    def key(self, path: Path) -> tuple[str, ...]:
        """The same for an image and its annotation, as for images/a/1.jpg and labels/a/1.txt."""
        stem, inner = os.path.splitext(path.stem)  # noqa: PTH122 (a Path for each of many files is slow)
        folders = (name for name in map(_folded, self.folders(path)) if name not in _CONTAINERS)
        return *folders, _folded(stem if inner.lower() in IMAGE_SUFFIXES else path.stem)

    def part(self, path: Path) -> str | None:
        """Whether a file is for "train", "val" or "test": as an annotation said, or else as its folders do."""
        return self._parts[path] if path in self._parts else part_named(*self.folders(path))

    def assign(self, images: Iterable[Path], part: str | None) -> None:
        self._parts.update(dict.fromkeys(images, part))

    @property
    def declares_parts(self) -> bool:
        return any(self._parts.values())

    def assign_listed(self, lists: list[Path]) -> None:
        """Follow those of `lists` that are named like val.txt and hold one image a line."""
        for part in ("test", "val", "train"):  # an image on two lists has been trained on
            for file in lists:
                if part_named(file.stem) == part:
                    self.assign(self.listed(file), part)

    def listed(self, file: Path) -> list[Path]:
        return [image for _, line in lines_of(file) for image in self.find(line, file)]

    def find(self, name: str, source: Path, part: str | None = None) -> list[Path]:
        """The images that `name` in the file `source` can mean, preferring those in the folder of `part`."""
        name = name.strip().replace("\\", "/")
        for folder in (source.parent, self.root):
            exact = folder / name
            if image := self._by_location.get(os.path.abspath(exact)):  # noqa: PTH100 (links are not to be followed)
                return [image]
            if name.startswith(("/", "../")) and os.path.isfile(exact):  # noqa: PTH113 (as for exists)
                return [exact]
        found = self._resembling(name, part_named(*self.folders(source)))
        found = [image for image in found if part and part_named(*self.folders(image)) == part] or found
        found = [image for image in found if part_named(*self.folders(image)) != "test"] or found
        return [image for image in found if image.name == name.rpartition("/")[2]] or found

    def find_one(self, name: str, source: Path, place: str, part: str | None = None) -> Path | None:
        found = self.find(name, source, part)
        if len(found) > 1:
            raise VitrailError(f"{place}: {name} could be {found[0]} or {found[1]}: write its folder and suffix too")
        return found[0] if found else None

    def _resembling(self, name: str, part: str | None) -> list[Path]:
        """For a name with another letter case, no suffix, too few folders, or those of another computer."""
        pieces = [piece for piece in _folded(name).split("/") if piece not in ("", ".", "..")]
        foreign = name.startswith("/") or ":" in name
        for start in range(len(pieces)):
            found = self._by_ending.get("/".join(pieces[start:]), [])
            found = [image for image in found if not part or part_named(*self.folders(image)) in (part, None)]
            if start and not foreign:  # cat/1.jpg is not dog/1.jpg
                found = [image for image in found if len(self.key(image)) - bool(part) <= len(pieces) - start]
            if found:
                return found
        return []

    @cached_property
    def _by_location(self) -> dict[str, Path]:
        return {os.path.abspath(image): image for image in self.images}  # noqa: PTH100

    @cached_property
    def _by_ending(self) -> dict[str, list[Path]]:
        endings = defaultdict(list)
        for image in self.images:
            folders = self.folders(image)
            for start in range(len(folders) + 1):
                for name in (image.name, image.stem):
                    endings[_folded("/".join((*folders[start:], name)))].append(image)
        return endings


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
