"""The DeiT recipe (Touvron et al., 2021), for models that have all to learn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torchvision.transforms import v2

from vitrail.nn import Backbone
from vitrail.nn.block import set_stochastic_depth
from vitrail.spec import Spec
from vitrail.training.augment import random_view
from vitrail.training.job import Job
from vitrail.training.replay import ReplayedTraining
from vitrail.training.task import Recipe
from vitrail.training.tasks.labelled import Labelled

_DEFAULT_GMACS = {"cpu": 15_000, "mps": 150_000, "cuda": 1_500_000}  # sets the epochs where the user does not
_EPOCHS_FOR_FULL_STRENGTH = 200


class FromScratch(Labelled):
    """RandAugment, mixup, CutMix, random erasing, stochastic depth, label smoothing and weight averaging.

    The recipe was made for 300 epochs and holds a short run back, so its strength grows with the number of epochs.
    """

    smoothing = 0.1

    def __init__(self, job: Job, spec: Spec, backbone: Backbone) -> None:
        super().__init__(job, spec, backbone)
        images, options = len(self.dataset.train), job.options
        epoch_gmacs = 3 * self.gmacs * images
        epochs = min(max(round(_DEFAULT_GMACS[torch.device(job.device).type] / epoch_gmacs), 5), 100)
        timed = job.decide("epochs", lambda: job.affordable_gmacs() / epoch_gmacs / 2)
        expected = options.epochs or (timed if options.minutes else epochs)
        self.strength = min(expected / _EPOCHS_FOR_FULL_STRENGTH, 1.0)
        batch = min(max(images // 60, 8), 64 if job.device == "cpu" else 256)
        rate = 1e-3 * (batch / 32) ** 0.5 * min(192 / spec.backbone.stages[0].width, 1)
        self.recipe = Recipe(epochs=epochs, batch=batch, rate=rate, average=True)

        self.pooled = ReplayedTraining(backbone, backbone.embed)
        set_stochastic_depth(backbone, 0.1 * self.strength)
        self.smallest_crop = 1 - self.strength**0.5 * (0.3 if max(self.size) <= 64 else 0.8)
        self.distort = v2.RandomApply([v2.RandAugment(magnitude=9)], p=self.strength)
        self.erase = v2.RandomErasing(p=0.25 * self.strength, value=128)
        self.mix = v2.RandomApply([v2.RandomChoice([v2.MixUp(alpha=0.8), v2.CutMix(alpha=1.0)])], p=self.strength)

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        sample = self.dataset.train[index]
        view = Image.fromarray(random_view(sample, self.spec.preprocess, random, self.smallest_crop))
        return self.erase(v2.functional.pil_to_tensor(self.distort(view))).permute(1, 2, 0), self.target(sample)

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        images, targets = self.mix(self.normalise(batch[0]), batch[1])
        return self.losses(self.pooled(images), targets, images)
