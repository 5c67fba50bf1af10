"""One folder a class."""

import logging

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.labels import Numbering, some
from vitrail.data.layouts.tree import IMAGE_FOLDERS, Tree, part_named

log = logging.getLogger(__name__)

Folders = tuple[str, ...]


def read(tree: Tree) -> Dataset | None:
    folders = [tree.folders(image) for image in tree.images]
    meaning = _classes(set(folders))
    if not meaning:
        return None
    labels, samples, stray = Numbering(), [], []
    for image, held_in in zip(tree.images, folders, strict=True):
        if held_in in meaning:
            part, label = meaning[held_in]
            tree.assign([image], part)
            samples.append(Sample(image, (labels[label],)))
        elif part_named(*held_in) != "test":
            stray.append(image)
    if stray:
        log.warning("Left out the images that are in no class's folder: %s", some(stray, 3))
    return Dataset("classify", tuple(labels), tuple(samples))


def _classes(folders: set[Folders], depth: int = 0, part: str | None = None) -> dict[Folders, tuple[str | None, str]]:
    """The part and the class of each folder that holds images, reading its names from `depth` on."""
    below = {folder for folder in folders if len(folder) > depth}
    names = {folder[depth] for folder in below}
    filled = {folder[depth] for folder in below if len(folder) == depth + 1}  # these hold images themselves
    parts = {name: found for name in names if (found := part_named(name))}
    others = names - parts.keys()
    # "train" may be a vehicle, and "valid" the opposite of "invalid".
    nested = {folder[depth] for folder in below if len(folder) > depth + 1}
    is_split = not others or {"train", "val"} <= set(parts.values()) or (nested & parts.keys() and others <= filled)
    if part is None and parts and is_split:
        beside = set() if "train" in parts.values() else {folder for folder in below if folder[depth] in others}
        meaning = _classes(beside, depth, "train")
        for name, found in parts.items():
            meaning |= _classes({folder for folder in below if folder[depth] == name}, depth + 1, found)
        return meaning
    if len(names) == 1:
        (name,) = names
        wraps = part is None or name.lower() in IMAGE_FOLDERS or part_named(name) == part
        if wraps and not filled:  # as archives unpack
            return _classes(below, depth + 1, part)
        if name.lower() in IMAGE_FOLDERS:
            return {}
    return {
        folder: (part or ("test" if parts.get(folder[depth]) == "test" else None), folder[depth]) for folder in below
    }
