"""Checkpoints that were made for images of other than three channels."""

import logging
import re
from dataclasses import replace
from statistics import fmean
from typing import Any

from vitrail.checkpoints.tables import Shapes
from vitrail.spec import Spec

log = logging.getLogger(__name__)

# The weight of the first convolution, as timm, torchvision and transformers name it.
_FIRST_CONVOLUTION = re.compile(
    r"(conv1|conv_proj|features\.0\.0|patch_embed\.proj|.*\.patch_embeddings?(\.projection)?|.*embedder\.convolution)"
    r"\.weight"
)


def with_stored_channels(spec: Spec, shapes: Shapes) -> Spec:
    """Take the number of channels from the weights, if they are known, and give each a mean and a deviation."""
    stored = (shape[1] for name, shape in shapes.items() if _FIRST_CONVOLUTION.fullmatch(name))
    channels = next(stored, spec.backbone.channels)
    mean = _for_channels(spec.preprocess.mean, channels, "means")
    std = _for_channels(spec.preprocess.std, channels, "deviations")
    return replace(
        spec,
        backbone=replace(spec.backbone, channels=channels),
        preprocess=replace(spec.preprocess, mean=mean, std=std),
    )


def _for_channels(values: tuple[float, ...], channels: int, what: str) -> Any:
    if len(values) == channels:
        return values
    if len(set(values)) == 1:
        return values[:1] * channels
    log.warning("the checkpoint gives %d %s for its %d channels: using their average", len(values), what, channels)
    return (fmean(values),) * channels
