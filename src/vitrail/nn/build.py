"""From a model's description to its module, with random weights."""

from torch import nn

from vitrail.nn.cascade import Cascade, Shortcut
from vitrail.nn.families import build_backbone
from vitrail.nn.int8 import Int8
from vitrail.spec import CLIPSpec, DetectorSpec, DETRSpec, MAESpec, SegmenterSpec, Spec


def build(spec: Spec) -> nn.Module:
    """A plain classifier or a bare encoder is a `Backbone`. Any other model holds one."""
    module = _in_floats(spec)
    if spec.shortcut:
        module = Cascade(module, Shortcut(spec.shortcut, len(spec.labels), spec.multi_label))
    for name in spec.int8:
        module.set_submodule(name, Int8(module.get_submodule(name)))
    return module


def _in_floats(spec: Spec) -> nn.Module:
    classes = len(spec.labels)
    match spec.head:
        case SegmenterSpec():
            from vitrail.nn.segmenter import Segmenter

            return Segmenter(spec.backbone, spec.head, classes)
        case DetectorSpec():
            from vitrail.nn.detector import Detector

            return Detector(spec.backbone, spec.head, classes)
        case DETRSpec():
            from vitrail.nn.detr import DETR

            return DETR(spec.backbone, spec.head, classes)
        case MAESpec():
            from vitrail.nn.mae import MAE

            return MAE(spec.backbone, spec.head)
        case CLIPSpec():
            from vitrail.nn.clip import CLIP

            return CLIP(spec.backbone, spec.head)
        case _:
            return build_backbone(spec.backbone, classes if spec.head else 0)
