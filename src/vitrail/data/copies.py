"""Grouping the files that show one picture: files saved again, shifted crops, bursts and video frames.

Near copies are much more like each other than like anything else in the data. Things that merely look alike are not:
they shade into each other. So a group is a cluster, by single linkage, with a clear gap around it.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from vitrail.data.dataset import Sample
from vitrail.data.neighbours import nearest_pairs
from vitrail.data.prefetch import prefetch
from vitrail.data.thumbnails import descriptors, dissimilarity, fingerprints, thumbnail
from vitrail.errors import UnreadableImage
from vitrail.progress import track
from vitrail.spec import Preprocess

Distance = Callable[[np.ndarray], np.ndarray]  # from pairs of rows (P, 2) to a number each, about 0 to 1

_PIXEL_LIMIT = 0.25  # the greatest dissimilarity of thumbnails that are copies
_VECTOR_LIMIT = 0.15  # the greatest cosine distance of a backbone's vectors of copies
_GAP = 3  # everything outside a group is this many times further away than its members are from each other
_SMALLEST_DISTANCE = 0.002  # smaller ones are rounding noise
_SAME_SHOT = 0.005  # thumbnails this close are copies even if their labels differ
_DISTINCTIVE = 0.15  # a fingerprint tells a picture from those that are this far away
_UNRELATED = 0.4  # pictures this far apart show different scenes
_NEIGHBOURS = 3
_CHUNK = 128  # thumbnails that are worked on at once


class Marks(NamedTuple):
    """What a file can be recognised by, also after its picture was saved again."""

    file_hash: int
    pixel_hash: int
    fingerprint: int
    distinctive: bool  # whether nothing in the data but its own copies resembles it


@dataclass(frozen=True)
class Copies:
    groups: Mapping[Path, int]  # copies of one picture share a number
    marks: Mapping[Path, Marks]  # of each readable file


class Thumbnail(NamedTuple):
    pixels: np.ndarray
    pixel_hash: int
    file_hash: int


def find_copies(samples: Sequence[Sample], preprocess: Preprocess | None = None) -> Copies:
    """Compare the pictures by their pixels. An unreadable file is a group of its own: whoever needs it reports it."""
    paths = dict.fromkeys(sample.path for sample in samples)
    return group_copies(samples, dict(track(read_thumbnails(paths, preprocess), "Looking for copies", len(paths))))


def read_thumbnails(paths: Iterable[Path], preprocess: Preprocess | None) -> Iterator[tuple[Path, Thumbnail | None]]:
    def read(path: Path) -> tuple[Path, Thumbnail | None]:
        try:
            return path, Thumbnail(*thumbnail(path, preprocess), file_hash(path))
        except UnreadableImage:
            return path, None

    return prefetch(read, paths)


def file_hash(path: Path) -> int:
    """0 for a file that cannot be read. Whoever needs its picture reports that."""
    try:
        if not path.is_file():
            return 0
        with path.open("rb") as file:
            return int.from_bytes(hashlib.file_digest(file, "sha256").digest()[:8])
    except OSError:
        return 0


def group_copies(samples: Sequence[Sample], thumbnail_of: Mapping[Path, Thumbnail | None]) -> Copies:
    """`find_copies`, from the result of `read_thumbnails`."""
    labels = {sample.path: _label(sample) for sample in samples}
    groups = {path: number for number, path in enumerate(labels)}
    readable = {path: found for path in labels if (found := thumbnail_of[path])}
    distinct: dict[int, tuple[Path, np.ndarray]] = {}
    for path, found in readable.items():
        distinct.setdefault(found.pixel_hash, (path, found.pixels))
    if not distinct:
        return Copies(groups, {})
    paths = [path for path, _ in distinct.values()]
    thumbnails = np.stack([small for _, small in distinct.values()])

    def distance(pairs: np.ndarray) -> np.ndarray:
        return _in_chunks(lambda chunk: dissimilarity(*thumbnails[chunk.T]), pairs)

    vectors = _in_chunks(descriptors, thumbnails)
    links = _links(_unit(vectors - vectors.mean(0)), distance, _PIXEL_LIMIT)
    clusters, gaps = _clusters(links, [labels[path] for path in paths], _PIXEL_LIMIT, _UNRELATED)
    prints = _in_chunks(fingerprints, thumbnails).tolist()
    rows = {pixel_hash: row for row, pixel_hash in enumerate(distinct)}
    joined = {}
    marks = {}
    for path, found in readable.items():
        row = rows[found.pixel_hash]
        joined[path] = groups[paths[clusters[row]]]
        marks[path] = Marks(found.file_hash, found.pixel_hash, prints[row], gaps[row] > _DISTINCTIVE)
    return Copies(groups | joined, marks)


def with_similar_vectors(copies: Copies, vectors: Mapping[Sample, np.ndarray]) -> Copies:
    """Also join the groups whose vectors from a backbone nearly coincide, as for zoomed crops or a moving subject."""
    one_of_each = {copies.groups[sample.path]: sample for sample in vectors}
    numbers = list(one_of_each)
    units = _unit(np.stack([vectors[sample] for sample in one_of_each.values()]))
    links = _links(units, lambda pairs: 1 - np.einsum("pd,pd->p", *units[pairs.T]), _VECTOR_LIMIT)
    clusters, _ = _clusters(links, [_label(sample) for sample in one_of_each.values()], _VECTOR_LIMIT, np.inf)
    joined = {number: numbers[cluster] for number, cluster in zip(numbers, clusters, strict=True)}
    return replace(copies, groups={path: joined.get(number, number) for path, number in copies.groups.items()})


def _links(vectors: np.ndarray, distance: Distance, limit: float) -> dict[tuple[int, int], float]:
    """The distances that matter to single linkage. Each cluster tries its nearest few neighbours, while it grows."""
    sets = DisjointSet(range(len(vectors)))
    links: dict[tuple[int, int], float] = {}
    grown = list(range(len(vectors)))
    while grown:
        roots = np.array([sets[row] for row in range(len(vectors))])
        tried: Counter[int] = Counter()
        new: dict[tuple[int, int], None] = {}
        for row, other in nearest_pairs(vectors, roots, np.isin(roots, roots[grown]), _NEIGHBOURS).tolist():
            pair = min(row, other), max(row, other)
            if pair not in links and tried[sets[row]] < _NEIGHBOURS + sets.subset_size(row) // 4:
                tried[sets[row]] += 1
                new[pair] = None
        if new:
            links.update(zip(new, distance(np.array(list(new))).tolist(), strict=True))
        grown = [pair[0] for pair in new if links[pair] < limit and sets.merge(*pair)]
    return links


def _clusters(
    links: Mapping[tuple[int, int], float], labels: Sequence[Hashable], limit: float, unrelated: float
) -> tuple[list[int], list[float]]:
    """For each row, one row that stands for its group, and the distance from that group to the nearest other.

    Pictures that are further apart than `unrelated` show different scenes.
    """
    totals = Counter(labels)
    sets = DisjointSet(range(len(labels)))
    longest = [_SMALLEST_DISTANCE] * len(labels)  # link of each cluster, under its root
    disputed = [0] * len(labels)  # how many of its links join different labels
    groups = list(range(len(labels)))
    gaps = [1.0] * len(labels)

    def close(root: int, gap: float) -> None:
        """The cluster is complete, and `gap` away from the rest. If it is a group, it replaces those inside it."""
        size = sets.subset_size(root)
        if size == 1:
            gaps[root] = gap
        elif longest[root] < min(limit, gap / _GAP) and disputed[root] < size / 2:
            members = sets.subset(root)
            if not _is_fixed_camera([labels[row] for row in members], totals, gap > unrelated):
                for row in members:
                    groups[row] = root
                    gaps[row] = gap

    for (first, second), length in sorted(links.items(), key=lambda link: link[1]):
        roots = {sets[first], sets[second]}
        if len(roots) == 2:
            for root in roots:
                close(root, length)
            sets.merge(first, second)
            is_disputed = labels[first] != labels[second] and length > _SAME_SHOT
            disputed[sets[first]] = is_disputed + sum(disputed[root] for root in roots)
            longest[sets[first]] = max(length, _SMALLEST_DISTANCE)
    for root in {sets[row] for row in range(len(labels))}:
        close(root, 1.0)
    return groups, gaps


def _is_fixed_camera(labels: Sequence[Hashable], totals: Counter[Hashable], has_own_scene: bool) -> bool:
    """Whether a cluster with these labels is many things before one background, and not one picture.

    That is so if it is a large part of the data and its labels differ, or if it is most of its class and other
    pictures show the same scene. A class that is one video of a scene of its own is one picture.
    """
    share = len(labels) / totals.total()
    commonest, count = Counter(labels).most_common(1)[0]
    if count < 0.9 * len(labels):
        return share > (0.1 if len(labels) > 8 else 0.5)
    is_one_video = has_own_scene and share < 0.8 and len(totals) > 1
    return count > max(totals[commonest] / 2, 2) and not is_one_video


def _label(sample: Sample) -> Hashable:
    """What the annotation says that the picture shows."""
    return sample.classes if sample.boxes is None else tuple(sorted(sample.boxes.classes.tolist()))


def _in_chunks(function: Callable[[np.ndarray], np.ndarray], rows: np.ndarray) -> np.ndarray:
    chunks = (rows[start : start + _CHUNK] for start in range(0, len(rows), _CHUNK))
    return np.concatenate(list(prefetch(function, chunks)))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
