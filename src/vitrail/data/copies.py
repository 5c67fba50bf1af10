"""Finding the files that show the same picture, even where it was compressed again, resized, turned or mirrored."""

import hashlib
from collections.abc import Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from vitrail.data.decode import open_image
from vitrail.data.prefetch import prefetch
from vitrail.errors import UnreadableImage
from vitrail.progress import track

_SIDE = 18  # of a thumbnail: three blocks of six
_MOST_LEVELS, _MOST_CONTRAST = 8, 0.4  # no pixel of a copy's thumbnail is further off, in levels and in deviations
_MOST_VERSIONS = 8  # more pictures than this that look the same are of one scene, as from a fixed camera


class Thumbnail(NamedTuple):
    pixels: np.ndarray  # grey
    detail: int  # how many of them along a side can be trusted: in a small picture the rest is mostly the compression's


def originals(paths: Sequence[Path]) -> dict[Path, Hashable]:
    """For each file, a value that it shares with its copies and with no other."""
    digests: dict[Path, Hashable] = {path: path for path in paths}  # whoever needs an unreadable one reports it
    thumbnails = {}
    for path, seen in zip(paths, track(prefetch(_look, paths), "Looking for copies", len(paths)), strict=True):
        if seen:
            digests[path], thumbnails[seen[0]] = seen
    groups = dict(zip(thumbnails, _groups(list(thumbnails.values())), strict=True)) if thumbnails else {}
    return {path: groups.get(digest, digest) for path, digest in digests.items()}


def _look(path: Path) -> tuple[Hashable, Thumbnail] | None:
    """A digest of the pixels, and a thumbnail."""
    try:
        picture = open_image(path, at_least=(2 * _SIDE, 2 * _SIDE))
    except UnreadableImage:
        return None
    small = picture.image.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, picture.box)
    detail = min(max(min(picture.size) // 4, 4), _SIDE)
    return hashlib.sha256(picture.image.tobytes()).digest(), Thumbnail(np.asarray(small), detail)


def _groups(thumbnails: list[Thumbnail]) -> list[int]:
    """A number for each thumbnail. Each is compared only with the few whose nine blocks are most nearly as bright."""
    from scipy.cluster.hierarchy import DisjointSet
    from scipy.spatial import KDTree

    count, (pixels, details) = len(thumbnails), map(np.array, zip(*thumbnails, strict=True))
    blocks = np.sort(pixels.reshape(count, 3, _SIDE // 3, 3, -1).mean((2, 4)).reshape(count, 9))
    _, nearest = KDTree(blocks).query(blocks, _MOST_VERSIONS + 1, distance_upper_bound=_MOST_LEVELS)
    sets = DisjointSet(range(count))
    for index, others in enumerate(nearest):
        others = others[(others < count) & (others != index)]
        if len(others):
            own, blurs = pixels[index], np.stack([_blur(min(details[index], detail)) for detail in details[others]])
            poses = np.stack([np.rot90(face, turns) for face in (own, own.T) for turns in range(4)])
            mine, theirs = (blurs @ each @ blurs.mT for each in (poses[:, None], pixels[others]))
            gaps = np.abs(mine - theirs).max((2, 3)).min(0)
            for other in others[gaps < np.minimum(_MOST_LEVELS, _MOST_CONTRAST * theirs.std((1, 2)))].tolist():
                sets.merge(index, other)
    return [sets[index] if sets.subset_size(index) <= _MOST_VERSIONS else index for index in range(count)]


@cache
def _blur(detail: int) -> np.ndarray:
    """The matrix that shrinks a column of a thumbnail to `detail` pixels, and enlarges it again."""
    shrunk = Image.fromarray(np.eye(_SIDE, dtype=np.float32)).resize((_SIDE, detail), Image.Resampling.BILINEAR)
    return np.asarray(shrunk.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
