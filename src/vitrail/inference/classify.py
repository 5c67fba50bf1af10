"""Classification, with one label an image or several."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.engines.base import Answer
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.inference.runner import Request, Runner
from vitrail.results.accuracy import multi_label_figures, single_label_figures
from vitrail.results.classification import Classification
from vitrail.spec import Spec


def predict(
    runner: Runner, images: Iterable[ImageLike], request: Request
) -> Iterator[Classification | UnreadableImage]:
    request.refuse("labels", model="a classifier with fixed labels")
    spec = runner.spec
    for answer in runner.answer(images):
        if isinstance(answer, Answer):
            yield Classification.of(answer.outputs[0], spec.labels, spec.multi_label, request.threshold)
        else:
            yield answer


def plan_evaluation(spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
    if dataset.task != "classify":
        raise VitrailError("a classifier is evaluated on one folder a class, or on images beside a labels.csv")
    return dataset.relabelled(spec.labels), Request()


def measure(
    answers: Iterable[tuple[Sample, Classification]], dataset: Dataset, groups: Sequence[int]
) -> dict[str, Any]:
    figures = multi_label_figures if dataset.multi_label else single_label_figures
    return figures(((sample.classes, result.scores) for sample, result in answers), dataset.labels, groups)
