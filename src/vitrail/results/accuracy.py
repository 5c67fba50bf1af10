"""How often a classifier is right. Each answer is a pair: the true classes and the scores (K,)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from vitrail.results.intervals import as_groups, jackknife_figure, wilson_interval

Answers = Iterable[tuple[tuple[int, ...], np.ndarray]]


def single_label_figures(answers: Answers, labels: Sequence[str], groups: Sequence[int] = ()) -> dict[str, Any]:
    """Top-1 and top-5 accuracy, and top-1 for each class."""
    truths = []
    ranks = []
    for (truth,), scores in answers:
        best_five = np.argsort(-scores, kind="stable")[:5].tolist()
        truths.append(truth)
        ranks.append(best_five.index(truth) if truth in best_five else 5)
    pictures = as_groups(groups, len(truths))
    right = np.equal(ranks, 0)
    in_top5 = np.less(ranks, 5)
    classes = []
    for index in sorted(set(truths)):
        own = np.equal(truths, index)
        counts = {"index": index, "label": labels[index], "images": int(own.sum())}
        classes.append(counts | _top1(right[own], pictures[own]))
    return {
        **_top1(right, pictures),
        "top5": float(in_top5.mean()),
        "top5_interval": wilson_interval(in_top5.mean(), pictures),
        "classes": classes,
    }


def multi_label_figures(answers: Answers, labels: Sequence[str], groups: Sequence[int] = ()) -> dict[str, Any]:
    """Mean average precision, F1 over all decisions at 0.5, and how often the best label is among the true ones."""
    pairs = list(answers)
    pictures = as_groups(groups, len(pairs))
    scores = np.stack([scores for _, scores in pairs])
    truth = np.zeros(scores.shape, bool)
    for row, (classes, _) in enumerate(pairs):
        truth[row, list(classes)] = True
    predicted = scores >= 0.5
    best_is_true = truth[np.arange(len(pairs)), scores.argmax(1)]
    right = predicted[:, 0] == truth[:, 0] if len(labels) == 1 else best_is_true

    def precisions(kept: np.ndarray) -> dict[int, float]:
        present = truth[kept].any(0).nonzero()[0].tolist()
        return {index: average_precision(truth[kept, index], scores[kept, index]) for index in present}

    def mean_precision(kept: np.ndarray) -> float:
        return float(np.mean(list(precisions(kept).values()) or [0.0]))

    def f1(kept: np.ndarray) -> float:
        return float(2 * (truth & predicted)[kept].sum() / max(truth[kept].sum() + predicted[kept].sum(), 1))

    return {
        **jackknife_figure("map", mean_precision, pictures),
        **jackknife_figure("f1", f1, pictures, main=False),
        "top1": float(right.mean()),
        "top1_interval": wilson_interval(right.mean(), pictures),
        "classes": [
            {"index": index, "label": labels[index], "images": int(truth[:, index].sum()), "ap": precision}
            for index, precision in precisions(np.ones(len(pairs), bool)).items()
        ],
    }


def average_precision(truth: np.ndarray, scores: np.ndarray) -> float:
    """The mean, over the positives, of the precision among the images that score at least as high."""
    positives = np.sort(scores[truth == 1])
    above = len(scores) - np.searchsorted(np.sort(scores), positives)
    return float(np.mean((len(positives) - np.searchsorted(positives, positives)) / above))


def _top1(right: np.ndarray, pictures: np.ndarray) -> dict[str, Any]:
    return {"top1": float(right.mean()), "interval": wilson_interval(right.mean(), pictures)}
