"""From a backbone's description to its module."""

from vitrail.nn.backbone import Backbone
from vitrail.nn.resnet import ResNet
from vitrail.nn.swin import Swin
from vitrail.nn.vit import ViT
from vitrail.spec import BackboneSpec, SwinSpec, ViTSpec


def build_backbone(spec: BackboneSpec, classes: int = 0) -> Backbone:
    if isinstance(spec, ViTSpec):
        return ViT(spec, classes)
    return Swin(spec, classes) if isinstance(spec, SwinSpec) else ResNet(spec, classes)
