"""Which images to use where there is not time for all, and how often each comes in an epoch."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from vitrail.data.dataset import Sample

_TOLERATED_IMBALANCE = 3
_RARE = 0.2  # a class that a smaller share of the images holds is rare


def class_balanced_order(samples: Sequence[Sample], seed: int, turns: float = 3) -> tuple[Sample, ...]:
    """Shuffled by `seed`, then ordered so that each class has `turns` samples before any class has more."""
    counts: Counter[int] = Counter()
    ranked = []
    for place in np.random.default_rng(seed).permutation(len(samples)):
        classes = samples[place].classes or (-1,)  # images without a class count as one more class
        ranked.append((min(turns, *(counts[each] for each in classes)), samples[place]))
        counts.update(classes)
    return tuple(sample for _, sample in sorted(ranked, key=lambda pair: pair[0]))


def some_of(samples: Sequence[Sample], count: int) -> tuple[Sample, ...]:
    """A random choice of at most `count` samples."""
    return tuple(samples) if len(samples) <= count else class_balanced_order(samples, seed=0, turns=0)[:count]


def class_weights(samples: Sequence[Sample]) -> np.ndarray:
    """How much each sample should count, so that no class weighs less than a third of the largest."""
    counts = np.bincount([index for sample in samples for index in sample.classes], minlength=1)
    weights = np.maximum(counts.max() / _TOLERATED_IMBALANCE / np.maximum(counts, 1), 1)
    return np.array([max((weights[index] for index in sample.classes), default=1.0) for sample in samples])


def oversampled_epoch(samples: Sequence[Sample], random: np.random.Generator) -> np.ndarray:
    """Every index once, and those of rare classes again, until the classes have their `class_weights`."""
    extra = class_weights(samples) - 1
    count = min(int(extra.sum()), len(extra))
    repeats = random.choice(len(extra), count, p=extra / extra.sum()) if count else np.zeros(0, int)
    return random.permutation(np.concatenate([np.arange(len(extra)), repeats]))


def repeat_factors(samples: Sequence[Sample], base: float) -> np.ndarray:
    """How often each sample comes in an epoch: `base` times, or more if it holds a rare class (Gupta et al., 2019)."""
    counts = Counter(index for sample in samples for index in sample.classes)
    rarest = np.array([min((counts[index] for index in sample.classes), default=len(samples)) for sample in samples])
    return (base * np.sqrt(_RARE * len(samples) / rarest).clip(1, 8)).round().astype(int)
