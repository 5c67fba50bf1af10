"""State dicts of torchvision's ViT and Swin. Its ResNet has timm's names."""

from dataclasses import replace

from vitrail.catalog import SWIN, VIT
from vitrail.checkpoints.tables import Table, Tensors, join_prefix, rename, stage_blocks
from vitrail.spec import BackboneSpec, Preprocess, ResNetSpec, Spec, SwinSpec, ViTSpec

_MLP: Table = {"mlp.0": "mlp.up", "mlp.3": "mlp.down", "mlp.linear_1": "mlp.up", "mlp.linear_2": "mlp.down"}
_VIT: Table = {
    "conv_proj": "stem.patches.projection",
    "encoder.pos_embedding": "positions",
    "ln_1": "norm1",
    "self_attention.in_proj_weight": "attention.qkv.weight",
    "self_attention.in_proj_bias": "attention.qkv.bias",
    "self_attention.out_proj": "attention.out",
    "ln_2": "norm2",
    **_MLP,
    "encoder.ln": "norm",
    "heads.head": "head",
    "heads": "head",  # if a user has replaced the whole Sequential by one linear layer
}
_SWIN: Table = {
    "features.0.0": "stem.patches.projection",
    "features.0.2": "stem.norm",
    "attn.qkv": "attention.qkv",
    "attn.proj": "attention.out",
    "attn.relative_position_bias_table": "attention.bias_table",
    "relative_position_index": None,
    **_MLP,
}


def _model(backbone: BackboneSpec, resize: int = 256) -> Spec:
    """A model whose images are resized to a short side of `resize` and then cropped to 224."""
    preprocess = Preprocess(fit="crop", crop_fraction=224 / resize)
    if isinstance(backbone, ViTSpec):
        backbone = replace(backbone, position_resize="bicubic_aligned")
        preprocess = replace(preprocess, filter="bilinear")
    return Spec(backbone=backbone, preprocess=preprocess)


ARCHITECTURES = {
    "vit_b_16": _model(VIT["base"]),
    "vit_b_32": _model(replace(VIT["base"], patch=32, grid=(7, 7))),
    "vit_l_16": _model(VIT["large"], 242),
    "vit_l_32": _model(replace(VIT["large"], patch=32, grid=(7, 7))),
    "vit_h_14": _model(VIT["huge"], 224),
    "swin_t": _model(SWIN["tiny"], 232),
    "swin_s": _model(SWIN["small"], 246),
    "swin_b": _model(SWIN["base"], 238),
}


def usual_preprocess(backbone: BackboneSpec) -> Preprocess:
    """How torchvision preprocesses images for this backbone."""
    published = (spec for spec in ARCHITECTURES.values() if spec.backbone == backbone)
    return next(published, _model(backbone)).preprocess


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    backbone = spec.backbone
    if isinstance(backbone, ViTSpec):
        blocks = {f"encoder.layers.encoder_layer_{index}": f"blocks.{index}" for index in range(backbone.depth)}
        return join_prefix(rename(tensors, {**_VIT, **blocks}), backbone)
    assert isinstance(backbone, SwinSpec | ResNetSpec)
    blocks = {
        f"features.{2 * stage}" if index is None else f"features.{2 * stage + 1}.{index}": name
        for stage, index, name in stage_blocks(backbone)
    }
    return rename(tensors, {**_SWIN, **blocks})
