"""Pictures of a classifier's mistakes. An answer is a path, its true classes, the predicted class and its score."""

import heapq
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import ImageOps

from vitrail.data.decode import open_to_show
from vitrail.results.figures import figure
from vitrail.spec import Preprocess

Answers = Sequence[tuple[str, tuple[int, ...], int, float]]

_MAX_CLASSES = 30
_COLUMNS = 6
_ROWS = 3


def draw_confusion(answers: Answers, labels: Sequence[str], path: Path) -> None:
    """The matrix of true against predicted class. Of many classes it shows those with the most mistakes."""
    rows = [(predicted if predicted in true else true[0], predicted) for _, true, predicted, _ in answers if true]
    pairs = np.array(rows, int).reshape(-1, 2)
    mistakes = np.bincount(pairs[pairs[:, 0] != pairs[:, 1]].ravel(), minlength=len(labels))
    shown = np.sort(np.argsort(-mistakes, kind="stable")[:_MAX_CLASSES])
    counts = (pairs[:, :1] == shown).T.astype(int) @ (pairs[:, 1:] == shown)
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    side = 3 + 0.3 * len(shown)
    with figure(path, side, side) as drawing:
        axes = drawing.subplots()
        names = [_short(labels[index]) for index in shown]
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for row, column in zip(*counts.nonzero(), strict=True):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(column, row, counts[row, column], ha="center", va="center", color=colour, size=8)
        axes.set_xticks(range(len(shown)), names, rotation=45, ha="right")
        axes.set_yticks(range(len(shown)), names)
        title = "Validation images" if len(shown) == len(labels) else f"The {len(shown)} most confused classes"
        axes.set(xlabel="predicted", ylabel="true", title=title)


def draw_mistakes(answers: Answers, labels: Sequence[str], path: Path, preprocess: Preprocess) -> None:
    """The wrong answers with the highest scores. Images that are labelled wrongly are often among them."""
    mistakes = [(file, true, predicted, score) for file, true, predicted, score in answers if predicted not in true]
    wrong = heapq.nlargest(_COLUMNS * _ROWS, mistakes, key=lambda mistake: mistake[-1])
    rows = math.ceil(len(wrong) / _COLUMNS)
    with figure(path, 1.8 * _COLUMNS, 0.4 + 2.4 * rows) as drawing:
        drawing.suptitle("The most confident mistakes" if wrong else "No mistakes on the validation images")
        for place, (file, true, predicted, score) in enumerate(wrong, 1):
            axes = drawing.add_subplot(rows, _COLUMNS, place)
            axes.imshow(ImageOps.pad(open_to_show(file, (180, 180), preprocess).image, (180, 180), color="white"))
            truth = ", ".join(labels[index] for index in true) or "nothing"
            lines = Path(file).name, f"is {truth}", f"{score:.0%} {labels[predicted]}"
            axes.set_title("\n".join(map(_short, lines)), size=8)
            axes.axis("off")


def _short(text: str) -> str:
    text = text.encode(errors="replace").decode()  # a file's name need not be Unicode
    return text if len(text) <= 26 else f"{text[:25]}…"
