"""Setting validation images aside."""

import hashlib
import random
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from vitrail.data.dataset import Dataset
from vitrail.data.decode import open_image, opened
from vitrail.data.prefetch import prefetch
from vitrail.errors import UnreadableImage
from vitrail.progress import track


def split(dataset: Dataset, seed: int, fraction: float = 0.15) -> Dataset:
    """Move `fraction` of each class to `val`, unless there is one. Copies of a picture stay together.

    A picture with several classes counts for its rarest, and every class keeps a picture in `train`.
    """
    if dataset.val:
        return dataset
    picture_of = _fingerprints(list(dict.fromkeys(sample.path for sample in dataset.train)))
    classes: dict[Hashable, set[int]] = defaultdict(set)
    for sample in dataset.train:
        classes[picture_of[sample.path]].update(sample.classes)
    in_train = Counter(index for held in classes.values() for index in held)
    strata = defaultdict(list)
    for picture, held in classes.items():
        strata[min(sorted(held), key=in_train.__getitem__, default=-1)].append(picture)

    generator = random.Random(seed)
    aside: set[Hashable] = set()
    for pictures in strata.values():
        generator.shuffle(pictures)
        goal = len(aside) + min(max(round(fraction * len(pictures)), 1), len(pictures) - 1)
        for picture in pictures:
            if len(aside) < goal and all(in_train[index] > 1 for index in classes[picture]):
                aside.add(picture)
                in_train.subtract(classes[picture])
    return replace(
        dataset,
        train=tuple(sample for sample in dataset.train if picture_of[sample.path] not in aside),
        val=tuple(sample for sample in dataset.train if picture_of[sample.path] in aside),
    )


def _fingerprints(paths: list[Path]) -> dict[Path, Hashable]:
    """Equal for equal pixels. JPEGs are not decoded, unless a file of another format has their size."""
    headers = dict(zip(paths, track(prefetch(_header, paths), "Looking for copies", len(paths)), strict=True))
    count = Counter(sides for sides, _ in headers.values())
    mixed = {sides for sides, stream in headers.values() if sides and not stream and count[sides] > 1}
    decoded = [path for path in paths if headers[path][0] in mixed]
    pixels = dict(zip(decoded, track(prefetch(_pixels, decoded), "Comparing pixels", len(decoded)), strict=True))
    return {path: pixels.get(path) or headers[path][1] or path for path in paths}


def _header(path: Path) -> tuple[tuple[int, ...], bytes | None]:
    """The sides, in either orientation, and for a JPEG a digest of the compressed data behind its metadata."""
    try:
        with opened(path) as file:
            stream = getattr(file, "fp", None) if file.format in ("JPEG", "MPO") else None
            return tuple(sorted(file.size)), hashlib.file_digest(stream, "sha256").digest() if stream else None
    except UnreadableImage:  # whoever reads its pixels reports it
        return (), None


def _pixels(path: Path) -> bytes | None:
    try:
        return hashlib.sha256(open_image(path).image.tobytes()).digest()
    except UnreadableImage:
        return None
