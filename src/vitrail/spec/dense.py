"""The heads that segment and detect."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from vitrail.spec.backbones import Activation
from vitrail.spec.preprocess import Size

# A picture shows either a larger or smaller "area" at the training resolution, or a sharper or coarser "view".
ReadAs = Literal["area", "view"]


@dataclass(frozen=True, kw_only=True)
class PicturesSpec:
    """What a model remembers of its training pictures, so that it can read pictures of other sizes."""

    typical: Size
    relative_sizes: tuple[float, float]  # of the smallest and the largest, as `relative_size` gives them
    read_as: ReadAs  # how training read them
    # The zoom estimator: a linear function of the backbone's pooled maps, which `inference.scale` describes.
    zoom_weights: tuple[float, ...] = ()
    zoom_bias: float = 0.0

    def relative_size(self, size: Size) -> float:
        """The factor by which a picture must shrink to fit into the typical one."""
        return max(size[0] / self.typical[0], size[1] / self.typical[1])


@dataclass(frozen=True, kw_only=True)
class DenseSpec:
    """The scale at which a segmenter or a detector works."""

    tile: Size | None = None  # the input size in training. At any other, a picture is fitted into one input
    scale: float = 1.0  # by which a picture is resized when it is read as an area
    pictures: PicturesSpec | None = None
    read_as: ReadAs | None = None  # the user's choice for every picture. None lets the model choose


@dataclass(frozen=True, kw_only=True)
class PyramidSpec(DenseSpec):
    """The feature pyramid between the backbone and a segmenter or a dense detector."""

    widths: tuple[int, ...] = (128, 64, 32, 16)  # the channels of each level, from stride 16 down to 8, 4 and 2
    dilations: tuple[int, ...] = (1, 2)  # of the residual convolutions at stride 16
    taps: int = 4  # how many ViT blocks feed the pyramid: evenly spaced, and ending with the last


@dataclass(frozen=True, kw_only=True)
class SegmenterSpec(PyramidSpec):
    """A class for each pixel."""

    task: ClassVar[Literal["segment"]] = "segment"


@dataclass(frozen=True, kw_only=True)
class DetectorSpec(PyramidSpec):
    """A dense detector: class scores and a box at each position of the finest feature map."""

    task: ClassVar[Literal["detect"]] = "detect"
    widths: tuple[int, ...] = (128, 64)
    dilations: tuple[int, ...] = (1, 2, 4, 1)
    threshold: float = 0.3  # the default. Scores also estimate the IoU with the object, so they are lower than DETR's


@dataclass(frozen=True, kw_only=True)
class DETRSpec(DenseSpec):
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
    threshold: float = 0.5  # the default
