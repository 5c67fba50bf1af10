"""Optimising a segmenter or a detector: int8, where its mIoU or mAP allows."""

import time
from dataclasses import replace
from typing import Any

import numpy as np

from vitrail.checkpoints import Checkpoint
from vitrail.data.dataset import Dataset, Sample
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.inference.runner import Runner
from vitrail.optimize.quantise import quantise
from vitrail.progress import track

_MOST_TO_CALIBRATE, _MOST_TO_CONFIRM, _FEWEST_TO_CONFIRM = 48, 300, 10
_FOLDS = 5
_STUDENT_95 = 2.78  # for five folds


def optimize_dense(
    runner: Runner, dataset: Dataset, searching: list[Sample], confirming: list[Sample], budget: float, deadline: float
) -> tuple[Checkpoint, dict[str, Any]]:
    """Try int8 in every layer, then in the backbone alone, and keep the first that is inside the budget."""
    if len(confirming) < _FEWEST_TO_CONFIRM or not searching:
        raise VitrailError(f"{len(confirming)} labelled images are too few to tell what int8 would lose")
    metric = "miou" if runner.spec.task == "segment" else "map"
    _, request = runner.task.plan_evaluation(runner.spec, dataset)

    def answers(candidate: Runner, samples: list[Sample]) -> tuple[list[Any], float]:
        list(candidate.predict([sample.path for sample in samples[:2]], request))
        start, paths = time.perf_counter(), [sample.path for sample in samples]
        results = list(track(candidate.predict(paths, request), "Measuring", len(paths)))
        pairs = [pair for pair in zip(samples, results, strict=True) if not isinstance(pair[1], UnreadableImage)]
        return pairs, (time.perf_counter() - start) / len(samples)

    def scores(pairs: list[Any]) -> np.ndarray:
        """The metric on all the images, then with each fold left out."""
        parts = [[pair for index, pair in enumerate(pairs) if index % _FOLDS != fold] for fold in range(-1, _FOLDS)]
        return np.array([100 * runner.task.measure(part, dataset)[metric] for part in parts])

    affordable = max(int((deadline - time.time()) / 6 / answers(runner, confirming[:4])[1]), _FEWEST_TO_CONFIRM)
    confirming, searching = (
        confirming[: min(affordable, _MOST_TO_CONFIRM)],
        searching[: min(affordable // 2, _MOST_TO_CALIBRATE)],
    )
    pairs, original_seconds = answers(runner, confirming)
    before = scores(pairs)

    def point(name: str, after: np.ndarray, seconds: float) -> dict[str, Any]:
        drop, *left_out = before - after
        reach = _STUDENT_95 * float(np.std(left_out)) * (_FOLDS - 1) ** 0.5  # the jackknife
        interval = {"points": float(drop), "low": float(drop - reach), "high": float(drop + reach)}
        return {"name": name, "speedup": original_seconds / seconds, "images_per_second": 1 / seconds, "drop": interval}

    module, spec = runner.checkpoint.module(), runner.spec
    eager = Runner(
        runner.checkpoint,
        "cpu",
        "fp32",
        make_engine=lambda *_: TorchEngine(module, spec.preprocess, "forward", "cpu", "fp32"),
    )
    layers = quantise(module, lambda: list(eager.predict([sample.path for sample in searching], request)))
    best, curve = runner.checkpoint, [point("original", before, original_seconds)]
    for name, prefix in (("int8", ""), ("int8 in the backbone", "backbone.")):
        chosen, mixed = tuple(layer for layer in layers if layer.startswith(prefix)), runner.checkpoint.module()
        for layer in chosen:
            mixed.set_submodule(layer, module.get_submodule(layer))
        candidate = Checkpoint.from_module(replace(spec, int8=chosen), mixed)
        pairs, seconds = answers(Runner(candidate, runner.device, runner.precision), confirming)
        curve.append(point(name, scores(pairs), seconds))
        if curve[-1]["drop"]["points"] <= 100 * budget and seconds < original_seconds:
            best = candidate
            break
    kept = best is not runner.checkpoint
    figures = {name: value for name, value in curve[-1 if kept else 0].items() if name != "name"}
    notes = [] if kept else ["int8 was not both faster and inside the budget, so the model is unchanged."]
    levers = [curve[-1]["name"]] * kept
    return best, {"images": len(pairs), "metric": metric, **figures, "levers": levers, "notes": notes, "curve": curve}
