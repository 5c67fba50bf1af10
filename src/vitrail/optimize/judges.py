"""What a model loses on some images, for the tasks that give no one class an image."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.inference.runner import Request, Runner
from vitrail.optimize.loss import interval

Pairs = list[tuple[Sample, Any]]

_FOLDS = 5
_STUDENT_95 = 2.78  # for five folds


class Judge(Protocol):
    metric: str

    def answer(self, runner: Runner, samples: Sequence[Sample]) -> Iterator[Any]: ...

    def drop(self, before: Pairs, after: Pairs) -> dict[str, float]:
        """The `points` of `metric` that are lost, and their 95% interval from `low` to `high`."""


class ByLabels:
    """A segmenter's mIoU or a detector's mAP."""

    def __init__(self, runner: Runner, dataset: Dataset, request: Request) -> None:
        self.task, self.metric = runner.task, "miou" if runner.spec.task == "segment" else "map"
        self.dataset, self.request = dataset, request

    def answer(self, runner: Runner, samples: Sequence[Sample]) -> Iterator[Any]:
        return runner.predict([sample.path for sample in samples], self.request)

    def drop(self, before: Pairs, after: Pairs) -> dict[str, float]:
        drop, *left_out = (self._scores(before) - self._scores(after)).tolist()
        reach = _STUDENT_95 * float(np.std(left_out)) * (_FOLDS - 1) ** 0.5  # the jackknife
        return {"points": drop, "low": drop - reach, "high": drop + reach}

    def _scores(self, pairs: Pairs) -> np.ndarray:
        """The metric on all the images, then with each fold left out."""
        parts = [[pair for index, pair in enumerate(pairs) if index % _FOLDS != fold] for fold in range(-1, _FOLDS)]
        return np.array([100 * self.task.measure(part, self.dataset)[self.metric] for part in parts])


class ByVectors:
    """The cosine of each vector with the original's. What all the images share is taken off, or it would flatter."""

    metric = "cosine"

    def answer(self, runner: Runner, samples: Sequence[Sample]) -> Iterator[Any]:
        return runner.embed([sample.path for sample in samples])

    def drop(self, before: Pairs, after: Pairs) -> dict[str, float]:
        both = np.array([[vector for _, vector in pairs] for pairs in (before, after)], np.float64)
        both -= both[0].mean(0)
        was, now = both / np.linalg.norm(both, axis=2, keepdims=True).clip(1e-12)
        return interval(np.square(was - now).sum(1) / 2, unseen=0)
