"""`optimize` from start to end: divide the images, search, write the model and its report."""

import json
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from vitrail.checkpoints import Checkpoint, open_checkpoint
from vitrail.checkpoints.native import DESCRIPTION, OPTIMIZATION_REPORT, check_holds_no_original
from vitrail.data.read import read_dataset
from vitrail.data.seen import Role, Seen
from vitrail.data.unseen import provenance
from vitrail.errors import UsageError
from vitrail.files import atomic
from vitrail.inference.runner import Request as PredictionRequest
from vitrail.inference.runner import Runner
from vitrail.optimize.evidence import images_needed
from vitrail.optimize.images import divide
from vitrail.optimize.problem import Problem
from vitrail.outputs import claim_model
from vitrail.planning import gmacs
from vitrail.results.figures import figure

log = logging.getLogger(__name__)

_LARGE_GMACS = 10  # a model above this gets twice the time


@dataclass(frozen=True)
class Request:
    """What a user asks of `optimize`."""

    data: Path
    task: str | None
    classes: str | None
    calibrate: Path | None
    max_drop: float  # in points
    minutes: float | None
    seed: int
    started: float  # by `time.time`


def optimize(runner: Runner, request: Request, output: Path | None) -> tuple[Checkpoint, dict[str, Any]]:
    """The fastest form of the runner's model that loses at most `max_drop` points on the data, and the report."""
    if runner.spec.approximate:
        raise UsageError("this model is optimised already: start from its original")
    if not runner.task.optimizes_any_size and not runner.spec.preprocess.fixed_size:
        raise UsageError("optimize needs a fixed --size")
    if not 0 < request.max_drop < 100 or (request.minutes is not None and not 0 < request.minutes < float("inf")):
        raise UsageError("--max-drop is a number of points between 0 and 100, and --minutes is more than 0")
    if output is None:
        return _search(runner, request)

    check_holds_no_original(output)
    if (output / DESCRIPTION).exists() and runner.checkpoint.identity == open_checkpoint(output.absolute()).identity:
        raise UsageError(f"{output} holds the model that is being optimised: choose another folder")
    with claim_model(output, ["optimization.png"]):
        best, report = _search(runner, request)
        best.save(output)
        with atomic(output / OPTIMIZATION_REPORT) as draft:
            draft.write_text(json.dumps(report, indent=1))
        _draw(report, output / "optimization.png")
    return best, report


def _search(runner: Runner, request: Request) -> tuple[Checkpoint, dict[str, Any]]:
    spec = runner.spec
    dataset = read_dataset(request.data, request.task, request.classes, model=spec)
    asked = PredictionRequest()
    if runner.task.optimizes_on_labels(dataset):
        dataset, asked = runner.task.plan_evaluation(spec, dataset)
    seen = Seen.from_bytes(runner.checkpoint.seen)
    images = divide(dataset, request.calibrate, seen, spec.preprocess.pixel_range, request.seed)

    size = spec.preprocess.fixed_size
    minutes = request.minutes or (15 if size and gmacs(spec.backbone, size) < _LARGE_GMACS else 30)
    deadline = request.started + 60 * minutes
    budget = request.max_drop / 100
    problem = Problem(runner, dataset, asked, images.searching, images.confirming, budget, deadline)
    best, report = runner.task.optimize(problem)

    if not report["levers"] and report["images"] < images_needed(budget):
        report["notes"].append(
            f"{report['images']} unseen images are too few: a budget of {request.max_drop:g} can be assured only with "
            f"{images_needed(budget)} or more. Give it more images or a larger --max-drop."
        )
    origin = provenance(images.roles, {path for path, role in images.roles.items() if role.is_unseen})
    report["notes"] += [note for note in origin["notes"] if note.startswith("Left out")]
    report |= {"left_out": origin["left_out"], "max_drop": request.max_drop}
    report["seconds"] = round(time.time() - request.started)
    for note in report["notes"]:
        log.warning("%s", note)
    if report["levers"]:
        used = [sample.path for sample in (*images.searching, *images.confirming)]
        roles = seen.with_copies(seen.roles_of_files(used), images.copies)
        seen |= Seen.of({path: max(role, Role.CHOSE_OPTIMISATION) for path, role in roles.items()}, images.copies)
    return replace(best, seen=seen.to_bytes()), report


def _draw(report: Mapping[str, Any], path: Path) -> None:
    kind = "expected_drop" if "expected_drop" in report else "drop"
    with figure(path, 6.5, 4) as drawing:
        axes = drawing.subplots()
        for name, group in groupby(report["curve"], key=lambda point: point["name"]):
            points = [(point["speedup"], *(point[kind][key] for key in ("points", "low", "high"))) for point in group]
            speeds, drops, lows, highs = zip(*points, strict=True)
            (line,) = axes.plot(speeds, drops, "o" if len(points) == 1 else "-", label=name)
            axes.fill_between(speeds, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
        axes.plot(report["speedup"], report[kind]["points"], "k*", markersize=13, label="saved")
        axes.axhline(report["max_drop"], color="grey", linestyle=":", label="budget")
        measure = report.get("metric", "expected top-1")
        axes.set(xlabel="times the original's speed", ylabel=f"points of {measure} lost (with the 95% interval)")
        axes.invert_yaxis()
        axes.legend(frameon=False)
