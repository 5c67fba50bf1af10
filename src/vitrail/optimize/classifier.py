"""The search for a classifier: 8 bits, then a quick pass, then the margin at which the full pass follows it."""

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
from vitrail.optimize.pool import Pool
from vitrail.optimize.problem import TOO_FEW_IMAGES, Problem, Solution
from vitrail.optimize.quantise import quantise
from vitrail.optimize.reference import MARGINS, Passes, Reference
from vitrail.optimize.search import describe, search
from vitrail.optimize.shortcuts import Space, shortcut_of
from vitrail.spec import ShortcutSpec
from vitrail.training.probe import targets_of

log = logging.getLogger(__name__)

_MIN_TO_CALIBRATE = 8
_MAX_TO_CALIBRATE = 200
_MIN_TO_CONFIRM_8_BITS = 15
_MIN_FOR_A_QUICK_PASS = 100
_MAX_TO_SEARCH = 400
_MAX_TO_CONFIRM = 2000
_MAX_OF_RARE_CLASSES = 100
_POOL_BYTES = 1 << 30
_SEARCH_SHARE = 0.55  # of the time left; the rest is for exporting and confirming
_MIN_SPEEDUP = 1.05  # a change that gains less is left out


class ClassifierSearch:
    """`best` is the fastest model so far that is inside the budget on the confirming images."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.runner = problem.runner
        self.spec = problem.runner.spec
        self.budget = problem.budget
        self.deadline = problem.deadline
        self.best = problem.runner.checkpoint
        self.curve: list[dict[str, Any]] = []
        self.levers: list[str] = []
        self.notes: list[str] = []

    def run(self) -> Solution:
        self._measure_original()
        if len(self.searching) >= _MIN_TO_CALIBRATE:
            self._try_8_bits()
        if min(len(self.confirming), 2 * len(self.searching)) >= _MIN_FOR_A_QUICK_PASS:
            self._try_quick_pass()
        else:
            self.notes.append(
                f"{len(self.confirming)} unseen images are too few to tell what a quick pass would lose, so there is "
                "none. Give it a few hundred, which need no labels, and time enough to use them."
            )
        reference = self.confirming_reference
        agrees = reference.is_right(self.logits[: len(self.confirming)], reference.decisions(reference.logits))
        return self.best, {
            "images": len(self.confirming),
            "agreement": float(agrees.mean()),
            **self._figures(self.logits, self.seconds),
            "levers": self.levers,
            "notes": self.notes,
            "curve": self.curve,
        }

    def _measure_original(self) -> None:
        """Time the original, decode as many images as the time allows, and compute its fp32 logits on them."""
        problem = self.problem
        runner = self.runner
        preprocess = self.spec.preprocess
        original = runner.checkpoint.module().to(runner.device)
        assert isinstance(original, Backbone) and preprocess.fixed_size
        self.original = original
        self.size = preprocess.fixed_size
        timed = Pool.read([*problem.confirming, *problem.searching][:16], preprocess)
        if not timed or not problem.confirming or not problem.searching:
            raise VitrailError(TOO_FEW_IMAGES)
        self.original_seconds = timed.seconds(runner.engine())
        fp32 = (runner if runner.precision == "fp32" else Runner(runner.checkpoint, runner.device, "fp32")).engine()
        self.fp32_seconds = timed.seconds(fp32)  # also about what PyTorch takes

        count = min(self._affordable(0.15), _MAX_TO_CONFIRM, _POOL_BYTES // (3 * math.prod(self.size)))
        self.searching = Pool.read(problem.searching[: min(count, _MAX_TO_SEARCH)], preprocess)
        self.confirming = Pool.read(problem.confirming[:count], preprocess)
        log.info("Searching on %d images, and confirming on %d others.", len(self.searching), len(self.confirming))
        if not self.searching or not self.confirming:
            raise VitrailError(TOO_FEW_IMAGES)
        self.confirming_reference = Reference(self.confirming.logits(fp32), self.spec.multi_label)
        self.searching_reference = Reference(self.searching.logits(fp32), self.spec.multi_label)

        # The confirming images may hold too few of a rare class to show its drop, so the search's own are added.
        rare = _of_rare_classes(self.searching_reference, self.confirming_reference)
        self.checked = self.confirming + self.searching.take(rare)
        logits = torch.cat([self.confirming_reference.logits, self.searching_reference.logits[rare]])
        self.checked_reference = Reference(logits, self.spec.multi_label)
        self.logits = logits  # of `best`, on the `checked` images
        self.seconds = self.original_seconds  # of `best`, for an image
        self._add_to_curve("original", self.logits, self.seconds)

    def _try_8_bits(self) -> None:
        if self.runner.device == "cpu":
            module = deepcopy(self.original)
            name = "int8"
            spec = replace(self.spec, int8=self._quantise(module))
        elif has_fp8(self.runner.device):
            module = self.original
            name = "fp8"
            spec = replace(self.spec, fp8=True)
        else:
            return
        checkpoint = Checkpoint.from_module(spec, module)
        engine = self._runner_for(checkpoint).engine()
        logits = self.checked.logits(engine)
        seconds = self.confirming.seconds(engine)
        self._add_to_curve(name, logits, seconds)
        if not (self._is_assured(logits) or self._diverges_little(logits)):
            self.notes.append(f"{name} could not be shown to stay inside the budget.")
        elif seconds * _MIN_SPEEDUP > self.seconds:
            self.notes.append(f"{name} is no faster for this model on this device.")
        else:
            self._keep(name, checkpoint, logits, seconds)

    def _try_quick_pass(self) -> None:
        def logits_of(spec: ShortcutSpec, count: int) -> Tensor:
            return self.searching[:count].logits(self._eager(self._shortcut(spec)))

        until = time.time() + _SEARCH_SHARE * (self.deadline - time.time())
        space = Space(self.spec.backbone, self.size)
        spec, logit_scale = search(space, logits_of, self.searching_reference, self.budget, until)
        quick = deepcopy(self._shortcut(spec))
        for parameter in quick.backbone.head.parameters():
            parameter.data *= logit_scale
        full = self.best.spec
        layers = [f"full.{name}" for name in full.int8]
        if full.int8:
            layers += [f"quick.{name}" for name in self._quantise(quick)]
        both = replace(full, shortcut=spec, int8=tuple(layers))
        checkpoint = Checkpoint.from_module(both, Cascade(self.best.module(), quick))
        self._choose_margin(checkpoint, describe(spec))

    def _choose_margin(self, checkpoint: Checkpoint, lever: str) -> None:
        """Lower the margin while the budget is assured. Tests in a fixed order need no correction for their number."""
        engine = self._runner_for(checkpoint).engine("quick")
        passes = Passes(self.checked.logits(engine), self.logits, self.spec.multi_label)
        quick_seconds = self.confirming.seconds(engine)
        chosen = None
        assured = True
        for margin in MARGINS:
            logits = passes.answers(margin)
            repeats = float(passes.repeats(margin)[: len(self.confirming)].float().mean())
            seconds = quick_seconds + repeats * self.seconds
            self._add_to_curve("two passes", logits, seconds)
            assured = assured and self._is_assured(logits)
            if assured and seconds * _MIN_SPEEDUP < self.seconds:
                chosen = margin, logits, seconds, repeats
        if chosen is None:
            self.notes.append("No cheaper first pass was both faster and surely inside the budget on these images.")
            return
        margin, logits, seconds, repeats = chosen
        assert checkpoint.spec.shortcut
        spec = replace(checkpoint.spec, shortcut=replace(checkpoint.spec.shortcut, margin=margin))
        lever += f"; {repeats:.0%} of the images then take the full pass"
        self._keep(lever, replace(checkpoint, spec=spec), logits, seconds)

    def _keep(self, lever: str, checkpoint: Checkpoint, logits: Tensor, seconds: float) -> None:
        self.levers.append(lever)
        self.best = checkpoint
        self.logits = logits
        self.seconds = seconds

    def _is_assured(self, logits: Tensor) -> bool:
        """Whether these logits of the `checked` images meet the standard of evidence, and no label contradicts that."""
        drops = self._drops(logits)
        return (
            drops["expected_drop"].is_within(self.budget)
            and all(drop.mean - drop.error_975 <= self.budget for drop in drops.values())
            and self.checked_reference.spares_every_class(logits, self.budget)
        )

    def _diverges_little(self, logits: Tensor) -> bool:
        """A test for 8 bits that needs fewer images: every image has a divergence, but few change their class."""
        divergences = self.confirming_reference.divergence(logits[: len(self.confirming)]).numpy()
        return (
            len(divergences) >= _MIN_TO_CONFIRM_8_BITS
            and divergences.mean() + 2 * divergences.std() / len(divergences) ** 0.5 < self.budget / 2
            and self._drops(logits)["expected_drop"].mean <= self.budget
            and self.checked_reference.spares_every_class(logits, self.budget)
        )

    def _quantise(self, module: nn.Module) -> tuple[str, ...]:
        pool = self.searching[: min(max(self._affordable(0.05), _MIN_TO_CALIBRATE), _MAX_TO_CALIBRATE)]
        return tuple(quantise(module, lambda: pool.logits(self._eager(module))))

    def _figures(self, logits: Tensor, seconds: float) -> dict[str, Any]:
        figures = {"speedup": self.original_seconds / seconds, "images_per_second": 1 / seconds}
        return figures | {name: drop.in_points() for name, drop in self._drops(logits).items()}

    def _drops(self, logits: Tensor) -> dict[str, Drop]:
        """The expected loss on the confirming images and, if they have labels, the loss by those."""
        logits = logits[: len(self.confirming)]
        reference = self.confirming_reference
        drops = {"expected_drop": Drop.of_images(reference.expected_drop(logits))}
        if any(sample.classes for sample in self.confirming.samples):
            truth = targets_of(self.confirming.samples, logits.shape[1]).bool()
            was_right = reference.is_right(reference.logits, truth)
            drops["drop"] = Drop.of_images((was_right - reference.is_right(logits, truth)).numpy())
        return drops

    def _add_to_curve(self, name: str, logits: Tensor, seconds: float) -> None:
        self.curve.append({"name": name, **self._figures(logits, seconds)})

    def _affordable(self, share: float) -> int:
        """How many full passes in fp32 fit in `share` of the time that is left."""
        return max(int(share * (self.deadline - time.time()) / self.fp32_seconds), 16)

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
    return (classes & is_rare).any(1).nonzero()[:_MAX_OF_RARE_CLASSES, 0].tolist()
