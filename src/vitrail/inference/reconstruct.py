"""A masked autoencoder paints in the patches that were hidden from it."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.engines.base import Answer
from vitrail.errors import UnreadableImage
from vitrail.inference.runner import Request, Runner
from vitrail.results.reconstruction import Reconstruction
from vitrail.spec import Spec


def predict(
    runner: Runner, images: Iterable[ImageLike], request: Request
) -> Iterator[Reconstruction | UnreadableImage]:
    request.refuse("labels", "threshold", model="a masked autoencoder")
    for answer in runner.answer(images):
        yield _reconstruction(answer, runner.spec) if isinstance(answer, Answer) else answer


def plan_evaluation(spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
    """Any images will do."""
    return dataset, Request()


def measure(
    answers: Iterable[tuple[Sample, Reconstruction]], dataset: Dataset, groups: Sequence[int]
) -> dict[str, Any]:
    return {"loss": fmean(result.loss for _, result in answers)}


def _reconstruction(answer: Answer, spec: Spec) -> Reconstruction:
    picture, hidden, loss = answer.outputs
    patch = spec.backbone.stride
    pixels = 255 * (picture.transpose(1, 2, 0) * spec.preprocess.std + spec.preprocess.mean)
    mask = (hidden > 0.5).repeat(patch, 0).repeat(patch, 1)[: pixels.shape[0], : pixels.shape[1]]
    return Reconstruction(pixels.round().clip(0, 255).astype(np.uint8), mask, float(loss), answer.frame)
