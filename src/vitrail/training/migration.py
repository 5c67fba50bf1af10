"""Resuming a run that was saved in format 1, which did not store its split."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from vitrail.data.seen import Role
from vitrail.training.holdout import Holdout


def is_format_1(saved: dict[str, Any]) -> bool:
    return "validation images" not in saved["decisions"]


def complete_decisions(saved: dict[str, Any], images: int) -> None:
    """Such a run used all its images, and scaled each deep one by a range of its own."""
    saved["decisions"] |= {"examined": images, "pixel range": None}


def recover_holdout(saved: dict[str, Any], holdout: Holdout) -> Holdout:
    """The split of the run. Where it cannot be told for certain, every image counts as learnt."""
    given = holdout.given
    groups = holdout.copies.groups
    if answers := saved["state"]["best_figures"].get("_answers"):  # a classifier lists its validation images
        names = {(Path(path).parent.name, Path(path).name) for path, *_ in answers}
        listed = {sample.path for sample in given.train if (sample.path.parent.name, sample.path.name) in names}
        if not given.val and len(listed) == len(answers) < len(given.train):
            holdout = holdout.validating_on([place for place, each in enumerate(given.train) if each.path in listed])
            trained = {groups[sample.path] for sample in holdout.dataset.train}
            return _also_learnt(holdout, [path for path in listed if groups[path] in trained])
    pixel_hashes = {marks.pixel_hash for marks in holdout.copies.marks.values()}
    has_near_copies = len({groups[path] for path in holdout.copies.marks}) < len(pixel_hashes)
    keeps_given_split = bool(given.val) and holdout.dataset.train == given.train
    if keeps_given_split or not (given.val or has_near_copies or holdout.earlier):  # both formats then split alike
        return replace(holdout, is_fixed=True)
    return _also_learnt(replace(holdout, is_fixed=True), list(groups))


def _also_learnt(holdout: Holdout, paths: list[Path]) -> Holdout:
    return replace(holdout, earlier_roles={**holdout.earlier_roles, **dict.fromkeys(paths, Role.COPY)})
