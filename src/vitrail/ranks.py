"""The processes that torchrun started. Without torchrun there is one, and nothing here imports torch."""

import atexit
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_RESULTS_PER_EXCHANGE = 64
_GENERATED_PER_RANK = 8  # items of a generator, such as frames of a video, that are held at a time


@dataclass(frozen=True)
class Ranks:
    """This process's place among those that share a job. Every one of them must make the same calls."""

    rank: int = 0
    count: int = 1

    @classmethod
    def join(cls) -> "Ranks":
        ranks = cls(int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1)))
        if ranks.count == 1:
            return cls()
        import torch
        import torch.distributed as dist

        if not dist.is_initialized():
            if gpus := torch.cuda.device_count() if torch.cuda.is_available() else 0:
                torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)) % gpus)
            # NCCL refuses processes that share a GPU.
            nccl = gpus >= int(os.environ.get("LOCAL_WORLD_SIZE", ranks.count)) and dist.is_nccl_available()
            dist.init_process_group("cpu:gloo,cuda:nccl" if nccl else "gloo")
            atexit.register(dist.destroy_process_group)
        return ranks

    @property
    def first(self) -> bool:
        """Whether this is the process that prints and writes."""
        return self.rank == 0

    def gather(self, value: T) -> list[T]:
        """Every rank's `value`, by rank."""
        if self.count == 1:
            return [value]
        import torch.distributed as dist

        values: list[Any] = [None] * self.count
        dist.all_gather_object(values, value)
        return values

    def share(self, work: Callable[[Any], Iterator[R]], items: Iterable[T]) -> Iterator[R]:
        """`work(items)`, one result an item, with each item done by one rank. Every rank gets all, in order.

        If `items` is a sequence, `work` gets one too.
        """
        if self.count == 1:
            yield from work(items)
            return
        if not isinstance(items, Sequence):
            remaining = iter(items)
            while chunk := list(islice(remaining, self.count * _GENERATED_PER_RANK)):
                yield from self.share(work, chunk)
            return
        mine = work(items[self.rank :: self.count])
        for _ in range(0, len(items), self.count * _RESULTS_PER_EXCHANGE):
            parts = self.gather(list(islice(mine, _RESULTS_PER_EXCHANGE)))
            yield from (part[index] for index in range(len(parts[0])) for part in parts if index < len(part))
