"""The answer of a segmenter."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from vitrail.results.base import Annotation, Result, as_rgb, prediction
from vitrail.results.colours import colour

_MAX_IN_LEGEND = 20


def palette_image(mask: np.ndarray) -> Image.Image:
    """A picture whose values are the classes, and which a viewer shows in colour."""
    image = Image.fromarray(mask)
    image.putpalette([channel for index in range(256) for channel in colour(index)])
    return image


@dataclass(eq=False, repr=False)
class Segmentation(Result):
    """`mask` (H, W) holds, as uint8, the index into `labels` of each pixel of the upright original."""

    mask: np.ndarray
    labels: tuple[str, ...]

    def records(self, top: int | None = None) -> list[dict[str, Any]]:
        """The classes that are present. The score of each is its share of the pixels."""
        shares = np.divide(Image.fromarray(self.mask).histogram(), self.mask.size)
        largest = np.argsort(-shares, kind="stable")[:top]
        return [prediction(index, self.labels, shares[index]) for index in largest if shares[index]]

    def mask_image(self) -> Image.Image:
        return palette_image(self.mask)

    def annotation(self, top: int | None = None) -> Annotation:
        """Every pixel keeps its class, whatever `top` is."""
        return Annotation("masks", self.labels, self.records(), self.mask)

    def draw(self, image: Image.Image) -> Image.Image:
        from vitrail.results.lettering import font, font_size, one_line, reduced_if_thin

        overlay = reduced_if_thin(Image.blend(as_rgb(image), self.mask_image().convert("RGB"), 0.55))
        records = self.records(_MAX_IN_LEGEND)
        lines = [one_line(f"{record['label']}  {record['score']:.1%}") for record in records]
        size = font_size(overlay, overlay.height // 32)
        line_height = size * 3 // 2
        # The legend has room for any of the classes, so that the frames of a video are drawn at one size.
        legend_width = 3 * size + int(max(font(size).getlength(one_line(f"{label}  100.0%")) for label in self.labels))
        legend_height = line_height * min(len(self.labels), _MAX_IN_LEGEND) + size
        canvas = Image.new("RGB", (overlay.width + legend_width, max(overlay.height, legend_height)), "white")
        canvas.paste(overlay)
        pen = ImageDraw.Draw(canvas)
        left = overlay.width + size // 2
        for row, (line, record) in enumerate(zip(lines, records, strict=True)):
            top = size // 2 + row * line_height
            pen.rectangle((left, top, left + size, top + size), colour(record["index"]))
            pen.text((left + line_height, top), line, "black", font(size))
        return canvas

    def __repr__(self) -> str:
        height, width = self.mask.shape
        return f"Segmentation({height}x{width}, labels={[record['label'] for record in self.records(5)]})"
