"""The DeiT recipe (Touvron et al., 2021), for models that start from random weights."""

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
from vitrail.training.classification.learner import ClassifierLearner
from vitrail.training.classification.plan import ScratchPlan
from vitrail.training.job import Job
from vitrail.training.replay import ReplayedTraining


class FromScratch(ClassifierLearner):
    """RandAugment, mixup, CutMix, random erasing, stochastic depth, label smoothing and weight averaging."""

    plan: ScratchPlan
    smoothing = 0.1

    def __init__(self, job: Job, spec: Spec, backbone: Backbone, plan: ScratchPlan) -> None:
        super().__init__(job, spec, backbone, plan)
        self.pooled = ReplayedTraining(backbone, backbone.embed)
        self.distort = v2.RandomApply([v2.RandAugment(magnitude=9)], p=plan.strength)
        self.erase = v2.RandomErasing(p=0.25 * plan.strength, value=128)
        self.mix = v2.RandomApply([v2.RandomChoice([v2.MixUp(alpha=0.8), v2.CutMix(alpha=1.0)])], p=plan.strength)

    def prepare(self) -> None:
        super().prepare()
        set_stochastic_depth(self.model, 0.1 * self.plan.strength)

    def example(self, index: int, random: np.random.Generator) -> Sequence[Any]:
        sample = self.dataset.train[index]
        view = random_view(sample, self.spec.preprocess, random, self.plan.smallest_crop)
        if self.spec.preprocess.is_rgb:  # RandAugment changes colours
            view = np.array(self.distort(Image.fromarray(view)))
        return self.erase(torch.from_numpy(view).permute(2, 0, 1)).permute(1, 2, 0), self.target(sample)

    def forward(self, batch: Sequence[Any], progress: float) -> dict[str, Tensor]:
        images, targets = self.mix(self.normalise(batch[0]), batch[1])
        return self.losses(self.pooled(images), targets, images)
