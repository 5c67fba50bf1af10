"""Random views of a picture. None is mirrored: left and right may be the very thing that a label or a caption means."""

import math

import numpy as np
from PIL import Image

from vitrail.data.dataset import Sample
from vitrail.data.decode import open_image
from vitrail.spec import Preprocess


def random_view(sample: Sample, preprocess: Preprocess, random: np.random.Generator, least: float) -> np.ndarray:
    """At least the share `least` of the picture's area, a little stretched, as the pixels of an input."""
    assert preprocess.size
    picture = open_image(sample.path, preprocess.size, preprocess)
    image = picture.image
    area = random.uniform(least, 1)
    stretch = math.exp(random.uniform(-1, 1) * min(1 - least, math.log(4 / 3)))
    width = image.width * min(math.sqrt(area * stretch), 1)
    height = image.height * min(math.sqrt(area / stretch), 1)
    left = random.uniform(0, image.width - width)
    top = random.uniform(0, image.height - height)
    box = left, top, min(left + width, image.width), min(top + height, image.height)
    size = preprocess.size[::-1]
    return picture.pixels(lambda layer: layer.resize(size, Image.Resampling[preprocess.filter.upper()], box))
