"""The one standard of evidence for every task: what must be shown before a faster model replaces a slower one.

- The mean loss on new images is inside the budget with 90% confidence.
- No class loses more than twice the budget, give or take half an image.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vitrail.results.intervals import UNSEEN_MISTAKE, jackknife_reach, reach

_CONFIDENCE = 0.9
_CLASS_BUDGETS = 2


@dataclass(frozen=True)
class Drop:
    """An estimate of what a model loses, as a fraction of its metric, and how far above it the truth may lie."""

    mean: float
    reach_90: float  # with 90% confidence
    reach_975: float

    @classmethod
    def of_images(cls, losses: np.ndarray) -> "Drop":
        """From each image's own loss."""
        count = len(losses)
        variance = float(losses.var()) / max(count - 1, 1)
        return cls(float(losses.mean()), *(reach(variance, count, count, level) for level in (_CONFIDENCE, 0.975)))

    @classmethod
    def of_folds(cls, mean: float, folds: Sequence[float], images: int) -> "Drop":
        """From the loss on all the images, and with each fold of them left out."""
        return cls(mean, *(jackknife_reach(folds, images, level) for level in (_CONFIDENCE, 0.975)))

    def is_within(self, budget: float) -> bool:
        return self.mean + self.reach_90 <= budget

    def in_points(self) -> dict[str, float]:
        """With its 95% interval, for the report."""
        return {
            "points": 100 * self.mean,
            "low": 100 * (self.mean - self.reach_975),
            "high": 100 * (self.mean + self.reach_975),
        }


def spares_every_class(drops: np.ndarray, images: np.ndarray, budget: float) -> bool:
    """Whether no class pays for the others, given each one's mean loss and the number of images that have it."""
    return bool((drops * images <= _CLASS_BUDGETS * budget * images + UNSEEN_MISTAKE).all())


def images_needed(budget: float) -> int:
    """How many confirming images it takes to show that even a model that loses nothing is inside the budget."""
    return int(np.ceil(1.35 * UNSEEN_MISTAKE / budget))
