"""The heads that segment and detect."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from vitrail.spec.backbones import Activation
from vitrail.spec.preprocess import Size


@dataclass(frozen=True, kw_only=True)
class PyramidSpec:
    """The maps that a segmenter or a dense detector reads."""

    widths: tuple[int, ...] = (128, 64, 32, 16)  # the channels at stride 16, then at 8, 4 and 2 as far as they go
    dilations: tuple[int, ...] = (1, 2)  # of the residual convolutions at stride 16
    taps: int = 4  # how many of a ViT's blocks are read, evenly spaced and ending with the last


@dataclass(frozen=True, kw_only=True)
class SegmenterSpec(PyramidSpec):
    """At the input size `tile`, pictures are resized by `scale` and tiled. At any other, each is fitted in whole."""

    task: ClassVar[Literal["segment"]] = "segment"
    tile: Size | None = None
    scale: float = 1.0


@dataclass(frozen=True, kw_only=True)
class DetectorSpec(PyramidSpec):
    """Scores and a box at each place of the finest map."""

    task: ClassVar[Literal["detect"]] = "detect"
    widths: tuple[int, ...] = (128, 64)
    dilations: tuple[int, ...] = (1, 2, 4, 1)


@dataclass(frozen=True, kw_only=True)
class DETRSpec:
    """DETR's transformer. The defaults are those of the published model."""

    task: ClassVar[Literal["detect"]] = "detect"
    width: int = 256
    heads: int = 8
    hidden: int = 2048
    encoder_depth: int = 6
    decoder_depth: int = 6
    queries: int = 100
    activation: Activation = "relu"
    anchored: bool = False  # each query keeps near a point of its own, and so learns from far fewer steps
