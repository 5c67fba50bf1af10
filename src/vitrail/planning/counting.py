"""Costs that no description gives, counted by PyTorch on tensors that have shapes and no values."""

import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from vitrail.nn.attention import Attention
from vitrail.nn.backbone import build_backbone
from vitrail.nn.build import build
from vitrail.nn.cascade import Shortcut
from vitrail.spec import BackboneSpec, ShortcutSpec, Size, Spec
from vitrail.spec.backbones.cost import Layer


def count_layers(spec: BackboneSpec, size: Size) -> tuple[Layer, ...]:
    """The stem and each block. Memory is estimated from the outputs of the innermost modules."""
    with torch.device("meta"):
        backbone = build_backbone(spec).eval()
    outputs: list[int] = []
    for part in backbone.modules():
        if not any(part.children()):
            part.register_forward_hook(lambda _module, _inputs, output: outputs.append(output.numel()))
    names = ["stem"]
    for number, stage in enumerate(spec.stages, 1):
        names += [f"stage {number}"] * stage.depth
    x = torch.empty(1, spec.channels, *size, device="meta")
    layers = []
    for name, part in zip(names, [backbone.stem, *backbone.blocks], strict=True):
        outputs[:] = [x.numel()]
        with FlopCounterMode(display=False) as counter:
            x = part(x)
        layer = Layer(
            stage=name,
            shape=tuple(backbone.channels_last(x).shape[1:]),
            parameters=_parameters(part),
            macs=counter.get_total_flops() // 2,
            attention_macs=counter.get_flop_counts().get("Global", {}).get(torch.ops.aten.bmm, 0) // 2,
            heads=max((each.heads for each in part.modules() if isinstance(each, Attention)), default=0),
            working=outputs[0] + 2 * max(outputs),
            saved=sum(outputs),
        )
        layers.append(layer)
    layers[-1] = layers[-1].plus(parameters=_parameters(backbone.norm))
    return tuple(layers)


def count_model(spec: Spec, size: Size) -> tuple[int, int]:
    """The parameters of a whole model, and the multiply-accumulates of its forward pass."""
    with torch.device("meta"):
        module = build(spec)
    return _count(module, spec.backbone.channels, size)


def count_shortcut(spec: Spec, shortcut: ShortcutSpec) -> tuple[int, int]:
    """As `count_model`, for one of a cascade's quick passes."""
    with torch.device("meta"):
        module = Shortcut(shortcut, len(spec.labels), spec.multi_label)
    return _count(module, spec.backbone.channels, shortcut.size)


def _count(module: nn.Module, channels: int, size: Size) -> tuple[int, int]:
    with FlopCounterMode(display=False) as counter:
        module.eval()(torch.empty(1, channels, *size, device="meta"))
    return _parameters(module), counter.get_total_flops() // 2


def _parameters(module: nn.Module) -> int:
    return sum(tensor.numel() for tensor in module.parameters())
