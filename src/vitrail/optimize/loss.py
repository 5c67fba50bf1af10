"""What a cheaper model loses, measured against the original's own probabilities rather than against noisy labels."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from vitrail.nn.cascade import margins
from vitrail.optimize.evidence import spares_every_class


@dataclass(frozen=True)
class Reference:
    """The original's logits (N, K) on some images."""

    logits: Tensor
    multi_label: bool

    def __getitem__(self, rows: slice | Tensor) -> "Reference":
        return Reference(self.logits[rows], self.multi_label)

    def decisions(self, logits: Tensor) -> Tensor:
        """(N, K), true for each label that `logits` give."""
        return logits > 0 if self.multi_label else F.one_hot(logits.argmax(1), logits.shape[1]).bool()

    def regret(self, logits: Tensor) -> np.ndarray:
        """For each image, how much less likely the original thinks these answers than its own."""
        changes = self.decisions(self.logits).float() - self.decisions(logits).float()
        worth = 2 * self.logits.sigmoid() - 1 if self.multi_label else self.logits.softmax(1)
        return (changes * worth).sum(1).clamp(max=1).numpy()

    def spares_every_class(self, logits: Tensor, budget: float) -> bool:
        """Whether no class loses much more than the budget. An image is of the classes that the original gives it."""
        own = self.decisions(self.logits)
        lost = own & ~self.decisions(logits)
        images = own.sum(0).clamp(min=1)
        drops = (lost * torch.from_numpy(self.regret(logits))[:, None]).sum(0) / images
        return spares_every_class(drops.numpy(), images.numpy(), budget)

    def divergence(self, logits: Tensor) -> Tensor:
        """For each image, the Kullback-Leibler divergence from the original's probabilities."""
        own, other = (self._log_probabilities(each.float()) for each in (self.logits, logits))
        return F.kl_div(other, own, log_target=True, reduction="none").sum(1).clamp(min=0)

    def sharpening(self, logits: Tensor) -> float:
        """The factor that makes `logits` as confident as the original would have them be."""
        return min(
            np.geomspace(0.6, 1.7, 15).tolist(), key=lambda factor: float(self.divergence(factor * logits).mean())
        )

    def _log_probabilities(self, logits: Tensor) -> Tensor:
        return F.logsigmoid(torch.cat([logits, -logits], dim=1)) if self.multi_label else logits.log_softmax(1)


@dataclass(frozen=True)
class Passes:
    """The logits of the quick and the full pass on the same images."""

    quick: Tensor
    full: Tensor
    multi_label: bool

    def repeats(self, margin: float) -> Tensor:
        return margins(self.quick, self.multi_label) < margin

    def answers(self, margin: float) -> Tensor:
        return torch.where(self.repeats(margin)[:, None], self.full, self.quick)


MARGINS = tuple(step / 50 for step in range(50, -1, -1))  # from repeating every image to repeating none
