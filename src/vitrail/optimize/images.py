"""Dividing the images between the search and its confirmation."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vitrail.data.copies import Copies, find_copies
from vitrail.data.dataset import Dataset, Sample
from vitrail.data.scan import find_images
from vitrail.data.seen import Role, Seen
from vitrail.data.split import split
from vitrail.data.unseen import select_unseen
from vitrail.errors import VitrailError
from vitrail.spec import Preprocess
from vitrail.training.sampling import class_balanced_order

log = logging.getLogger(__name__)

_CONFIRMING_SHARE = 0.65  # of the unseen images, where there are no others to search on
_ENOUGH_TO_SEARCH = 100
_MAX_IMAGES = 4000  # of each kind: more than any search uses
_FIRST_OF_EACH_CLASS = 10  # how many images of each class lead the searching images


@dataclass(frozen=True)
class Images:
    searching: list[Sample]  # shuffled, with some of every class at the start
    confirming: list[Sample]  # shuffled. Neither training nor the search has seen these or their copies
    roles: dict[Path, Role]  # of the images that could have confirmed
    copies: Copies


def divide(dataset: Dataset, calibrate: Path | None, seen: Seen, preprocess: Preprocess, seed: int) -> Images:
    """The search takes the training images and those of `calibrate`, and unseen ones only if it has too few."""
    selection = select_unseen(dataset, seen, preprocess)
    if not selection.samples:
        raise VitrailError(
            f"the model was trained on all {len(selection.roles):,} images or on copies of them, so none can show what "
            "a faster model would lose: give it other images. They need no labels for a classifier or an encoder"
        )
    unseen = _shuffled(selection.samples, seed)[:_MAX_IMAGES]
    taken = {sample.path.resolve() for sample in selection.samples}
    extra = [Sample(path) for path in find_images([calibrate])] if calibrate else []
    others = [sample for sample in (*extra, *dataset.train) if sample.path.resolve() not in taken]
    searching = list(class_balanced_order(others, seed, _FIRST_OF_EACH_CLASS)[:_MAX_IMAGES])
    copies = find_copies([*unseen, *searching], preprocess)
    groups = copies.groups

    confirming = unseen
    confirming_groups = {groups[sample.path] for sample in unseen}
    searching = [sample for sample in searching if groups[sample.path] not in confirming_groups]
    has_parts = bool(dataset.val or dataset.test)
    are_few = len(searching) < min(_ENOUGH_TO_SEARCH, len(unseen) / 2)
    if not searching or (are_few and not calibrate and not has_parts):
        # The split is not stratified, since there may be more classes than images.
        unlabelled = Dataset("unlabelled", train=tuple(Sample(sample.path) for sample in unseen))
        aside = {sample.path for sample in split(unlabelled, groups, seed, _CONFIRMING_SHARE).val}
        confirming = [sample for sample in unseen if sample.path in aside]
        searching += [sample for sample in unseen if sample.path not in aside]
        searching = list(class_balanced_order(searching, seed, _FIRST_OF_EACH_CLASS))

    # Copies of a picture would count as separate evidence, and would give away the answer for one that is left out.
    confirming = list({groups[sample.path]: sample for sample in confirming}.values())
    searching = list({groups[sample.path]: sample for sample in searching}.values())
    return Images(searching, confirming, dict(selection.roles), copies)


def _shuffled(samples: Sequence[Sample], seed: int) -> list[Sample]:
    return [samples[index] for index in np.random.default_rng(seed).permutation(len(samples))]
