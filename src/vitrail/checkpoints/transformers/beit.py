"""transformers' BEiT: a classifier, an encoder, or the encoder of a model that was pretrained on masked images."""

from dataclasses import replace

from vitrail.catalog import HALF
from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, finish_vit, pair, refuse, rename
from vitrail.checkpoints.transformers import settings, vit
from vitrail.spec import Preprocess, Spec, ViTSpec

_TABLE: Table = {
    **vit.TABLE,
    "^beit": "",
    "lambda_1": "add1.scale",
    "lambda_2": "add2.scale",
    "attention.attention.relative_position_bias.relative_position_bias_table": "attention.bias_table",
    "relative_position_bias.relative_position_bias_table": "attention.bias_table",
    "encoder.relative_position_bias.relative_position_bias_table": "shared_bias_table",
    "shared_position_bias.relative_position_bias_table": "shared_bias_table",
    "relative_position_index": None,
    "pooler.layernorm": "norm",
    "lm_head": None,
}


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    architectures = str(config.get("architectures"))
    if "Segmentation" in architectures:
        refuse("BEiT with a UPerNet head")
    # Masked pretraining has its own final norm, on every token.
    pools_mean = config.get("use_mean_pooling", True) and "MaskedImageModeling" not in architectures
    backbone = replace(
        vit.backbone(config),
        layer_scale=config.get("layer_scale_init_value", 0.1) > 0,
        position_table=config.get("use_absolute_position_embeddings", False),
        relative_bias=any(config.get(f"use_{kind}relative_position_bias") for kind in ("", "shared_")),
        pooling="mean_then_norm" if pools_mean else "class",
    )
    fallback = Preprocess(size=pair(config.get("image_size", 224)), mean=HALF, std=HALF)
    return settings.classifier(backbone, settings.preprocess(processor, "Beit", fallback), config, shapes)


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, ViTSpec)
    renamed = rename(tensors, _TABLE)
    if "shared_bias_table" in renamed:  # one table for all blocks, which is added to any of their own
        shared = renamed.pop("shared_bias_table").float()
        for index in range(spec.backbone.depth):
            name = f"blocks.{index}.attention.bias_table"
            renamed[name] = shared + renamed.get(name, 0)
    return finish_vit(renamed, spec.backbone)
