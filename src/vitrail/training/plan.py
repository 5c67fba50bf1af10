"""A run's choices as data. Each kind of training has a pure function from `Facts` to a `Plan`."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vitrail.data.dataset import Dataset
from vitrail.spec import Size
from vitrail.training.options import Options

VALIDATION_SHARE = 0.08  # of a timed run's arithmetic, at most, for one validation


@dataclass(frozen=True, kw_only=True)
class Facts:
    options: Options
    dataset: Dataset
    image_sizes: np.ndarray  # the heights and widths (n, 2) of a sample of the training images
    device: str = "cpu"  # its type, without an index
    gmacs: float = math.inf  # about how many the hardware can compute in the time that is left

    @property
    def typical_size(self) -> Size:
        height, width = np.median(self.image_sizes, axis=0)
        return int(height), int(width)

    def validation_images(self, gmacs_each: float, share: float = VALIDATION_SHARE, least: int = 50) -> int | None:
        """How many images one validation can afford, or None if there is no time limit."""
        return None if self.gmacs == math.inf else max(int(share * self.gmacs / gmacs_each), least)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What the loop does: AdamW with a linear warm-up and a cosine decay. Tasks add choices of their own."""

    epochs: int | None  # None in a timed run, whose schedule follows the clock
    batch: int  # over all ranks
    rate: float  # the peak learning rate, for all that is outside the backbone
    backbone_rate: float = 1.0  # the last block's share of `rate`
    layer_decay: float = 1.0  # each earlier block's share of the next one's
    weight_decay: float = 0.05
    warmup: float = 0.1  # of the whole schedule
    clip: float = 1.0  # the largest gradient norm
    average: bool = False  # validate and keep a moving average of the weights
    validations: int = 8  # how many times to validate, at most
    validation_images: int | None = None  # the most to validate on
    patience: int | None = None  # stop after this many validations in a row that are no better
    validate_first: bool = False  # validate the model before the first step, so that it is kept if training harms it
    trains: bool = True  # False if the model is complete without a step

    def with_length(self, options: Options) -> Self:
        """This plan under `--epochs` or `--minutes`, which also turn off early stopping."""
        return replace(self, epochs=options.epochs, patience=None) if options.epochs or options.minutes else self

    def with_batch_and_rate(self, options: Options) -> Self:
        """This plan under `--batch` and `--learning-rate`. The planned rate follows the square root of the batch."""
        batch = options.batch or self.batch
        return replace(self, batch=batch, rate=options.learning_rate or self.rate * math.sqrt(batch / self.batch))

    def describe(self) -> str:
        length = f"{'up to ' if self.patience else ''}{self.epochs} epochs" if self.epochs else "until the time is up"
        return f"{length}, in batches of {self.batch}, at a peak learning rate of {self.rate:.2g}"
