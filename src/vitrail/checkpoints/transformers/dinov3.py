"""transformers' DINOv3."""

from dataclasses import replace

from vitrail.catalog import DINOV3_ROTARY
from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, finish_vit, pair, rename
from vitrail.checkpoints.transformers import settings, vit
from vitrail.spec import Preprocess, Spec, ViTSpec

_DEFAULTS = {"hidden_size": 384, "intermediate_size": 1536, "num_attention_heads": 6, "layer_norm_eps": 1e-5}
_TABLE: Table = {
    **vit.TABLE,
    "^model": "",
    "embeddings.patch_embeddings": "stem.patches.projection",
    "layer": "blocks",
}


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    base = (config.get("rope_parameters") or config).get("rope_theta", DINOV3_ROTARY.base)
    backbone = replace(
        vit.backbone({**_DEFAULTS, **config}),
        gated=config.get("use_gated_mlp", False),
        layer_scale=True,
        registers=config.get("num_register_tokens", 0),
        position_table=False,
        rotary=replace(DINOV3_ROTARY, base=base),
    )
    fallback = Preprocess(size=pair(config.get("image_size", 224)), filter="bilinear")
    return Spec(backbone=backbone, preprocess=settings.preprocess(processor, "DINOv3ViT", fallback))


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, ViTSpec)
    table = _TABLE if spec.backbone.gated else {**_TABLE, "up_proj": "up"}
    return finish_vit(rename(tensors, table), spec.backbone)
