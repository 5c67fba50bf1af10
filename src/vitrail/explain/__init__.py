"""Heatmaps for classifiers, each with a measure of how far it can be trusted."""

from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from vitrail.data.decode import ImageLike
from vitrail.data.preprocess import prepare
from vitrail.engines.base import Answer
from vitrail.explain.choices import DEFAULT, Query, check_method, class_index, methods_of
from vitrail.explain.explainer import Explainer
from vitrail.explain.faithfulness import Deletion
from vitrail.inference.runner import Runner
from vitrail.planning import check_explainable
from vitrail.results.classification import Classification
from vitrail.results.heatmap import Heatmap

_explainers: WeakKeyDictionary[Runner, Explainer] = WeakKeyDictionary()


def explain(
    runner: Runner,
    image: ImageLike,
    method: str = DEFAULT,
    target: str | int | None = None,
    layer: int | None = None,
    head: int | None = None,
    point: tuple[float, float] | None = None,
) -> Heatmap:
    """The map of one method: "libra", "gradcam", "rollout" or "attention".

    `target` is a label or an index, and the likeliest class if left out. Attention takes a `layer` (else the last) and
    a `head` (else their mean), both from 0. For attention and rollout, `point` (x, y) is the pixel to attend from.
    """
    return explain_each(runner, image, [method], target, layer, head, point)[0]


def explain_each(
    runner: Runner,
    image: ImageLike,
    methods: Sequence[str] | None = None,
    target: str | int | None = None,
    layer: int | None = None,
    head: int | None = None,
    point: tuple[float, float] | None = None,
) -> list[Heatmap]:
    """A map for each of `methods`, or for all that apply, of one class and measured against one random order."""
    spec = runner.spec
    query = Query(layer, head, point)
    methods = [check_method(method, spec) for method in methods or methods_of(spec)]
    query.check(methods, spec.backbone)
    index = None if target is None else class_index(target, spec.labels)
    if spec.preprocess.fixed_size:  # before an image of that size is made
        check_explainable(spec, spec.preprocess.fixed_size, runner.device)
    prepared = prepare(image, spec.preprocess)
    check_explainable(spec, prepared.frame.size, runner.device)
    pixel = query.pixel(prepared.frame)
    explainer = _explainers.setdefault(runner, Explainer(runner.checkpoint, runner.device))

    def probabilities(logits: np.ndarray) -> np.ndarray:
        return Classification.of(logits, spec.labels, spec.multi_label).scores

    def scores(pictures: Iterable[np.ndarray]) -> Iterator[float]:
        return (float(probabilities(logits)[index]) for (logits,) in runner.engine().run(pictures))

    deletion = Deletion(prepared.pixels, spec.preprocess.mean, scores)
    predicted = None
    if spec.shortcut:  # a quick pass may decode the image its own way, and the answer to explain is that of `predict`
        (answer,) = runner.answer([image])
        assert isinstance(answer, Answer)
        (predicted,) = answer.outputs
        index = int(predicted.argmax()) if index is None else index
    heatmaps = []
    for method in methods:
        values, logits = explainer.map(prepared.pixels, method, index, query, pixel)
        index = int(logits.argmax()) if index is None else index
        score = float(probabilities(logits if predicted is None else predicted)[index])
        heatmaps.append(Heatmap(method, index, spec.labels[index], score, values, prepared.frame, deletion.measure))
    return heatmaps
