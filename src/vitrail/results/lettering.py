"""Text on pictures."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's DejaVu Sans, which has the accents and alphabets that Pillow's own font lacks."""
    return ImageFont.truetype(str(files("matplotlib") / "mpl-data/fonts/ttf/DejaVuSans.ttf"), size)


def with_caption(image: Image.Image, lines: Sequence[str]) -> Image.Image:
    """`image` with a strip of text below it."""
    size = max(image.width // 32, 12)
    text, margin = "\n".join(lines), size // 2
    *_, right, bottom = ImageDraw.Draw(image).multiline_textbbox((margin, margin), text, font(size))
    canvas = Image.new("RGB", (max(image.width, int(right) + margin), image.height + int(bottom) + margin), "white")
    canvas.paste(image)
    ImageDraw.Draw(canvas).multiline_text((margin, image.height + margin), text, "black", font(size))
    return canvas
