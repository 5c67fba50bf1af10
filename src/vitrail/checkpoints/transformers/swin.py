"""transformers' Swin and Swin V2."""

from dataclasses import replace

from vitrail.checkpoints import tables
from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, pair, rename, require, stage_blocks
from vitrail.checkpoints.transformers import settings
from vitrail.checkpoints.transformers.vit import BLOCK
from vitrail.spec import Preprocess, Spec, SwinSpec

_TABLE: Table = {
    "^swin": "",
    "^swinv2": "",
    "embeddings.patch_embeddings.projection": "stem.patches.projection",
    "embeddings.norm": "stem.norm",
    "embeddings.mask_token": None,
    **BLOCK,
    "self.query": "q",
    "self.key": "k",
    "self.value": "v",
    "self.relative_position_bias_table": "bias_table",
    "relative_position_bias.relative_position_bias_table": "bias_table",
    "self.logit_scale": "log_scale",
    "self.continuous_position_bias_mlp.0.weight": "bias_mlp.up_weight",
    "self.continuous_position_bias_mlp.0.bias": "bias_mlp.up_bias",
    "self.continuous_position_bias_mlp.2.weight": "bias_mlp.down_weight",
    "relative_position_index": None,
    "relative_coords_table": None,
    "layernorm": "norm",
    "classifier": "head",
}


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    require(config, use_absolute_embeddings=False, hidden_act="gelu", layer_norm_eps=1e-5)
    depths = tuple(config.get("depths", SwinSpec.depths))
    backbone = SwinSpec(
        channels=config.get("num_channels", 3),
        width=config.get("embed_dim", 96),
        depths=depths,
        heads=tuple(config.get("num_heads", SwinSpec.heads))[: len(depths)],
        windows=(config.get("window_size", 7),) * len(depths),
        mlp_ratio=config.get("mlp_ratio", 4.0),
        patch=int(config.get("patch_size", 4)),
    )
    size = pair(config.get("image_size", 224))
    if config["model_type"] == "swinv2":
        # It shrinks a window that is larger than the stage's feature map, and adds the shift's mask twice.
        windows = tuple(min(backbone.windows[0], size[0] // stage.stride) for stage in backbone.stages)
        backbone = replace(backbone, windows=windows, masked=2 * backbone.masked)
        backbone = tables.swin_v2(backbone, config.get("pretrained_window_sizes", ()))
    fallback = Preprocess(size=size)
    return settings.classifier(backbone, settings.preprocess(processor, "ViT", fallback), config, shapes)


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, SwinSpec)
    blocks = {
        f"encoder.layers.{stage - 1}.downsample" if index is None else f"encoder.layers.{stage}.blocks.{index}": name
        for stage, index, name in stage_blocks(spec.backbone)
    }
    return tables.finish_swin(rename(tensors, {**_TABLE, **blocks}), spec.backbone)
