"""A masked autoencoder fills in the patches that were hidden from it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.engines.base import Answer
from vitrail.inference.runner import Request
from vitrail.results.reconstruction import Reconstruction
from vitrail.spec import MAESpec, Spec
from vitrail.tasks.base import Figures, Task

if TYPE_CHECKING:
    from torch import nn

    from vitrail.training.job import Job
    from vitrail.training.learner import Learner


class ReconstructTask(Task[Reconstruction]):
    name = "reconstruct"
    noun = "a masked autoencoder"
    heads = (MAESpec,)
    option = "mae"
    exported_method = "embed"
    exported_outputs = ("embeddings",)

    def module(self, spec: Spec) -> nn.Module:
        from vitrail.nn.mae import MAE

        assert isinstance(spec.head, MAESpec)
        return MAE(spec.backbone, spec.head)

    def training(self, job: Job) -> Learner:
        from vitrail.training.tasks.reconstruct import create

        return create(job)

    def result(self, answer: Answer, spec: Spec, request: Request) -> Reconstruction:
        normalised, hidden_patches, loss = answer.outputs
        pixels = 255 * (normalised.transpose(1, 2, 0) * spec.preprocess.std + spec.preprocess.mean)
        height, width = pixels.shape[:2]
        patch = spec.backbone.stride
        mask = (hidden_patches > 0.5).repeat(patch, 0).repeat(patch, 1)[:height, :width]
        return Reconstruction(pixels.round().clip(0, 255).astype(np.uint8), mask, float(loss), answer.frame)

    def plan_evaluation(self, spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
        """Labels are ignored, so any data set will do."""
        return dataset, Request()

    def measure(
        self, answers: Iterable[tuple[Sample, Reconstruction]], dataset: Dataset, groups: Sequence[int]
    ) -> Figures:
        return {"loss": fmean(result.loss for _, result in answers)}
