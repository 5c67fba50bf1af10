"""transformers' CLIP, as OpenAI and LAION publish it."""

from dataclasses import replace

from vitrail.catalog import MODELS
from vitrail.checkpoints import tables
from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, pair, prefixed, rename, split
from vitrail.checkpoints.transformers import settings, vit
from vitrail.data.tokenizer import TOKENIZER
from vitrail.spec import CLIPSpec, Spec, ViTSpec

EXTRAS = (TOKENIZER,)

_TOWER_DEFAULTS = {"hidden_act": "quick_gelu", "layer_norm_eps": 1e-5}
_TABLE: Table = {
    "^vision_model": "backbone",
    "embeddings.patch_embedding": "stem.patches.projection",
    "embeddings.class_embedding": "class_token",
    "vision_model.embeddings.position_embedding.weight": "backbone.positions",
    "pre_layrnorm": "stem.norm",  # the misspelling is transformers' own
    "post_layernorm": "norm",
    "visual_projection": "projection",
    "^text_model": "text",
    "embeddings.token_embedding.weight": "token_table",
    "embeddings.position_embedding.weight": "position_table",
    "final_layer_norm": "norm",
    "text_projection": "text.projection",
    "logit_scale": "log_scale",
    "embeddings.position_ids": None,
    "encoder.layers": "blocks",
    "layer_norm1": "norm1",
    "self_attn": "attention",
    "out_proj": "out",
    "layer_norm2": "norm2",
    **vit.BLOCK,
}


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    vision = {"patch_size": 32, **_tower(config, "vision")}
    text = _tower(config, "text")
    width = text.get("hidden_size", 512)
    vocabulary = text.get("vocab_size", 49408)
    end_token = text.get("eos_token_id", 49407)
    head = CLIPSpec(
        features=config.get("projection_dim", 512),
        width=width,
        depth=text.get("num_hidden_layers", 12),
        heads=text.get("num_attention_heads", 8),
        mlp_ratio=text.get("intermediate_size", 2048) / width,
        eps=text["layer_norm_eps"],
        activation=settings.activation(text["hidden_act"]),
        vocabulary=vocabulary,
        context=text.get("max_position_embeddings", 77),
        end_token=vocabulary - 1 if end_token == 2 else end_token,  # older files say 2 and mean the highest token
    )
    fallback = MODELS["clip_base"].spec.preprocess.at(pair(vision.get("image_size", 224)))
    return Spec(
        backbone=replace(vit.backbone(vision), patch_bias=False, norm_before_blocks=True),
        head=head,
        preprocess=settings.preprocess(processor, "CLIP", fallback),
    )


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, ViTSpec)
    backbone, others = split(tables.join_qkv(rename(tensors, _TABLE)), "backbone.")
    return prefixed(tables.join_prefix(backbone, spec.backbone), "backbone.") | others


def _tower(config: Config, name: str) -> Config:
    """The settings of the vision or the text tower. Older files also have a *_config_dict, which then wins."""
    tower = config.get(f"{name}_config_dict")
    if tower is None:
        tower = config.get(f"{name}_config") or {}
    return _TOWER_DEFAULTS | tower
