"""The search for the shortcut that costs least, counting the images that must take the full pass after it."""

import logging
import time
from collections.abc import Callable
from functools import cache

from torch import Tensor

from vitrail.optimize.loss import MARGINS, Passes, Reference
from vitrail.optimize.shortcuts import Point, Space
from vitrail.planning import gmacs
from vitrail.spec import ShortcutSpec, Size

log = logging.getLogger(__name__)

_RANKING_IMAGES, ANCHOR_IMAGES = 80, 400
_ROUNDS = 3
_USABLE_BUDGET = 0.5  # about what is left for the mean loss once its uncertainty is allowed for


def search(
    space: Space,
    size: Size,
    run: Callable[[ShortcutSpec, int], Tensor],
    reference: Reference,
    budget: float,
    repeat_price: float,
    deadline: float,
) -> ShortcutSpec:
    """Walk downhill through `space`. `run(spec, count)` gives a shortcut's logits on the first `count` images.

    The share of images that must be repeated is too noisy to walk on, but it grows with the divergence, which a few
    images measure well. So the walk follows the divergence, at a rate of exchange that is measured on many images
    wherever it comes to rest. A repeat costs `repeat_price` full passes.
    """

    def cost(point: Point) -> float:
        spec = space.spec(point)
        return gmacs(spec.backbone, spec.size) / gmacs(space.backbone, size)

    @cache
    def sharpened(spec: ShortcutSpec, count: int) -> Tensor:
        logits = run(spec, count)
        return logits * reference[:count].sharpening(logits)

    @cache
    def divergence(point: Point) -> float:
        """The root keeps one wild image from deciding, and the repeats grow about as its cube."""
        spec = space.spec(point)
        value = float(reference[:_RANKING_IMAGES].divergence(sharpened(spec, _RANKING_IMAGES)).sqrt().mean() ** 3)
        log.debug("%s costs %.2f and diverges by %.4f", spec, cost(point), value)
        return value

    def repeats(point: Point) -> float:
        part = reference[:ANCHOR_IMAGES]
        passes = Passes(sharpened(space.spec(point), ANCHOR_IMAGES), part.logits, part.multi_label)
        fitting = [
            margin for margin in MARGINS if part.regret(passes.answers(margin)).mean() <= _USABLE_BUDGET * budget
        ]
        return float(passes.repeats(min(fitting, default=1.0)).float().mean())

    def total(point: Point) -> float:
        return cost(point) + repeat_price * rate * divergence(point)

    anchors: dict[Point, float] = {}
    best = min(space.openings(), key=divergence)
    while best not in anchors and len(anchors) < _ROUNDS and (not anchors or time.time() < deadline):
        anchors[best] = repeats(best)
        log.info(
            "%s costs %.0f%% and needs %.0f%% repeated.",
            describe(space.spec(best)),
            100 * cost(best),
            100 * anchors[best],
        )
        rate = sum(anchors.values()) / max(sum(map(divergence, anchors)), 1e-9)
        while time.time() < deadline:
            in_time = (
                point for point in space.neighbours(best) if time.time() < deadline and cost(point) < total(best)
            )
            if not (better := next((point for point in in_time if total(point) < total(best)), None)):
                break
            best = better
    return space.spec(min([*anchors, best], key=total))


def describe(spec: ShortcutSpec) -> str:
    crop = f" of the central {spec.crop:.0%}" if spec.crop < 1 else ""
    keep = getattr(spec.backbone, "keep", ())
    tokens = f", merged to {keep[len(keep) // 2]:.0%} of the tokens at half depth" if keep else ""
    return f"A pass at {spec.size[0]}x{spec.size[1]}{crop}{tokens}"
