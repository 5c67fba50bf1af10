"""Intersection over union of masks, counted over a whole data set."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from vitrail.data.masks import IGNORED
from vitrail.errors import VitrailError
from vitrail.results.intervals import as_groups, jackknife_figure

_PIXELS_AT_ONCE = 1 << 20


def mask_figures(
    pairs: Iterable[tuple[np.ndarray, np.ndarray]], labels: Sequence[str], groups: Sequence[int] = ()
) -> dict[str, Any]:
    """From pairs of a true and a predicted uint8 mask. The mean is over the classes that the true masks hold."""
    counts = np.stack([_count_pixels(truth, predicted)[:, : len(labels)].copy() for truth, predicted in pairs])
    intersections, pixels, unions = counts.swapaxes(0, 1)  # each (images, classes)
    if not pixels.any():
        raise VitrailError(
            f"every pixel of the masks to evaluate on is {IGNORED}, which is ignored: give masks with classes"
        )
    pictures = as_groups(groups, len(counts))

    def mean_iou(kept: np.ndarray) -> float:
        present = pixels[kept].any(0)
        return float((intersections[kept].sum(0)[present] / unions[kept].sum(0)[present]).sum() / max(present.sum(), 1))

    def pixel_accuracy(kept: np.ndarray) -> float:
        return float(intersections[kept].sum() / max(pixels[kept].sum(), 1))

    return {
        **jackknife_figure("miou", mean_iou, pictures),
        **jackknife_figure("pixel_accuracy", pixel_accuracy, pictures, main=False),
        "classes": [
            {
                "index": index,
                "label": labels[index],
                "pixels": int(pixels[:, index].sum()),
                "iou": float(intersections[:, index].sum() / unions[:, index].sum()),
            }
            for index in pixels.any(0).nonzero()[0].tolist()
        ],
    }


def _count_pixels(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """(3, 255): for each class, the pixels that have it in both masks, in the true one, and in either."""
    counts = np.zeros(256 * 256, np.int64)
    truth = truth.ravel()
    predicted = predicted.ravel()
    for start in range(0, len(truth), _PIXELS_AT_ONCE):
        part = slice(start, start + _PIXELS_AT_ONCE)
        counts += np.bincount(truth[part].astype(np.intp) * 256 + predicted[part], minlength=len(counts))
    confusion = counts.reshape(256, 256)[:IGNORED, :IGNORED]
    intersections = confusion.diagonal()
    return np.stack([intersections, confusion.sum(1), confusion.sum(1) + confusion.sum(0) - intersections])
