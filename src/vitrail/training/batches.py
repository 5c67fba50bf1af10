"""The stream of batches. Each depends only on the seed and its step, so a resumed run sees the same ones."""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from vitrail.errors import UnreadableImage, VitrailError
from vitrail.threads import cores
from vitrail.training.learner import Learner

_MAX_WORKERS = 12


class Batch(NamedTuple):
    parts: Sequence[Any]
    unreadable: dict[Path, str]


class Batches(Dataset[Batch]):
    """This rank's part of each global batch. What is left of an epoch after its last whole batch is dropped."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.seed = learner.job.options.seed
        self.ranks = learner.job.ranks
        length = len(self._order(0))
        if length < self.ranks.count:
            raise VitrailError(f"{length} training images are too few for {self.ranks.count} processes")
        self.size = max(min(learner.plan.batch, length), self.ranks.count)
        self.per_epoch = length // self.size
        # DistributedDataParallel averages the ranks' gradients, so a rank with a smaller part must count for less.
        self.weight = len(range(self.ranks.rank, self.size, self.ranks.count)) * self.ranks.count / self.size

    def starting_at(self, step: int) -> Iterator[Sequence[Any]]:
        """Batches on the device, without end."""
        job = self.learner.job
        feeds_gpu = job.device.startswith("cuda") and self.learner.decodes and sys.platform == "linux"
        workers = min(cores() // self.ranks.count, _MAX_WORKERS) if feeds_gpu else 0
        loader = DataLoader(
            self,
            batch_size=None,
            sampler=self._picks(step),
            collate_fn=lambda batch: batch,
            num_workers=workers,
            multiprocessing_context="fork" if workers else None,
            pin_memory=feeds_gpu,
        )
        for batch in loader:
            job.unreadable.update(batch.unreadable)
            yield _each_tensor(lambda tensor: tensor.to(job.device, non_blocking=True), batch.parts)

    def __getitem__(self, picks: list[tuple[int, int]]) -> Batch:
        unreadable: dict[Path, str] = {}
        return Batch(self.learner.collate([self._example(*pick, unreadable) for pick in picks]), unreadable)

    def _order(self, epoch: int) -> np.ndarray:
        return self.learner.epoch(np.random.default_rng([self.seed, 0, epoch]))

    def _picks(self, first: int) -> Iterator[list[tuple[int, int]]]:
        """For each step, this rank's examples: their numbers in the whole run, and their indices."""
        for step in count(first):
            epoch, place = divmod(step, self.per_epoch)
            if place == 0 or step == first:
                order = self._order(epoch)
            mine = range(self.ranks.rank, self.size, self.ranks.count)
            yield [(step * self.size + slot, int(order[place * self.size + slot])) for slot in mine]

    def _example(self, number: int, index: int, unreadable: dict[Path, str]) -> Sequence[Any]:
        random = np.random.default_rng([self.seed, 1, number])
        torch.default_generator.manual_seed(int(random.integers(1 << 62)))
        samples = self.learner.dataset.train
        for _ in samples:
            try:
                return self.learner.example(index, random)
            except UnreadableImage as error:
                unreadable[samples[index].path] = str(error)
                index = (index + 1) % len(samples)
        raise VitrailError(f"no training image can be read; the last: {unreadable.popitem()[1]}")


def pieces(batch: Sequence[Any], size: int) -> list[Sequence[Any]]:
    """The batch as smaller ones, of at most `size` examples."""
    return [_each_tensor(itemgetter(slice(start, start + size)), batch) for start in range(0, len(batch[0]), size)]


def _each_tensor(change: Callable[[torch.Tensor], torch.Tensor], value: Any) -> Any:
    return [_each_tensor(change, item) for item in value] if isinstance(value, list | tuple) else change(value)
