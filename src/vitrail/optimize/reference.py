"""What a faster classifier loses, measured against the original's probabilities, which are less noisy than labels."""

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

    def as_unsure_as(self, unseen: "Reference") -> "Reference":
        """These logits, divided until their mean margin is no more than on `unseen` images.

        A model is overconfident on its training images, where every change of its answer would look costly.
        """
        wanted = margins(unseen.logits, self.multi_label).mean()
        for temperature in np.geomspace(1, 4, 30).tolist():
            if margins(self.logits / temperature, self.multi_label).mean() <= wanted:
                break
        return Reference(self.logits / temperature, self.multi_label)

    def decisions(self, logits: Tensor) -> Tensor:
        """(N, K), true for each label that `logits` give."""
        return logits > 0 if self.multi_label else F.one_hot(logits.argmax(1), logits.shape[1]).bool()

    def expected_drop(self, logits: Tensor) -> np.ndarray:
        """For each image, how much less likely the original thinks these answers than its own."""
        changes = self.decisions(self.logits).float() - self.decisions(logits).float()
        gains = 2 * self.logits.sigmoid() - 1 if self.multi_label else self.logits.softmax(1)
        return (changes * gains).sum(1).clamp(max=1).numpy()

    def spares_every_class(self, logits: Tensor, budget: float) -> bool:
        """Whether no class loses much more than the budget. An image is of the classes that the original gives it."""
        own = self.decisions(self.logits)
        lost = own & ~self.decisions(logits)
        images = own.sum(0).clamp(min=1)
        drops = (lost * torch.from_numpy(self.expected_drop(logits))[:, None]).sum(0) / images
        return spares_every_class(drops.numpy(), images.numpy(), budget)

    def is_right(self, logits: Tensor, truth: Tensor) -> Tensor:
        """For each image, 1 if the decisions of `logits` are all those of `truth` (N, K), and else 0."""
        return (self.decisions(logits) == truth).all(1).float()

    def divergence(self, logits: Tensor) -> Tensor:
        """For each image, the Kullback-Leibler divergence from the original's probabilities."""
        own = self._log_probabilities(self.logits.float())
        other = self._log_probabilities(logits.float())
        return F.kl_div(other, own, log_target=True, reduction="none").sum(1).clamp(min=0)

    def logit_scale(self, logits: Tensor) -> float:
        """The inverse temperature that brings `logits` closest to the original's probabilities."""
        scales = np.geomspace(0.6, 1.7, 15).tolist()
        return min(scales, key=lambda scale: float(self.divergence(scale * logits).mean()))

    def _log_probabilities(self, logits: Tensor) -> Tensor:
        return F.logsigmoid(torch.cat([logits, -logits], dim=1)) if self.multi_label else logits.log_softmax(1)
