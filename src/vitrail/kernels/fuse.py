"""Puts the kernels into a model. Only classes change, so every tensor keeps its name and its identity."""

from functools import cache

import torch
from torch import nn

from vitrail.kernels import modules
from vitrail.kernels.layer_norm import layer_norm
from vitrail.kernels.merging import FusedViT
from vitrail.kernels.narrow_mlp import WIDTHS
from vitrail.kernels.operation import verdicts
from vitrail.kernels.window_attention import HEAD_WIDTHS, LARGEST_WINDOW
from vitrail.nn import Backbone, Swin
from vitrail.nn.block import Block
from vitrail.nn.windows import WindowAttention

_FUSED: dict[type, type[nn.Module]] = {
    fused.__bases__[0]: fused
    for fused in (
        modules.FusedLayerNorm,
        modules.FusedPatchMerging,
        modules.FusedPatchStem,
        modules.FusedAttend,
        modules.FusedWindowAttention,
        modules.FusedBlock,
        FusedViT,
    )
}


def fuse(model: nn.Module) -> nn.Module:
    """Fuse the backbones and blocks of `model`, in place. Its heads stay as they are."""
    for root in model.modules():
        if isinstance(root, Backbone | Block):
            for part in root.modules():
                if type(part) in _FUSED and _suits(part):
                    part.__class__ = _FUSED[type(part)]
        if isinstance(root, Swin) and root.spec.patch == 4 and root.spec.width in WIDTHS:
            root.stem.__class__ = modules.FusedSwinStem
    return model


@cache
def works_on(device: torch.device) -> bool:
    """Try the simplest kernel. Where even that fails, as without a C compiler, no other is worth trying."""
    ones = torch.ones(1, 64, device=device)
    layer_norm(ones, ones[0], ones[0], 1e-5, False, torch.bfloat16)
    return any(agreed for (_, where, *_), agreed in verdicts.items() if where == ones.device)


def _suits(part: nn.Module) -> bool:
    if isinstance(part, WindowAttention):
        floats = isinstance(part.qkv, nn.Linear)
        return floats and part.window <= LARGEST_WINDOW and part.qkv.in_features // part.heads in HEAD_WIDTHS
    if isinstance(part, Block):
        up, activation = part.mlp.up, part.mlp.activation
        exact_gelu = isinstance(activation, nn.GELU) and activation.approximate == "none"
        return exact_gelu and isinstance(up, nn.Linear) and up.in_features % 32 == 0 and up.out_features % 128 == 0
    return True
