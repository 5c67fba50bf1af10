"""A fine-tune's frozen pass: each image's vector, for the head, and its activations at half depth."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from vitrail.data.dataset import Sample
from vitrail.engines.base import Outputs
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import VitrailError
from vitrail.spec import Preprocess
from vitrail.training.classification.head import Readings
from vitrail.training.classification.plan import FEW_IMAGES
from vitrail.training.features import outputs_for
from vitrail.training.frozen import frozen_engine
from vitrail.training.job import Job
from vitrail.training.probe import MAX_IMAGES, seconds_to_fit
from vitrail.training.sampling import class_balanced_order, some_of

_PASS_SHARE = 0.45  # of a timed run, at most
_LONG_PASS_SHARE = 0.85  # where the head is all that learns, or has so few images that more of them beat a few steps
_SHARE_WITH_FIT = 0.95


class Encoding:
    """The vectors of as many images as there is time for, and their activations if those of all can be cached.

    Training images take the quickest engine, which may round. Validation images go through the model itself, so that
    the figures are those of the model that is saved.
    """

    def __init__(self, job: Job, readings: Readings, preprocess: Preprocess, validation_images: int | None) -> None:
        self.job = job
        self.preprocess = preprocess
        self.readings = readings
        self.val = some_of(job.dataset.val, validation_images or len(job.dataset.val))
        self.train = class_balanced_order(job.dataset.train, seed=0, turns=math.inf)[:MAX_IMAGES]
        self.quick = frozen_engine(job, readings, preprocess, "forward", len(self.train), readings.variants)
        self.exact = TorchEngine(readings, preprocess, "forward", job.device, job.precision)
        self.rows: dict[Sample, np.ndarray] = {}
        self.activations: dict[Sample, Tensor] = {}
        may_cache = len(self.train) == len(job.dataset.train) and not job.options.tune and not job.options.teacher
        self.bytes_each = job.cache_bytes("cpu") / (len(self.val) + len(self.train)) if may_cache else 0

    def run(self) -> None:
        """Encode the images, and split the job's data again by the near copies that their vectors show."""
        job = self.job
        outputs = self._outputs(self.val, self.train)
        total = len(self.val) + len(self.train)
        least = len(self.val) + 4 * len(job.dataset.labels)
        share = partial(self._share, max(job.clock.left(), 1e-3))
        for sample, (row, middle) in job.while_time_allows("head", outputs, total, share, least):
            self._keep(sample, row, middle)
        if self.rows.keys().isdisjoint(self.train):
            raise VitrailError("none of the training images can be read")
        job.holdout = job.holdout.with_vectors(self.backbone_vectors())
        if not all(job.ranks.gather(isinstance(self.quick, TorchEngine))):
            self._encode_moved_images()

    def backbone_vectors(self) -> dict[Sample, np.ndarray]:
        """What the backbone, as it is now, gives each image."""
        spec = self.readings.backbone.spec
        return {sample: self.readings.vectors_of(spec, row) for sample, row in self.rows.items()}

    def _encode_moved_images(self) -> None:
        """An image that has changed sides gets the features that a resumed run would give it."""
        to_val = set(self.job.dataset.val).intersection(self.train, self.rows)
        to_train = set(self.job.dataset.train).intersection(self.val, self.rows)
        val = [sample for sample in self.train if sample in to_val]
        train = [sample for sample in self.val if sample in to_train]
        for sample, (row, middle) in self._outputs(val, train):
            self._keep(sample, row, middle)

    def _outputs(self, val: Sequence[Sample], train: Sequence[Sample]) -> Iterator[tuple[Sample, Outputs]]:
        return chain(
            outputs_for(self.job, self.exact, self.preprocess, val),
            outputs_for(self.job, self.quick, self.preprocess, train),
        )

    def _keep(self, sample: Sample, row: np.ndarray, middle: np.ndarray) -> None:
        self.rows[sample] = row.copy()
        if 2 * middle.size <= self.bytes_each:  # in fp16
            self.activations[sample] = torch.from_numpy(middle).clamp(-6e4, 6e4).half()

    def _share(self, seconds: float, count: int) -> float:
        """How much of the `seconds` the pass may take once it has `count` images. The head's fit needs time too."""
        options = self.job.options
        is_long = options.tune == "head" or (count < FEW_IMAGES and not options.teacher)
        cpu_seconds = sum(seconds_to_fit(count, variant.features) for variant in self.readings.variants)
        fitting = cpu_seconds * self.job.clock.slowdown() / seconds
        return min(_LONG_PASS_SHARE if is_long else _PASS_SHARE, _SHARE_WITH_FIT - fitting)
