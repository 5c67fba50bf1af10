"""Input sizes that follow the data."""

from contextlib import suppress

import numpy as np

from vitrail.data.dataset import Dataset
from vitrail.data.decode import image_size
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.spec import Size

_IMAGES_LOOKED_AT = 200


def sizes_of(dataset: Dataset) -> np.ndarray:
    """The heights and widths (n, 2) of a sample of the training images."""
    sizes = []
    for sample in dataset.train[:: len(dataset.train) // _IMAGES_LOOKED_AT + 1]:
        with suppress(UnreadableImage):
            sizes.append(image_size(sample.path))
    if not sizes:
        raise VitrailError(f"the training images cannot be read, {dataset.train[0].path} for one")
    return np.array(sizes)


def typical_size(dataset: Dataset) -> Size:
    height, width = np.median(sizes_of(dataset), axis=0)
    return int(height), int(width)
