"""An explanation, its measured faithfulness, and the picture of both."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from vitrail.data.frame import Frame
from vitrail.results.base import as_rgb
from vitrail.results.figures import figure
from vitrail.spec import Size

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FOR = (255, 190, 0)
_AGAINST = (0, 130, 255)
_PANEL_PIXELS = 640
_PANEL_INCHES = 3.4


@dataclass(frozen=True, eq=False)
class Faithfulness:
    """The class's probability as a growing share of the patches is `removed`, in three orders."""

    removed: np.ndarray
    most_first: np.ndarray
    least_first: np.ndarray
    random: np.ndarray

    @property
    def means(self) -> tuple[float, ...]:
        """The area under each of the three curves."""
        curves = self.most_first, self.least_first, self.random
        return tuple(float(np.trapezoid(curve, self.removed)) for curve in curves)

    @property
    def area(self) -> float:
        """Between the curves of least and most relevant first: from -1 to 1, and about 0 for a meaningless map."""
        return self.means[1] - self.means[0]

    def record(self) -> dict[str, Any]:
        curves = {name: curve.round(6).tolist() for name, curve in vars(self).items()}
        return {"area": round(self.area, 6), **curves}


@dataclass(eq=False, repr=False)
class Heatmap:
    """Where `method` finds the evidence for the class `index`, whose probability is `score`."""

    method: str
    index: int
    label: str
    score: float
    on_input: np.ndarray  # the map in pixels of the model's input
    frame: Frame
    _measure: Callable[[np.ndarray], Faithfulness]

    @cached_property
    def values(self) -> np.ndarray:
        """(H, W) on the upright original, within -1 to 1. Below 0 is evidence against. What a crop cut off is 0."""
        return self._at(self.frame.original)

    @cached_property
    def faithfulness(self) -> Faithfulness:
        """Measured when first read, which takes about twenty predictions."""
        return self._measure(self.on_input)

    def draw(self, image: Image.Image) -> Image.Image:
        """The upright original `image`, or a smaller copy, dimmed: amber for the class and blue against it."""
        values = self._at((image.height, image.width))
        picture = as_rgb(image).convert("L").point(lambda level: level * 0.7).convert("RGB")
        for colour, strength in ((_FOR, values), (_AGAINST, -values)):
            picture.paste(colour, mask=Image.fromarray((215 * strength.clip(0, 1)).astype(np.uint8)))
        return picture

    def record(self) -> dict[str, Any]:
        answer = {"method": self.method, "index": self.index, "label": self.label, "score": round(self.score, 6)}
        return answer | {"faithfulness": self.faithfulness.record()}

    def _at(self, size: Size) -> np.ndarray:
        values = replace(self.frame, original=size).map_to_original(self.on_input)
        return np.divide(values, max(values.max(), -values.min()) or 1, out=values)

    def __repr__(self) -> str:
        return f"Heatmap(method={self.method!r}, label={self.label!r}, score={self.score:.3f})"


def save_side_by_side(heatmaps: Sequence[Heatmap], image: Image.Image, path: Path) -> None:
    """A PNG of the upright original and each of its maps, with the deletion curves below."""
    image = image.copy()
    image.thumbnail((_PANEL_PIXELS, _PANEL_PIXELS))
    tall = _PANEL_INCHES * min(max(image.height / image.width, 0.4), 1.5)
    with figure(path, _PANEL_INCHES * (len(heatmaps) + 1), tall + 2.4) as drawing:
        pictures, plots = drawing.subplots(2, len(heatmaps) + 1, height_ratios=(tall, 1.6))
        pictures[0].imshow(image)
        pictures[0].set_title(f"{textwrap.fill(heatmaps[0].label, 36, max_lines=2)}: {heatmaps[0].score:.1%}")
        for heatmap, picture, plot in zip(heatmaps, pictures[1:], plots[1:], strict=True):
            picture.imshow(heatmap.draw(image))
            picture.set_title(f"{heatmap.method}: faithfulness {heatmap.faithfulness.area:.2f}")
            _plot_curves(heatmap.faithfulness, plot)
        plots[0].legend(*plots[1].get_legend_handles_labels(), loc="center", frameon=False)
        for axes in (*pictures, plots[0]):
            axes.set_axis_off()


def _plot_curves(curves: Faithfulness, axes: "Axes") -> None:
    percent = 100 * curves.removed
    axes.plot(percent, curves.least_first, color="tab:blue", label="least relevant patches removed first")
    axes.plot(percent, curves.random, "--", color="grey", label="in random order")
    axes.plot(percent, curves.most_first, color="tab:orange", label="most relevant first")
    axes.fill_between(percent, curves.least_first, curves.most_first, color="grey", alpha=0.15, label="faithfulness")
    axes.set(xlabel="patches removed, %", ylabel="probability", xlim=(0, 100), ylim=(0, 1.02))
