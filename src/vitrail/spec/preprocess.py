"""How a picture becomes a model's input."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from vitrail.errors import UsageError

Size = tuple[int, int]  # height, width
SizeLike = int | str | tuple[int, int]
PixelRange = tuple[float, float]  # the values that are shown as black and as white

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)


@dataclass(frozen=True, kw_only=True)
class Preprocess:
    """Geometry and normalisation. `fit` says how the picture meets `size`:

    - "squash": resized to it, whatever its aspect;
    - "crop": resized until it covers `size / crop_fraction`, then the centre is cut out;
    - "pad": resized until it fits inside, then padded below and to the right with the mean colour;
    - "inside": resized until it fits inside, and not padded;
    - "sides": the short side becomes `size[0]`, unless the long side would pass `size[1]`.
    """

    size: Size | None = (224, 224)  # None leaves each picture at its own size
    fit: Literal["squash", "crop", "pad", "inside", "sides"] = "squash"
    round_down: bool = False  # "pad" and "inside" round the resized sides down, not to the nearest pixel
    crop_fraction: float = 1.0
    crop_offset: Literal["round", "floor"] = "round"  # where the cut starts when the margin is odd
    filter: Literal["bilinear", "bicubic"] = "bicubic"
    coarse_decoding: bool = False  # a JPEG may be decoded reduced to as little as `size`, in place of twice that
    mean: tuple[float, ...] = IMAGENET_MEAN  # of each channel, from 0 for black to 1 for white
    std: tuple[float, ...] = IMAGENET_STD
    pixel_range: PixelRange | None = None  # for pictures of more than 8 bits; None uses each one's declared depth
    channel_ranges: tuple[PixelRange, ...] = ()  # a range for each channel, where the channels are not colours

    @property
    def channels(self) -> int:
        return len(self.mean)

    @property
    def mean_colour(self) -> tuple[int, ...]:
        """`mean` in 8 bits, with which an input is padded."""
        return tuple(round(255 * mean) for mean in self.mean)

    @property
    def is_rgb(self) -> bool:
        """Whether pictures are read as a viewer shows them. If not, their channels are read as they are stored."""
        return self.channels == 3 and not self.channel_ranges

    @property
    def fixed_size(self) -> Size | None:
        """The size of every input, or None where it follows the picture."""
        return None if self.fit in ("sides", "inside") else self.size

    def at(self, size: SizeLike | None) -> "Preprocess":
        """This preprocessing at the size that a user asked for, if any."""
        if size is None:
            return self
        wanted = parse_size(size)
        if self.fit != "sides" or wanted is None:
            return replace(self, size=wanted)
        if self.size and wanted[0] == wanted[1]:  # one number is the short side
            return replace(self, size=(wanted[0], wanted[0] * self.size[1] // self.size[0]))
        return replace(self, size=wanted, fit="squash")


def parse_size(size: SizeLike) -> Size | None:
    """Read 384, "320x512", (320, 512) or "native", which gives None."""
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size).strip().lower()
    if text == "native":
        return None
    match = re.fullmatch(r"([1-9]\d*)(?:\s*[x\N{MULTIPLICATION SIGN}]\s*([1-9]\d*))?", text)
    if not match:
        raise UsageError(f"{size!r} is not a size: write 384, 320x512 (height first) or native")
    return int(match[1]), int(match[2] or match[1])
