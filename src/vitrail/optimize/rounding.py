"""Optimising a segmenter, a detector or an encoder: 8 bits in as many layers as the budget allows."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from vitrail.checkpoints import Checkpoint
from vitrail.data.dataset import Sample
from vitrail.engines.placement import has_fp8
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.inference.runner import Runner
from vitrail.optimize.evidence import images_needed
from vitrail.optimize.judges import ByLabels, ByVectors, Judge, Pairs
from vitrail.optimize.problem import Problem, Solution
from vitrail.optimize.quantise import quantise
from vitrail.progress import track

_MOST_TO_CALIBRATE = 48
_MOST_TO_CONFIRM = 300


def optimize_by_rounding(problem: Problem) -> Solution:
    """Try ever fewer layers, and keep the first choice that is both faster and inside the budget."""
    runner = problem.runner
    searching = problem.searching
    confirming = problem.confirming
    budget = problem.budget
    deadline = problem.deadline
    metric = runner.task.metric
    judge: Judge = ByLabels(problem, metric) if metric else ByVectors()
    if not confirming or not searching:
        raise VitrailError("there are too few readable images to optimise on")

    def answers(candidate: Runner, samples: list[Sample]) -> tuple[Pairs, float]:
        # A GPU builds its kernels and graphs for whole batches.
        list(judge.answer(candidate, samples[:2] if runner.device == "cpu" else samples))
        start, results = time.perf_counter(), track(judge.answer(candidate, samples), "Measuring", len(samples))
        pairs = [pair for pair in zip(samples, results, strict=True) if not isinstance(pair[1], UnreadableImage)]
        return pairs, (time.perf_counter() - start) / len(samples)

    affordable = max(int((deadline - time.time()) / 6 / answers(runner, confirming[:4])[1]), images_needed(budget))
    confirming = confirming[: min(affordable, max(_MOST_TO_CONFIRM, 2 * images_needed(budget)))]
    before, original_seconds = answers(runner, confirming)
    if not before:
        raise VitrailError("there are too few readable images to optimise on")

    curve: list[dict[str, Any]] = []

    def is_assured(name: str, after: Pairs, seconds: float) -> bool:
        drop, spares_classes = judge.compare(before, after, budget)
        speeds = {"speedup": original_seconds / seconds, "images_per_second": 1 / seconds}
        curve.append({"name": name, **speeds, "drop": drop.in_points()})
        return drop.is_within(budget) and spares_classes

    report: dict[str, Any] = {"images": len(before), "metric": judge.metric, "levers": [], "notes": [], "curve": curve}
    is_assured("original", before, original_seconds)
    for name, candidate in _candidates(runner, judge, searching[: min(max(affordable // 2, 1), _MOST_TO_CALIBRATE)]):
        after, seconds = answers(Runner(candidate, runner.device, runner.precision), confirming)
        if is_assured(name, after, seconds) and seconds < original_seconds:
            return candidate, report | _figures(curve[-1]) | {"levers": [name]}
    note = "8 bits were not both faster on this device and surely inside the budget, so the model is unchanged."
    return runner.checkpoint, report | _figures(curve[0]) | {"notes": [note]}


def _candidates(runner: Runner, judge: Judge, calibrating: list[Sample]) -> Iterator[tuple[str, Checkpoint]]:
    """The forms of the model that this device can run faster, each with its name. The boldest comes first."""
    original, spec = runner.checkpoint, runner.spec
    if runner.device != "cpu":
        if has_fp8(runner.device):
            yield "fp8", replace(original, spec=replace(spec, fp8=True))
        return
    module = original.module()
    eager = Runner(original, "cpu", "fp32", make_engine=lambda _, *how: TorchEngine(module, spec.preprocess, *how))
    for chosen, name in _choices(quantise(module, lambda: list(judge.answer(eager, calibrating)))).items():
        mixed = original.module()
        for layer in chosen:
            mixed.set_submodule(layer, module.get_submodule(layer))
        yield name, Checkpoint.from_module(replace(spec, int8=chosen), mixed, original.extras)


def _choices(layers: list[str]) -> dict[tuple[str, ...], str]:
    """The different sets of layers to try, each with its name. An MLP's hidden layer has the wildest values."""
    backbone = [layer for layer in layers if layer.startswith("backbone.")] or layers
    calm = [layer for layer in backbone if not layer.endswith("mlp.down")]
    choices: dict[tuple[str, ...], str] = {}
    for chosen, name in ((layers, "int8"), (backbone, "int8 in the backbone"), (calm, "int8 before the MLPs' ends")):
        choices.setdefault(tuple(chosen), name)
    return choices


def _figures(point: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in point.items() if name != "name"}
