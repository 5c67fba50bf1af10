"""Which images to use where there is not time for all, and how much each counts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from vitrail.data.dataset import Sample

_TOLERATED_IMBALANCE = 3


def by_need(samples: Sequence[Sample], seed: int, turns: float = 3) -> tuple[Sample, ...]:
    """Shuffled by `seed`. The classes first take `turns`, so that any beginning holds them all."""
    seen: Counter[int] = Counter()
    ranked = []
    for place in np.random.default_rng(seed).permutation(len(samples)):
        classes = samples[place].classes or (-1,)  # showing nothing is a class too
        ranked.append((min(turns, *(seen[each] for each in classes)), samples[place]))
        seen.update(classes)
    return tuple(sample for _, sample in sorted(ranked, key=lambda pair: pair[0]))


def some_of(samples: Sequence[Sample], count: float, every_class: bool) -> tuple[Sample, ...]:
    """At most `count` samples: with `every_class` as many of each as there are, or else in the data's proportions."""
    if len(samples) <= count:
        return tuple(samples)
    return by_need(samples, seed=0, turns=count if every_class else 0)[: int(count)]


def rarity(samples: Sequence[Sample]) -> np.ndarray:
    """How much each sample should count, so that no class weighs less than a third of the largest."""
    counts = np.bincount([index for sample in samples for index in sample.classes], minlength=1)
    lift = np.maximum(counts.max() / _TOLERATED_IMBALANCE / np.maximum(counts, 1), 1)
    return np.array([max((lift[index] for index in sample.classes), default=1.0) for sample in samples])
