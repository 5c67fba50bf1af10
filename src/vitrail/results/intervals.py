"""Confidence intervals of figures.

`groups` has a number for each image. Copies of one picture share theirs, and count as one picture. A function that
measures a stream of answers reads its `groups` only after the last answer.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

_NORMAL_95 = 1.959964
_FOLDS = 20
UNSEEN_MISTAKE = 0.5  # the variance grows by (this / pictures)², so that a perfect score has a margin of error too


def as_groups(groups: Sequence[int], images: int) -> np.ndarray:
    """`groups` as an array. If it is empty, each image gets a group of its own."""
    return np.array(groups) if len(groups) else np.arange(images)


def effective_count(groups: np.ndarray) -> float:
    """The effective sample size (Kish, 1965)."""
    sizes = np.unique(groups, return_counts=True)[1]
    return float(sizes.sum() ** 2 / np.square(sizes).sum())


def wilson_interval(share: float, groups: np.ndarray) -> list[float]:
    """The 95% interval of the share of the images that were right."""
    weight = _NORMAL_95**2 / effective_count(groups)
    centre = share + weight / 2
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low = 0.0 if share == 0 else (centre - half) / (1 + weight)
    high = 1.0 if share == 1 else (centre + half) / (1 + weight)
    return [float(low), float(high)]


def leave_out_folds(figure: Callable[[np.ndarray], float], groups: np.ndarray) -> list[float]:
    """The `figure` of the images that a mask keeps, with each of up to 20 folds of pictures left out in turn."""
    folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
    count = int(folds.max()) + 1
    return [figure(folds != fold) for fold in range(count)] if count > 1 else []


def margin_of_error(variance: float, parts: int, pictures: float, confidence: float) -> float:
    """A one-sided margin, by Student's t. The `variance` of the figure was estimated from that many `parts`."""
    from scipy.special import stdtrit

    if parts < 2:
        return 1.0
    return float(stdtrit(parts - 1, confidence) * math.sqrt(variance + (UNSEEN_MISTAKE / pictures) ** 2))


def jackknife_margin(folds: Sequence[float], pictures: float, confidence: float) -> float:
    """The `margin_of_error` of a figure, from the values of `leave_out_folds`."""
    return margin_of_error((len(folds) - 1) * float(np.var(folds or [0])), len(folds), pictures, confidence)


def jackknife_figure(
    name: str, figure: Callable[[np.ndarray], float], groups: np.ndarray, main: bool = True
) -> dict[str, object]:
    """A figure from 0 to 1 and its 95% interval by the jackknife. The `main` one keeps its folds, for `optimize`."""
    value = figure(np.ones(len(groups), bool))
    folds = leave_out_folds(figure, groups)
    half = jackknife_margin(folds, effective_count(groups), 0.975)
    interval = [max(value - half, 0.0), min(value + half, 1.0)]
    return {name: value, "interval": interval, "_folds": folds} if main else {name: value, f"{name}_interval": interval}
