"""Frozen descriptions of models. Nothing here imports torch or NumPy."""

from vitrail.spec.backbones import Activation, BackboneSpec, ResNetSpec, SwinSpec, ViTSpec
from vitrail.spec.codec import from_json, to_json
from vitrail.spec.dense import DetectorSpec, DETRSpec, SegmenterSpec
from vitrail.spec.model import ClassifierSpec, HeadSpec, KernelHeadSpec, ShortcutSpec, Spec
from vitrail.spec.preprocess import Preprocess, Size, SizeLike, parse_size
from vitrail.spec.pretraining import CLIPSpec, MAESpec

__all__ = [
    "Activation",
    "BackboneSpec",
    "CLIPSpec",
    "ClassifierSpec",
    "DETRSpec",
    "DetectorSpec",
    "HeadSpec",
    "KernelHeadSpec",
    "MAESpec",
    "Preprocess",
    "ResNetSpec",
    "SegmenterSpec",
    "ShortcutSpec",
    "Size",
    "SizeLike",
    "Spec",
    "SwinSpec",
    "ViTSpec",
    "from_json",
    "parse_size",
    "to_json",
]
