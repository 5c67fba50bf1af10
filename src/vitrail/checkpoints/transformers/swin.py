"""transformers' Swin."""

from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, join_qkv, pair, rename, require, stage_blocks
from vitrail.checkpoints.transformers import settings
from vitrail.checkpoints.transformers.vit import BLOCK
from vitrail.spec import Preprocess, Spec, SwinSpec

_TABLE: Table = {
    "^swin": "",
    "embeddings.patch_embeddings.projection": "stem.patches.projection",
    "embeddings.norm": "stem.norm",
    "embeddings.mask_token": None,
    **BLOCK,
    "self.query": "q",
    "self.key": "k",
    "self.value": "v",
    "self.relative_position_bias_table": "bias_table",
    "relative_position_bias.relative_position_bias_table": "bias_table",
    "relative_position_index": None,
    "layernorm": "norm",
    "classifier": "head",
}


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    require(config, num_channels=3, use_absolute_embeddings=False, hidden_act="gelu", layer_norm_eps=1e-5)
    depths = tuple(config.get("depths", SwinSpec.depths))
    backbone = SwinSpec(
        width=config.get("embed_dim", 96),
        depths=depths,
        heads=tuple(config.get("num_heads", SwinSpec.heads))[: len(depths)],
        windows=(config.get("window_size", 7),) * len(depths),
        mlp_ratio=config.get("mlp_ratio", 4.0),
        patch=int(config.get("patch_size", 4)),
    )
    fallback = Preprocess(size=pair(config.get("image_size", 224)))
    return settings.classifier(backbone, settings.preprocess(processor, "ViT", fallback), config, shapes)


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, SwinSpec)
    blocks = {
        f"encoder.layers.{stage - 1}.downsample" if index is None else f"encoder.layers.{stage}.blocks.{index}": name
        for stage, index, name in stage_blocks(spec.backbone)
    }
    return join_qkv(rename(tensors, {**_TABLE, **blocks}))
