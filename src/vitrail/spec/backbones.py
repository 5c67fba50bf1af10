"""The image encoders. Fields name mathematics, never the library that a checkpoint came from."""

from dataclasses import dataclass
from typing import Literal

Activation = Literal["gelu", "gelu_tanh", "quick_gelu", "relu"]


@dataclass(frozen=True, kw_only=True)
class ViTSpec:
    """A Vision Transformer. The defaults are ViT-B/16."""

    width: int = 768
    depth: int = 12
    heads: int = 12
    mlp_ratio: float = 4.0
    patch: int = 16
    grid: tuple[int, int] = (14, 14)  # rows and columns of the stored position table
    eps: float = 1e-6
    activation: Activation = "gelu"
    stem: Literal["patch", "conv"] = "patch"  # "conv" makes a hybrid
    patch_bias: bool = True
    norm_before_blocks: bool = False
    layer_scale: bool = False
    distilled: bool = False  # DeiT's second token and head
    registers: int = 0
    # "class", "mean" (of the patches) and "class_and_mean" pool after the last norm, "mean_then_norm" before it.
    pooling: Literal["class", "mean", "class_and_mean", "mean_then_norm"] = "class"
    position_resize: Literal["bicubic", "bicubic_antialiased", "bicubic_aligned"] = "bicubic_antialiased"
    keep: tuple[float, ...] = ()  # the share of the patches that leaves each block; empty keeps them all

    @property
    def prefix(self) -> int:
        """How many tokens stand before the patches: class, distillation, registers."""
        return 1 + self.distilled + self.registers

    @property
    def features(self) -> int:
        """The length of the pooled vector."""
        return self.width * (2 if self.distilled or self.pooling == "class_and_mean" else 1)

    @property
    def pyramid(self) -> tuple[tuple[int, int], ...]:
        """The (stride, channels) of each feature map."""
        return ((self.patch, self.width),)


@dataclass(frozen=True, kw_only=True)
class SwinSpec:
    """A Swin Transformer. Each stage halves the resolution and doubles the width. The defaults are Swin-T."""

    width: int = 96
    depths: tuple[int, ...] = (2, 2, 6, 2)
    heads: tuple[int, ...] = (3, 6, 12, 24)
    windows: tuple[int, ...] = (7, 7, 7, 7)
    mlp_ratio: float = 4.0
    patch: int = 4
    eps: float = 1e-5

    @property
    def features(self) -> int:
        return self.pyramid[-1][1]

    @property
    def pyramid(self) -> tuple[tuple[int, int], ...]:
        return tuple((self.patch << stage, self.width << stage) for stage in range(len(self.depths)))


@dataclass(frozen=True, kw_only=True)
class ResNetSpec:
    """A ResNet: the baseline, the teacher and DETR's backbone. The defaults are ResNet-50."""

    depths: tuple[int, int, int, int] = (3, 4, 6, 3)
    bottleneck: bool = True
    small_stem: bool = False  # a 3x3 convolution of stride 2 and no pooling, for images of about 32 pixels

    @property
    def features(self) -> int:
        return self.pyramid[-1][1]

    @property
    def pyramid(self) -> tuple[tuple[int, int], ...]:
        stride, width = 2 if self.small_stem else 4, 256 if self.bottleneck else 64
        return tuple((stride << stage, width << stage) for stage in range(4))


BackboneSpec = ViTSpec | SwinSpec | ResNetSpec
