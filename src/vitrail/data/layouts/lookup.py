"""Finding the image that an annotation belongs to, by the name written in it or by the name of its own file."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from urllib.parse import unquote

from vitrail.data.layouts.tree import Folder, Tree, folded, folder_of, name_of, stem_of
from vitrail.data.layouts.words import part_named
from vitrail.errors import VitrailError


class Lookup:
    def __init__(self, tree: Tree):
        self.tree = tree
        self._endings: dict[int, dict[str, list[str]]] = {}

    def companions(self, files: Sequence[str]) -> dict[str, str]:
        """For each image that has one, the file that is named after it, such as labels/a/1.txt for images/a/1.jpg."""
        return pair(self.tree, self.tree.stems, {file: stem_of(file) for file in files})

    def find(self, name: str, source: str, part: str | None = None, hints: Sequence[str] = ()) -> list[str]:
        """The images that `name` in the file `source` can mean.

        Among several, those are preferred that lie in `part`, or in a folder that one of `hints` names.
        """
        name = name.strip().replace("\\", "/")
        if exact := self._exact(name, source):
            return [exact]
        found = self._resembling(name, source)
        if not found and (original := _original_name(name)) != name:
            found = self._resembling(original, source)
        if len(found) < 2:
            return found
        tree = self.tree
        preferences: tuple[Callable[[str], object], ...] = (
            lambda image: part and tree.part(image) == part,
            lambda image: image.startswith(folder_of(source) + "/"),
            lambda image: tree.part(image) != "test",
            lambda image: name_of(image) == name_of(name),
            lambda image: name_of(folder_of(image)) in hints,
        )
        for is_preferred in preferences:
            found = [image for image in found if is_preferred(image)] or found
        return found

    def find_one(
        self, name: str, source: str, place: str, part: str | None = None, hints: Sequence[str] = ()
    ) -> str | None:
        """As `find`, but several images are an error. `place` says where in `source` the name stands."""
        found = self.find(name, source, part, hints)
        if len(found) > 1:
            first, second = map(self.tree.path, found[:2])
            place = f"{self.tree.path(source)}, {place}"
            raise VitrailError(f"{place}: {name} could be {first} or {second}: write its folder and suffix too")
        return found[0] if found else None

    def _exact(self, name: str, source: str) -> str | None:
        folder = folder_of(source)
        if not name.startswith(("/", ".")):
            beside = f"{folder}/{name}" if folder else name
            return beside if beside in self.tree.stems else name if name in self.tree.stems else None
        for start in (folder, ""):
            location = posixpath.normpath(posixpath.join(self._absolute_root, start, name))
            file = location.removeprefix(self._absolute_root + "/")
            if file in self.tree.stems:
                return file
            if file == location and os.path.isfile(location):  # noqa: PTH113 (Path.is_file raises for a long name)
                return location
        return None

    def _resembling(self, name: str, source: str) -> list[str]:
        """The images for a name with another letter case, no suffix, too few folders, or those of another computer."""
        part = self.tree.part(source)
        if not part and "/" not in name:  # the commonest case, and much quicker
            return self._by_ending(1).get(folded(name), [])
        pieces = [piece for piece in folded(name).split("/") if piece not in ("", ".", "..")]
        is_foreign = name.startswith(("/", "../")) or ":" in name
        for start in range(len(pieces)):
            count = len(pieces) - start
            found = self._by_ending(count).get("/".join(pieces[start:]), [])
            if start and not is_foreign:  # cat/1.jpg is not dog/1.jpg, and val/1.jpg is not train/1.jpg
                found = [image for image in found if len(self.tree.folder(image).subject) < count]
                part = part or part_named(pieces[start - 1])
            if part:
                found = [image for image in found if self.tree.part(image) in (part, None)]
            if found:
                return found
        return []

    def _by_ending(self, count: int) -> dict[str, list[str]]:
        """The images by the last `count` names of their paths, with and without the suffix."""
        if count not in self._endings:
            endings = defaultdict(list)
            for folder, images in self.tree.image_folders.items():
                names = folded(folder).split("/") if folder else []
                if len(names) < count - 1:
                    continue
                start = "".join(name + "/" for name in names[len(names) - count + 1 :])
                for image in images:
                    ending = start + folded(image.rpartition("/")[2])
                    endings[ending].append(image)
                    endings[ending[: ending.rfind(".")]].append(image)
            self._endings[count] = endings
        return self._endings[count]

    @cached_property
    def _absolute_root(self) -> str:
        return os.path.abspath(self.tree.root).replace(os.sep, "/")  # noqa: PTH100 (links are not to be followed)


def _original_name(name: str) -> str:
    """The image's own name, from an address in Label Studio or from the name of the image's annotation file."""
    name = unquote(name.replace("?d=", "").partition("?")[0])  # /data/local-files/?d=pets/cat.jpg
    name = re.sub(r".*/upload/(\d+/)?[0-9a-f]{8}-", "", name)  # /data/upload/3/ab12cd34-cat.jpg
    return name.removesuffix(".xml")


# What must be equal, beside the name, for two files to be a pair. Each is tried on what the earlier ones left over.
_SCOPES: tuple[Callable[[Folder], Hashable], ...] = (
    lambda folder: folder,
    lambda folder: folder.subject,
    lambda folder: folder.part,
    lambda folder: None,
)


def pair(tree: Tree, images: Mapping[str, str], files: Mapping[str, str]) -> dict[str, str]:
    """Give each image the file that has its name, in the most alike folder. Both mappings give each file's name."""
    pairs: dict[str, str] = {}
    image_folders = set(map(folder_of, images)) - {""} if files else set()
    for scope in _SCOPES:
        names = set(files.values())
        images = {image: name for image, name in images.items() if name in names and image not in pairs}
        is_exact = scope is _SCOPES[0]
        images_by_key = _grouped(tree, images.items(), scope)
        for key, namesakes in _grouped(tree, files.items(), scope).items():
            candidates = images_by_key.get(key, [])
            if is_exact:
                for image in candidates:  # images/1.jpg and images_2/1.jpg have the same key
                    pairs[image] = _nearest(image, namesakes)
            elif len(candidates) == len(namesakes) == 1 and _may_pair(tree, candidates[0], namesakes[0], image_folders):
                pairs[candidates[0]] = namesakes[0]
        taken = set(pairs.values())
        files = {file: name for file, name in files.items() if file not in taken}
    return pairs


def _grouped(
    tree: Tree, names: Iterable[tuple[str, str]], scope: Callable[[Folder], Hashable]
) -> dict[Hashable, list[str]]:
    groups: dict[Hashable, list[str]] = defaultdict(list)
    for file, name in names:
        groups[scope(tree.folder(file)), name].append(file)
    return groups


def _nearest(image: str, files: list[str]) -> str:
    """The file whose folder's name is spelt most like that of the image's."""
    if len(files) == 1:
        return files[0]
    return max(files, key=lambda file: _likeness(folder_of(image), folder_of(file)))


@lru_cache(4096)
def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()


def _may_pair(tree: Tree, image: str, file: str, image_folders: set[str]) -> bool:
    """Files of different parts are no pair. Nor is a file that lies among other images: cat/1.txt and dog/1.jpg."""
    parts = {tree.part(image), tree.part(file)} - {None}
    return len(parts) < 2 and folder_of(file) not in image_folders
