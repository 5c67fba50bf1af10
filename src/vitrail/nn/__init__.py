"""The mathematics, as plain PyTorch modules. Nothing here reads or writes a file.

Shapes use one legend throughout the project:

    B  batch               N  tokens               D  width of a token
    H  height              h  heads                d  width of a head, D / h
    W  width               w  side of a window     C  channels of a feature map
    K  classes             M  windows              Q  queries
"""

from vitrail.nn.backbone import Backbone
from vitrail.nn.build import build
from vitrail.nn.clip import CLIP
from vitrail.nn.mae import MAE
from vitrail.nn.resnet import ResNet
from vitrail.nn.swin import Swin
from vitrail.nn.vit import ViT

__all__ = ["CLIP", "MAE", "Backbone", "ResNet", "Swin", "ViT", "build"]
