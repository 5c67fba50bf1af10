"""How well images find their captions, and captions their images."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vitrail.results.classification import Classification

_DEPTH = 5


@dataclass(eq=False, repr=False, kw_only=True)
class Match(Classification):
    """A classification by text. Unlike its scores, its `logits` (K,) can be compared between images."""

    logits: np.ndarray


def retrieval_figures(answers: Iterable[tuple[tuple[int, ...], np.ndarray]], captions: int) -> dict[str, float]:
    """Recall at 1 and 5 in both directions, and the cross-entropy of an image's captions among all. A tie is a miss.

    Each answer is an image's own captions and its logits (K,). Memory does not grow with the number of images.
    """
    ranks, losses = [], []
    best_right, best_wrong = np.full(captions, -np.inf), np.full((_DEPTH, captions), -np.inf)
    for truths, logits in answers:
        own, wrong = list(truths), logits.astype(np.float64)
        right = wrong[own]
        losses.append(np.logaddexp.reduce(wrong) - np.logaddexp.reduce(right))
        wrong[own] = -np.inf
        ranks.append((wrong >= right.max()).sum())
        best_right[own] = np.maximum(best_right[own], right)
        for row in best_wrong:  # one pass of an insertion sort, for all captions at once
            row[:], wrong = np.maximum(row, wrong), np.minimum(row, wrong)
    text_ranks = (best_wrong >= best_right).sum(0)[best_right > -np.inf]  # a caption's only image may be unreadable
    return {
        "captions": len(text_ranks),
        "top1": float(np.less(ranks, 1).mean()),
        "top5": float(np.less(ranks, _DEPTH).mean()),
        "text_top1": float((text_ranks < 1).mean()),
        "text_top5": float((text_ranks < _DEPTH).mean()),
        "loss": float(np.mean(losses)),
    }
