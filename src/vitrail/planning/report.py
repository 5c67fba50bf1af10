"""What `vitrail inspect` says of a model at one size."""

from dataclasses import dataclass, replace
from itertools import groupby

from vitrail.planning.layers import Layer, layers
from vitrail.planning.memory import peak_memory
from vitrail.spec import ClassifierSpec, Size, Spec, ViTSpec


@dataclass(frozen=True)
class Stage:
    name: str
    shape: tuple[int, ...]  # of its output, channels last; empty for a head
    tokens: int
    parameters: int
    gmacs: float


@dataclass(frozen=True)
class Report:
    size: Size
    parameters: int
    tokens: int  # that enter the first block
    gmacs: float
    attention_share: float  # of `gmacs`, in the backbone's q kᵀ and weighted sums of v
    inference_bytes: int
    training_bytes: int
    batch: int
    stages: tuple[Stage, ...]


def report(spec: Spec, size: Size, batch: int = 1) -> Report:
    backbone, plan = spec.backbone, layers(spec.backbone, size)
    stages = [_stage(name, list(members)) for name, members in groupby(plan, lambda layer: layer.stage)]
    head_parameters, head_macs = _head_cost(spec, size)
    if spec.head:
        stages.append(Stage("head", (), 0, head_parameters, head_macs / 1e9))
    if spec.shortcut:  # how often it spares the full pass depends on the images, so the total leaves its work out
        quick = report(replace(spec, backbone=spec.shortcut.backbone, shortcut=None), spec.shortcut.size)
        stages.append(Stage("shortcut", (), quick.tokens, quick.parameters, quick.gmacs))
        head_parameters += quick.parameters
    macs, stride = head_macs + sum(layer.macs for layer in plan), backbone.pyramid[0][0]
    return Report(
        size=size,
        parameters=sum(stage.parameters for stage in stages),
        tokens=-(-size[0] // stride) * -(-size[1] // stride)
        + (backbone.prefix if isinstance(backbone, ViTSpec) else 0),
        gmacs=macs / 1e9,
        attention_share=sum(layer.attention_macs for layer in plan) / macs,
        inference_bytes=peak_memory(backbone, size, batch=batch, head=head_parameters),
        training_bytes=peak_memory(backbone, size, training=True, batch=batch, head=head_parameters),
        batch=batch,
        stages=tuple(stages),
    )


def _stage(name: str, members: list[Layer]) -> Stage:
    parameters, macs = sum(layer.parameters for layer in members), sum(layer.macs for layer in members)
    return Stage(name, members[-1].shape, members[-1].tokens, parameters, macs / 1e9)


def _head_cost(spec: Spec, size: Size) -> tuple[int, int]:
    """The parameters and multiply-accumulates outside the backbone."""
    if spec.head is None:
        return 0, 0
    if isinstance(spec.head, ClassifierSpec):
        classes, heads = len(spec.labels), 2 if isinstance(spec.backbone, ViTSpec) and spec.backbone.distilled else 1
        return (spec.backbone.features + heads) * classes, spec.backbone.features * classes

    import torch  # the larger heads are counted by PyTorch, on tensors that have shapes and no values
    from torch.utils.flop_counter import FlopCounterMode

    from vitrail.nn import build

    with torch.device("meta"):
        module = build(spec).eval()
    plan, macs = layers(spec.backbone, size), 0
    if spec.task in ("segment", "detect"):  # MAE's decoder and CLIP's text tower take no part in embedding an image
        with FlopCounterMode(display=False) as counter:
            module(torch.empty(1, 3, *size, device="meta"))
        macs = counter.get_total_flops() // 2 - sum(layer.macs for layer in plan)
    return sum(tensor.numel() for tensor in module.parameters()) - sum(layer.parameters for layer in plan), macs
