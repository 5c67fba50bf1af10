"""Reading the values of a mask file."""

from pathlib import Path

import numpy as np

from vitrail.data.decode import image_size, opened
from vitrail.data.orientation import upright
from vitrail.errors import VitrailError

IGNORED = 255


def mask_values(path: Path, image: Path) -> np.ndarray:
    """The grey level or palette index of each pixel, as uint8 of the size of the upright `image`."""
    with opened(path) as file:
        file.load()
        values = np.asarray(upright(file.convert("L") if file.mode == "1" else file, file))
    if values.ndim == 3:
        if values.shape[2] > 2 and (values[..., 1:3] != values[..., :1]).any():
            raise VitrailError(f"{path} is a colour picture: save masks as grey or palette PNG, one index a class")
        values = values[..., 0]
    size = image_size(image)
    if values.shape != size:
        raise VitrailError(
            f"{path} has {values.shape[0]}x{values.shape[1]} pixels and its image {size[0]}x{size[1]}: "
            "a mask must have the size of its upright image"
        )
    if values.dtype == np.uint8:
        return values
    values = np.where((values == 65535) | (values == -1), IGNORED, values)
    if not ((values >= 0) & (values <= IGNORED) & (values % 1 == 0)).all():
        raise VitrailError(f"{path} has values up to {values.max()}: a mask holds whole numbers from 0 to {IGNORED}")
    return values.astype(np.uint8)
