"""Whether a faster classifier meets the standard of evidence, on images that had no part in making it."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from vitrail.data.dataset import Sample
from vitrail.optimize.evidence import Drop
from vitrail.optimize.passes import MARGINS, Sweep
from vitrail.optimize.reference import Reference
from vitrail.training.probe import targets_of

_MIN_TO_CONFIRM_8_BITS = 15
_MAX_OF_RARE_CLASSES = 100


@dataclass(frozen=True)
class Confirmation:
    """Its methods take logits for the checked images: first the confirming ones, and then some of rare classes.

    The confirming images may hold too few of a rare class to show its drop. The others count only for that.
    """

    samples: Sequence[Sample]  # the confirming images
    checked: Reference
    budget: float

    @property
    def reference(self) -> Reference:
        """On the confirming images."""
        return self.checked[: len(self.samples)]

    def drops(self, logits: Tensor) -> dict[str, Drop]:
        """The expected loss on the confirming images and, if they have labels, the loss by those."""
        logits = logits[: len(self.samples)]
        reference = self.reference
        drops = {"expected_drop": Drop.of_images(reference.expected_drop(logits))}
        if any(sample.classes for sample in self.samples):
            truth = targets_of(self.samples, logits.shape[1]).bool()
            was_right = reference.is_right(reference.logits, truth)
            drops["drop"] = Drop.of_images((was_right - reference.is_right(logits, truth)).numpy())
        return drops

    def agreement(self, logits: Tensor) -> float:
        reference = self.reference
        return float(reference.is_right(logits[: len(self.samples)], reference.decisions(reference.logits)).mean())

    def is_assured(self, logits: Tensor) -> bool:
        """Whether the standard of evidence is met, and no label contradicts that."""
        drops = self.drops(logits)
        return (
            drops["expected_drop"].is_within(self.budget)
            and all(drop.mean - drop.error_975 <= self.budget for drop in drops.values())
            and self.checked.spares_every_class(logits, self.budget)
        )

    def diverges_little(self, logits: Tensor) -> bool:
        """A test for 8 bits that needs fewer images: every image has a divergence, but few change their class."""
        divergences = self.reference.divergence(logits[: len(self.samples)]).numpy()
        return (
            len(divergences) >= _MIN_TO_CONFIRM_8_BITS
            and divergences.mean() + 2 * divergences.std() / len(divergences) ** 0.5 < self.budget / 2
            and self.drops(logits)["expected_drop"].mean <= self.budget
            and self.checked.spares_every_class(logits, self.budget)
        )

    def last_assured_step(self, sweep: Sweep) -> int | None:
        """The index in `MARGINS` before the first that fails. Tests in a fixed order need no correction."""
        last = None
        for step in range(len(MARGINS)):
            if not self.is_assured(sweep.logits(step)):
                break
            last = step
        return last


def of_rare_classes(searched: Reference, confirming: Reference) -> list[int]:
    """The searching images of the classes that have under half the average number of confirming images.

    That half is rounded down: where most classes have one image or none, a class is not rare for having none.
    """
    classes = searched.decisions(searched.logits)
    counts = confirming.decisions(confirming.logits).sum(0)
    is_rare = counts < counts[(counts > 0) | classes.any(0)].float().mean() // 2
    return (classes & is_rare).any(1).nonzero()[:_MAX_OF_RARE_CLASSES, 0].tolist()
