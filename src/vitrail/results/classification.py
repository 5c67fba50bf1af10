"""The answer of a classifier."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL import Image

from vitrail.results.base import Annotation, Result, prediction

_LINES_DRAWN = 3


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
    multi_label: bool = False

    @classmethod
    def of(
        cls, logits: np.ndarray, labels: tuple[str, ...], multi_label: bool = False, threshold: float | None = None
    ) -> "Classification":
        """Turn logits into probabilities. The score of a model with one output is listed however low it is."""
        if threshold is None:
            threshold = 0.5 if multi_label and len(labels) > 1 else 0.0
        scores = sigmoid(logits) if multi_label or len(labels) == 1 else softmax(logits)
        return cls(scores, labels, threshold, multi_label)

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

    def annotation(self, top: int | None = None) -> Annotation:
        """The best label, or all that apply. A model with one output gives that label, or its opposite."""
        if len(self.labels) == 1:
            labels = (self.label, f"not {self.label}")
            applies = self.score >= (self.threshold or 0.5)
            record = prediction(0, labels, self.score) if applies else prediction(1, labels, 1 - self.score)
            return Annotation("classes", labels, [record])
        if self.multi_label:
            return Annotation("several labels", self.labels, self.records(top or len(self.labels)))
        return Annotation("classes", self.labels, self.records(1))

    def draw(self, image: Image.Image) -> Image.Image:
        from vitrail.results.lettering import with_caption

        lines = [f"{record['score']:.0%}  {record['label']}" for record in self.records(_LINES_DRAWN)]
        blank = [" "] * (min(len(self.labels), _LINES_DRAWN) - len(lines))  # the frames of a video have one size
        return with_caption(image, lines + blank)

    def __repr__(self) -> str:
        return f"Classification(label={self.label!r}, score={self.score:.3f})"
