"""Text on pictures. Its size and length are limited, so that a drawing is never many times larger than its picture."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from vitrail.results.base import as_rgb

_LONGEST_LINE = 150  # characters
_THIN_SIDE = 256  # pixels
_LONGEST_SIDE_IF_THIN = 16_384


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's DejaVu Sans, which has the accents and alphabets that Pillow's own font lacks."""
    return ImageFont.truetype(str(files("matplotlib") / "mpl-data/fonts/ttf/DejaVuSans.ttf"), size)


def font_size(image: Image.Image, wanted: int, smallest: int = 12) -> int:
    """The `wanted` size in pixels, but no more than an eighth of the picture's shorter side, and always readable."""
    return max(min(wanted, min(image.size) // 8), smallest)


def one_line(text: str) -> str:
    """`text` without line breaks, and cut short in the middle if it is very long."""
    line = " ".join(text.splitlines())
    half = _LONGEST_LINE // 2
    return line if len(line) <= _LONGEST_LINE else f"{line[:half]}…{line[-half:]}"


def reduced_if_thin(image: Image.Image) -> Image.Image:
    """A long, thin picture made shorter, since a margin for text would multiply its pixels. Any other is unchanged."""
    scale = _LONGEST_SIDE_IF_THIN / max(image.size)
    if min(image.size) >= _THIN_SIDE or scale >= 1:
        return image
    return image.resize((max(round(scale * image.width), 1), max(round(scale * image.height), 1)))


def with_caption(image: Image.Image, lines: Sequence[str]) -> Image.Image:
    """`image` with a strip of text below it."""
    image = reduced_if_thin(as_rgb(image))
    size = font_size(image, image.width // 32)
    margin = size // 2
    text = "\n".join(map(one_line, lines))
    *_, right, bottom = ImageDraw.Draw(image).multiline_textbbox((margin, margin), text, font(size))
    canvas = Image.new("RGB", (max(image.width, int(right) + margin), image.height + int(bottom) + margin), "white")
    canvas.paste(image)
    ImageDraw.Draw(canvas).multiline_text((margin, image.height + margin), text, "black", font(size))
    return canvas
