"""What fine-tuning and training from scratch share: the loss, the teacher, the figures and the pictures."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Sample
from vitrail.errors import VitrailError
from vitrail.inference.classify import measure
from vitrail.nn import Backbone
from vitrail.nn.vit import DistilledHead
from vitrail.planning import gmacs
from vitrail.results.classification import Classification
from vitrail.results.mistakes import draw_confusion, draw_mistakes
from vitrail.spec import Spec
from vitrail.training.job import Job
from vitrail.training.probe import label_loss, survey, targets_of
from vitrail.training.sampling import rarity, some_of
from vitrail.training.task import Task
from vitrail.training.tasks.distill import Teacher

_VALIDATION_SHARE = 0.08  # of a timed run's arithmetic, at most, for one validation
_FEWEST_TO_VALIDATE = 50


class Labelled(Task):
    smoothing: float

    def __init__(self, job: Job, spec: Spec, backbone: Backbone) -> None:
        super().__init__(job, spec, backbone)
        assert spec.preprocess.size
        self.backbone, self.size = backbone, spec.preprocess.size
        self.gmacs = gmacs(spec.backbone, self.size)
        self.metric = "map" if self.dataset.multi_label else "top1"
        affordable = job.decide("validation", lambda: _VALIDATION_SHARE * job.affordable_gmacs() / self.gmacs)
        self.most_validated = max(affordable, _FEWEST_TO_VALIDATE)
        self.dataset = replace(self.dataset, val=some_of(self.dataset.val, self.most_validated, every_class=False))
        self.teacher = Teacher(job, job.options.teacher) if job.options.teacher else None

    def epoch(self, random: np.random.Generator) -> np.ndarray:
        """Every image once, and those of rare classes again until these weigh what `rarity` says."""
        extra = rarity(self.dataset.train) - 1
        count = min(int(extra.sum()), len(extra))
        repeats = random.choice(len(extra), count, p=extra / extra.sum()) if count else np.zeros(0, int)
        return random.permutation(np.concatenate([np.arange(len(extra)), repeats]))

    def target(self, sample: Sample) -> Tensor:
        return targets_of([sample], len(self.spec.labels))[0]

    def losses(self, pooled: Tensor, targets: Tensor, images: Tensor) -> dict[str, Tensor]:
        """With a teacher, which sees the same `images`, the labels and the teacher each give half."""
        head, multi_label = self.backbone.head, self.dataset.multi_label
        if self.teacher is None:
            return {"labels": label_loss(head(pooled), targets, multi_label, self.smoothing)}
        for_labels, for_teacher = head.both(pooled) if isinstance(head, DistilledHead) else 2 * [head(pooled)]
        return {
            "labels": label_loss(for_labels, targets, multi_label, self.smoothing) / 2,
            "teacher": self.teacher.loss(for_teacher, images, self.spec.preprocess) / 2,
        }

    def validation_logits(self) -> Iterable[tuple[Sample, np.ndarray]]:
        answers = survey(self.job, self.backbone, "forward", self.spec.preprocess, self.dataset.val)
        return ((sample, logits) for sample, (logits,) in answers)

    def validate(self) -> dict[str, Any]:
        labels, multi_label = self.spec.labels, self.dataset.multi_label
        pairs = list(self.validation_logits())
        if not pairs:
            raise VitrailError("none of the validation images can be read")
        samples, logits = [sample for sample, _ in pairs], np.stack([logits for _, logits in pairs])
        results = [Classification.of(row, labels, multi_label) for row in logits]
        groups = self.job.holdout.copies.groups
        figures = measure(zip(samples, results, strict=True), self.dataset, [groups[s.path] for s in samples])
        loss = label_loss(torch.from_numpy(logits), targets_of(samples, len(labels)), multi_label).item()
        answers = [(str(s.path), s.classes, r.index, r.score) for s, r in zip(samples, results, strict=True)]
        return {"images": len(samples), **figures, "loss": loss, "_answers": answers}

    def illustrate(self, folder: Path, figures: Mapping[str, Any]) -> None:
        draw_confusion(figures["_answers"], self.spec.labels, folder / "confusion.png")
        draw_mistakes(figures["_answers"], self.spec.labels, folder / "mistakes.png", self.spec.preprocess.pixel_range)
