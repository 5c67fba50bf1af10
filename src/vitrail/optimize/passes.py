"""Passes in a row: which one answers each image, how long that takes, and which row of them is fastest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import torch
from torch import Tensor

from vitrail.nn.cascade import margins
from vitrail.optimize.reference import Reference

# For the last quick pass: from handing on every image to handing on none.
MARGINS = np.array([1, 0.999, 0.998, 0.996, 0.993, *(step / 100 for step in range(99, -1, -1))])
_BUDGET_SHARES = (0.25, 0.5, 0.75)  # about half of the budget is left for the mean loss, after its uncertainty
_MEDIUM_PASS_SPEEDUP = 1.08  # what a third pass must gain, since it makes the model larger and slower to start


@dataclass(frozen=True, eq=False)
class Pass:
    """What a pass answers for some images, and what it costs for each."""

    logits: Tensor
    seconds: float  # on the engine
    decoding_seconds: float
    decodes: bool = False  # whether it decodes to its own size. The other passes share one decoding


@dataclass(frozen=True)
class Sweep:
    """Some quick passes and then the full one, at each of `MARGINS`."""

    passes: Sequence[Pass]
    multi_label: bool

    @cached_property
    def margins(self) -> list[np.ndarray]:
        """Each quick pass's margins. The first of two allows half as much doubt, since it hands on at less cost."""
        return [MARGINS] if len(self.passes) == 2 else [(1 + MARGINS) / 2, MARGINS]

    @cached_property
    def answered_by(self) -> np.ndarray:
        """(margins, images): the index of the pass that answers."""
        indices = np.zeros((len(MARGINS), len(self.passes[0].logits)), np.int8)
        for index, (quick, needed) in enumerate(zip(self.passes[:-1], self.margins, strict=True)):
            is_unsure = margins(quick.logits, self.multi_label).numpy() < needed[:, None]
            indices += (indices == index) & is_unsure
        return indices

    def logits(self, step: int) -> Tensor:
        """The answers at `MARGINS[step]`."""
        indices = torch.from_numpy(self.answered_by[step]).long()
        return torch.stack([each.logits for each in self.passes])[indices, torch.arange(len(indices))]

    def shares(self) -> list[np.ndarray]:
        """For each pass, the share of the images that take it, at each margin."""
        return [(self.answered_by >= index).mean(1) for index in range(len(self.passes))]

    def seconds(self) -> np.ndarray:
        """The mean time from a file to its answer, at each margin."""
        total = np.zeros(len(MARGINS))
        is_decoded = False  # at the full size
        for each, share in zip(self.passes, self.shares(), strict=True):
            total += share * each.seconds
            if each.decodes or not is_decoded:
                total += share * each.decoding_seconds
            is_decoded = is_decoded or not each.decodes
        return total

    def first_images(self, count: int) -> "Sweep":
        return Sweep([replace(each, logits=each.logits[:count]) for each in self.passes], self.multi_label)


class Ranking:
    """The quick passes that have been tried, and the row of them that is expected to be fastest."""

    def __init__(self, full: Pass, reference: Reference, budget: float, most_passes: int) -> None:
        self.full = full
        self.reference = reference
        self.budget = budget
        self.most_passes = most_passes
        self.drops = {full: reference.expected_drop(full.logits)}
        self.known_seconds: dict[tuple[Pass, ...], float] = {}
        self.useful: list[Pass] = []  # fastest first. Each hands on fewer images than those before it

    def add(self, quick: Pass) -> None:
        self.drops[quick] = self.reference.expected_drop(quick.logits)
        tried = sorted([*self.useful, quick], key=lambda each: each.seconds)
        self.useful = []
        least = np.inf
        for each in tried:
            after_it = self.seconds((each,)) - each.seconds
            if after_it < least:
                least = after_it
                self.useful.append(each)
        kept = {self.full, *self.useful}  # the other passes may hold large heads
        self.drops = {each: self.drops[each] for each in kept}
        self.known_seconds = {row: seconds for row, seconds in self.known_seconds.items() if kept.issuperset(row)}

    def best(self) -> tuple[Pass, ...]:
        rows = [row for count in range(1, self.most_passes + 1) for row in combinations(self.useful, count)]
        return min(rows, key=lambda row: self.seconds(row) * _MEDIUM_PASS_SPEEDUP ** len(row))

    def seconds(self, row: tuple[Pass, ...]) -> float:
        """The time at the lowest margin that keeps to a budget. A mean over several budgets is less noisy than one."""
        if row not in self.known_seconds:
            sweep = Sweep([*row, self.full], self.reference.multi_label)
            drops = np.choose(sweep.answered_by, [self.drops[each] for each in sweep.passes]).mean(1)
            worst_so_far = np.maximum.accumulate(drops)
            steps = np.searchsorted(worst_so_far, np.multiply(_BUDGET_SHARES, self.budget), "right") - 1
            self.known_seconds[row] = float(sweep.seconds()[steps.clip(min=0)].mean())
        return self.known_seconds[row]
