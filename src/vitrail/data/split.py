"""Setting validation images aside."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace

from vitrail.data.copies import originals
from vitrail.data.dataset import Dataset


def split(dataset: Dataset, seed: int, fraction: float = 0.15) -> Dataset:
    """Move `fraction` of each class to `val`, unless there is one. Copies of a picture stay together.

    A picture with several classes counts for its rarest, and every class keeps a picture in `train`.
    """
    if dataset.val:
        return dataset
    picture_of = originals(list(dict.fromkeys(sample.path for sample in dataset.train)))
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
