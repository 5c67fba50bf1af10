"""Classification, with one label an image or several."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from vitrail.data.dataset import Dataset, Sample
from vitrail.engines.base import Answer
from vitrail.inference.runner import Request
from vitrail.results.accuracy import multi_label_figures, single_label_figures
from vitrail.results.classification import Classification
from vitrail.spec import ClassifierSpec, Spec
from vitrail.tasks.base import Figures, Task

if TYPE_CHECKING:
    from torch import nn

    from vitrail.optimize.problem import Problem, Solution
    from vitrail.training.job import Job
    from vitrail.training.learner import Learner


class ClassifyTask(Task[Classification]):
    name = "classify"
    noun = "a classifier"
    heads = (ClassifierSpec,)
    option = "classify"
    reads = ("classify",)
    title = "Classification"
    needs = "one folder a class, or a table with the columns file and label"
    accepts = ("threshold",)
    is_plain_backbone = True

    def module(self, spec: Spec) -> nn.Module:
        from vitrail.nn.backbone import build_backbone

        return build_backbone(spec.backbone, len(spec.labels))

    def training(self, job: Job) -> Learner:
        from vitrail.training.tasks.classify import create

        return create(job)

    def result(self, answer: Answer, spec: Spec, request: Request) -> Classification:
        return Classification.of(answer.outputs[0], spec.labels, spec.multi_label, request.threshold)

    def measure(
        self, answers: Iterable[tuple[Sample, Classification]], dataset: Dataset, groups: Sequence[int]
    ) -> Figures:
        figures = multi_label_figures if dataset.multi_label else single_label_figures
        return figures(((sample.classes, result.scores) for sample, result in answers), dataset.labels, groups)

    def optimizes_on_labels(self, dataset: Dataset) -> bool:
        """The search compares with the original's probabilities, so labels are only a second check."""
        return dataset.task != "unlabelled"

    def optimize(self, problem: Problem) -> Solution:
        from vitrail.optimize.classifier import ClassifierSearch

        return ClassifierSearch(problem).run()
