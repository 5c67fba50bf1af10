"""`optimize` from start to end: divide the images, search, write the model and its report."""

import json
import logging
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from vitrail.checkpoints import open_checkpoint
from vitrail.checkpoints.native import DESCRIPTION, OPTIMIZATION_REPORT, check_holds_no_original
from vitrail.data.read import read_dataset
from vitrail.data.seen import Role, Seen
from vitrail.data.unseen import provenance
from vitrail.errors import UsageError
from vitrail.files import atomic
from vitrail.inference.runner import Request, Runner
from vitrail.optimize.evidence import images_needed
from vitrail.optimize.images import divide
from vitrail.optimize.problem import Problem, Solution
from vitrail.outputs import claim_model
from vitrail.planning import gmacs
from vitrail.results.figures import figure
from vitrail.threads import sharing_cores, within_quota

log = logging.getLogger(__name__)

_CHART = "optimization.png"
_LARGE_GMACS = 10  # a model above this gets twice the time


@dataclass(frozen=True)
class OptimizeOptions:
    data: Path
    task: str | None
    classes: str | None
    calibrate: Path | None
    max_drop: float  # in points
    minutes: float | None
    seed: int
    started: float  # by `time.time`

    def __post_init__(self) -> None:
        if not 0 < self.max_drop < 100:
            raise UsageError(f"--max-drop is a number of points between 0 and 100, not {self.max_drop:g}")
        if self.minutes is not None and not 0 < self.minutes < math.inf:
            raise UsageError(f"--minutes must be more than 0, not {self.minutes:g}")


@sharing_cores()
@within_quota()
def optimize(runner: Runner, options: OptimizeOptions, output: Path | None) -> Solution:
    """The fastest form of the runner's model that loses at most `max_drop` points on the data, and the report."""
    if runner.spec.approximate:
        raise UsageError("this model is optimised already: start from its original")
    if not runner.task.optimizes_any_size and not runner.spec.preprocess.fixed_size:
        raise UsageError(f"optimize needs a fixed --size for {runner.task.noun}, such as --size 224")
    if output is None:
        return _search(runner, options)

    check_holds_no_original(output)
    if (output / DESCRIPTION).exists() and runner.checkpoint.identity == open_checkpoint(output.absolute()).identity:
        raise UsageError(f"{output} holds the model that is being optimised: choose another folder")
    with claim_model(output, [_CHART]):
        best, report = _search(runner, options)
        best.save(output)
        with atomic(output / OPTIMIZATION_REPORT) as draft:
            draft.write_text(json.dumps(report, indent=1))
        _draw(report, output / _CHART)
    return best, report


def _search(runner: Runner, options: OptimizeOptions) -> Solution:
    spec = runner.spec
    dataset = read_dataset(options.data, options.task, options.classes, model=spec)
    request = Request()
    if runner.task.optimizes_on_labels(dataset):
        dataset, request = runner.task.plan_evaluation(spec, dataset)
    seen = Seen.from_bytes(runner.checkpoint.seen)
    images = divide(dataset, options.calibrate, seen, spec.preprocess, options.seed)

    size = spec.preprocess.fixed_size
    minutes = options.minutes or (15 if size and gmacs(spec.backbone, size) < _LARGE_GMACS else 30)
    deadline = options.started + 60 * minutes
    budget = options.max_drop / 100
    problem = Problem(runner, dataset, request, images.searching, images.confirming, budget, deadline)
    best, report = runner.task.optimize(problem)

    if not report["levers"] and report["images"] < images_needed(budget):
        report["notes"].append(
            f"{report['images']} unseen images are too few: a budget of {options.max_drop:g} can be assured only with "
            f"{images_needed(budget)} or more. Give it more images or a larger --max-drop."
        )
    origin = provenance(images.roles, {path for path, role in images.roles.items() if role.is_unseen})
    report["notes"] += [note for note in origin["notes"] if note.startswith("Left out")]
    report["left_out"] = origin["left_out"]
    report["max_drop"] = options.max_drop
    report["seconds"] = round(time.time() - options.started)
    for note in report["notes"]:
        log.warning("%s", note)
    if report["levers"]:
        used = [sample.path for sample in (*images.searching, *images.confirming)]
        roles = seen.with_copies(seen.roles_of_files(used), images.copies)
        seen |= Seen.of({path: max(role, Role.CHOSE_OPTIMISATION) for path, role in roles.items()}, images.copies)
    return replace(best, seen=seen.to_bytes()), report


def _draw(report: Mapping[str, Any], path: Path) -> None:
    """The drop against the speed-up, for every candidate."""
    drop = "expected_drop" if "expected_drop" in report else "drop"
    metric = report.get("metric", "expected top-1")
    with figure(path, 6.5, 4) as drawing:
        axes = drawing.subplots()
        for name, group in groupby(report["curve"], key=lambda point: point["name"]):
            points = list(group)
            speedups = [point["speedup"] for point in points]
            means, lows, highs = ([point[drop][key] for point in points] for key in ("points", "low", "high"))
            (line,) = axes.plot(speedups, means, "o" if len(points) == 1 else "-", label=name)
            axes.fill_between(speedups, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
        axes.plot(report["speedup"], report[drop]["points"], "k*", markersize=13, label="saved")
        axes.axhline(report["max_drop"], color="grey", linestyle=":", label="budget")
        axes.set(xlabel="times the original's speed", ylabel=f"points of {metric} lost (with the 95% interval)")
        axes.invert_yaxis()
        axes.legend(frameon=False)
