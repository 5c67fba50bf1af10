"""The images that a search works on, decoded once."""

import logging
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.preprocess import prepare_each
from vitrail.data.scan import find_images
from vitrail.data.split import split
from vitrail.engines.base import Engine
from vitrail.errors import UnreadableImage
from vitrail.progress import track
from vitrail.spec import Preprocess
from vitrail.training.sampling import some_of

log = logging.getLogger(__name__)

_CONFIRMING_SHARE = 0.65
_MOST_TO_DIVIDE = 4000  # more than any search uses
_FEWEST_TIMED, _LEAST_SECONDS = 16, 0.5


def divide(dataset: Dataset, calibrate: Path | None, seed: int) -> tuple[list[Sample], list[Sample]]:
    """The images to search on, and others to confirm on. Each list is shuffled."""
    if calibrate:
        confirming = dataset.evaluation
        taken = {sample.path.resolve() for sample in confirming}
        searching = [Sample(path) for path in find_images([calibrate]) if path.resolve() not in taken]
        searching += dataset.train if dataset.val else ()
    if not calibrate or not searching:
        if not dataset.val:  # split without regard to class: there may be more classes than images
            drawn = some_of(dataset.train, _MOST_TO_DIVIDE, every_class=False)
            bare = Dataset("unlabelled", train=tuple(Sample(sample.path) for sample in drawn))
            aside = {sample.path for sample in split(bare, seed, _CONFIRMING_SHARE).val}
            searching = [sample for sample in drawn if sample.path not in aside]
            confirming = tuple(sample for sample in drawn if sample.path in aside)
        else:
            searching, confirming = list(dataset.train), dataset.val
    random = np.random.default_rng(seed)
    searching, others = ([part[index] for index in random.permutation(len(part))] for part in (searching, confirming))
    return searching, others


@dataclass(frozen=True)
class Pool:
    samples: Sequence[Sample]
    pixels: Sequence[np.ndarray]

    @classmethod
    def read(cls, samples: Sequence[Sample], preprocess: Preprocess) -> "Pool":
        readable, pixels = [], []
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

    def logits(self, engine: Engine) -> Tensor:
        outputs = track(engine.run(self.pixels), "Measuring", len(self))
        return torch.from_numpy(np.stack([each[0] for each in outputs]))

    def seconds(self, engine: Engine) -> float:
        """How long an image takes on `engine`, once that is warm and kept full."""

        def run(count: int) -> float:
            start = time.perf_counter()
            deque(engine.run(islice(cycle(self.pixels), count)), maxlen=0)
            return time.perf_counter() - start

        count = _FEWEST_TIMED
        # A long run is repeated, since it may have built a graph or a kernel for a new size of batch.
        while (elapsed := run(count)) < _LEAST_SECONDS or (elapsed := run(count)) < _LEAST_SECONDS:
            count *= 4
        return elapsed / count
