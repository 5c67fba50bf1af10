"""What a dense run can afford: whether the backbone learns, and how many pixels it sees."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from vitrail.inference.tiles import OVERLAP
from vitrail.nn.pyramid import cell_of
from vitrail.planning import gmacs
from vitrail.spec import BackboneSpec, Size
from vitrail.training.dense.zoom import ZOOMS
from vitrail.training.plan import Facts, Plan
from vitrail.training.sampling import repeat_factors

LARGE_PICTURE = 896  # the side of a square with as many pixels. The objects in a larger one decide its scale
_TILE = 448
_VARIED = 1.5  # the ratio between the sides of large and small pictures from which their sizes count as varied
_UNTIMED_GMACS = {"cpu": 55_000, "mps": 500_000, "cuda": 5_000_000}  # about a quarter of an hour on two slow cores
_HEAD_GMACS_A_PIXEL = 6e-6
_ENOUGH_IMAGES = 300  # the input is not made smaller in order to see more images than this
_MIN_PASSES = 1500  # of an image through a backbone that learns
_PASSES_TO_TRAIN_BACKBONE = 20_000  # a run that can afford fewer keeps the backbone frozen
_ENCODING_SHARE = 0.4  # of a run, for a frozen backbone to see each image once
_VIEWS_SHARE = 0.3  # of a run, for further views of the images
_VALIDATION_SHARE = 0.12
_ZOOM_SHARE = 0.04  # of a run, for the examples of the zoom estimator
_ZOOM_ROUNDS = (3, 6)  # the fewest and the most
_MAX_VIEWS = 12  # of each tile
_MAX_EPOCHS = 200
_MAX_STEPS = 6000  # with a backbone that learns


@dataclass(frozen=True, kw_only=True)
class DensePlan(Plan):
    frozen: bool  # whether the backbone is frozen
    size: Size  # of the model's input
    view_size: Size  # of a training view: `size`, in whole cells if the head has a pyramid
    crop: Size  # the part of a view that makes one example
    tiles: int  # about how many inputs cover a typical image
    views: int  # how many a frozen backbone encodes, at most
    zoom_rounds: int  # of examples for the zoom estimator
    scale: float = 1.0  # by which a typical image is resized, unless each is fitted into one input
    tiled: bool = False  # whether every image is resized by `scale`, or first to the typical size

    @property
    def crops_an_image(self) -> float:
        return self.tiles * math.prod(self.view_size) / math.prod(self.crop)

    def describe(self) -> str:
        layers = "a head on the frozen backbone" if self.frozen else "every layer"
        crops = f" on crops of the images at {self.scale:.2g} times their size" if self.tiles > 1 else ""
        return f"train {layers} at {self.size[0]}x{self.size[1]}{crops}, {super().describe()}"


def count_tiles(pictures: Size | np.ndarray, scale: float, size: Size) -> int:
    """How many inputs of `size` cover a picture with no overlap. For several pictures (n, 2), it is their mean."""
    counts = np.ceil(np.maximum(np.round(np.multiply(pictures, scale)), 1) / size).prod(-1)
    return math.ceil(counts.mean())


def have_varied_sizes(facts: Facts) -> bool:
    small, large = np.quantile(facts.image_sizes.max(1), [0.1, 0.9])
    return bool(large > _VARIED * small)


@dataclass(frozen=True)
class Budget:
    """The arithmetic that segmenters and detectors plan with."""

    facts: Facts
    backbone: BackboneSpec

    @property
    def gmacs(self) -> float:
        return self.facts.gmacs if self.facts.options.minutes else _UNTIMED_GMACS[self.facts.device]

    @property
    def frozen(self) -> bool:
        options = self.facts.options
        if options.scratch or options.tune:
            return options.tune == "head"
        return self.gmacs < _PASSES_TO_TRAIN_BACKBONE * 3 * self.cost((448, 448))

    def cost(self, size: Size) -> float:
        """The GMACs of a prediction on one input."""
        return gmacs(self.backbone, size) + _HEAD_GMACS_A_PIXEL * math.prod(size)

    def rounded(self, size: Size, scale: float = 1.0) -> Size:
        """`size` times `scale`, in whole cells. Two is the least, since batch norm needs more than one value."""
        cell = cell_of(self.backbone)
        height, width = (cell * max(math.ceil(side * scale / cell - 0.25), 2) for side in size)
        return height, width

    def scale(self, wanted: float, least: float, cost: Callable[[float], float]) -> float:
        """The largest scale from `wanted` down to `least` at which one image's `cost` is affordable."""
        dataset = self.facts.dataset
        if self.frozen:
            images = min(len(dataset.train), _ENOUGH_IMAGES) + min(len(dataset.val), _ENOUGH_IMAGES // 3)
            allowed = _ENCODING_SHARE * self.gmacs / max(images, _ENOUGH_IMAGES // 3)
        else:
            allowed = self.gmacs / (3 * _MIN_PASSES)
        while wanted > least and cost(wanted) > allowed:
            wanted = max(0.96 * wanted, least)
        return float(wanted)

    def tile(self, picture: Size, scale: float) -> Size:
        """The size of the input for a picture that is tiled."""
        height, width = self.rounded(picture, scale)
        return self.rounded((min(height, _TILE), min(width, _TILE)))

    def scale_for_tiles(self, wanted: float, least: float) -> float:
        """The largest scale from `wanted` down to `least` at which there is time to encode all the pixels."""
        facts = self.facts
        images = min(len(facts.dataset.train) + len(facts.dataset.val), _ENOUGH_IMAGES)
        size = self.rounded((_TILE, _TILE))
        cost = images * math.prod(facts.typical_size) * self.cost(size) / math.prod(size)  # at a scale of 1
        affordable = math.sqrt(_ENCODING_SHARE * self.gmacs / cost) if self.frozen else wanted
        return float(max(min(wanted, affordable), least))

    def plan(
        self,
        size: Size,
        crop: Size | None,
        steps: int,
        batch: int,
        rate: float,
        backbone_rate: float = 1e-4,
        tiles: int = 1,
    ) -> DensePlan:
        """`steps` and `batch` are for a frozen backbone. `crop` is None for a head that needs whole inputs."""
        facts = self.facts
        options = facts.options
        view_size = self._padded(size) if crop else size
        cost = self.cost(view_size)
        validation_cost = self.cost(size) * (1 if tiles == 1 else tiles / (1 - OVERLAP) ** 2)
        if not self.frozen:
            batch = 4 if facts.device == "cpu" else 8
            steps = min(_MAX_STEPS, math.ceil(self.gmacs / (3 * batch * cost)))
        tiles_in_all = len(facts.dataset.train) * tiles
        views = tiles_in_all * min(_MAX_VIEWS, options.epochs or _MAX_VIEWS)
        if not options.minutes:  # in a timed run, the clock stops the encoding
            affordable = int(_VIEWS_SHARE * self.gmacs / cost) - len(facts.dataset.val) * tiles
            views = min(views, max(affordable, tiles_in_all))
        plan = DensePlan(
            frozen=self.frozen,
            size=size,
            view_size=view_size,
            crop=self._padded((min(crop[0], size[0]), min(crop[1], size[1]))) if crop and self.frozen else view_size,
            tiles=tiles,
            views=views if self.frozen else 0,
            zoom_rounds=int(np.clip(_ZOOM_SHARE * self.gmacs / cost / len(ZOOMS), *_ZOOM_ROUNDS)),
            epochs=None,
            batch=batch,
            rate=rate,
            backbone_rate=min(5e-4 / rate, 1) if options.scratch else backbone_rate / rate,
            layer_decay=1.0 if options.scratch else 0.85,
            validation_images=facts.validation_images(validation_cost, _VALIDATION_SHARE, math.ceil(4 / tiles)),
        )
        examples = int(repeat_factors(facts.dataset.train, plan.crops_an_image).sum())
        return replace(plan, epochs=min(math.ceil(steps * batch / examples), _MAX_EPOCHS))

    def _padded(self, size: Size) -> Size:
        cell = cell_of(self.backbone)
        height, width = (math.ceil(side / cell) * cell for side in size)
        return height, width
