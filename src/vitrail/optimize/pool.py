"""The images that a search works on, decoded once, and the time that an engine takes for them."""

import logging
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Sample
from vitrail.data.preprocess import prepare_each
from vitrail.engines.base import Engine
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.progress import track
from vitrail.spec import Preprocess
from vitrail.threads import cores

log = logging.getLogger(__name__)

_MIN_TIMED_IMAGES = 16
_MIN_TIMED_SECONDS = 0.25


def clock(device: str) -> float:
    """Seconds to time work by. On a CPU they are processor time for each core, which other programs do not change."""
    return time.process_time() / cores() if device == "cpu" else time.perf_counter()


@dataclass(frozen=True)
class Pool:
    samples: Sequence[Sample]
    pixels: Sequence[np.ndarray]
    device: str = "cpu"
    decoding_seconds: float = 0.0  # for an image. Zero for a GPU, which works while the processors decode

    @classmethod
    def read(cls, samples: Sequence[Sample], preprocess: Preprocess, device: str) -> "Pool":
        readable = []
        pixels = []
        start = clock(device)
        for sample, item in zip(samples, prepare_each((each.path for each in samples), preprocess), strict=True):
            if isinstance(item, UnreadableImage):
                log.warning("Left out: %s", item)
            else:
                readable.append(sample)
                pixels.append(item.pixels)
        seconds = (clock(device) - start) / max(len(samples), 1)
        return cls(readable, pixels, device, seconds if device == "cpu" else 0.0)

    def read_again(self, preprocess: Preprocess) -> "Pool":
        pool = Pool.read(self.samples, preprocess, self.device)
        if len(pool) < len(self):
            raise VitrailError("an image changed while it was in use: leave the folder as it is, and optimise again")
        return pool

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, part: slice) -> "Pool":
        return replace(self, samples=self.samples[part], pixels=self.pixels[part])

    def take(self, rows: Sequence[int]) -> "Pool":
        return replace(self, samples=[self.samples[row] for row in rows], pixels=[self.pixels[row] for row in rows])

    def outputs(self, engine: Engine) -> list[Tensor]:
        """Each output of `engine`, with a row for each image."""
        rows = track(engine.run(self.pixels), "Measuring", len(self))
        return [torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)]

    def logits(self, engine: Engine) -> Tensor:
        return self.outputs(engine)[0] if self else torch.zeros(0)

    def seconds(self, engine: Engine) -> float:
        """How long an image takes on `engine`, when that is warm and never waits for input."""

        def run(count: int) -> float:
            start = clock(self.device)
            deque(engine.run(islice(cycle(self.pixels), count)), maxlen=0)
            return clock(self.device) - start

        count = _MIN_TIMED_IMAGES
        # A long run is repeated, since it may have built a graph or a kernel for a new size of batch.
        while (elapsed := run(count)) < _MIN_TIMED_SECONDS or (elapsed := run(count)) < _MIN_TIMED_SECONDS:
            count *= 4
        return elapsed / count
