"""The files of a data set, and what the names of their folders say.

A file is a string, its path from the root with "/" between the names, because `Path` is slow for 100,000 of them.
"""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from vitrail.data.layouts.words import PARTS, is_generic, part_named, parts_among, without_kind
from vitrail.data.npy import arrays_that_are_no_pictures
from vitrail.data.scan import IMAGE_SUFFIXES, child, listing
from vitrail.errors import VitrailError

_ANNOTATION_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".xml", ".yaml", ".yml")
_ANNOTATION_FOLDERS = ("annotation", "labels", "meta", "metadata", "csv", "json", "lists", "splits", "tables")
YAML_SUFFIXES = (".yaml", ".yml")


class Folder(NamedTuple):
    """What the path of a folder says: for train/images/cats, the part "train" and the subject ("cats",)."""

    part: str | None
    subject: tuple[str, ...]  # the names that are neither a part nor generic, in lower case


@dataclass(frozen=True)
class Tree:
    root: Path
    chosen: str | None  # the annotation file that the user gave in place of a folder
    images: list[str]
    others: list[str]

    @classmethod
    def of(cls, path: Path) -> "Tree":
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            raise VitrailError(f"{path} does not exist")
        if path.is_dir():
            return cls._walked(path, None)
        if path.suffix.lower() not in _ANNOTATION_SUFFIXES:
            raise VitrailError(f"{path} is not a data set: give a folder, or its CSV, JSON, XML or YAML file")
        tree = cls._walked(path.parent, path.name)
        folder = path.absolute().parent
        lies_apart = not tree.images and path.suffix.lower() not in YAML_SUFFIXES  # YAML says where its images are
        if folder.name.lower() == "annotations" or (lies_apart and folder.name.lower() in _ANNOTATION_FOLDERS):
            above = path.parent.parent if path.parent.name else folder.parent
            return cls._walked(above, f"{folder.name}/{path.name}")
        return tree

    @classmethod
    def _walked(cls, root: Path, chosen: str | None) -> "Tree":
        tree = cls(root, chosen, [], [])
        for folders, name in listing(root):
            files = tree.images if name[name.rfind(".") :].lower() in IMAGE_SUFFIXES else tree.others
            files.append("/".join((*folders, name)))
        if no_pictures := arrays_that_are_no_pictures(root, tree.images):
            tree = tree.without(no_pictures)
            tree.others.extend(sorted(no_pictures))
        if chosen and chosen not in tree.others:
            tree.others.append(chosen)
        return tree

    def without(self, files: Collection[str]) -> "Tree":
        if not files:
            return self
        images = [image for image in self.images if image not in files]
        others = [file for file in self.others if file not in files]
        return replace(self, images=images, others=others)

    def path(self, file: str) -> Path:
        return self.root / file

    def files(self, *suffixes: str) -> list[str]:
        """The files with one of these lower-case suffixes, other than images."""
        return [file for suffix in suffixes for file in self._by_suffix.get(suffix, ())]

    def annotations(self, *suffixes: str) -> list[str]:
        """As `files`, but only the user's chosen file if there is one."""
        if self.chosen:
            return [self.chosen] if suffix_of(self.chosen) in suffixes else []
        return self.files(*suffixes)

    def collections(self, *suffixes: str) -> list[str]:
        """The annotation files that are not named after one image, and so may describe many."""
        files = self.annotations(*suffixes)
        return [file for file in files if file == self.chosen or not self.is_named_after_image(file)]

    def above(self, *names: str) -> list[str]:
        """A file with one of these names one folder up, which is where it lies when the root is train/ or val/."""
        path = child(self.root.resolve().parent, *names)
        return [str(path)] if path else []

    def part(self, file: str) -> str | None:
        """The part that a file's folders name: "train", "val" or "test"."""
        return self.folder(file).part

    def folder(self, file: str) -> Folder:
        """What the folder that holds `file` says."""
        folder = file.rpartition("/")[0]
        if folder not in self._folders:
            if os.path.isabs(folder):  # noqa: PTH117 (a Path for each of many files is slow)
                return self._folders[""]  # it is outside the root
            outer = self.folder(folder)
            name = name_of(folder)
            siblings = self._parts_in.get(folder_of(folder))
            part = part_named(name) if siblings is None else siblings.get(name)
            subject = () if part or is_generic(name) else (without_kind(folded(name)),)
            self._folders[folder] = Folder(outer.part or part, outer.subject + subject)
        return self._folders[folder]

    @cached_property
    def stems(self) -> dict[str, str]:
        """The stem of each image."""
        return {image: stem_of(image) for image in self.images}

    def is_named_after_image(self, file: str) -> bool:
        """Whether `file` has the stem of an image, and so describes that image alone."""
        stem = stem_of(file)
        return stem in self._distinct_stems and stem not in PARTS  # train.csv is not about a train.jpg

    @cached_property
    def _distinct_stems(self) -> set[str]:
        return set(self.stems.values())

    @cached_property
    def image_folders(self) -> dict[str, list[str]]:
        """The images of each folder that holds some."""
        return by_folder(self.images)

    @cached_property
    def _parts_in(self) -> dict[str, dict[str, str]]:
        """For each folder that has subfolders, the names of those that are parts."""
        folders = {*self.image_folders, *map(folder_of, self.others)}
        return {folder: parts_among(names) for folder, names in subfolders(folders).items()}

    @cached_property
    def _folders(self) -> dict[str, Folder]:
        return {"": Folder(None, ())}

    @cached_property
    def _by_suffix(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in self.others:
            files[suffix_of(file)].append(file)
        return files


def spread(files: Sequence[str], count: int) -> Sequence[str]:
    """An evenly spaced sample of at most `count` files."""
    return files[:: len(files) // count + 1]


def by_folder(files: Iterable[str]) -> dict[str, list[str]]:
    folders = defaultdict(list)
    for file in files:
        folders[file.rpartition("/")[0]].append(file)
    return dict(folders)


def subfolders(folders: Iterable[str]) -> dict[str, set[str]]:
    """The names within each folder that lead to one of `folders`."""
    names = defaultdict(set)
    for folder in folders:
        while folder:
            folder, _, name = folder.rpartition("/")
            names[folder].add(name)
    return dict(names)


def folder_of(file: str) -> str:
    return file.rpartition("/")[0]


def name_of(file: str) -> str:
    return file.rpartition("/")[2]


def suffix_of(file: str) -> str:
    """The suffix in lower case, with its dot."""
    dot = file.rfind(".")
    return file[dot:].lower() if dot > file.rfind("/") else ""


def stem_of(file: str) -> str:
    """The name in lower case without its suffixes: "cat" for Cat.jpg, cat.xml and cat.jpg.json."""
    stem = folded(file[file.rfind("/") + 1 : file.rfind(".")])
    if "." in stem and suffix_of(stem) in IMAGE_SUFFIXES:
        return stem[: stem.rfind(".")]
    return stem


def folded(name: str) -> str:
    """`name` without the differences that file systems ignore: letter case, and how accents are composed."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()
