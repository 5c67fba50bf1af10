"""The heads that segment and detect."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from vitrail.spec.backbones import Activation
from vitrail.spec.preprocess import Size


@dataclass(frozen=True, kw_only=True)
class PyramidSpec:
    """The feature pyramid between the backbone and a segmenter or a dense detector."""

    widths: tuple[int, ...] = (128, 64, 32, 16)  # the channels of each level, from stride 16 down to 8, 4 and 2
    dilations: tuple[int, ...] = (1, 2)  # of the residual convolutions at stride 16
    taps: int = 4  # how many ViT blocks feed the pyramid: evenly spaced, and ending with the last


@dataclass(frozen=True, kw_only=True)
class SegmenterSpec(PyramidSpec):
    """A class for each pixel.

    If the model's input size equals `tile`, an image is resized by `scale` and cut into tiles of that size. At any
    other input size, the whole image is resized to fit.
    """

    task: ClassVar[Literal["segment"]] = "segment"
    tile: Size | None = None
    scale: float = 1.0


@dataclass(frozen=True, kw_only=True)
class DetectorSpec(PyramidSpec):
    """A dense detector: class scores and a box at each position of the finest feature map."""

    task: ClassVar[Literal["detect"]] = "detect"
    widths: tuple[int, ...] = (128, 64)
    dilations: tuple[int, ...] = (1, 2, 4, 1)


@dataclass(frozen=True, kw_only=True)
class DETRSpec:
    """DETR's transformer. The defaults are those of the published model."""

    task: ClassVar[Literal["detect"]] = "detect"
    width: int = 256
    heads: int = 8
    hidden: int = 2048  # the width of the MLPs
    encoder_depth: int = 6
    decoder_depth: int = 6
    queries: int = 100
    activation: Activation = "relu"
    anchored: bool = False  # each query attends and predicts near a fixed point, which trains in far fewer steps
