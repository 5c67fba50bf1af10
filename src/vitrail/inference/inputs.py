"""From what a user gives (images, folders and videos) to an answer for each image and frame."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from vitrail.data.decode import ImageLike, image_size, is_one_image
from vitrail.data.scan import find_inputs
from vitrail.data.video import is_video, read_frames
from vitrail.errors import UnreadableImage, UsageError
from vitrail.inference.runner import Request, Runner
from vitrail.progress import meter
from vitrail.results.base import Origin, Result

R = TypeVar("R")
Work = Callable[[Any], Iterator[R | UnreadableImage]]  # an answer for each image of a list or a generator
Answers = Iterator[tuple[Origin, R | UnreadableImage]]

_CHUNK = 64  # images taken from a generator at a time


def is_one(images: object) -> bool:
    """Whether this is a single image, and not a folder, a video or a collection."""
    if isinstance(images, str | os.PathLike):
        return not Path(images).is_dir() and not is_video(Path(images))
    return is_one_image(images)


def split_at_commas(labels: Iterable[Any]) -> Iterable[Any]:
    """Split labels that are given as one string, such as "cat, dog". Others are returned unchanged."""
    if isinstance(labels, str):
        return [label.strip() for label in labels.split(",") if label.strip()]
    return labels


def make_request(labels: Sequence[str] | None, threshold: float | None) -> Request:
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"the threshold is a probability from 0 to 1, not {threshold}")
    return Request(None if labels is None else tuple(split_at_commas(labels)), threshold)


def predict_each(runner: Runner, images: Any, request: Request, every: int | None = None) -> Answers[Result]:
    """For each image and video frame, in order: where it came from, and its result or error."""
    for origin, result in _answer_each(partial(runner.predict, request=request), images, every, "Predicting"):
        if isinstance(result, Result):
            result.path = origin.path
            result.frame_index = origin.frame_index
            result.time = origin.time
        yield origin, result


def embed_each(runner: Runner, images: Any, every: int | None = None) -> Answers[np.ndarray]:
    return _answer_each(runner.embed, images, every, "Embedding")


def _answer_each(work: Work[R], images: Any, every: int | None, description: str) -> Answers[R]:
    if every is not None and not (isinstance(every, int) and every >= 1):
        raise UsageError(f"every is a whole number of frames, 1 or more, not {every!r}")
    for sources in _in_chunks(images, every):
        with meter(description) as report:
            for origin, answer, done in _answer_list(work, sources, every or 1):
                yield origin, answer
                report(done / len(sources))


def _in_chunks(images: Any, every: int | None) -> Iterator[list[ImageLike]]:
    """The sources, with each folder replaced by the files in it. A generator, which may be endless, comes in chunks."""

    def expanded(source: ImageLike) -> Sequence[ImageLike]:
        is_path = isinstance(source, str | os.PathLike)
        return find_inputs([Path(source)], with_videos=bool(every)) if is_path else [source]  # type: ignore[arg-type]

    is_alone = isinstance(images, str | os.PathLike) or is_one(images) or not isinstance(images, Iterable)
    given = iter([images] if is_alone else images)
    limit = _CHUNK if isinstance(images, Iterator) else None
    while chunk := list(islice(given, limit)):
        yield list(chain.from_iterable(map(expanded, chunk)))


def _answer_list(
    work: Work[R], sources: list[ImageLike], every: int
) -> Iterator[tuple[Origin, R | UnreadableImage, float]]:
    """Yield each image's or frame's origin, its answer, and how many of the `sources` are done."""
    done = 0
    for are_videos, group in groupby(sources, is_video):
        run: list[Any] = list(group)
        if are_videos:
            for video in run:
                for origin, answer, progress in _answer_video(work, video, every):
                    yield origin, answer, done + progress
                done += 1
        else:
            for image, answer in zip(run, work(run), strict=True):
                done += 1
                yield Origin(image if isinstance(image, Path) else None), answer, done


def _answer_video(work: Work[R], path: Path, every: int) -> Iterator[tuple[Origin, R | UnreadableImage, float]]:
    """The frames stream through `work`, and none is kept here. The error of a damaged video follows its frames."""
    waiting: deque[tuple[Origin, float]] = deque()
    failure = None

    def images() -> Iterator[ImageLike]:
        nonlocal failure
        try:
            for frame in read_frames(path, every):
                waiting.append((Origin(path, frame.index, frame.time, image_size(frame.image)), frame.progress))
                yield frame.image
        except UnreadableImage as error:
            failure = error.with_traceback(None)

    for answer in work(images()):
        origin, progress = waiting.popleft()
        yield origin, answer, progress
    if failure:
        yield Origin(path), failure, 1.0
