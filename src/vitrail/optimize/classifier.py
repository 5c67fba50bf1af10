"""Optimising a classifier: fewer bits, then a shortcut before the full pass, then the margin between the two."""

import logging
import math
import time
from copy import deepcopy
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from vitrail.checkpoints import Checkpoint
from vitrail.engines.placement import has_fp8
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import VitrailError
from vitrail.inference.runner import Runner
from vitrail.nn import Backbone
from vitrail.nn.cascade import Cascade, Shortcut
from vitrail.optimize.evidence import Drop
from vitrail.optimize.loss import MARGINS, Passes, Reference
from vitrail.optimize.pool import Pool
from vitrail.optimize.problem import Problem
from vitrail.optimize.quantise import quantise
from vitrail.optimize.search import describe, search
from vitrail.optimize.shortcuts import Space, shortcut_of
from vitrail.spec import ShortcutSpec
from vitrail.training.probe import targets_of

log = logging.getLogger(__name__)

_FEWEST_TO_CALIBRATE, _MOST_TO_CALIBRATE = 8, 200
_FEWEST_TO_CONFIRM_ROUNDING = 15
_FEWEST_FOR_A_SHORTCUT = 100
_MOST_TO_SEARCH, _MOST_TO_CONFIRM = 400, 2000
_MOST_OF_RARE_CLASSES = 100
_POOL_BYTES = 1 << 30
_SEARCH_SHARE = 0.55  # of the time left; the rest is for exporting and confirming
_WORTHWHILE = 1.05  # the speed-up that a lever must bring


class ClassifierSearch:
    """`best` is the fastest model so far that is inside the budget on the confirming images."""

    def __init__(self, problem: Problem) -> None:
        runner = self.runner = problem.runner
        self.spec = runner.spec
        self.budget = problem.budget
        self.deadline = problem.deadline
        searching = problem.searching
        confirming = problem.confirming
        assert self.spec.preprocess.fixed_size
        self.size = self.spec.preprocess.fixed_size
        original = runner.checkpoint.module().to(runner.device)
        assert isinstance(original, Backbone)
        self.original = original
        sample = Pool.read([*confirming, *searching][:16], self.spec.preprocess)
        if not sample or not confirming or not searching:
            raise VitrailError("there are too few readable images to optimise on")
        self.original_seconds = sample.seconds(runner.engine())
        exact = runner if runner.precision == "fp32" else Runner(runner.checkpoint, runner.device, "fp32")
        self.exact_seconds = sample.seconds(exact.engine())  # also about what PyTorch takes

        count = min(self._affordable(0.15), _MOST_TO_CONFIRM, _POOL_BYTES // (3 * math.prod(self.size)))
        self.searching = Pool.read(searching[: min(count, _MOST_TO_SEARCH)], self.spec.preprocess)
        self.confirming = Pool.read(confirming[:count], self.spec.preprocess)
        log.info("Searching on %d images, and confirming on %d others.", len(self.searching), len(self.confirming))
        if not self.searching or not self.confirming:
            raise VitrailError("there are too few readable images to optimise on")
        self.exact = exact.engine()
        self.reference = Reference(self.confirming.logits(self.exact), self.spec.multi_label)
        self.searched = Reference(self.searching.logits(self.exact), self.spec.multi_label)
        # The confirming images may hold too few of a rare class to show its loss, so the search's own are added.
        rare = _of_rare_classes(self.searched, self.reference)
        self.checked = self.confirming + self.searching.take(rare)
        self.checked_reference = Reference(
            torch.cat([self.reference.logits, self.searched.logits[rare]]), self.spec.multi_label
        )
        self.best = runner.checkpoint
        self.logits = self.checked_reference.logits  # of `best`, on the `checked` images
        self.seconds = self.original_seconds
        self.curve: list[dict[str, Any]] = []
        self.levers: list[str] = []
        self.notes: list[str] = []
        self._plot("original", self.logits, self.seconds)

    def run(self) -> tuple[Checkpoint, dict[str, Any]]:
        if len(self.searching) >= _FEWEST_TO_CALIBRATE:
            self._try_fewer_bits()
        if min(len(self.confirming), 2 * len(self.searching)) >= _FEWEST_FOR_A_SHORTCUT:
            self._try_shortcut()
        else:
            self.notes.append(
                f"{len(self.confirming)} unseen images are too few to tell what a quick pass would lose, so there is "
                "none. Give it a few hundred, which need no labels, and time enough to use them."
            )
        decisions = self.reference.decisions(self.logits[: len(self.confirming)])
        agreeing = (decisions == self.reference.decisions(self.reference.logits)).all(1)
        return self.best, {
            "images": len(self.confirming),
            "agreement": float(agreeing.float().mean()),
            **self._figures(self.logits, self.seconds),
            "levers": self.levers,
            "notes": self.notes,
            "curve": self.curve,
        }

    def _try_fewer_bits(self) -> None:
        if self.runner.device == "cpu":
            module = deepcopy(self.original)
            name, spec = "int8", replace(self.spec, int8=self._quantise(module))
        elif has_fp8(self.runner.device):
            module, name, spec = self.original, "fp8", replace(self.spec, fp8=True)
        else:
            return
        checkpoint = Checkpoint.from_module(spec, module)
        engine = self._runner_for(checkpoint).engine()
        logits = self.checked.logits(engine)
        seconds = self.confirming.seconds(engine)
        self._plot(name, logits, seconds)
        if not (self._is_assured(logits) or self._barely_moves(logits)):
            self.notes.append(f"{name} could not be shown to stay inside the budget.")
        elif seconds * _WORTHWHILE > self.seconds:
            self.notes.append(f"{name} is no faster for this model on this device.")
        else:
            self.best, self.logits, self.seconds = checkpoint, logits, seconds
            self.levers.append(name)

    def _try_shortcut(self) -> None:
        def logits_of(spec: ShortcutSpec, count: int) -> Tensor:
            return self.searching[:count].logits(self._eager(self._shortcut(spec)))

        until = time.time() + _SEARCH_SHARE * (self.deadline - time.time())
        spec, factor = search(Space(self.spec.backbone, self.size), logits_of, self.searched, self.budget, until)
        quick = deepcopy(self._shortcut(spec))
        for parameter in quick.backbone.head.parameters():
            parameter.data *= factor
        full = self.best.spec
        layers = [f"full.{name}" for name in full.int8]
        layers += [f"quick.{name}" for name in (self._quantise(quick) if full.int8 else ())]
        both = replace(full, shortcut=spec, int8=tuple(layers))
        checkpoint = Checkpoint.from_module(both, Cascade(self.best.module(), quick))
        self._choose_margin(checkpoint, describe(spec))

    def _choose_margin(self, checkpoint: Checkpoint, lever: str) -> None:
        """Lower the margin until the budget is no longer assured. Testing in a fixed order spends no confidence."""
        engine = self._runner_for(checkpoint).engine("quick")
        passes = Passes(self.checked.logits(engine), self.logits, self.spec.multi_label)
        quick_seconds, chosen, assured = self.confirming.seconds(engine), None, True
        for margin in MARGINS:
            logits, repeats = (
                passes.answers(margin),
                float(passes.repeats(margin)[: len(self.confirming)].float().mean()),
            )
            seconds = quick_seconds + repeats * self.seconds
            self._plot("two passes", logits, seconds)
            assured = assured and self._is_assured(logits)
            if assured and seconds * _WORTHWHILE < self.seconds:
                chosen = margin, logits, seconds, repeats
        if chosen is None:
            self.notes.append("No cheaper first pass was both faster and surely inside the budget on these images.")
            return
        margin, self.logits, self.seconds, repeats = chosen
        assert checkpoint.spec.shortcut
        self.best = replace(
            checkpoint, spec=replace(checkpoint.spec, shortcut=replace(checkpoint.spec.shortcut, margin=margin))
        )
        self.levers.append(f"{lever}; {repeats:.0%} of the images then take the full pass")

    def _is_assured(self, logits: Tensor) -> bool:
        """Whether these logits of the `checked` images meet the standard of evidence, and no label contradicts that."""
        drops = self._drops(logits)
        return (
            drops["expected_drop"].is_within(self.budget)
            and all(drop.mean - drop.reach_975 <= self.budget for drop in drops.values())
            and self.checked_reference.spares_every_class(logits, self.budget)
        )

    def _barely_moves(self, logits: Tensor) -> bool:
        """Rounding moves every image's probabilities a little, so fewer images can show that it does no harm."""
        divergences = self.reference.divergence(logits[: len(self.confirming)]).numpy()
        return (
            len(divergences) >= _FEWEST_TO_CONFIRM_ROUNDING
            and divergences.mean() + 2 * divergences.std() / len(divergences) ** 0.5 < self.budget / 2
            and self._drops(logits)["expected_drop"].mean <= self.budget
            and self.checked_reference.spares_every_class(logits, self.budget)
        )

    def _quantise(self, module: nn.Module) -> tuple[str, ...]:
        pool = self.searching[: min(max(self._affordable(0.05), _FEWEST_TO_CALIBRATE), _MOST_TO_CALIBRATE)]
        return tuple(quantise(module, lambda: pool.logits(self._eager(module))))

    def _figures(self, logits: Tensor, seconds: float) -> dict[str, Any]:
        figures = {"speedup": self.original_seconds / seconds, "images_per_second": 1 / seconds}
        return figures | {name: drop.in_points() for name, drop in self._drops(logits).items()}

    def _drops(self, logits: Tensor) -> dict[str, Drop]:
        """The expected loss on the confirming images and, if they have labels, the loss by those."""
        logits = logits[: len(self.confirming)]
        drops = {"expected_drop": Drop.of_images(self.reference.regret(logits))}
        if any(sample.classes for sample in self.confirming.samples):
            truth = targets_of(self.confirming.samples, logits.shape[1]).bool()
            was_right = (self.reference.decisions(self.reference.logits) == truth).all(1)
            is_right = (self.reference.decisions(logits) == truth).all(1)
            drops["drop"] = Drop.of_images((was_right.float() - is_right.float()).numpy())
        return drops

    def _plot(self, name: str, logits: Tensor, seconds: float) -> None:
        self.curve.append({"name": name, **self._figures(logits, seconds)})

    def _affordable(self, share: float) -> int:
        """How many full passes in fp32 fit in `share` of the time that is left."""
        return max(int(share * (self.deadline - time.time()) / self.exact_seconds), 16)

    def _shortcut(self, spec: ShortcutSpec) -> Shortcut:
        return shortcut_of(self.original, spec, len(self.spec.labels), self.spec.multi_label)

    def _eager(self, module: nn.Module) -> TorchEngine:
        return TorchEngine(module, self.spec.preprocess, "forward", self.runner.device, self.runner.precision)

    def _runner_for(self, checkpoint: Checkpoint) -> Runner:
        return Runner(checkpoint, self.runner.device, self.runner.precision)


def _of_rare_classes(searched: Reference, confirming: Reference) -> list[int]:
    """The searching images of the classes that have under half the average number of confirming images."""
    classes = searched.decisions(searched.logits)
    counts = confirming.decisions(confirming.logits).sum(0)
    is_rare = counts < counts[(counts > 0) | classes.any(0)].float().mean() / 2
    return (classes & is_rare).any(1).nonzero()[:_MOST_OF_RARE_CLASSES, 0].tolist()
