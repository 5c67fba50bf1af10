"""The engine of a model with quick passes: one engine for each pass, so that each keeps its fixed shapes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, tee
from typing import TypeVar

import numpy as np

from vitrail.data.decode import ImageLike
from vitrail.data.frame import Frame
from vitrail.engines.base import Answer, Engine, Outputs
from vitrail.errors import UnreadableImage
from vitrail.spec import Preprocess, ShortcutSpec

T = TypeVar("T")

_STREAM_CHUNK = 32  # images that are made as they are read may be large, and a whole chunk of them is held


class CascadeEngine(Engine):
    """A quick pass, and the `rest` of the passes for the images that it is unsure of. All take the same pixels.

    They take `chunk` images at a time: enough to keep the device full while it changes between them.
    """

    def __init__(self, quick: Engine, rest: Callable[[], Engine], spec: ShortcutSpec, chunk: int) -> None:
        self.quick = quick
        self.rest = cache(rest)
        self.spec = spec
        self.chunk = chunk

    def run(self, pixels: Iterable[np.ndarray]) -> Iterator[Outputs]:
        for part in _chunks(pixels, self.chunk):
            drawn, kept = tee(part)  # decoding goes on while the quick pass runs
            answers = list(zip(self.quick.run(drawn), kept, strict=True))
            unsure = [array for outputs, array in answers if self._is_unsure(outputs)]
            again = iter(list(self.rest().run(unsure)) if unsure else [])
            yield from (next(again) if self._is_unsure(outputs) else outputs[:1] for outputs, _ in answers)

    def _is_unsure(self, outputs: Outputs) -> bool:
        _, margin = outputs
        return bool(margin < self.spec.margin)


class DecodingCascadeEngine(CascadeEngine):
    """The quick pass decodes each image straight to its own size. The rest decode only the images that they get."""

    def run(self, pixels: Iterable[np.ndarray]) -> Iterator[Outputs]:
        for part in _chunks(pixels, self.chunk):
            arrays = list(part)
            unchanged = Preprocess(size=arrays[0].shape[:2])
            for answer in self.answer(arrays, unchanged):
                assert isinstance(answer, Answer)
                yield answer.outputs

    def answer(self, images: Iterable[ImageLike], preprocess: Preprocess) -> Iterator[Answer | UnreadableImage]:
        for part in _chunks(images, self.chunk if isinstance(images, Sequence) else _STREAM_CHUNK):
            sources = list(part)
            answers = list(self.quick.answer(sources, self.spec.preprocess(preprocess)))
            unsure = []
            for row, answer in enumerate(answers):
                if isinstance(answer, Answer):
                    answers[row] = Answer(Frame.of(answer.frame.original, preprocess), answer.outputs[:1])
                    if self._is_unsure(answer.outputs):
                        unsure.append(row)
            if unsure:
                again = self.rest().answer([sources[row] for row in unsure], preprocess)
                for row, answer in zip(unsure, again, strict=True):
                    answers[row] = answer
            yield from answers


def _chunks(items: Iterable[T], size: int) -> Iterator[Iterator[T]]:
    """Lazy chunks of `size` items. Each must be read to its end before the next."""
    items = iter(items)
    for first in items:
        yield chain([first], islice(items, size - 1))
