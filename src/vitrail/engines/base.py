"""What every engine does."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vitrail.data.decode import ImageLike
from vitrail.data.frame import Frame
from vitrail.data.preprocess import Prepared, prepare_each
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.spec import Preprocess

log = logging.getLogger(__name__)

Outputs = tuple[np.ndarray, ...]  # what the module returned for one image, without the batch axis


class Mismatch(VitrailError):
    """An export does not answer as its source does."""


def warn_of_fallback(error: Exception) -> None:
    """Say why OpenVINO does not run a model. Its own messages have many lines, of which the last is the cause."""
    log.debug("OpenVINO failed", exc_info=error)
    cause = (str(error).strip() or type(error).__name__).splitlines()[-1]
    log.warning("PyTorch runs this model, more slowly than OpenVINO would: %s", cause)


class Answer(NamedTuple):
    frame: Frame
    outputs: Outputs


class Engine:
    """One method of one model, ready to run. It batches and overlaps its work as suits its device."""

    def run(self, pixels: Iterable[np.ndarray]) -> Iterator[Outputs]:
        """The outputs for each uint8 array (H, W, C), in order. It reads a bounded way ahead."""
        raise NotImplementedError

    def answer(self, images: Iterable[ImageLike], preprocess: Preprocess) -> Iterator[Answer | UnreadableImage]:
        """Decode, resize and run each image, in order. One that cannot be read yields its error."""
        waiting: deque[Frame | UnreadableImage] = deque()

        def readable() -> Iterator[np.ndarray]:
            for item in prepare_each(images, preprocess):
                waiting.append(item if isinstance(item, UnreadableImage) else item.frame)
                if isinstance(item, Prepared):
                    yield item.pixels

        for outputs in self.run(readable()):
            while isinstance(first := waiting.popleft(), UnreadableImage):
                yield first
            yield Answer(first, outputs)
        yield from (error for error in waiting if isinstance(error, UnreadableImage))
