"""Measuring the drop between a model's answers and those of a faster form of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from vitrail.data.dataset import Sample
from vitrail.inference.runner import Runner
from vitrail.optimize.evidence import Drop, spares_every_class
from vitrail.optimize.problem import Problem

Pairs = list[tuple[Sample, Any]]


class Judge(Protocol):
    metric: str

    def answer(self, runner: Runner, samples: Sequence[Sample]) -> Iterator[Any]: ...

    def compare(self, before: Pairs, after: Pairs, budget: float) -> tuple[Drop, bool]:
        """What is lost of `metric`, and whether every class is spared."""


class ByLabels:
    """The task's own metric, such as a segmenter's mIoU or a detector's mAP."""

    def __init__(self, problem: Problem, metric: str) -> None:
        self.task = problem.runner.task
        self.metric = metric
        self.class_metric = self.task.class_metric
        self.dataset = problem.dataset
        self.request = problem.request

    def answer(self, runner: Runner, samples: Sequence[Sample]) -> Iterator[Any]:
        return runner.predict([sample.path for sample in samples], self.request)

    def compare(self, before: Pairs, after: Pairs, budget: float) -> tuple[Drop, bool]:
        old = self.task.measure(before, self.dataset, ())
        new = self.task.measure(after, self.dataset, ())
        folds = np.subtract(old["_folds"], new["_folds"]).tolist()
        drop = Drop.of_folds(old[self.metric] - new[self.metric], folds, len(before))
        if not self.class_metric:
            return drop, True
        old_scores = [row[self.class_metric] for row in old["classes"]]
        new_scores = [row[self.class_metric] for row in new["classes"]]
        counts = Counter(index for sample, _ in before for index in sample.classes)
        images = np.array([max(counts[row["index"]], 1) for row in old["classes"]])
        return drop, spares_every_class(np.subtract(old_scores, new_scores), images, budget)


class ByEmbeddings:
    """The cosine of each embedding with the original's. Both are centred, since a shared mean would raise it."""

    metric = "cosine"

    def answer(self, runner: Runner, samples: Sequence[Sample]) -> Iterator[Any]:
        return runner.embed([sample.path for sample in samples])

    def compare(self, before: Pairs, after: Pairs, budget: float) -> tuple[Drop, bool]:
        both = np.array([[vector for _, vector in pairs] for pairs in (before, after)], np.float64)
        both -= both[0].mean(0)
        old, new = both / np.linalg.norm(both, axis=2, keepdims=True).clip(1e-12)
        return Drop.of_images(np.square(old - new).sum(1) / 2), True
