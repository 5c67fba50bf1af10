"""The answer of a classifier."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL import Image

from vitrail.results.base import Result, prediction


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


@dataclass(eq=False, repr=False)
class Classification(Result):
    """`scores` (K,) holds the probability of each of `labels`. Only those of at least `threshold` are listed."""

    scores: np.ndarray
    labels: tuple[str, ...] = field(repr=False)
    threshold: float = 0.0

    @classmethod
    def of(
        cls, logits: np.ndarray, labels: tuple[str, ...], multi_label: bool = False, threshold: float | None = None
    ) -> "Classification":
        """Turn logits into probabilities. The score of a model with one output is listed however low it is."""
        if threshold is None:
            threshold = 0.5 if multi_label and len(labels) > 1 else 0.0
        scores = sigmoid(logits) if multi_label or len(labels) == 1 else softmax(logits)
        return cls(scores, labels, threshold)

    @property
    def index(self) -> int:
        return int(self.scores.argmax())

    @property
    def label(self) -> str:
        return self.labels[self.index]

    @property
    def score(self) -> float:
        return float(self.scores[self.index])

    def records(self, top: int | None = None) -> list[dict[str, Any]]:
        """The best `top` labels. By default that is five, or all that reach a threshold above zero."""
        limit = top or (None if self.threshold else 5)
        best = np.argsort(-self.scores, kind="stable")[:limit]
        return [prediction(i, self.labels, self.scores[i]) for i in best if self.scores[i] >= self.threshold]

    def draw(self, image: Image.Image) -> Image.Image:
        from vitrail.results.lettering import with_caption

        return with_caption(image, [f"{record['score']:.0%}  {record['label']}" for record in self.records(3)])

    def __repr__(self) -> str:
        return f"Classification(label={self.label!r}, score={self.score:.3f})"
