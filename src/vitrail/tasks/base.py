"""All that the rest of vitrail knows of a task."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.engines.base import Answer
from vitrail.errors import UnreadableImage, UsageError, VitrailError
from vitrail.inference.runner import Request, Runner
from vitrail.results.base import Result
from vitrail.results.files import PREDICTION_COLUMNS
from vitrail.spec import HeadSpec, Spec

if TYPE_CHECKING:
    from torch import nn

    from vitrail.data.layouts.lookup import Lookup
    from vitrail.data.layouts.reading import Reading
    from vitrail.data.layouts.table import Table
    from vitrail.optimize.problem import Problem, Solution
    from vitrail.training.job import Job
    from vitrail.training.learner import Learner

R = TypeVar("R", bound=Result)
Figures = dict[str, Any]


class Task(ABC, Generic[R]):
    """A task whose result for an image is an `R`.

    Every task's file is imported for a prediction, so a method that needs torch imports it when it is called.
    """

    name: ClassVar[str]  # the value of `Spec.task`, and of `task` in each of `heads`
    noun: ClassVar[str]  # what messages call its model: "a detector"
    heads: ClassVar[tuple[type[HeadSpec], ...]]  # the descriptions of its heads

    option: ClassVar[str | None] = None  # the word of --task, if it can be trained
    reads: ClassVar[tuple[str, ...]] = ("unlabelled",)  # values of `Dataset.task`, best first. It learns from the first
    title: ClassVar[str] = ""  # what the summary of a data set calls its kind: "Detection"
    needs: ClassVar[str] = ""  # the files that its data must have, in messages

    accepts: ClassVar[tuple[str, ...]] = ()  # the fields of a `Request` that it uses
    has_masks: ClassVar[bool] = False  # whether its result has a `mask_image`

    metric: ClassVar[str | None] = None  # the figure that `optimize` keeps: higher is better. None keeps the embeddings
    class_metric: ClassVar[str | None] = None  # the same figure, in the rows for each class
    optimizes_any_size: ClassVar[bool] = False  # whether `optimize` takes a model that has no fixed input size

    exported_method: ClassVar[str] = "forward"  # the method of its module that an export holds
    exported_outputs: ClassVar[tuple[str, ...]] = ("logits",)  # the names of what that method returns
    is_plain_backbone: ClassVar[bool] = False  # whether its module is a `Backbone` alone, which timm can hold

    @abstractmethod
    def module(self, spec: Spec) -> nn.Module:
        """The model with random weights. It takes normalised images in `forward` and in `embed`."""

    def readings(self, lookup: Lookup, tables: Sequence[Table]) -> Iterable[Reading]:
        """Its own ways to read a folder, which compete with those of `vitrail.data.layouts`."""
        return ()

    def training(self, job: Job) -> Learner:
        """The examples, losses and validation for the training loop. A task with an `option` has them."""
        raise NotImplementedError

    def predict(self, runner: Runner, images: Iterable[ImageLike], request: Request) -> Iterator[R | UnreadableImage]:
        """A result or an error for each image, in order. A task overrides either this or `result`."""
        for answer in runner.answer(images):
            yield self.result(answer, runner.spec, request) if isinstance(answer, Answer) else answer

    def result(self, answer: Answer, spec: Spec, request: Request) -> R:
        """What the module's outputs for one image mean."""
        raise NotImplementedError

    def columns(self, spec: Spec) -> Sequence[str]:
        """The columns of `predict --output FILE.csv`: keys of a result's `row`, or of each of its `records`."""
        return PREDICTION_COLUMNS

    def embed_text(self, runner: Runner, texts: Sequence[str]) -> np.ndarray:
        raise UsageError(f"only a CLIP model embeds text, and this is {self.noun}")

    def plan_evaluation(self, spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
        """The data set under the model's labels, and the request to predict with."""
        if dataset.task not in self.reads:
            raise VitrailError(f"{self.noun} is evaluated on {self.needs}, which this data does not have")
        return dataset.relabelled(spec.labels), Request()

    def measure(self, answers: Iterable[tuple[Sample, R]], dataset: Dataset, groups: Sequence[int]) -> Figures:
        """The figures with their intervals. `groups` is described in `vitrail.results.intervals`."""
        raise NotImplementedError

    def optimizes_on_labels(self, dataset: Dataset) -> bool:
        return self.metric is not None

    def optimize(self, problem: Problem) -> Solution:
        """By default, quantise as many layers as the budget for `metric` allows."""
        from vitrail.optimize.eight_bits import search_eight_bits

        return search_eight_bits(problem)
