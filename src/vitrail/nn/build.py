"""From a model's description to its module, with random weights."""

from torch import nn

from vitrail.nn.families import build_backbone
from vitrail.spec import CLIPSpec, DetectorSpec, DETRSpec, MAESpec, SegmenterSpec, Spec


def build(spec: Spec) -> nn.Module:
    """A classifier or a bare encoder is a `Backbone`. Any other model holds one as `backbone`."""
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
