"""Retrieval of captions by their images, and of images by their captions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from vitrail.results.classification import Classification
from vitrail.results.intervals import as_groups, wilson_interval

_TOP = 5


@dataclass(eq=False, repr=False, kw_only=True)
class Match(Classification):
    """A classification by text. Unlike its scores, its `logits` (K,) can be compared between images."""

    logits: np.ndarray


def retrieval_figures(
    answers: Iterable[tuple[tuple[int, ...], np.ndarray]], captions: int, groups: Sequence[int] = ()
) -> dict[str, Any]:
    """Recall at 1 and 5 in both directions, and the cross-entropy of an image's captions among all. A tie is a miss.

    Each answer is an image's own captions and its logits (K,). Memory does not grow with the number of images.
    """
    ranks = []
    losses = []
    best_right = np.full(captions, -np.inf)  # for each caption, the highest logit of an image that has it
    best_wrong = np.full((_TOP, captions), -np.inf)  # and the five highest of the images that do not
    for truths, logits in answers:
        own = list(truths)
        wrong = logits.astype(np.float64)
        right = wrong[own]
        losses.append(np.logaddexp.reduce(wrong) - np.logaddexp.reduce(right))
        wrong[own] = -np.inf
        ranks.append((wrong >= right.max()).sum())
        best_right[own] = np.maximum(best_right[own], right)
        for row in best_wrong:  # one pass of an insertion sort, for all captions at once
            row[:], wrong = np.maximum(row, wrong), np.minimum(row, wrong)
    text_ranks = (best_wrong >= best_right).sum(0)[best_right > -np.inf]  # a caption's only image may be unreadable
    pictures = as_groups(groups, len(ranks))
    texts = np.arange(len(text_ranks))
    recalls = {
        "top1": (np.less(ranks, 1), pictures),
        "top5": (np.less(ranks, _TOP), pictures),
        "text_top1": (text_ranks < 1, texts),
        "text_top5": (text_ranks < _TOP, texts),
    }
    figures: dict[str, Any] = {"captions": len(text_ranks)}
    for name, (right, own_groups) in recalls.items():
        figures[name] = float(right.mean())
        figures["interval" if name == "top1" else f"{name}_interval"] = wilson_interval(right.mean(), own_groups)
    return figures | {"loss": float(np.mean(losses))}
