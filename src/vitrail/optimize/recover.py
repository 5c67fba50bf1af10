"""Self-distillation: a shortcut learns, on the user's images, to answer as its original does."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor

from vitrail.nn.cascade import Shortcut
from vitrail.optimize.loss import Reference
from vitrail.optimize.pool import Pool
from vitrail.spec import Spec, ViTSpec
from vitrail.training.job import Job
from vitrail.training.task import Recipe, Task

HELD_BACK = 96  # these first images of the pool tell whether it helped
_TEMPERATURE = 2.0
_JITTER = 0.03  # of each side


class Recover(Task):
    """It starts warm, so a shortcut that learning does not improve stays as it was."""

    metric, warm, decodes = "loss", True, False

    def __init__(self, job: Job, spec: Spec, shortcut: Shortcut, pool: Pool, reference: Reference) -> None:
        super().__init__(job, spec, shortcut)
        self.pool, self.reference = pool, reference
        rate = 5e-5 if isinstance(spec.backbone, ViTSpec) else 1e-4
        self.recipe = Recipe(epochs=1, batch=16, rate=rate, layer_decay=0.9, weight_decay=0.0, checks=2)

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        pixels = self.pool.pixels[HELD_BACK + index]
        height, width, _ = pixels.shape
        rows, columns = (np.arange(side) + round(side * random.uniform(-_JITTER, _JITTER)) for side in (height, width))
        return pixels.take(rows, 0, mode="clip").take(columns, 1, mode="clip"), self.reference.logits[HELD_BACK + index]

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        logits, _ = self.model(self.normalise(batch[0]))
        return {"original": Reference(batch[1], self.reference.multi_label).divergence(logits, _TEMPERATURE).mean()}

    def validate(self) -> dict[str, Any]:
        reference, logits = self.reference[:HELD_BACK], self.pool[:HELD_BACK].logits(self.engine())
        return {"loss": float(reference.divergence(logits * reference.sharpening(logits)).mean())}
