"""CLIP and SigLIP match images with texts: the names of classes, or captions."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.data.labels import Numbering
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.inference import text
from vitrail.inference.runner import Request, Runner
from vitrail.results.classification import sigmoid, softmax
from vitrail.results.retrieval import Match, retrieval_figures
from vitrail.spec import CLIPSpec, Spec
from vitrail.tasks.base import Figures, Task
from vitrail.tasks.classify import ClassifyTask

if TYPE_CHECKING:
    from torch import nn

    from vitrail.training.job import Job
    from vitrail.training.learner import Learner

log = logging.getLogger(__name__)


class _CaptionRequest(Request):
    """The labels are whole captions, which get no prompt around them."""


class MatchTask(Task[Match]):
    name = "match"
    noun = "a CLIP model"
    heads = (CLIPSpec,)
    option = "clip"
    reads = ("match", "classify")
    title = "Captions"
    needs = "a captions.csv with the columns file and caption"
    accepts = ("labels", "threshold")
    exported_method = "embed"
    exported_outputs = ("embeddings",)

    def module(self, spec: Spec) -> nn.Module:
        from vitrail.nn.clip import CLIP

        assert isinstance(spec.head, CLIPSpec)
        return CLIP(spec.backbone, spec.head)

    def training(self, job: Job) -> Learner:
        from vitrail.training.tasks.match import create

        return create(job)

    def predict(
        self, runner: Runner, images: Iterable[ImageLike], request: Request
    ) -> Iterator[Match | UnreadableImage]:
        labels = request.labels or ()
        weights_for = text.caption_weights if isinstance(request, _CaptionRequest) else text.zero_shot_weights
        weights, bias = weights_for(runner, labels)
        assert isinstance(runner.spec.head, CLIPSpec)
        probabilities = sigmoid if runner.spec.head.sigmoid else softmax
        for answer in runner.answer(images, "embed"):
            if isinstance(answer, UnreadableImage):
                yield answer
            else:
                logits = weights @ answer.outputs[0] + bias
                yield Match(probabilities(logits), labels, request.threshold or 0.0, logits=logits)

    def embed_text(self, runner: Runner, texts: Sequence[str]) -> np.ndarray:
        return text.embed_text(runner, texts)

    def plan_evaluation(self, spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
        """The names of the classes are the labels. With captions, each distinct caption is a class."""
        if dataset.task not in self.reads:
            raise VitrailError("a CLIP model is evaluated on one folder a class, a labels.csv or a captions.csv")
        if dataset.task == "classify":
            if all(label.isdigit() for label in dataset.labels):
                log.warning("The classes have numbers for names, and CLIP knows nothing of a class but its name.")
            return dataset, Request(dataset.labels)
        captions = Numbering()
        captions_of = defaultdict(set)
        for sample in dataset.evaluation:
            captions_of[sample.path].add(captions[text.caption_key(sample)])
        samples = tuple(Sample(path, tuple(own)) for path, own in captions_of.items())
        return Dataset("match", tuple(captions), val=samples), _CaptionRequest(tuple(captions))

    def measure(self, answers: Iterable[tuple[Sample, Match]], dataset: Dataset, groups: Sequence[int]) -> Figures:
        if dataset.task == "classify":
            return ClassifyTask().measure(answers, dataset, groups)
        pairs = ((sample.classes, result.logits) for sample, result in answers)
        return retrieval_figures(pairs, len(dataset.labels), groups)
