"""Running a segmenter or a detector: each picture is read at its scale, tile by tile."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import TypeVar

import numpy as np

from vitrail.data.decode import ImageLike, image_size
from vitrail.engines.base import Answer, Outputs
from vitrail.errors import UnreadableImage
from vitrail.inference import scale
from vitrail.inference.runner import Runner
from vitrail.inference.tiles import Tile, cut_pixels, overview, tiles
from vitrail.results.base import Result
from vitrail.spec.dense import PicturesSpec, ReadAs

R = TypeVar("R", bound=Result)
TileAnswers = Iterable[tuple[Tile, Outputs]]  # those of one picture

_CHOSEN_AT_ONCE = 8  # pictures whose reading is chosen before they go through the engine together


def predict_in_tiles(
    runner: Runner, images: Iterable[ImageLike], combine: Callable[[TileAnswers], R], finds_boxes: bool
) -> Iterator[R | UnreadableImage]:
    """A result or an error for each image, in order. `combine` must read all the answers that it is given."""
    for sources, read_as, is_chosen in _runs_of_one_reading(runner, images):
        if finds_boxes and scale.is_fitted(runner.spec, read_as):
            pictures = _fitted_answers(runner, sources)
        else:
            pictures = _tiled_answers(runner, sources, read_as, with_overview=finds_boxes)
        for answers in pictures:
            if isinstance(answers, UnreadableImage):
                yield answers
            else:
                result = combine(answers)
                result.read_as = read_as if is_chosen else None
                yield result


def _runs_of_one_reading(
    runner: Runner, images: Iterable[ImageLike]
) -> Iterator[tuple[Iterable[ImageLike], ReadAs, bool]]:
    """Neighbouring images that are read alike, their reading, and whether the user or the model had to choose it."""
    usual = scale.usual_reading(runner.spec)
    pictures = scale.training_pictures(runner.spec)
    is_forced = scale.dense_head(runner.spec).read_as is not None
    if is_forced or not pictures:
        yield images, usual, is_forced
        return
    for needs_choice, run in groupby(images, lambda source: _needs_choice(source, pictures)):
        if not needs_choice:
            yield run, usual, False
            continue
        while chunk := list(islice(run, _CHOSEN_AT_ONCE)):
            chosen = [(source, _choice(runner, source)) for source in chunk]
            for read_as, alike in groupby(chosen, itemgetter(1)):
                yield [source for source, _ in alike], read_as, True


def _needs_choice(source: ImageLike, pictures: PicturesSpec) -> bool:
    try:
        return scale.is_of_another_size(image_size(source), pictures)
    except UnreadableImage:  # it is reported when it is decoded for its answer
        return False


def _choice(runner: Runner, source: ImageLike) -> ReadAs:
    try:
        return scale.choose_reading(runner, source)
    except UnreadableImage:  # as above
        return "view"


def _fitted_answers(runner: Runner, images: Iterable[ImageLike]) -> Iterator[TileAnswers | UnreadableImage]:
    """One input a picture, which the engine decodes in the way that is fastest on its device."""
    for answer in runner.answer(images):
        yield [(Tile.whole(answer.frame), answer.outputs)] if isinstance(answer, Answer) else answer


def _tiled_answers(
    runner: Runner, images: Iterable[ImageLike], read_as: ReadAs, with_overview: bool
) -> Iterator[TileAnswers | UnreadableImage]:
    """Memory holds one picture and the few tiles that the engine works on. The overview comes after the tiles."""
    spec = runner.spec
    waiting: deque[list[Tile] | UnreadableImage] = deque()

    def inputs_of(source: ImageLike) -> Iterator[np.ndarray]:
        try:
            picture = scale.open_for(source, spec, read_as)
        except UnreadableImage as error:
            waiting.append(error.with_traceback(None))
            return
        whole = scale.whole_frame(picture.size, spec, read_as)
        parts = tiles(whole)
        if with_overview and len(parts) > 1:
            parts.append(Tile.whole(overview(whole)))
        waiting.append(parts)
        for tile in parts:
            yield cut_pixels(picture, tile.frame, spec.preprocess)

    outputs = runner.engine().run(chain.from_iterable(map(inputs_of, images)))
    for first in outputs:
        while isinstance(oldest := waiting.popleft(), UnreadableImage):
            yield oldest
        yield zip(oldest, chain([first], outputs), strict=False)
    yield from (error for error in waiting if isinstance(error, UnreadableImage))
