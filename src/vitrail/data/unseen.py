"""Choosing the images that a model may be measured on, and saying what a figure from them is worth."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vitrail.data.copies import Copies, find_copies
from vitrail.data.dataset import Dataset, Sample
from vitrail.data.labels import counted
from vitrail.data.seen import Role, Seen
from vitrail.spec import Preprocess

_CAVEATS = {
    Role.PRETRAINED: "were seen without labels in pre-training",
    Role.CHOSE_EPOCH: "also chose the epoch",
    Role.CHOSE_OPTIMISATION: "also guided `optimize`",
}


@dataclass(frozen=True)
class Selection:
    samples: tuple[Sample, ...]
    roles: Mapping[Path, Role]  # of these images and of those that were left out
    copies: Copies = field(default_factory=lambda: Copies({}, {}))


def select_unseen(dataset: Dataset, seen: Seen, preprocess: Preprocess) -> Selection:
    """The unseen images of `val`, or else of `test`, or else of `train`. There may be none."""
    roles: dict[Path, Role] = {}
    for part in filter(None, (dataset.val, dataset.test, dataset.train)):
        found = identify(part, dataset, seen, preprocess)
        roles.update(found.roles)
        if unseen := tuple(sample for sample in part if roles[sample.path].is_unseen):
            return Selection(unseen, roles, found.copies)
    return Selection((), roles)


def identify(samples: Sequence[Sample], dataset: Dataset, seen: Seen, preprocess: Preprocess) -> Selection:
    """The role of each of `samples`. New files are also compared with the learnt images that `dataset` holds."""
    roles = seen.roles_of_files(sample.path for sample in samples)
    if not seen:
        return Selection(tuple(samples), roles)
    compared = [sample for sample in samples if roles[sample.path].is_unseen]
    known = dict(roles)
    if Role.NEW in roles.values():
        everything = (*dataset.train, *dataset.val, *dataset.test)
        known |= seen.roles_of_files(sample.path for sample in everything if sample.path not in roles)
        compared += [sample for sample in everything if known[sample.path] == Role.LEARNT]
    copies = find_copies(compared, preprocess)
    known = seen.with_copies(known, copies)
    return Selection(tuple(samples), {path: known[path] for path in roles}, copies)


def provenance(roles: Mapping[Path, Role], measured: Collection[Path]) -> dict[str, Any]:
    """The `left_out` and `notes` of figures that were `measured` on some of the images in `roles`."""
    used = Counter(role for path, role in roles.items() if path in measured)
    omitted = Counter(role for path, role in roles.items() if path not in measured)
    notes = []
    if omitted[Role.LEARNT]:
        notes.append(f"Left out {counted(omitted[Role.LEARNT], 'image', 'images')} that the model was trained on.")
    if omitted[Role.COPY]:
        notes.append(f"Left out {counted(omitted[Role.COPY], 'near copy', 'near copies')} of training images.")
    if trained := used[Role.LEARNT] + used[Role.COPY]:
        notes.append(f"{trained:,} of the images count as training images, so expect less on new ones.")
    for role, caveat in _CAVEATS.items():
        if used[role]:
            notes.append(f"{used[role]:,} held-out images {caveat}, so expect a little less on new ones.")
    return {"left_out": {"learnt": omitted[Role.LEARNT], "copies": omitted[Role.COPY]}, "notes": notes}
