"""What `vitrail inspect` says of a model at one size."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

from vitrail.planning.layers import layers
from vitrail.planning.memory import peak_memory
from vitrail.spec import ClassifierSpec, CLIPSpec, MAESpec, ShortcutSpec, Size, Spec
from vitrail.spec.backbones.cost import Layer


@dataclass(frozen=True)
class StageReport:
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
    stages: tuple[StageReport, ...]


def report(spec: Spec, size: Size, batch: int = 1) -> Report:
    backbone = spec.backbone
    costs = layers(backbone, size)
    stages = [_stage(name, list(members)) for name, members in groupby(costs, lambda layer: layer.stage)]
    head_parameters, head_macs = _head_cost(spec, size)
    if spec.head:
        stages.append(StageReport("head", (), 0, head_parameters, head_macs / 1e9))
    # Shortcuts are left out of the total work, because how often the next pass follows depends on the images.
    for name, shortcut in zip(("shortcut", "second shortcut"), spec.quick_passes.values(), strict=False):
        stages.append(_shortcut_stage(name, spec, shortcut))
        head_parameters += stages[-1].parameters
    macs = head_macs + sum(layer.macs for layer in costs)
    return Report(
        size=size,
        parameters=sum(stage.parameters for stage in stages),
        tokens=backbone.prefix + math.prod(backbone.grid_at(size)),
        gmacs=macs / 1e9,
        attention_share=sum(layer.attention_macs for layer in costs) / macs,
        inference_bytes=peak_memory(backbone, size, batch=batch, head=head_parameters),
        training_bytes=peak_memory(backbone, size, training=True, batch=batch, head=head_parameters),
        batch=batch,
        stages=tuple(stages),
    )


def _stage(name: str, members: list[Layer]) -> StageReport:
    parameters = sum(layer.parameters for layer in members)
    macs = sum(layer.macs for layer in members)
    return StageReport(name, members[-1].shape, members[-1].tokens, parameters, macs / 1e9)


def _shortcut_stage(name: str, spec: Spec, shortcut: ShortcutSpec) -> StageReport:
    whole = report(replace(spec, backbone=shortcut.backbone, shortcut=None), shortcut.size)
    if not shortcut.head:
        return StageReport(name, (), whole.tokens, whole.parameters, whole.gmacs)
    from vitrail.planning.counting import count_shortcut

    parameters, macs = count_shortcut(spec, shortcut)
    return StageReport(name, (), whole.tokens, parameters, macs / 1e9)


def _head_cost(spec: Spec, size: Size) -> tuple[int, int]:
    """The parameters and multiply-accumulates outside the backbone."""
    if spec.head is None:
        return 0, 0
    if isinstance(spec.head, ClassifierSpec):
        weights = spec.backbone.features * len(spec.labels)
        biases = max(spec.backbone.class_tokens, 1) * len(spec.labels)  # each class token has its own classifier
        return weights + biases, weights
    from vitrail.planning.counting import count_model

    parameters, macs = count_model(spec, size)
    costs = layers(spec.backbone, size)
    parameters -= sum(layer.parameters for layer in costs)
    if isinstance(spec.head, MAESpec | CLIPSpec):  # a decoder or a text tower takes no part in embedding an image
        return parameters, 0
    return parameters, macs - sum(layer.macs for layer in costs)
