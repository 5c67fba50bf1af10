"""Input sizes that follow the data."""

from contextlib import suppress

import numpy as np

from vitrail.data.dataset import Dataset
from vitrail.data.decode import image_size
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.spec import Size

_IMAGES_LOOKED_AT = 200


def typical_size(dataset: Dataset) -> Size:
    """The median height and width of the training images."""
    sizes = []
    for sample in dataset.train[:: len(dataset.train) // _IMAGES_LOOKED_AT + 1]:
        with suppress(UnreadableImage):
            sizes.append(image_size(sample.path))
    if not sizes:
        raise VitrailError(f"the training images cannot be read, {dataset.train[0].path} for one")
    height, width = np.median(sizes, axis=0)
    return int(height), int(width)
