"""A new dense model that keeps all it can of the one that it starts from."""

import logging

import torch

from vitrail.checkpoints import Checkpoint
from vitrail.data.labels import match_labels
from vitrail.nn import Backbone, build
from vitrail.nn.pyramid import DenseModel
from vitrail.spec import DETRSpec, Spec

log = logging.getLogger(__name__)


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
