"""timm's names for the tensors."""

import re

from vitrail.checkpoints.tables import Table, Tensors, finish_swin, finish_vit, rename, stage_blocks
from vitrail.spec import BackboneSpec, ResNetSpec, Spec, SwinSpec, ViTSpec

_TRANSFORMER: Table = {
    "patch_embed.proj": "stem.patches.projection",
    "attn.qkv": "attention.qkv",
    "attn.proj": "attention.out",
    "attn.q_bias": "attention.q.bias",
    "attn.k_bias": "attention.k.bias",
    "attn.v_bias": "attention.v.bias",
    "attn.relative_position_bias_table": "attention.bias_table",
    "relative_position_index": None,
    "mlp.fc1": "mlp.up",
    "mlp.fc2": "mlp.down",
}
_VIT: Table = {
    **_TRANSFORMER,
    "patch_embed.norm": "stem.patch_norm",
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
    "attn": "attention",
    "attn.q_proj": "attention.q",
    "attn.k_proj": "attention.k",
    "attn.v_proj": "attention.v",
    "mlp.fc1_g": "mlp.gate",
    "mlp.fc1_x": "mlp.value",
    "mlp.w12": "mlp.up",
    "mlp.w3": "mlp.down",
    "attn_pool": "attention_pool",
    "attn_pool.latent": "attention_pool.token",
    "attn_pool.proj": "attention_pool.out",
}
_SWIN: Table = {
    **_TRANSFORMER,
    "patch_embed.norm": "stem.norm",
    "attn.logit_scale": "attention.log_scale",
    "attn.cpb_mlp.0.weight": "attention.bias_mlp.up_weight",
    "attn.cpb_mlp.0.bias": "attention.bias_mlp.up_bias",
    "attn.cpb_mlp.2.weight": "attention.bias_mlp.down_weight",
    "relative_coords_table": None,
    "attn_mask": None,
    "head.fc": "head",
}
_RESNET: Table = {"^conv1": "stem.conv", "^bn1": "stem.norm", "^fc": "head"}

# Only the original Swin release has this tensor: it merges patches at the end of a stage, and timm at the start.
ORIGINAL_SWIN_TENSOR = "layers.0.downsample.reduction.weight"


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    backbone = spec.backbone
    table = table_for(backbone, original_swin=ORIGINAL_SWIN_TENSOR in tensors, fc_norm="fc_norm.weight" in tensors)
    renamed = rename(tensors, table)
    if isinstance(backbone, ViTSpec):
        return finish_vit(_with_every_part(renamed, backbone), backbone)
    return finish_swin(renamed, backbone) if isinstance(backbone, SwinSpec) else renamed


def _with_every_part(tensors: Tensors, spec: ViTSpec) -> Tensors:
    """Give each head its own keys and values where heads share them, and an MLP that has no layer scale one of 1."""
    import torch

    completed = dict(tensors)
    scales_mlp = any(name.endswith("add2.scale") for name in tensors)
    for name, tensor in tensors.items():
        if re.search(r"attention\.[kv]\.(weight|bias)$", name) and len(tensor) < spec.width:
            by_head = tensor.unflatten(0, (-1, spec.width // spec.heads))
            completed[name] = by_head.repeat_interleave(spec.width // len(tensor), dim=0).flatten(0, 1)
        if name.endswith("add1.scale") and not scales_mlp:
            completed[name.replace("add1", "add2")] = torch.ones_like(tensor)
    return completed


def table_for(backbone: BackboneSpec, original_swin: bool = False, fc_norm: bool = False) -> Table:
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
