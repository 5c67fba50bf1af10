"""From a model's description to its module, with random weights."""

from torch import nn

from vitrail.nn.backbone import build_backbone
from vitrail.nn.cascade import Cascade, Shortcut
from vitrail.nn.clip import CLIP
from vitrail.nn.detector import Detector
from vitrail.nn.detr import DETR
from vitrail.nn.int8 import Int8
from vitrail.nn.mae import MAE
from vitrail.nn.segmenter import Segmenter
from vitrail.spec import CLIPSpec, DetectorSpec, DETRSpec, MAESpec, SegmenterSpec, Spec


def build(spec: Spec) -> nn.Module:
    """A plain classifier or a bare encoder is a `Backbone`. Any other model holds one."""
    module = _build_unquantised(spec)
    if spec.shortcut:
        module = Cascade(module, Shortcut(spec.shortcut, len(spec.labels), spec.multi_label))
    for name in spec.int8:
        module.set_submodule(name, Int8(module.get_submodule(name)))
    return module


def _build_unquantised(spec: Spec) -> nn.Module:
    classes = len(spec.labels)
    match spec.head:
        case SegmenterSpec():
            return Segmenter(spec.backbone, spec.head, classes)
        case DetectorSpec():
            return Detector(spec.backbone, spec.head, classes)
        case DETRSpec():
            return DETR(spec.backbone, spec.head, classes)
        case MAESpec():
            return MAE(spec.backbone, spec.head)
        case CLIPSpec():
            return CLIP(spec.backbone, spec.head)
        case _:
            return build_backbone(spec.backbone, classes if spec.head else 0)
