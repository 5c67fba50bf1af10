"""The one standard of evidence for every task: what must be shown before a faster model replaces a slower one.

- The mean loss on new images is inside the budget with 90% confidence.
- No class loses more than twice the budget, give or take half an image.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vitrail.results.intervals import UNSEEN_MISTAKE, jackknife_margin, margin_of_error

_LEVELS = (0.9, 0.975)
_CLASS_BUDGETS = 2
_T_QUANTILE = 1.35  # at least Student's t at 90%, from 14 images on


@dataclass(frozen=True)
class Drop:
    """An estimate of what a model loses, as a fraction of its metric, with its one-sided margins of error."""

    mean: float
    error_90: float  # at 90% confidence
    error_975: float  # at 97.5%, which gives the two-sided 95% interval

    @classmethod
    def of_images(cls, losses: np.ndarray) -> "Drop":
        """From each image's own loss."""
        count = len(losses)
        variance = float(losses.var()) / max(count - 1, 1)
        errors = (margin_of_error(variance, count, count, level) for level in _LEVELS)
        return cls(float(losses.mean()), *errors)

    @classmethod
    def of_folds(cls, mean: float, folds: Sequence[float], images: int) -> "Drop":
        """From the loss on all the images, and with each fold of them left out."""
        return cls(mean, *(jackknife_margin(folds, images, level) for level in _LEVELS))

    def is_within(self, budget: float) -> bool:
        return self.mean + self.error_90 <= budget

    def in_points(self) -> dict[str, float]:
        """With its 95% interval, for the report."""
        return {
            "points": 100 * self.mean,
            "low": 100 * (self.mean - self.error_975),
            "high": 100 * (self.mean + self.error_975),
        }


def spares_every_class(drops: np.ndarray, images: np.ndarray, budget: float) -> bool:
    """Whether each class's mean drop is within its limit, given the number of images that have the class."""
    return bool((drops * images <= _CLASS_BUDGETS * budget * images + UNSEEN_MISTAKE).all())


def images_needed(budget: float) -> int:
    """How many confirming images it takes to show that even a model that loses nothing is inside the budget."""
    return int(np.ceil(_T_QUANTILE * UNSEEN_MISTAKE / budget))
