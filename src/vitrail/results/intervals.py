"""How far a figure may be off, given how few pictures it comes from.

`groups` has a number for each image. Copies of one picture share theirs, and count as one picture.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

_NORMAL_95 = 1.959964
_FOLDS = 20
_UNSEEN_MISTAKE = 0.5  # of a picture, added to the variance: a few pictures without a mistake prove nothing


def effective_count(groups: Sequence[int] | np.ndarray) -> float:
    """How many independent images these are worth (Kish, 1965)."""
    sizes = np.unique(groups, return_counts=True)[1]
    return float(sizes.sum() ** 2 / np.square(sizes).sum())


def wilson_interval(share: float, groups: Sequence[int] | np.ndarray) -> list[float]:
    """The 95% interval of the `share` of the images that were right."""
    weight = _NORMAL_95**2 / effective_count(groups)
    centre = share + weight / 2
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    return [min(max((centre - reach) / (1 + weight), 0.0), share), max(min((centre + reach) / (1 + weight), 1.0), share)]


def leave_out_folds(figure: Callable[[np.ndarray], float], groups: Sequence[int] | np.ndarray) -> list[float]:
    """The `figure` of the images that a mask keeps, with each of up to 20 folds of pictures left out in turn."""
    folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
    count = int(folds.max()) + 1
    return [figure(folds != fold) for fold in range(count)] if count > 1 else []


def jackknife_reach(values: Sequence[float] | np.ndarray, pictures: float, confidence: float) -> float:
    """How far above its estimate the true figure lies at most, with that `confidence`, from `leave_out_folds`."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return 1.0
    variance = (len(values) - 1) * np.var(values) + (_UNSEEN_MISTAKE / pictures) ** 2
    return float(stdtrit(len(values) - 1, confidence) * math.sqrt(variance))


def with_interval(
    name: str, figure: Callable[[np.ndarray], float], groups: Sequence[int] | np.ndarray, main: bool = True
) -> dict[str, object]:
    """A figure from 0 to 1 and its 95% interval by the jackknife. The `main` one keeps its folds, for `optimize`."""
    value = figure(np.ones(len(groups), bool))
    folds = leave_out_folds(figure, groups)
    reach = jackknife_reach(folds, effective_count(groups), 0.975)
    interval = [max(value - reach, 0.0), min(value + reach, 1.0)]
    return {name: value, "interval": interval, "_folds": folds} if main else {name: value, f"{name}_interval": interval}
