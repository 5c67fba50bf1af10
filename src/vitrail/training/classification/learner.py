"""What fine-tuning and training from scratch share: the loss, the teacher, the figures and the pictures."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Sample
from vitrail.errors import VitrailError
from vitrail.nn import Backbone
from vitrail.nn.vit import DistilledHead
from vitrail.registry import task_of
from vitrail.results.classification import Classification
from vitrail.results.mistakes import draw_confusion, draw_mistakes
from vitrail.spec import Spec
from vitrail.training.classification.distill import Teacher, load_teacher
from vitrail.training.features import outputs_for
from vitrail.training.job import Job
from vitrail.training.learner import Learner
from vitrail.training.plan import Plan
from vitrail.training.probe import label_loss, targets_of
from vitrail.training.sampling import oversampled_epoch


class ClassifierLearner(Learner):
    model: Backbone
    smoothing: float

    def __init__(self, job: Job, spec: Spec, backbone: Backbone, plan: Plan) -> None:
        super().__init__(job, spec, backbone, plan)
        self.metric = "map" if self.dataset.multi_label else "top1"
        self.teacher: Teacher | None = None

    def prepare(self) -> None:
        super().prepare()
        if self.job.options.teacher:  # only now is the split final, so the teacher's head sees no validation image
            self.teacher = load_teacher(self.job, self.job.options.teacher)

    def epoch(self, random: np.random.Generator) -> np.ndarray:
        return oversampled_epoch(self.dataset.train, random)

    def target(self, sample: Sample) -> Tensor:
        return targets_of([sample], len(self.spec.labels))[0]

    def losses(self, pooled: Tensor, targets: Tensor, images: Tensor) -> dict[str, Tensor]:
        """With a teacher, which sees the same `images`, the labels and the teacher each give half."""
        head = self.model.head
        multi_label = self.dataset.multi_label
        if self.teacher is None:
            return {"labels": label_loss(head(pooled), targets, multi_label, self.smoothing)}
        for_labels, for_teacher = head.both(pooled) if isinstance(head, DistilledHead) else 2 * [head(pooled)]
        return {
            "labels": label_loss(for_labels, targets, multi_label, self.smoothing) / 2,
            "teacher": self.teacher.loss(for_teacher, images, self.spec.preprocess) / 2,
        }

    def validation_logits(self) -> Iterable[tuple[Sample, np.ndarray]]:
        answers = outputs_for(self.job, self.engine(), self.spec.preprocess, self.dataset.val)
        return ((sample, logits) for sample, (logits,) in answers)

    def validate(self) -> dict[str, Any]:
        labels = self.spec.labels
        multi_label = self.dataset.multi_label
        pairs = list(self.validation_logits())
        if not pairs:
            raise VitrailError("none of the validation images can be read")
        samples = [sample for sample, _ in pairs]
        logits = np.stack([row for _, row in pairs])
        results = [Classification.of(row, labels, multi_label) for row in logits]
        groups = self.job.holdout.copies.groups
        measure = task_of(self.spec).measure
        figures = measure(zip(samples, results, strict=True), self.dataset, [groups[s.path] for s in samples])
        loss = label_loss(torch.from_numpy(logits), targets_of(samples, len(labels)), multi_label).item()
        answers = [(str(s.path), s.classes, r.index, r.score) for s, r in zip(samples, results, strict=True)]
        return {"images": len(samples), **figures, "loss": loss, "_answers": answers}

    def illustrate(self, folder: Path, figures: Mapping[str, Any]) -> None:
        draw_confusion(figures["_answers"], self.spec.labels, folder / "confusion.png")
        draw_mistakes(figures["_answers"], self.spec.labels, folder / "mistakes.png", self.spec.preprocess)
