"""The answer of a segmenter."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from vitrail.results.base import Result, as_rgb, prediction
from vitrail.results.colours import colour

_MAX_IN_LEGEND = 20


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
        """A palette picture: its values are the classes, and a viewer shows them in colour."""
        image = Image.fromarray(self.mask)
        image.putpalette([channel for index in range(256) for channel in colour(index)])
        return image

    def draw(self, image: Image.Image) -> Image.Image:
        from vitrail.results.lettering import font, font_size, one_line, reduced_if_thin

        overlay = reduced_if_thin(Image.blend(as_rgb(image), self.mask_image().convert("RGB"), 0.55))
        records = self.records(_MAX_IN_LEGEND)
        lines = [one_line(f"{record['label']}  {record['score']:.1%}") for record in records]
        size = font_size(overlay, overlay.height // 32)
        line_height = size * 3 // 2
        legend_width = 3 * size + int(max(font(size).getlength(line) for line in lines))
        legend_height = line_height * len(lines) + size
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
