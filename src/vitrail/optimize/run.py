"""`optimize` from start to end: divide the images, search, write the model and its report."""

import json
import logging
import time
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from vitrail.checkpoints import Checkpoint, claim_output
from vitrail.data.read import read_dataset
from vitrail.errors import UsageError
from vitrail.files import atomic
from vitrail.inference.runner import Request, Runner
from vitrail.optimize.classifier import ClassifierSearch
from vitrail.optimize.judges import ByLabels, ByVectors
from vitrail.optimize.pool import divide
from vitrail.optimize.rounding import optimize_by_rounding
from vitrail.planning import gmacs
from vitrail.results.figures import figure

log = logging.getLogger(__name__)

_LARGE_GMACS = 10  # a model above this gets twice the time


def optimize(
    runner: Runner,
    data: Path,
    output: Path | None,
    max_drop: float,
    calibrate: Path | None,
    minutes: float | None,
    seed: int,
    started: float,
) -> tuple[Checkpoint, dict[str, Any]]:
    """The fastest form of the runner's model that loses at most `max_drop` points on `data`, and the report."""
    spec, size = runner.spec, runner.spec.preprocess.fixed_size
    if spec.approximate:
        raise UsageError("this model is optimised already: start from its original")
    dense = spec.task in ("segment", "detect")
    if not dense and not size:
        raise UsageError("optimize needs a fixed --size")
    if not 0 < max_drop < 100 or not 0 < (minutes if minutes is not None else 1) < float("inf"):
        raise UsageError("--max-drop is a number of points between 0 and 100, and --minutes is more than 0")
    dataset, request = read_dataset(data), Request()
    if dense or (spec.task == "classify" and dataset.task != "unlabelled"):
        dataset, request = runner.task.plan_evaluation(spec, dataset)
    searching, confirming = divide(dataset, calibrate, seed)
    if output:
        claim_output(output)

    deadline = started + 60 * (minutes or (15 if size and gmacs(spec.backbone, size) < _LARGE_GMACS else 30))
    if spec.task == "classify":
        best, report = ClassifierSearch(runner, searching, confirming, max_drop / 100, deadline).run()
    else:
        judge = ByLabels(runner, dataset, request) if dense else ByVectors()
        best, report = optimize_by_rounding(runner, judge, searching, confirming, max_drop / 100, deadline)
    report |= {"max_drop": max_drop, "seconds": round(time.time() - started)}
    for note in report["notes"]:
        log.warning("%s", note)
    if output:
        best.save(output)
        with atomic(output / "optimization.json") as draft:
            draft.write_text(json.dumps(report, indent=1))
        _draw(report, output / "optimization.png")
    return best, report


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
