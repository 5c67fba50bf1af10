"""The search for a classifier: 8 bits, then quick passes, then the margins at which each hands an image on."""

import logging
import math
import time
from copy import deepcopy
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from vitrail.checkpoints import Checkpoint
from vitrail.data.seen import Seen
from vitrail.engines.placement import has_fp8
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import VitrailError
from vitrail.inference.runner import Runner
from vitrail.nn import Backbone
from vitrail.nn.cascade import Cascade
from vitrail.nn.int8 import Int8
from vitrail.nn.quantise import quantise
from vitrail.optimize.confirmation import Confirmation, of_rare_classes
from vitrail.optimize.kernel_ridge import MIN_IMAGES_A_CLASS
from vitrail.optimize.passes import MARGINS, Pass, Ranking, Sweep
from vitrail.optimize.pool import Pool
from vitrail.optimize.problem import TOO_FEW_IMAGES, Problem, Solution
from vitrail.optimize.reference import Reference
from vitrail.optimize.search import search
from vitrail.optimize.shortcuts import Space, describe
from vitrail.optimize.trials import Candidate, Trials
from vitrail.spec import Spec

log = logging.getLogger(__name__)

_MIN_TO_CALIBRATE = 8
_MAX_TO_CALIBRATE = 200
_MIN_FOR_A_QUICK_PASS = 100
_MAX_TO_SEARCH = 400
_MAX_TO_LEARN_FROM = 2000  # for a quick pass's own head, whose size follows their number
_MAX_TO_CONFIRM = 2000
_POOL_BYTES = 1 << 30
_SEARCH_SHARE = 0.7  # of the time left; the rest is for exporting and confirming
_MIN_SPEEDUP = 1.05  # a change that gains less is left out


class ClassifierSearch:
    """`best` is the fastest model so far that is inside the budget on the confirming images."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.runner = problem.runner
        self.spec = problem.runner.spec
        self.budget = problem.budget
        self.deadline = problem.deadline
        self.best = problem.runner
        self.curve: list[dict[str, Any]] = []
        self.levers: list[str] = []
        self.notes: list[str] = []

    def run(self) -> Solution:
        self._measure_original()
        if len(self.searching) >= _MIN_TO_CALIBRATE:
            self._try_8_bits()
        if min(len(self.confirming), 2 * len(self.searching)) >= _MIN_FOR_A_QUICK_PASS:
            self._try_quick_passes()
        else:
            self.notes.append(
                f"{len(self.confirming)} unseen images are too few to tell what a quick pass would lose, so there is "
                "none. Give it a few hundred, which need no labels, and time enough to use them."
            )
        return self.best.checkpoint, {
            "images": len(self.confirming),
            "agreement": self.confirmation.agreement(self.logits),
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
        timed = Pool.read([*problem.confirming, *problem.searching][:16], preprocess, runner.device)
        if not timed or not problem.confirming or not problem.searching:
            raise VitrailError(TOO_FEW_IMAGES)
        self.decoding_seconds = timed.read_again(preprocess).decoding_seconds  # the first reading loads the decoders
        self.original_seconds = timed.seconds(runner.engine()) + self.decoding_seconds
        fp32 = (runner if runner.precision == "fp32" else Runner(runner.checkpoint, runner.device, "fp32")).engine()
        timed.logits(fp32)
        start = time.time()
        timed.logits(fp32)
        self.fp32_seconds = (time.time() - start) / len(timed)  # by the clock that the deadline is on

        count = min(self._affordable(0.15), _POOL_BYTES // (3 * math.prod(self.size)))
        may_learn = min(count, len(problem.searching), _MAX_TO_LEARN_FROM) >= MIN_IMAGES_A_CLASS * len(self.spec.labels)
        to_search = min(count, _MAX_TO_LEARN_FROM if may_learn else _MAX_TO_SEARCH)
        self.searching = Pool.read(problem.searching[:to_search], preprocess, runner.device)
        self.confirming = Pool.read(problem.confirming[: min(count, _MAX_TO_CONFIRM)], preprocess, runner.device)
        if not self.searching or not self.confirming:
            raise VitrailError(TOO_FEW_IMAGES)
        confirmed = Reference(self.confirming.logits(fp32), self.spec.multi_label)
        searched = Reference(self.searching[:_MAX_TO_SEARCH].logits(fp32), self.spec.multi_label)
        log.info("Searching on %d images, and confirming on %d others.", len(self.searching), len(self.confirming))

        self.rare = of_rare_classes(searched, confirmed)
        logits = torch.cat([confirmed.logits, searched.logits[self.rare]])
        self.confirmation = Confirmation(self.confirming.samples, Reference(logits, self.spec.multi_label), self.budget)
        self.logits = logits  # of `best`, on the images that `confirmation` checks
        self.seconds = self.original_seconds  # of `best`, from a file to its answer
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
        runner = self._runner_for(checkpoint)
        engine = runner.engine()
        logits = torch.cat([self.confirming.logits(engine), self.searching.take(self.rare).logits(engine)])
        seconds = self.confirming.seconds(engine) + self.decoding_seconds
        self._add_to_curve(name, logits, seconds)
        if not (self.confirmation.is_assured(logits) or self.confirmation.diverges_little(logits)):
            self.notes.append(f"{name} could not be shown to stay inside the budget.")
        elif seconds * _MIN_SPEEDUP > self.seconds:
            self.notes.append(f"{name} is no faster for this model on this device.")
        else:
            self._keep([name], runner, logits, seconds)

    def _try_quick_passes(self) -> None:
        until = time.time() + _SEARCH_SHARE * (self.deadline - time.time())
        logits = self.searching.logits(self.best.engine())
        full = Pass(logits, self.seconds - self.decoding_seconds, self.decoding_seconds)
        softened = Reference(logits, self.spec.multi_label).as_unsure_as(self.confirmation.reference)
        trials = Trials(self.best, self.searching, full, softened)
        # A GPU's times are estimated from operations, which would overrate a third pass.
        ranking = Ranking(full, softened, self._searching_budget(), most_passes=2 if self.runner.device == "cpu" else 1)
        space = Space(self.spec.backbone, self.size, can_crop=self.spec.preprocess.fit != "pad")
        candidates = search(space, trials, ranking, until)

        module = Cascade(trials.module, *map(trials.shortcut, candidates))
        layers = tuple(name for name, layer in module.named_modules() if isinstance(layer, Int8))
        spec = _with_passes(replace(self.best.spec, int8=layers), candidates, [0.0] * len(candidates))
        runner = self._runner_for(Checkpoint.from_module(spec, module))
        passes = [self._measured(runner, *pair) for pair in zip(spec.quick_passes, candidates, strict=True)]
        sweep = Sweep([*passes, replace(full, logits=self.logits)], self.spec.multi_label)
        self._choose_margins(runner.checkpoint, candidates, sweep)

    def _searching_budget(self) -> float:
        """On its training images, a fine-tune's quick pass loses about half as much as on new ones."""
        seen = Seen.from_bytes(self.runner.checkpoint.seen)
        roles = seen.roles_of_files(sample.path for sample in self.searching.samples)
        learnt_share = sum(not role.is_unseen for role in roles.values()) / len(roles)
        return self.budget / (1 + learnt_share)

    def _measured(self, runner: Runner, method: str, candidate: Candidate) -> Pass:
        """A quick pass as it is saved, on the checked images. The rare ones keep their logits by leave-one-out."""
        pool = self.confirming
        if candidate.decodes:
            pool = pool.read_again(candidate.spec.preprocess(self.spec.preprocess))
        engine = runner.engine(method)
        logits = torch.cat([pool.logits(engine), candidate.logits[self.rare]])
        return Pass(logits, pool.seconds(engine), pool.decoding_seconds, candidate.decodes)

    def _choose_margins(self, checkpoint: Checkpoint, candidates: list[Candidate], sweep: Sweep) -> None:
        """Keep the passes at the lowest margins that are inside the budget, if that is faster."""
        confirming = sweep.first_images(len(self.confirming))
        seconds = confirming.seconds().tolist()
        for step in range(len(MARGINS)):
            self._add_to_curve("quick passes", sweep.logits(step), seconds[step])
        chosen = self.confirmation.last_assured_step(sweep)
        if chosen is None or seconds[chosen] * _MIN_SPEEDUP > self.seconds:
            self.notes.append("No cheaper first pass was both faster and surely inside the budget on these images.")
            return
        levers = [
            f"{describe(candidate.spec)}, after which {share[chosen]:.0%} of the images go on"
            for candidate, share in zip(candidates, confirming.shares()[1:], strict=True)
        ]
        spec = _with_passes(checkpoint.spec, candidates, [float(each[chosen]) for each in sweep.margins])
        self._keep(levers, self._runner_for(replace(checkpoint, spec=spec)), sweep.logits(chosen), seconds[chosen])

    def _keep(self, levers: list[str], runner: Runner, logits: Tensor, seconds: float) -> None:
        self.levers += levers
        self.best = runner
        self.logits = logits
        self.seconds = seconds

    def _quantise(self, module: nn.Module) -> tuple[str, ...]:
        pool = self.searching[: min(max(self._affordable(0.05), _MIN_TO_CALIBRATE), _MAX_TO_CALIBRATE)]
        return tuple(quantise(module, lambda: pool.logits(self._eager(module))))

    def _figures(self, logits: Tensor, seconds: float) -> dict[str, Any]:
        figures = {"speedup": self.original_seconds / seconds, "images_per_second": 1 / seconds}
        return figures | {name: drop.in_points() for name, drop in self.confirmation.drops(logits).items()}

    def _add_to_curve(self, name: str, logits: Tensor, seconds: float) -> None:
        self.curve.append({"name": name, **self._figures(logits, seconds)})

    def _affordable(self, share: float) -> int:
        """How many full passes in fp32 fit in `share` of the time that is left."""
        return max(int(share * (self.deadline - time.time()) / self.fp32_seconds), 16)

    def _eager(self, module: nn.Module) -> TorchEngine:
        return TorchEngine(module, self.spec.preprocess, "forward", self.runner.device, self.runner.precision)

    def _runner_for(self, checkpoint: Checkpoint) -> Runner:
        return Runner(checkpoint, self.runner.device, self.runner.precision)


def _with_passes(spec: Spec, candidates: list[Candidate], margins: list[float]) -> Spec:
    shortcut = None
    for candidate, margin in zip(candidates[::-1], margins[::-1], strict=True):
        shortcut = replace(candidate.spec, margin=margin, medium=shortcut)
    return replace(spec, shortcut=shortcut)
