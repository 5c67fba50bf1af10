"""Puts the kernels into a model. Only classes change, so every tensor keeps its name and its identity."""

from functools import cache

import torch
from torch import nn

from vitrail.kernels import modules
from vitrail.kernels.layer_norm import layer_norm
from vitrail.kernels.narrow_mlp import WIDTHS
from vitrail.kernels.operation import verdicts
from vitrail.kernels.residuals import AttentionResidual, MLPResidual
from vitrail.kernels.window_attention import HEAD_WIDTHS, LARGEST_WINDOW
from vitrail.nn import Backbone
from vitrail.nn.block import Block, Residual
from vitrail.nn.swin import PatchMerging, SwinStem
from vitrail.nn.windows import MASKED, WindowAttention

# The fused subclass of each plain module.
_FUSED = {
    fused.__bases__[0]: fused
    for fused in (
        modules.FusedLayerNorm,
        modules.FusedPatchMerging,
        modules.FusedPatchStem,
        modules.FusedSwinStem,
        modules.FusedAttend,
        modules.FusedWindowAttention,
        modules.FusedTokenMerging,
    )
}


def fuse(model: nn.Module) -> nn.Module:
    """Fuse the backbones and blocks of `model`, in place. Its heads stay as they are."""
    _fuse(model, in_backbone=False)
    return model


def _fuse(part: nn.Module, in_backbone: bool) -> None:
    if isinstance(part, Block) and _has_other_norms(part):
        return
    in_backbone = in_backbone or isinstance(part, Backbone | Block)
    if in_backbone and type(part) in _FUSED and _has_kernel(part):
        part.__class__ = _FUSED[type(part)]
    if isinstance(part, Block) and _has_kernel(part) and type(part.add1) is type(part.add2) is Residual:
        part.add1.__class__ = AttentionResidual
        part.add2.__class__ = MLPResidual
    for child in part.children():
        _fuse(child, in_backbone)


def _has_other_norms(block: Block) -> bool:
    """The kernels know only a layer norm before each branch, so any other block stays in plain PyTorch."""
    spec = block.spec
    return spec.norm != "layer" or spec.post_norm or spec.qk_norm or spec.attention_norm or spec.mlp_norm


@cache
def works_on(device: torch.device) -> bool:
    """Try the simplest kernel. Where even that fails, as without a C compiler, no other is worth trying."""
    ones = torch.ones(1, 64, device=device)
    layer_norm(ones, ones[0], ones[0], 1e-5, False, torch.bfloat16)
    return any(agreed for (_, where, *_), agreed in verdicts.items() if where == ones.device)


def _has_kernel(part: nn.Module) -> bool:
    """Whether the kernels cover the sizes and settings of `part`."""
    if isinstance(part, SwinStem):
        return part.patches.projection.weight.shape[1:] == (3, 4, 4) and part.norm.normalized_shape[0] in WIDTHS
    if isinstance(part, PatchMerging):
        return not part.post_norm
    if isinstance(part, WindowAttention):
        usual = isinstance(part.qkv, nn.Linear) and part.masked == MASKED
        return usual and part.window <= LARGEST_WINDOW and part.width // part.heads in HEAD_WIDTHS
    if isinstance(part, Block):
        up = part.mlp.up
        exact_gelu = isinstance(part.mlp.activation, nn.GELU) and part.mlp.activation.approximate == "none"
        return exact_gelu and isinstance(up, nn.Linear) and up.in_features % 32 == 0 and up.out_features % 128 == 0
    return True
