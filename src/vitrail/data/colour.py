"""Any 8-bit pixel format to sRGB."""

import io
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_GREY_MODES = ("1", "L", "LA", "La")


def to_srgb(image: Image.Image) -> Image.Image:
    """The picture as a viewer shows it on a white page. An image that is already so is returned itself."""
    profile = image.info.get("icc_profile")
    alpha = None
    opaque_mode = "L" if image.mode in _GREY_MODES else "CMYK" if image.mode == "CMYK" else "RGB"
    if image.has_transparency_data:
        image = image.convert("LA" if opaque_mode == "L" else "RGBA")
        alpha = image.getchannel("A")
    if image.mode != opaque_mode:
        image = image.convert(opaque_mode)
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    return image if alpha is None else Image.composite(image, Image.new("RGB", image.size, "white"), alpha)


def first_three_as_rgb(channels: Sequence[Image.Image]) -> Image.Image:
    """Grey images as one picture to look at. One channel is shown as grey, and two as red and green."""
    if len(channels) == 1:
        return channels[0].convert("RGB")
    return Image.merge("RGB", [*channels, Image.new("L", channels[0].size)][:3])


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    """From an embedded profile to sRGB. None where it is sRGB or cannot be used, which viewers also take as sRGB."""
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        # Without its one-pixel cache, a transform can be shared by threads.
        transform = ImageCms.buildTransform(
            source, ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
        )
    except (OSError, ImageCms.PyCMSError):
        return None
    # sRGB profiles have many names, so one is recognised by leaving random colours unchanged.
    probe = Image.frombytes(mode, (256, 1), np.random.default_rng(0).bytes(256 * len(mode)))
    change = np.asarray(transform.apply(probe), np.int16) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 2 else None
