"""Pre-training a masked autoencoder on images without labels."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from torch import Tensor

from vitrail.catalog import MODELS
from vitrail.checkpoints import Checkpoint
from vitrail.nn import MAE
from vitrail.spec import MAESpec, Spec, ViTSpec
from vitrail.training.augment import random_view
from vitrail.training.job import Job, backbone_of
from vitrail.training.learner import Learner
from vitrail.training.plan import Plan
from vitrail.training.pretraining import is_small, plan_mae, starting_point
from vitrail.training.replay import ReplayedTraining

log = logging.getLogger(__name__)

_PUBLISHED = "mae_base"


class Reconstruct(Learner):
    metric = "loss"
    examples = 8

    def __init__(self, job: Job, spec: Spec, module: MAE, plan: Plan) -> None:
        super().__init__(job, spec, module, plan)
        self.loss = ReplayedTraining(module, module.loss)

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        least = 0.8 if is_small(self.spec) else 0.2
        return (random_view(self.dataset.train[index], self.spec.preprocess, random, least),)

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        return {"pixels": self.loss(self.normalise(batch[0]))}


def create(job: Job) -> Reconstruct:
    otherwise = "give --model another ViT, or start from random weights with --scratch"
    source = starting_point(job, _PUBLISHED, "vit", otherwise)
    if not (job.options.model or job.options.scratch):
        log.info("Going on from %s, whose licence is %s.", _PUBLISHED, MODELS[_PUBLISHED].licence)
    has_decoder = isinstance(source.spec.head, MAESpec)
    spec, module = (source.spec, source.module()) if has_decoder else _with_decoder(source, job.options.scratch)
    assert isinstance(module, MAE)
    return Reconstruct(job, spec, module, plan_mae(job.facts(), spec, has_decoder))


def _with_decoder(source: Checkpoint, scratch: bool) -> tuple[Spec, MAE]:
    """A decoder in the paper's proportions: two thirds as wide as the encoder, and here a third as deep."""
    spec, backbone = backbone_of(source)
    encoder = spec.backbone
    head = MAESpec()
    if isinstance(encoder, ViTSpec):
        heads = min(max(encoder.width // 48, 1), head.heads)
        head = MAESpec(width=32 * heads, heads=heads, depth=max(encoder.depth // 3, 1), mlp_ratio=encoder.mlp_ratio)
        if scratch:  # the loss does not train the class token
            encoder = replace(encoder, pooling="mean", distilled=False)
    mae = MAE(encoder, head)
    if not scratch:
        mae.backbone.load_state_dict(backbone.state_dict())
    return replace(spec, backbone=encoder, head=head), mae
