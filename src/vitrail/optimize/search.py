"""The search for the shortcut that costs least, counting the images that must take the full pass after it."""

import logging
import time
from collections.abc import Callable
from functools import cache

from torch import Tensor

from vitrail.optimize.reference import MARGINS, Passes, Reference
from vitrail.optimize.shortcuts import Point, Space
from vitrail.planning import gmacs
from vitrail.spec import ShortcutSpec

log = logging.getLogger(__name__)

_RANKING_IMAGES = 80
_ROUNDS = 4
_USABLE_BUDGET = 0.5  # about what is left for the mean loss once its uncertainty is allowed for


def search(
    space: Space,
    run: Callable[[ShortcutSpec, int], Tensor],
    reference: Reference,
    budget: float,
    deadline: float,
) -> tuple[ShortcutSpec, float]:
    """Walk downhill through `space`. `run(spec, count)` gives a shortcut's logits on the first `count` images.

    The share of images that must be repeated is too noisy to walk on, but its odds grow with the divergence, which few
    images measure well. So the walk follows the divergence, at a rate of exchange that is measured on many images
    wherever it comes to rest. Returns the best shortcut, and the factor for its logits.
    """

    run = cache(run)

    def sharpened(spec: ShortcutSpec, count: int) -> Tensor:
        return run(spec, count) * reference[:count].logit_scale(run(spec, count))

    def cost(spec: ShortcutSpec) -> float:
        return gmacs(spec.backbone, spec.size) / gmacs(space.backbone, space.size)

    @cache
    def divergence(spec: ShortcutSpec) -> float:
        """The root keeps one wild image from deciding, and the repeats grow about as its cube."""
        value = float(reference[:_RANKING_IMAGES].divergence(sharpened(spec, _RANKING_IMAGES)).sqrt().mean() ** 3)
        log.debug("%s costs %.2f and diverges by %.4f", spec, cost(spec), value)
        return value + 1e-9

    def repeats(spec: ShortcutSpec) -> float:
        passes = Passes(sharpened(spec, len(reference.logits)), reference.logits, reference.multi_label)
        fitting = [
            each for each in MARGINS if reference.expected_drop(passes.answers(each)).mean() <= _USABLE_BUDGET * budget
        ]
        share = float(passes.repeats(min(fitting, default=1.0)).float().mean())
        log.info("%s costs %.0f%% and needs %.0f%% repeated.", describe(spec), 100 * cost(spec), 100 * share)
        return share

    def total(point: Point) -> float:
        spec = space.spec(point)
        odds = rate * divergence(spec)
        return cost(spec) + measured.get(spec, odds / (1 + odds))

    measured: dict[ShortcutSpec, float] = {}
    best, rests = min(space.openings(), key=lambda point: divergence(space.spec(point))), space.openings()
    while (spec := space.spec(best)) not in measured and len(measured) < _ROUNDS:
        measured[spec] = repeats(spec)
        share = min(max(measured[spec], 0.01), 0.9)
        rate = share / (1 - share) / divergence(spec)
        better: Point | None = min(rests, key=total)
        while better:
            best = better
            in_time = (point for point in space.neighbours(best) if time.time() < deadline)
            better = next((point for point in in_time if cost(space.spec(point)) < total(best) > total(point)), None)
        rests.append(best)
        if time.time() > deadline:
            break
    spec = space.spec(best)
    return spec, reference[:_RANKING_IMAGES].logit_scale(run(spec, _RANKING_IMAGES))


def describe(spec: ShortcutSpec) -> str:
    crop = f" of the central {spec.crop:.0%}" if spec.crop < 1 else ""
    tokens = f", {spec.backbone.approximation}" if spec.backbone.approximation else ""
    return f"A pass at {spec.size[0]}x{spec.size[1]}{crop}{tokens}"
