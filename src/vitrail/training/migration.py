"""Resuming a run of format 1, which stored neither its plan nor its split.

The split is made again as format 1 made it, since otherwise a validation image might be one that the run has learnt.
So the rules for copies in this file must not change.
"""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import KDTree

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import open_image
from vitrail.data.prefetch import prefetch
from vitrail.data.split import split
from vitrail.errors import UnreadableImage
from vitrail.training.options import Options

_NAMES = {"gmacs": "gmacs", "tokenizer": "tokenizer", "room": "cache bytes", "time for": "affordable epochs"}
_SIDE = 18  # of a thumbnail
_MAX_LEVELS = 8  # by which a pixel of a copy's thumbnail differs
_MAX_COPIES = 8  # of one picture


def upgraded(old: dict[str, Any], dataset: Dataset, options: Options) -> dict[str, Any]:
    """The decisions of a run of format 1, in the form of format 2."""
    plan: dict[str, Any] = {name: old[name] for name in ("size", "frozen", "batch") if name in old}
    counts = {"copies": None, "views": old.get("views")}
    decisions = {name: old[old_name] for old_name, name in _NAMES.items() if old_name in old}
    decisions |= {"plan": plan, "counts": counts, "pixels": {}, "split": _split(dataset, options.seed)}
    decisions["head"] = 0  # the one on the last block
    if "tune" in old:
        accuracy = 0.0 if old["tune"] == "full" else 0.95  # one that leads to the same choice
        decisions["accuracies"] = (accuracy, accuracy)
    if options.minutes and "epochs" in old:
        plan["strength"] = min(old["epochs"] / 200, 1.0)
    if options.minutes and "validation" in old:
        plan["validation_images"] = max(int(old["validation"]), 50)
    return decisions


def _split(dataset: Dataset, seed: int) -> list[list[int]]:
    """The places of the training and of the validation samples."""
    places = list(range(len(dataset.train) + len(dataset.val)))
    if dataset.val:
        return [places[: len(dataset.train)], places[len(dataset.train) :]]
    groups = _groups(list(dict.fromkeys(sample.path for sample in dataset.train)))
    classes: dict[Path, set[int]] = defaultdict(set)
    for sample in dataset.train:
        classes[groups[sample.path]].update(sample.classes)
    # Format 1 took no account of a group's size, so each group is split as one sample.
    pictures = tuple(Sample(path, tuple(held)) for path, held in classes.items())
    numbers = {path: number for number, path in enumerate(classes)}
    val = {sample.path for sample in split(Dataset(dataset.task, train=pictures), numbers, seed).val}
    is_val = np.array([groups[sample.path] in val for sample in dataset.train])
    return [np.flatnonzero(~is_val).tolist(), np.flatnonzero(is_val).tolist()]


def _groups(paths: Sequence[Path]) -> dict[Path, Path]:
    """For each file, the one that stands for its group of copies."""
    groups = {path: path for path in paths}
    first_with: dict[Hashable, Path] = {}
    thumbnails = {}
    for path, found in zip(paths, prefetch(_thumbnail, paths), strict=True):
        if found:
            groups[path] = first_with.setdefault(found[0], path)
            thumbnails[groups[path]] = found[1:]
    if not thumbnails:
        return groups
    distinct = list(thumbnails)
    pixels, details = map(np.array, zip(*thumbnails.values(), strict=True))
    blocks = np.sort(pixels.reshape(len(pixels), 3, _SIDE // 3, 3, -1).mean((2, 4)).reshape(-1, 9))
    _, nearest = KDTree(blocks).query(blocks, _MAX_COPIES + 1, distance_upper_bound=_MAX_LEVELS)
    sets = DisjointSet(distinct)
    for row, others in enumerate(nearest):
        poses = np.stack([np.rot90(face, turns) for face in (pixels[row], pixels[row].T) for turns in range(4)])
        for other in others[(others < len(pixels)) & (others != row)]:
            blur = _blur(min(details[row], details[other]))
            theirs = blur @ pixels[other] @ blur.T
            if np.abs(blur @ poses @ blur.T - theirs).max((1, 2)).min() < min(_MAX_LEVELS, 0.4 * theirs.std()):
                sets.merge(distinct[row], distinct[other])
    joined = {path: sets[path] for path in distinct if sets.subset_size(path) <= _MAX_COPIES}
    return {path: joined.get(group, group) for path, group in groups.items()}


def _thumbnail(path: Path) -> tuple[bytes, np.ndarray, int] | None:
    """A hash of the pixels, a thumbnail, and how many of its pixels along a side hold real detail."""
    try:
        picture = open_image(path, (2 * _SIDE, 2 * _SIDE))
    except UnreadableImage:
        return None
    small = picture.image.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, picture.box)
    detail = min(max(min(picture.size) // 4, 4), _SIDE)
    return hashlib.sha256(picture.image.tobytes()).digest(), np.asarray(small), detail


@cache
def _blur(detail: int) -> np.ndarray:
    """The matrix that shrinks a column of a thumbnail to `detail` pixels, and enlarges it again."""
    shrunk = Image.fromarray(np.eye(_SIDE, dtype=np.float32)).resize((_SIDE, detail), Image.Resampling.BILINEAR)
    return np.asarray(shrunk.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
