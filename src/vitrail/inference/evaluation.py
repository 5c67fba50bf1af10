"""Measuring a model on labelled images."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.seen import Seen
from vitrail.data.unseen import identify, provenance, select_unseen
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.inference.runner import Runner
from vitrail.progress import track
from vitrail.results.base import Result

log = logging.getLogger(__name__)


def evaluate(runner: Runner, dataset: Dataset, everything: bool = False) -> dict[str, Any]:
    """The figures on the images that the model has not learnt from, or with `everything` on all parts of the data."""
    seen = Seen.from_bytes(runner.checkpoint.seen)
    preprocess = runner.spec.preprocess
    if everything:
        selection = identify((*dataset.train, *dataset.val, *dataset.test), dataset, seen, preprocess)
    else:
        selection = select_unseen(dataset, seen, preprocess)
    if not selection.samples:
        raise VitrailError(
            f"there is no figure, because the model was trained on all {len(selection.roles):,} images or on copies of "
            "them: give it other images, or add --all to measure these anyway"
        )
    figures = measure(runner, dataset, selection.samples, selection.copies.groups)
    figures = {name: value for name, value in figures.items() if not name.startswith("_")}
    figures |= provenance(selection.roles, {sample.path for sample in selection.samples})
    if everything:
        figures["notes"].insert(0, "Measured on all the images, whether or not the model was trained on them.")
    elif not seen and not (dataset.val or dataset.test):
        figures["notes"].append("The model has no record of its training images, so all the images were measured.")
    return figures


def measure(runner: Runner, dataset: Dataset, samples: Sequence[Sample], groups: Mapping[Path, int]) -> dict[str, Any]:
    """The task's figures on `samples`. Images that share a number in `groups` count as one in the intervals."""
    task = runner.task
    dataset, request = task.plan_evaluation(runner.spec, replace(dataset, train=(), val=tuple(samples), test=()))
    paths = [sample.path for sample in dataset.val]
    unreadable = []
    measured_groups: list[int] = []

    def answers() -> Iterator[tuple[Sample, Result]]:
        results = track(runner.predict(paths, request), "Evaluating", len(paths))
        for number, (sample, result) in enumerate(zip(dataset.val, results, strict=True)):
            if isinstance(result, UnreadableImage):
                log.warning("%s", result)
                unreadable.append(str(sample.path))
            else:
                measured_groups.append(groups.get(sample.path, -1 - number))  # by default, a group of its own
                yield sample, result
        if not measured_groups:
            raise VitrailError(
                "there is no readable image to evaluate on: see the warnings above for each file's fault"
            )

    figures = task.measure(answers(), dataset, measured_groups)
    return {"images": len(measured_groups), **figures, "unreadable": unreadable}
