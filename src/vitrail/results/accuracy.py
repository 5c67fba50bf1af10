"""How often a classifier is right. Each answer is a pair: the true classes and the scores (K,)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

Answers = Iterable[tuple[tuple[int, ...], np.ndarray]]


def single_label_figures(answers: Answers, labels: Sequence[str]) -> dict[str, Any]:
    """Top-1 and top-5 accuracy, and top-1 for each class."""
    truths, ranks = [], []
    for (truth,), scores in answers:
        truths.append(truth)
        order = np.argsort(-scores, kind="stable")[:5].tolist()
        ranks.append(order.index(truth) if truth in order else 5)
    right = np.equal(ranks, 0)
    counts, hits = np.bincount(truths), np.bincount(truths, right)
    return {
        "top1": float(right.mean()),
        "top5": float(np.less(ranks, 5).mean()),
        "classes": [
            {"index": i, "label": labels[i], "images": int(counts[i]), "top1": float(hits[i] / counts[i])}
            for i in counts.nonzero()[0].tolist()
        ],
    }


def multi_label_figures(answers: Answers, labels: Sequence[str]) -> dict[str, Any]:
    """Mean average precision, F1 over all decisions at 0.5, and how often the best label is among the true ones."""
    pairs = list(answers)
    truth, scores = np.zeros((2, len(pairs), len(labels)))
    for row, (true, answer) in enumerate(pairs):
        truth[row, list(true)], scores[row] = 1, answer
    classes: list[dict[str, Any]] = [
        {"index": i, "label": labels[i], "images": int(count), "ap": average_precision(truth[:, i], scores[:, i])}
        for i, count in enumerate(truth.sum(0))
        if count
    ]
    said = scores >= 0.5
    return {
        "map": float(np.mean([each["ap"] for each in classes] or [0.0])),
        "f1": float(2 * (truth * said).sum() / max(truth.sum() + said.sum(), 1)),
        "top1": float(truth[np.arange(len(pairs)), scores.argmax(1)].mean()),
        "classes": classes,
    }


def average_precision(truth: np.ndarray, scores: np.ndarray) -> float:
    """The mean, over the positives, of the precision among the images that score at least as high."""
    positives = np.sort(scores[truth == 1])
    above = len(scores) - np.searchsorted(np.sort(scores), positives)
    return float(np.mean((len(positives) - np.searchsorted(positives, positives)) / above))
