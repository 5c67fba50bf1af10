"""timm's layout, which the original DeiT, Swin and DINOv2 releases and torchvision's ResNet share."""

from vitrail.checkpoints.timm.config import describe
from vitrail.checkpoints.timm.names import convert

__all__ = ["convert", "describe"]
