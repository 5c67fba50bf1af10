"""Random views of a picture."""

import math

import numpy as np
from PIL import Image

from vitrail.spec import Preprocess, Size


def random_view(
    image: Image.Image,
    size: Size,
    preprocess: Preprocess,
    random: np.random.Generator,
    scale: tuple[float, float] = (0.35, 1.0),
    flip: bool = True,
) -> np.ndarray:
    """A random share `scale` of the picture's area, a little stretched and perhaps mirrored, as pixels of `size`."""
    area, stretch = random.uniform(*scale), math.exp(random.uniform(-1, 1) * min(1 - scale[0], math.log(4 / 3)))
    width, height = image.width * min(math.sqrt(area * stretch), 1), image.height * min(math.sqrt(area / stretch), 1)
    left, top = random.uniform(0, image.width - width), random.uniform(0, image.height - height)
    box = left, top, min(left + width, image.width), min(top + height, image.height)
    pixels = np.asarray(image.resize(size[::-1], Image.Resampling[preprocess.filter.upper()], box))
    return (pixels[:, ::-1] if flip and random.random() < 0.5 else pixels).copy()
