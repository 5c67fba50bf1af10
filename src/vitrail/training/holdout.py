"""Which images a run learns from and which it validates on, and the record of that which its model keeps."""

import logging
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vitrail.data.copies import Copies, find_copies, with_similar_vectors
from vitrail.data.dataset import Dataset, Sample
from vitrail.data.seen import Role, Seen
from vitrail.data.split import split
from vitrail.data.unseen import provenance
from vitrail.training.sampling import some_of

log = logging.getLogger(__name__)

_IMAGES_TIMED = 24
_FEWEST_EXAMINED = 500


@dataclass(frozen=True)
class Holdout:
    given: Dataset  # as it was read
    dataset: Dataset  # with a validation part, if any picture can be spared
    copies: Copies
    earlier: Seen  # what the models that the run starts from have seen
    earlier_roles: Mapping[Path, Role]
    seed: int
    is_fixed: bool = False  # whether the split is that of a run that is being resumed

    @classmethod
    def of(cls, given: Dataset, earlier: Seen, pixel_range: tuple[float, float] | None, seed: int) -> "Holdout":
        copies = find_copies((*given.train, *given.val), pixel_range)
        roles = earlier.with_copies(earlier.roles_of_files(copies.groups), copies)
        return cls(given, given, copies, earlier, roles, seed)._split(given)

    def with_vectors(self, vectors: Mapping[Sample, np.ndarray]) -> "Holdout":
        """The split again, with the near copies that only a backbone's `vectors` of some or all images show."""
        copies = with_similar_vectors(self.copies, vectors)
        regrouped = replace(self, copies=copies)
        if self.is_fixed or copies.groups == self.copies.groups:
            return regrouped
        has_all = all(sample in vectors for sample in (*self.dataset.train, *self.dataset.val))
        return regrouped._split(self.given if has_all else self.dataset, [sample.path for sample in self.dataset.val])

    def validation_places(self) -> list[int]:
        """Where the validation images stand among the given ones. A run stores this, to resume with the same."""
        paths = {sample.path for sample in self.dataset.val}
        return [place for place, sample in enumerate((*self.given.train, *self.given.val)) if sample.path in paths]

    def validating_on(self, places: Sequence[int]) -> "Holdout":
        samples = (*self.given.train, *self.given.val)
        val = tuple(samples[place] for place in places)
        paths = {sample.path for sample in val}
        train = tuple(sample for sample in self.given.train if sample.path not in paths)
        return replace(self, dataset=replace(self.given, train=train, val=val), is_fixed=True)

    def roles(self, chose_epoch: Collection[Sample]) -> dict[Path, Role]:
        """What each image has done for the run's model and for those that it started from."""
        groups = self.copies.groups
        trained = {groups[sample.path] for sample in self.dataset.train}
        roles = {path: Role.COPY if group in trained else Role.HELD_OUT for path, group in groups.items()}
        roles |= {sample.path: Role.CHOSE_EPOCH for sample in chose_epoch}
        roles |= {sample.path: Role.LEARNT for sample in self.dataset.train}
        return {path: max(role, self.earlier_roles[path]) for path, role in roles.items()}

    def record(self, roles: Mapping[Path, Role]) -> Seen:
        return self.earlier | Seen.of(roles, self.copies)

    def provenance(self, roles: Mapping[Path, Role], validated: Collection[Sample]) -> dict[str, Any]:
        """The `left_out` and `notes` of the run's figures."""
        offered = {sample.path: roles[sample.path] for sample in (*self.given.val, *validated)}
        entries = provenance(offered, {sample.path for sample in validated})
        if not validated:
            entries["notes"].append(f"There is no validation figure, because {self.why_none_is_held_out()}.")
        return entries

    def why_none_is_held_out(self) -> str:
        if not any(self.earlier_roles[sample.path].is_unseen for sample in self.given.train):
            return "the model to start from was trained on all of these images"
        pictures = len({self.copies.groups[sample.path] for sample in self.given.train})
        copies = f", and the {len(self.given.train):,} images are copies or near copies of {pictures:,} pictures"
        return f"no class has a picture to spare{copies if pictures < len(self.given.train) else ''}: add more pictures"

    def _split(self, dataset: Dataset, held_out: Sequence[Path] = ()) -> "Holdout":
        learnt = [path for path, role in self.earlier_roles.items() if not role.is_unseen]
        unlearnt = [path for path, role in self.earlier_roles.items() if role not in (Role.NEW, Role.PRETRAINED)]
        divided = split(dataset, self.copies.groups, self.seed, learnt=learnt, held_out=held_out or unlearnt)
        return replace(self, dataset=divided)


def images_examined_in(seconds: float, dataset: Dataset) -> int:
    """How many of the images can be searched for copies in about `seconds`."""
    total = len(dataset.train) + len(dataset.val)
    if total <= _FEWEST_EXAMINED or seconds == float("inf"):
        return total
    trial = some_of(dataset.train, _IMAGES_TIMED, every_class=False)
    timings = []
    for _ in range(2):  # the first run also imports the libraries
        began = time.time()
        find_copies(trial)
        timings.append(time.time() - began)
    return min(max(int(seconds * len(trial) / max(min(timings), 1e-6)), _FEWEST_EXAMINED), total)


def limited_to(dataset: Dataset, count: int) -> Dataset:
    """About `count` images, with every class and both parts."""
    share = count / (len(dataset.train) + len(dataset.val))
    if share >= 1:
        return dataset
    log.info("There is time to use %d of the %d images.", count, len(dataset.train) + len(dataset.val))
    train = some_of(dataset.train, max(share * len(dataset.train), 2 * len(dataset.labels), 1), every_class=True)
    val = some_of(dataset.val, max(share * len(dataset.val), 50), every_class=False)
    return replace(dataset, train=train, val=val)
