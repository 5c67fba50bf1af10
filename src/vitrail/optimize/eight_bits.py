"""The search for any model but a classifier: 8 bits in as many layers as the budget allows."""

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
from vitrail.nn.quantise import quantise
from vitrail.optimize.evidence import images_needed
from vitrail.optimize.judges import ByEmbeddings, ByLabels, Judge, Pairs
from vitrail.optimize.pool import clock
from vitrail.optimize.problem import TOO_FEW_IMAGES, Problem, Solution
from vitrail.progress import track

_MAX_TO_CALIBRATE = 48
_MAX_TO_CONFIRM = 300
_PASSES = 6  # the time must allow this many passes over the confirming images


def search_eight_bits(problem: Problem) -> Solution:
    """Try ever fewer layers, and keep the first choice that is both faster and inside the budget."""
    runner = problem.runner
    judge: Judge = ByLabels(problem, runner.task.metric) if runner.task.metric else ByEmbeddings()
    if not problem.confirming or not problem.searching:
        raise VitrailError(TOO_FEW_IMAGES)
    first = problem.confirming[:4]
    list(judge.answer(runner, first))
    start = time.time()  # the deadline is on this clock
    list(judge.answer(runner, first))
    seconds = max(time.time() - start, 1e-6) / len(first)
    needed = images_needed(problem.budget)
    affordable = max(int((problem.deadline - time.time()) / _PASSES / seconds), needed)
    confirming = problem.confirming[: min(affordable, max(_MAX_TO_CONFIRM, 2 * needed))]
    calibrating = problem.searching[: min(max(affordable // 2, 1), _MAX_TO_CALIBRATE)]
    before, original_seconds = _timed_answers(runner, judge, confirming)
    if not before:
        raise VitrailError(TOO_FEW_IMAGES)

    def figures_of(after: Pairs, seconds: float) -> tuple[dict[str, Any], bool]:
        """A model's figures for the report, and whether it is inside the budget."""
        drop, spares_classes = judge.compare(before, after, problem.budget)
        figures = {"speedup": original_seconds / seconds, "images_per_second": 1 / seconds, "drop": drop.in_points()}
        return figures, drop.is_within(problem.budget) and spares_classes

    original, _ = figures_of(before, original_seconds)
    curve = [{"name": "original", **original}]
    report = {"images": len(before), "metric": judge.metric, "levers": [], "notes": [], "curve": curve}
    for name, candidate in _candidates(runner, judge, calibrating):
        after, seconds = _timed_answers(Runner(candidate, runner.device, runner.precision), judge, confirming)
        figures, is_inside_budget = figures_of(after, seconds)
        curve.append({"name": name, **figures})
        if is_inside_budget and seconds < original_seconds:
            return candidate, {**report, **figures, "levers": [name]}
    note = "8 bits were not both faster on this device and surely inside the budget, so the model is unchanged."
    return runner.checkpoint, {**report, **original, "notes": [note]}


def _timed_answers(runner: Runner, judge: Judge, samples: list[Sample]) -> tuple[Pairs, float]:
    """Each readable sample with its answer, and the seconds that an image takes."""
    warm_up = samples[:2] if runner.device == "cpu" else samples  # a GPU builds its kernels for each batch size
    list(judge.answer(runner, warm_up))
    start = clock(runner.device)
    answers = track(judge.answer(runner, samples), "Measuring", len(samples))
    pairs = [pair for pair in zip(samples, answers, strict=True) if not isinstance(pair[1], UnreadableImage)]
    return pairs, (clock(runner.device) - start) / len(samples)


def _candidates(runner: Runner, judge: Judge, calibrating: list[Sample]) -> Iterator[tuple[str, Checkpoint]]:
    """The 8-bit forms of the model that this device can run, each with its name. The fastest comes first."""
    original = runner.checkpoint
    spec = runner.spec
    if runner.device != "cpu":
        if has_fp8(runner.device):
            yield "fp8", replace(original, spec=replace(spec, fp8=True))
        return
    quantised = original.module()
    eager = Runner(original, "cpu", "fp32", make_engine=lambda _, *rest: TorchEngine(quantised, spec.preprocess, *rest))
    layers = quantise(quantised, lambda: list(judge.answer(eager, calibrating)))
    for chosen, name in _layer_sets(layers).items():
        mixed = original.module()
        for layer in chosen:
            mixed.set_submodule(layer, quantised.get_submodule(layer))
        yield name, Checkpoint.from_module(replace(spec, int8=chosen), mixed, original.extras)


def _layer_sets(layers: list[str]) -> dict[tuple[str, ...], str]:
    """The distinct sets of layers to try, each with its name. The input of an MLP's last layer has most outliers."""
    backbone = [layer for layer in layers if layer.startswith("backbone.")] or layers
    without_outliers = [layer for layer in backbone if not layer.endswith("mlp.down")]
    sets = {tuple(layers): "int8"}
    sets.setdefault(tuple(backbone), "int8 in the backbone")
    sets.setdefault(tuple(without_outliers), "int8 before the MLPs' ends")
    return sets
