"""The norm that a block's settings choose."""

from torch import nn

from vitrail.spec.backbones import BlockSpec


def make_norm(width: int, spec: BlockSpec) -> nn.Module:
    return nn.RMSNorm(width, spec.eps) if spec.norm == "rms" else nn.LayerNorm(width, spec.eps)


def optional_norm(wanted: bool, width: int, spec: BlockSpec) -> nn.Module:
    return make_norm(width, spec) if wanted else nn.Identity()
