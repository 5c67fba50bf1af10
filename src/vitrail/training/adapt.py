"""A model that keeps all it can of another, for images with other channels."""

from dataclasses import replace

from vitrail.checkpoints import Checkpoint
from vitrail.errors import UsageError
from vitrail.nn import Backbone, build
from vitrail.spec import Preprocess


def with_preprocess(source: Checkpoint, preprocess: Preprocess) -> Checkpoint:
    """For other channels, the stem is widened or narrowed, and other layers that touch pixels start anew."""
    spec = replace(source.spec, preprocess=preprocess)
    channels = preprocess.channels
    if channels == spec.backbone.channels:
        return replace(source, spec=spec)
    if spec.int8 or spec.shortcut:
        raise UsageError("an optimised model cannot learn other channels: train its original, then optimise that")
    spec = replace(spec, backbone=replace(spec.backbone, channels=channels))
    old = source.module()
    weights = old.state_dict()
    for name, part in old.named_modules():
        if isinstance(part, Backbone):
            prefix = f"{name}." if name else ""
            weights |= {prefix + key: tensor for key, tensor in part.weights_for(spec.backbone).items()}
    new = build(spec)
    fitting = {name: weights[name] for name, own in new.state_dict().items() if weights[name].shape == own.shape}
    new.load_state_dict(fitting, strict=False)
    return replace(Checkpoint.from_module(spec, new, source.extras), seen=source.seen)
