"""Any pixel format to 8-bit sRGB."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_GREY_MODES = ("1", "L", "LA", "La")
_OVERSHOOT = 0.25  # how far past 0 and 1 resampling and sharpening leave floats


def to_srgb(image: Image.Image) -> Image.Image:
    """The picture as a viewer shows it on a white page. An image that is already so is returned itself."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _shallow(image)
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


def white_level(values: np.ndarray) -> int | None:
    """The value that stands for white, or None where the values follow no convention.

    Cameras and scanners keep 8 and 12 bits in 16-bit files without saying so, and those would be black pages.
    """
    low, high = values.min(), values.max()
    if values.dtype.kind in "fb" and low >= -_OVERSHOOT and high <= 1 + _OVERSHOOT:
        return 1
    return next((level for level in (255, 4095, 65535) if low >= 0 and high <= level), None)


def to_bytes(values: np.ndarray, black: float, white: float) -> np.ndarray:
    scaled = np.subtract(values, black, dtype=np.float32)
    scaled *= 255 / ((white - black) or 1)
    return scaled.clip(0, 255, out=scaled).round(out=scaled).astype(np.uint8)


def _shallow(image: Image.Image) -> Image.Image:
    """Integer or float grey in 8 bits. Measurements, such as heights, are stretched over their own range."""
    values = np.asarray(image)
    if image.mode == "F":
        known = np.abs(values) < 1e38  # maps mark missing data with NaN or the largest float
        values = np.where(known, values, values[known].min() if known.any() else 0)
    white = None if image.mode == "I" and values.max() < 16 else white_level(values)  # as in a map of land uses
    levels = (0, white) if white else (float(values.min()), float(values.max()))
    grey = Image.fromarray(to_bytes(values, *levels))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey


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
    # sRGB goes by many names, so it is known by what it does.
    probe = Image.frombytes(mode, (256, 1), np.random.default_rng(0).bytes(256 * len(mode)))
    change = np.asarray(transform.apply(probe), np.int16) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 2 else None
