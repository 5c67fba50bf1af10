"""The answer of a masked autoencoder."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from vitrail.data.colour import first_three_as_rgb
from vitrail.data.frame import Frame
from vitrail.results.base import Result, as_rgb

_SMALLEST_PANEL = 224
_GAP = 8


@dataclass(eq=False, repr=False)
class Reconstruction(Result):
    """`pixels` (H, W, C) is the model's input, reconstructed where `mask` (H, W) is true. `frame` locates both."""

    pixels: np.ndarray
    mask: np.ndarray
    loss: float
    frame: Frame

    @property
    def score(self) -> float:
        """1 for a perfect reconstruction, and 0 for an error as large as the variance of everyday photos."""
        return max(1 - self.loss, 0.0)

    def records(self, top: int | None = None) -> list[dict[str, Any]]:
        return [{"index": 0, "label": "reconstruction", "score": round(self.score, 6), "loss": round(self.loss, 6)}]

    def draw(self, image: Image.Image) -> Image.Image:
        """Side by side: the original, what the model saw, and the reconstruction."""
        image = as_rgb(image)
        mask = Image.fromarray(self.frame.map_to_original(self.mask) > 0.5)
        originals = (self.frame.map_to_original(channel) for channel in np.moveaxis(self.pixels, 2, 0))
        channels = [Image.fromarray(channel.round().astype(np.uint8)) for channel in originals]
        fillings = Image.new("RGB", image.size, "gray"), first_three_as_rgb(channels)
        panels = [image, *(Image.composite(filling, image, mask) for filling in fillings)]
        zoom = max(_SMALLEST_PANEL // max(image.size), 1)
        width = zoom * image.width
        height = zoom * image.height
        gap = min(_GAP, width)
        canvas = Image.new("RGB", (3 * width + 2 * gap, height), "white")
        for place, panel in enumerate(panels):
            canvas.paste(panel.resize((width, height), Image.Resampling.NEAREST), (place * (width + gap), 0))
        return canvas

    def __repr__(self) -> str:
        return f"Reconstruction(loss={self.loss:.4f})"
