"""Segmentation. Beyond a picture and its mask, memory holds only the few tiles that are under way."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import ImageLike
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.inference.runner import Request, Runner
from vitrail.inference.tiles import Tile, cut_pixels, open_for, paint, tiles, whole_frame
from vitrail.results.overlap import mask_figures
from vitrail.results.segmentation import Segmentation
from vitrail.spec import Spec


def predict(runner: Runner, images: Iterable[ImageLike], request: Request) -> Iterator[Segmentation | UnreadableImage]:
    request.refuse("labels", "threshold", model="a segmenter")
    spec = runner.spec
    waiting: deque[deque[Tile] | UnreadableImage] = deque()  # for each image, the tiles that are not yet painted

    def inputs() -> Iterator[np.ndarray]:
        for source in images:
            try:
                picture = open_for(source, spec)
            except UnreadableImage as error:
                waiting.append(error.with_traceback(None))
                continue
            parts = tiles(whole_frame(picture.size, spec))
            waiting.append(deque(parts))
            yield from (cut_pixels(picture.image, tile.frame, spec.preprocess) for tile in parts)

    mask = None
    for (logits,) in runner.engine().run(inputs()):
        while isinstance(first := waiting[0], UnreadableImage):
            waiting.popleft()
            yield first
        tile = first.popleft()
        if mask is None:
            mask = np.zeros(tile.frame.original, np.uint8)
        paint(mask, tile, logits)
        if not first:
            waiting.popleft()
            yield Segmentation(mask, spec.labels)
            mask = None
    yield from (error for error in waiting if isinstance(error, UnreadableImage))


def plan_evaluation(spec: Spec, dataset: Dataset) -> tuple[Dataset, Request]:
    if dataset.task != "segment":
        raise VitrailError("a segmenter is evaluated on the folders images and masks")
    return dataset.relabelled(spec.labels), Request()


def measure(answers: Iterable[tuple[Sample, Segmentation]], dataset: Dataset, groups: Sequence[int]) -> dict[str, Any]:
    return mask_figures(
        ((dataset.read_mask(sample), result.mask) for sample, result in answers), dataset.labels, groups
    )
