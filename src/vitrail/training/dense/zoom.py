"""Learning the zoom estimator of `inference.scale`, from training views that are zoomed by known factors."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from vitrail.engines.base import Engine
from vitrail.inference.scale import LARGEST_ZOOM, pooled, repeated
from vitrail.spec import Size

ZOOMS = (-LARGEST_ZOOM, -1, 0, 0, 1, LARGEST_ZOOM)  # of the examples in one round
_PENALTY = 0.1  # of the ridge regression, for each feature


def fit_zoom(engine: Engine, pictures: Sequence[np.ndarray], size: Size, rounds: int) -> tuple[list[float], float]:
    """The weights and the bias. `pictures` are at the training scale, and `engine` gives the backbone's maps."""
    examples = _examples(pictures, size, rounds)
    features = np.array([pooled(maps) for maps in engine.run(examples)], np.float64)
    zooms = np.tile(ZOOMS, rounds)
    mean = features.mean(0)
    spread = features.std(0) + 0.1 * features.std(0).mean() + 1e-9
    standard = (features - mean) / spread
    kernel = standard @ standard.T + _PENALTY * len(mean) * np.eye(len(zooms))
    weights = standard.T @ np.linalg.solve(kernel, zooms) / spread
    rounded = [float(f"{weight:.4g}") for weight in weights]
    return rounded, float(-mean @ rounded)


def _examples(pictures: Sequence[np.ndarray], size: Size, rounds: int) -> Iterator[np.ndarray]:
    """Inputs at each of `ZOOMS`. Some at the right scale have seams and blur too, so that these do not mean a zoom."""
    random = np.random.default_rng(0)
    for number in range(rounds):
        for place, zoom in enumerate(ZOOMS):
            chosen = [pictures[index] for index in random.permutation(len(pictures))]
            is_single = zoom < 0 or ZOOMS.index(zoom) < place
            pixels = _zoomed_in(chosen[0], size, 2**-zoom, random) if is_single else _mosaic(chosen, size, zoom, random)
            if zoom >= 0 and (number + place) % 2:
                pixels = _resized(_resized(pixels, np.divide(size, random.uniform(2, 4 if zoom == 0 else 2))), size)
            yield pixels


def _zoomed_in(picture: np.ndarray, size: Size, factor: float, random: np.random.Generator) -> np.ndarray:
    filled = repeated(picture, size)
    height, width = (max(round(side / factor), 1) for side in size)
    top = random.integers(max(picture.shape[0] - height, 0) + 1)
    left = random.integers(max(picture.shape[1] - width, 0) + 1)
    return _resized(filled[top : top + height, left : left + width], size)


def _mosaic(pictures: Sequence[np.ndarray], size: Size, zoom: int, random: np.random.Generator) -> np.ndarray:
    """A window at a random place on a grid of pictures, each of which is 2 ** `zoom` times smaller."""
    cell = np.ceil(np.divide(size, 2**zoom)).astype(int)
    count = 2**zoom + 1
    cells = [_resized(repeated(pictures[place % len(pictures)], size), cell) for place in range(count * count)]
    grid = np.vstack([np.hstack(cells[row * count : (row + 1) * count]) for row in range(count)])
    top, left = random.integers(cell)
    return np.ascontiguousarray(grid[top : top + size[0], left : left + size[1]])


def _resized(pixels: np.ndarray, size: Size | np.ndarray) -> np.ndarray:
    """`pixels` (H, W, C) at another size, for any number of channels."""
    height, width = (max(round(side), 1) for side in size)
    channels = [Image.fromarray(channel) for channel in np.moveaxis(pixels, 2, 0)]
    return np.dstack([np.asarray(channel.resize((width, height), Image.Resampling.BILINEAR)) for channel in channels])
