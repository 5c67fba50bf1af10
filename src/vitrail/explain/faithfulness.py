"""Deletion curves (Samek et al., 2017): the score as the image's cells are blanked in a heatmap's order."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from vitrail.results.heatmap import Faithfulness

STEPS = 8
CELLS = 14 * 14  # about this many squares at any size: 16 pixels wide at 224


class Deletion:
    """Paints cells of an input (H, W, 3) in the `mean` colour. `scores` gives the probability for each such array."""

    def __init__(
        self,
        pixels: np.ndarray,
        mean: tuple[float, ...],
        scores: Callable[[Iterable[np.ndarray]], Iterator[float]],
        steps: int = STEPS,
    ) -> None:
        self.pixels = pixels
        self.blank = np.round(np.multiply(255, mean)).astype(np.uint8)
        self.scores = scores
        height, width = pixels.shape[:2]
        side = math.ceil(math.sqrt(height * width / CELLS))
        self.cells = np.arange(height)[:, None] // side * math.ceil(width / side) + np.arange(width) // side
        self.count = int(self.cells[-1, -1]) + 1
        self.removed = np.linspace(0, 1, steps + 1)
        self._shuffled = np.random.default_rng(0).permutation(self.count)
        self._score_of_mask: dict[bytes, float] = {}  # curves share their ends, and maps share the random curve

    def measure(self, values: np.ndarray) -> Faithfulness:
        order = self.ranking(values)
        return Faithfulness(self.removed, *self.curves([order, order[::-1], self._shuffled]))

    def ranking(self, values: np.ndarray) -> np.ndarray:
        """The cells by their mean in `values` (H, W), highest first. Ties fall at random, not row by row."""
        means = np.bincount(self.cells.ravel(), values.ravel()) / np.bincount(self.cells.ravel())
        return self._shuffled[np.argsort(-means[self._shuffled], kind="stable")]

    def curves(self, orders: list[np.ndarray]) -> np.ndarray:
        """For each order of the cells, the score at each share of `removed`."""
        masks = [order.argsort() < round(share * self.count) for order in orders for share in self.removed]
        new = {mask.tobytes(): mask for mask in masks if mask.tobytes() not in self._score_of_mask}
        pictures = (np.where(mask[self.cells, None], self.blank, self.pixels) for mask in new.values())
        self._score_of_mask.update(zip(new, self.scores(pictures), strict=True))
        return np.reshape([self._score_of_mask[mask.tobytes()] for mask in masks], (len(orders), -1))
