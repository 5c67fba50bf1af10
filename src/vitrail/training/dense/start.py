"""A new dense model that keeps all it can of the one that it starts from."""

import logging
from dataclasses import replace

import torch

from vitrail.checkpoints import Checkpoint
from vitrail.data.labels import match_labels
from vitrail.nn import Backbone, build
from vitrail.nn.pyramid import DenseModel
from vitrail.spec import DetectorSpec, DETRSpec, SegmenterSpec, Spec
from vitrail.spec.dense import PicturesSpec
from vitrail.training.dense.plan import DensePlan
from vitrail.training.plan import Facts

log = logging.getLogger(__name__)


def planned_spec(encoder: Spec, head: SegmenterSpec | DetectorSpec | DETRSpec, plan: DensePlan, facts: Facts) -> Spec:
    """The new model, with the scale that `plan` chose and the sizes of the training pictures."""
    typical = facts.typical_size
    pictures = PicturesSpec(typical=typical, relative_sizes=(1, 1), read_as="area" if plan.tiled else "view")
    relative_sizes = [float(pictures.relative_size(size)) for size in facts.image_sizes]
    pictures = replace(pictures, relative_sizes=(min(relative_sizes), max(relative_sizes)))
    is_fitted = not plan.tiled and plan.tiles == 1
    scale = min(plan.size[0] / typical[0], plan.size[1] / typical[1]) if is_fitted else plan.scale
    return Spec(
        backbone=encoder.backbone,
        head=replace(head, tile=plan.size, scale=scale, pictures=pictures, read_as=None),
        preprocess=replace(encoder.preprocess, size=plan.size, fit="pad", crop_fraction=1.0, filter="bilinear"),
        labels=facts.dataset.labels,
    )


def started_from(source: Checkpoint, spec: Spec, backbone: Backbone) -> DenseModel:
    """A head of the same kind is taken over too, with the scores of each class whose name it knows."""
    model = build(spec)
    assert isinstance(model, DenseModel)
    model.backbone = backbone
    if type(source.spec.head) is not type(spec.head):
        return model
    rows = {new: old for new, old in enumerate(match_labels(spec.labels, source.spec.labels)) if old is not None}
    if len(rows) < len(spec.labels):
        log.info("The head is new for %d of the %d classes.", len(spec.labels) - len(rows), len(spec.labels))
    if isinstance(spec.head, DETRSpec):
        rows[-1] = -1  # no object
    stored = source.module().state_dict()
    with torch.no_grad():
        for name, own in model.state_dict().items():
            if name.startswith("classify."):
                own[list(rows)] = stored[name][list(rows.values())]
            elif not name.startswith("backbone."):
                own.copy_(stored[name])
    return model
