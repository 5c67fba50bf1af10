"""The features of a frozen backbone: computing them, and keeping them for later epochs."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Generic, TypeVar

from vitrail.data.dataset import Sample
from vitrail.engines.base import Engine, Outputs
from vitrail.errors import UnreadableImage
from vitrail.spec import Preprocess
from vitrail.training.job import Job

T = TypeVar("T")


class FeatureCache(Generic[T]):
    """Features under an image's key, with an entry for each view of it. It is full once it exceeds `capacity` bytes."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.used = 0
        self.entries: dict[Hashable, list[T]] = {}

    @property
    def is_full(self) -> bool:
        return self.used > self.capacity

    def add(self, key: Hashable, entry: T, size: int) -> None:
        if not self.is_full:
            self.entries.setdefault(key, []).append(entry)
            self.used += size


def outputs_for(
    job: Job, engine: Engine, preprocess: Preprocess, samples: Sequence[Sample]
) -> Iterator[tuple[Sample, Outputs]]:
    """Each readable sample with the engine's outputs for it. The ranks share the work."""
    answers = job.ranks.share(lambda paths: engine.answer(paths, preprocess), [sample.path for sample in samples])
    for sample, answer in zip(samples, answers, strict=True):
        if isinstance(answer, UnreadableImage):
            job.unreadable[sample.path] = str(answer)
        else:
            yield sample, answer.outputs
