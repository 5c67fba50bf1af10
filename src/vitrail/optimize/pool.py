"""The images that a search works on, decoded once."""

import logging
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Sample
from vitrail.data.preprocess import prepare_each
from vitrail.engines.base import Engine
from vitrail.errors import UnreadableImage
from vitrail.progress import track
from vitrail.spec import Preprocess

log = logging.getLogger(__name__)

_MIN_TIMED_IMAGES = 16
_MIN_TIMED_SECONDS = 0.5


@dataclass(frozen=True)
class Pool:
    samples: Sequence[Sample]
    pixels: Sequence[np.ndarray]

    @classmethod
    def read(cls, samples: Sequence[Sample], preprocess: Preprocess) -> "Pool":
        readable = []
        pixels = []
        for sample, item in zip(samples, prepare_each((each.path for each in samples), preprocess), strict=True):
            if isinstance(item, UnreadableImage):
                log.warning("Left out: %s", item)
            else:
                readable.append(sample)
                pixels.append(item.pixels)
        return cls(readable, pixels)

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, part: slice) -> "Pool":
        return Pool(self.samples[part], self.pixels[part])

    def __add__(self, other: "Pool") -> "Pool":
        return Pool([*self.samples, *other.samples], [*self.pixels, *other.pixels])

    def take(self, rows: Sequence[int]) -> "Pool":
        return Pool([self.samples[row] for row in rows], [self.pixels[row] for row in rows])

    def logits(self, engine: Engine) -> Tensor:
        outputs = track(engine.run(self.pixels), "Measuring", len(self))
        return torch.from_numpy(np.stack([each[0] for each in outputs]))

    def seconds(self, engine: Engine) -> float:
        """How long an image takes on `engine`, when that is warm and never waits for input."""

        def run(count: int) -> float:
            start = time.perf_counter()
            deque(engine.run(islice(cycle(self.pixels), count)), maxlen=0)
            return time.perf_counter() - start

        count = _MIN_TIMED_IMAGES
        # A long run is repeated, since it may have built a graph or a kernel for a new size of batch.
        while (elapsed := run(count)) < _MIN_TIMED_SECONDS or (elapsed := run(count)) < _MIN_TIMED_SECONDS:
            count *= 4
        return elapsed / count
