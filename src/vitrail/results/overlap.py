"""Intersection over union of masks, counted over a whole data set."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from vitrail.data.masks import IGNORED
from vitrail.errors import VitrailError

_PIXELS_AT_ONCE = 1 << 20


def mask_figures(pairs: Iterable[tuple[np.ndarray, np.ndarray]], labels: Sequence[str]) -> dict[str, Any]:
    """From pairs of a true and a predicted uint8 mask. The mean is over the classes that the true masks hold."""
    counts = np.zeros(256 * 256, np.int64)
    for truth, predicted in pairs:
        truth, predicted = truth.ravel(), predicted.ravel()
        for start in range(0, len(truth), _PIXELS_AT_ONCE):
            part = slice(start, start + _PIXELS_AT_ONCE)
            counts += np.bincount(truth[part].astype(np.intp) * 256 + predicted[part], minlength=len(counts))
    confusion = counts.reshape(256, 256)[:IGNORED, :IGNORED]
    if not confusion.any():
        raise VitrailError(f"every pixel of the masks to evaluate on is {IGNORED}, which is ignored")
    hits, pixels = confusion.diagonal(), confusion.sum(1)
    iou = hits / np.maximum(pixels + confusion.sum(0) - hits, 1)
    return {
        "miou": float(iou[pixels > 0].mean()),
        "pixel_accuracy": float(hits.sum() / pixels.sum()),
        "classes": [
            {"index": int(i), "label": labels[i], "pixels": int(pixels[i]), "iou": float(iou[i])}
            for i in pixels.nonzero()[0]
        ],
    }
