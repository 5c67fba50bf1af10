"""Setting validation images aside."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from vitrail.data.dataset import Dataset


def split(
    dataset: Dataset,
    groups: Mapping[Path, int],
    seed: int,
    fraction: float = 0.15,
    learnt: Collection[Path] = (),
    held_out: Collection[Path] = (),
) -> Dataset:
    """The data set with a `val` that shares no group of copies with `train`, nor with the images already `learnt`.

    A given `val` loses the images that do. If none remains, `fraction` of each class moves from `train` to `val`,
    starting with the images that were `held_out` before. `val` is empty if no class can spare a picture.
    """
    barred = {groups[path] for path in learnt}
    trained = barred | {groups[sample.path] for sample in dataset.train}
    train = dataset.train
    val = tuple(sample for sample in dataset.val if groups[sample.path] not in trained)
    if not val:
        aside = _set_aside(dataset, groups, seed, fraction, barred, {groups[path] for path in held_out})
        train = tuple(sample for sample in dataset.train if groups[sample.path] not in aside)
        val = tuple(sample for sample in dataset.train if groups[sample.path] in aside)
    return replace(dataset, train=train, val=val)


def _set_aside(
    dataset: Dataset, groups: Mapping[Path, int], seed: int, fraction: float, barred: set[int], preferred: set[int]
) -> set[int]:
    """A group with several classes counts for its rarest, and every class keeps a group in `train`."""
    classes: dict[int, set[int]] = defaultdict(set)
    for sample in dataset.train:
        classes[groups[sample.path]].update(sample.classes)
    sizes = Counter(groups[sample.path] for sample in dataset.train)
    in_train = Counter(index for held in classes.values() for index in held)
    by_rarest_class = defaultdict(list)
    for group, held in classes.items():
        by_rarest_class[min(sorted(held), key=in_train.__getitem__, default=-1)].append(group)

    generator = random.Random(seed)
    aside: set[int] = set()
    for candidates in by_rarest_class.values():
        generator.shuffle(candidates)
        half = sum(sizes[group] for group in candidates) / 2  # a group with more images than this goes last
        candidates.sort(key=lambda group: (sizes[group] > half, group not in preferred))
        goal = len(aside) + min(max(round(fraction * len(candidates)), 1), len(candidates) - 1)
        for group in candidates:
            if len(aside) < goal and group not in barred and all(in_train[index] > 1 for index in classes[group]):
                aside.add(group)
                in_train.subtract(classes[group])
    return aside
