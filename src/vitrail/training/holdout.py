"""Which images a run learns from and which it validates on, and the record of that which its model keeps."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vitrail.data.copies import Copies, with_similar_vectors
from vitrail.data.dataset import Dataset, Sample
from vitrail.data.seen import Role, Seen
from vitrail.data.split import split
from vitrail.data.unseen import provenance
from vitrail.training.sampling import class_balanced_order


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
    def of(cls, given: Dataset, copies: Copies, earlier: Seen, seed: int) -> "Holdout":
        roles = earlier.with_copies(earlier.roles_of_files(copies.groups), copies)
        return cls(given, given, copies, earlier, roles, seed)._split(given)

    def with_vectors(self, vectors: Mapping[Sample, np.ndarray]) -> "Holdout":
        """The split again, with the near copies that only a backbone's `vectors` of some or all images show."""
        copies = with_similar_vectors(self.copies, vectors)
        regrouped = replace(self, copies=copies)
        if copies.groups == self.copies.groups:
            return regrouped
        if self.is_fixed:
            return regrouped.fixed_at(self.dataset.train, self.dataset.val)
        has_all = all(sample in vectors for sample in (*self.dataset.train, *self.dataset.val))
        return regrouped._split(self.given if has_all else self.dataset, [sample.path for sample in self.dataset.val])

    def places(self) -> list[list[int]]:
        """Where the training and the validation samples stand among the given ones. A run stores this to resume."""
        place_of = {id(sample): place for place, sample in enumerate((*self.given.train, *self.given.val))}
        return [[place_of[id(sample)] for sample in part] for part in (self.dataset.train, self.dataset.val)]

    def at_places(self, places: Sequence[Sequence[int]]) -> "Holdout":
        samples = (*self.given.train, *self.given.val)
        train, val = ([samples[place] for place in part] for part in places)
        return self.fixed_at(train, val)

    def fixed_at(self, train: Sequence[Sample], val: Sequence[Sample]) -> "Holdout":
        """The split of a run that has begun. `val` loses the copies of training images, and gains nothing."""
        groups = self.copies.groups
        trained = {groups[sample.path] for sample in train}
        unseen = tuple(sample for sample in val if groups[sample.path] not in trained)
        return replace(self, dataset=replace(self.given, train=tuple(train), val=unseen), is_fixed=True)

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
        if self.is_fixed:
            return "the run began without a validation image that is unlike its training images"
        pictures = len({self.copies.groups[sample.path] for sample in self.given.train})
        copies = f", and the {len(self.given.train):,} images are copies or near copies of {pictures:,} pictures"
        return f"no class has a picture to spare{copies if pictures < len(self.given.train) else ''}: add more pictures"

    def _split(self, dataset: Dataset, held_out: Sequence[Path] = ()) -> "Holdout":
        learnt = [path for path, role in self.earlier_roles.items() if not role.is_unseen]
        unlearnt = [path for path, role in self.earlier_roles.items() if role not in (Role.NEW, Role.PRETRAINED)]
        divided = split(dataset, self.copies.groups, self.seed, learnt=learnt, held_out=held_out or unlearnt)
        return replace(self, dataset=divided)


def reading_order(dataset: Dataset) -> list[Path]:
    """Each file once, in an order of which any beginning has every class, and both parts in their proportions."""
    train = class_balanced_order(dataset.train, seed=0, turns=math.inf)
    val = class_balanced_order(dataset.val, seed=0, turns=0)
    ranked = [(place / len(part), sample.path) for part in (train, val) for place, sample in enumerate(part)]
    return list(dict.fromkeys(path for _, path in sorted(ranked, key=lambda pair: pair[0])))
