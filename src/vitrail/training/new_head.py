"""A model with an untrained head, for a user's own training loop."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from torch import nn

from vitrail.checkpoints import Checkpoint
from vitrail.errors import UsageError
from vitrail.spec import ClassifierSpec, DetectorSpec, DETRSpec, SegmenterSpec
from vitrail.training.dense.start import started_from
from vitrail.training.job import backbone_of


def with_new_head(source: Checkpoint, labels: Sequence[str]) -> Checkpoint:
    """A segmenter or a detector keeps its task. Any other model becomes a classifier on its image encoder."""
    if not labels:
        raise UsageError("there are no labels: give the name of each class")
    label, count = Counter(labels).most_common(1)[0]
    if count > 1:
        raise UsageError(f"the label {label!r} is given {count} times: give the name of each class once")
    module: nn.Module
    if isinstance(source.spec.head, SegmenterSpec | DetectorSpec | DETRSpec):
        spec, backbone = backbone_of(source)
        spec = replace(spec, head=source.spec.head, labels=tuple(labels))
        module = started_from(source, spec, backbone)
    else:
        variant = source.spec.backbone.for_classifier(teacher=False, after_mae=source.spec.task == "reconstruct")
        spec, module = backbone_of(source, len(labels), variant)
        spec = replace(spec, head=ClassifierSpec(), labels=tuple(labels))
    return replace(Checkpoint.from_module(spec, module), seen=source.seen)
