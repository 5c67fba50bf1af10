"""The image encoders. Fields name mathematics, never the library that a checkpoint came from."""

from vitrail.spec.backbones.base import BackboneSpec, Stage
from vitrail.spec.backbones.block import Activation, BlockSpec, RotarySpec
from vitrail.spec.backbones.resnet import ResNetSpec
from vitrail.spec.backbones.swin import SwinSpec
from vitrail.spec.backbones.vit import ViTSpec

__all__ = ["Activation", "BackboneSpec", "BlockSpec", "ResNetSpec", "RotarySpec", "Stage", "SwinSpec", "ViTSpec"]
