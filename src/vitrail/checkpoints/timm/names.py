"""timm's names for the tensors, in both directions."""

from vitrail.checkpoints.tables import Table, Tensors, inverted, join_prefix, join_qkv, rename, stage_blocks
from vitrail.spec import BackboneSpec, ResNetSpec, Spec, SwinSpec, ViTSpec

_TRANSFORMER: Table = {
    "patch_embed.proj": "stem.patches.projection",
    "attn.qkv": "attention.qkv",
    "attn.proj": "attention.out",
    "mlp.fc1": "mlp.up",
    "mlp.fc2": "mlp.down",
}
_VIT: Table = {
    **_TRANSFORMER,
    "pos_embed": "positions",
    "cls_token": "class_token",
    "dist_token": "distillation_token",
    "reg_token": "registers",
    "register_tokens": "registers",
    "mask_token": None,
    "norm_pre": "stem.norm",
    "ls1.gamma": "add1.scale",
    "ls2.gamma": "add2.scale",
    "gamma_1": "add1.scale",
    "gamma_2": "add2.scale",
}
_SWIN: Table = {
    **_TRANSFORMER,
    "patch_embed.norm": "stem.norm",
    "attn.relative_position_bias_table": "attention.bias_table",
    "relative_position_index": None,
    "attn_mask": None,
    "head.fc": "head",
}
_RESNET: Table = {"^conv1": "stem.conv", "^bn1": "stem.norm", "^fc": "head"}

# Only the original Swin release has this tensor: it merges patches at the end of a stage, and timm at the start.
ORIGINAL_SWIN_TENSOR = "layers.0.downsample.reduction.weight"


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    backbone = spec.backbone
    table = _table(backbone, original_swin=ORIGINAL_SWIN_TENSOR in tensors, fc_norm="fc_norm.weight" in tensors)
    native = join_qkv(rename(tensors, table))
    return join_prefix(native, backbone) if isinstance(backbone, ViTSpec) else native


def restore(tensors: Tensors, backbone: BackboneSpec) -> Tensors:
    """Undo `convert`. A ViT's prefix tokens get position embeddings of zero."""
    import torch

    tensors = dict(tensors)
    if isinstance(backbone, ViTSpec):
        prefix = tensors.pop("stem.prefix")[None]
        positions = tensors.pop("stem.positions.table").flatten(0, 1)[None]
        tokens = prefix.split([1, int(backbone.distilled), backbone.registers], dim=1)
        named = zip(("class_token", "distillation_token", "registers"), tokens, strict=True)
        tensors |= {name: token.clone() for name, token in named if token.numel()}
        tensors["positions"] = torch.cat([torch.zeros_like(prefix), positions], dim=1)
    fc_norm = isinstance(backbone, ViTSpec) and backbone.pooling == "mean_then_norm"
    return rename(tensors, inverted(_table(backbone, original_swin=False, fc_norm=fc_norm)))


def _table(backbone: BackboneSpec, original_swin: bool, fc_norm: bool) -> Table:
    if isinstance(backbone, ResNetSpec):
        return {**_RESNET, **{f"layer{stage + 1}.{index}": name for stage, index, name in stage_blocks(backbone)}}
    if isinstance(backbone, SwinSpec):
        blocks = {
            f"layers.{stage - original_swin}.downsample" if index is None else f"layers.{stage}.blocks.{index}": name
            for stage, index, name in stage_blocks(backbone)
        }
        return {**_SWIN, **blocks}
    assert isinstance(backbone, ViTSpec)
    table = dict(_VIT)
    if backbone.distilled:
        table |= {"head": "head.labels", "head_dist": "head.teacher"}
    if fc_norm:
        table["fc_norm"] = "norm"
    return table
