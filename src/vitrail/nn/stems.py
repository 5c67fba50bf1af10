"""Stems turn images (B, C, H, W) into a grid of tokens (B, H / patch, W / patch, D), rounding the grid up."""

import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.spec import Size, ViTSpec


def image_size(images: Tensor) -> Size:
    return images.shape[2], images.shape[3]  # without int(), which would fix the size of an exported graph


def pad_to_multiple(images: Tensor, multiple: int) -> Tensor:
    """Pad the last two axes with zeros, below and to the right."""
    below = -images.shape[-2] % multiple
    right = -images.shape[-1] % multiple
    return F.pad(images, (0, right, 0, below)) if below or right else images


def covering(maps: Tensor, size: Size, stride: int) -> Tensor:
    """Feature maps (B, C, H, W) that cover an image of `size`: a dropped partial patch takes its neighbour's value."""
    below = int(maps.shape[2] * stride < size[0])
    right = int(maps.shape[3] * stride < size[1])
    return F.pad(maps, (0, right, 0, below), mode="replicate") if below or right else maps


class PatchStem(nn.Module):
    """One linear projection of each square patch."""

    def __init__(self, width: int, patch: int, bias: bool = True, channels: int = 3) -> None:
        super().__init__()
        self.patch = patch
        self.projection = nn.Conv2d(channels, width, patch, stride=patch, bias=bias)

    def forward(self, images: Tensor) -> Tensor:
        return self.projection(pad_to_multiple(images, self.patch)).permute(0, 2, 3, 1)


class ConvStem(nn.Module):
    """3x3 convolutions that each halve the resolution and double the channels (Xiao et al., 2021)."""

    def __init__(self, spec: ViTSpec) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        channels = spec.channels
        for wider in spec.convolution_widths():
            convolution = nn.Conv2d(channels, wider, 3, stride=2, padding=1, bias=False)
            self.layers.append(nn.Sequential(convolution, nn.BatchNorm2d(wider), nn.ReLU()))
            channels = wider
        self.projection = nn.Conv2d(channels, spec.width, 1)

    def forward(self, images: Tensor) -> Tensor:
        return self.projection(self.layers(images)).permute(0, 2, 3, 1)
