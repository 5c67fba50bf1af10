"""The folders images and masks."""

import logging
import re
from pathlib import Path

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.labels import Numbering, some
from vitrail.data.layouts.names import class_names
from vitrail.data.layouts.tree import IMAGE_FOLDERS, MASK_FOLDERS, Tree
from vitrail.data.masks import IGNORED, mask_values
from vitrail.data.prefetch import prefetch
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.progress import track

log = logging.getLogger(__name__)

_KINDS = IMAGE_FOLDERS | MASK_FOLDERS | {"labels", "annotations"}
_MASK_ENDING = re.compile(r"[_.-](masks?|labels?|seg|segmentation|gt)$")


def read(tree: Tree) -> Dataset | None:
    pairs = _pairs(tree)
    if not pairs:
        return None
    counts = {}  # of each value in each mask: what the values mean is decided for all masks at once
    for pair, found in zip(pairs, track(prefetch(_count, pairs), "Checking masks", len(pairs)), strict=True):
        if found is not None:
            counts[pair] = found
    if not counts:
        return Dataset("segment")
    total = np.sum(list(counts.values()), axis=0)
    names, names_file = class_names(tree)
    if len(names) == 1:
        names = {0: "background", 1: next(iter(names.values()))}
    if _is_black_and_white(total):
        if len(names) > 2:
            raise VitrailError(f"the masks are black and white, but {names_file} lists {len(names)} classes")
        dark, light = [names[index] for index in sorted(names)] or ("background", "foreground")
        names = {value: light if value > 127 else dark for value in range(256)}
    elif names:
        names.pop(IGNORED, None)
        _check_named(names, names_file, counts)
    else:
        values = np.flatnonzero(total[:IGNORED]).tolist()
        are_indices = values[-1] < 2 * len(values)  # and not grey levels, such as 0, 100 and 200
        names = {value: str(value) for value in (range(values[-1] + 1) if are_indices else values)}
        log.info("There is no classes.txt, so the classes are named by their values: %s", some(names))
    labels = Numbering()
    table = np.array([labels[names[value]] if value in names else IGNORED for value in range(256)])
    samples = [
        Sample(image, tuple(sorted(set(table[found > 0].tolist()) - {IGNORED})), mask)
        for (image, mask), found in counts.items()
    ]
    return Dataset("segment", tuple(labels), tuple(samples), mask_classes=tuple(table.tolist()))


def _pairs(tree: Tree) -> list[tuple[Path, Path]]:
    images, masks = [], {}
    for file in tree.images:
        # The outermost such folder decides: images/mask/ is a class of photos.
        kind = next((name.lower() for name in tree.folders(file) if name.lower() in _KINDS), None)
        if kind in IMAGE_FOLDERS:
            images.append(file)
        elif kind:
            key = tree.key(file)
            masks[key] = file
            masks.setdefault((*key[:-1], _MASK_ENDING.sub("", key[-1])), file)
    if not images or not masks:
        return []
    pairs = [(image, masks[key]) for image in images if (key := tree.key(image)) in masks]
    if not pairs:
        mask = next(iter(masks.values()))
        if not MASK_FOLDERS & {name.lower() for name in tree.folders(mask)}:
            return []
        raise VitrailError(f"no mask has the name of an image: compare {images[0]} with {mask}")
    if bare := [image for image in images if tree.key(image) not in masks and tree.part(image) != "test"]:
        log.warning("Left out the images that have no mask: %s", some(bare, 3))
    return pairs


def _count(pair: tuple[Path, Path]) -> np.ndarray | None:
    try:
        return np.bincount(mask_values(pair[1], pair[0]).ravel(), minlength=256)
    except UnreadableImage as error:
        log.warning("Left out an image: %s", error)
        return None


def _is_black_and_white(total: np.ndarray) -> bool:
    """Only 0 and 255, or nearly so where edges were smoothed or the masks saved as JPEG."""
    smoothed = np.count_nonzero(total[128:IGNORED]) > 2 and total[32:224].sum() < 0.1 * total.sum()
    return bool(total[IGNORED] and (not total[1:IGNORED].any() or (smoothed and total[224:IGNORED].any())))


def _check_named(names: dict[int, str], file: Path | None, counts: dict[tuple[Path, Path], np.ndarray]) -> None:
    if max(names, default=0) > IGNORED:
        raise VitrailError(f"{file} lists {len(names)} classes, and a mask holds at most {IGNORED}")
    unused = set(names)
    for (_, mask), found in counts.items():
        values = set(np.flatnonzero(found[:IGNORED]).tolist())
        if unknown := values - names.keys():
            raise VitrailError(
                f"{mask} holds the value {min(unknown)}, but {file} names only {min(names)} to {max(names)}: "
                f"add the class there, or use {IGNORED} for pixels to ignore"
            )
        unused -= values
    if unused:
        log.warning("%s lists classes that no mask holds: %s", file, some(names[value] for value in sorted(unused)))
