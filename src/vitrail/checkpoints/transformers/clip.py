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
TABLE: Table = {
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
    head = text_tower(text, CLIPSpec(features=config.get("projection_dim", 512)))
    end_token = text.get("eos_token_id", head.end_token)  # older files say 2 and mean the highest token
    head = replace(head, end_token=head.vocabulary - 1 if end_token == 2 else end_token)
    fallback = MODELS["clip_base"].spec.preprocess.at(pair(vision.get("image_size", 224)))
    return Spec(
        backbone=replace(vit.backbone(vision), patch_bias=False, norm_before_blocks=True),
        head=head,
        preprocess=settings.preprocess(processor, "CLIP", fallback),
    )


def text_tower(text: Config, usual: CLIPSpec) -> CLIPSpec:
    """The `usual` tower, with the settings that `text` gives."""
    width = text.get("hidden_size", usual.width)
    return replace(
        usual,
        width=width,
        depth=text.get("num_hidden_layers", usual.depth),
        heads=text.get("num_attention_heads", usual.heads),
        mlp_ratio=text.get("intermediate_size", usual.width * usual.mlp_ratio) / width,
        eps=text["layer_norm_eps"],
        activation=settings.activation(text["hidden_act"]),
        vocabulary=text.get("vocab_size", usual.vocabulary),
        context=text.get("max_position_embeddings", usual.context),
    )


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, ViTSpec)
    return join_towers(rename(tensors, TABLE), spec.backbone)


def join_towers(renamed: Tensors, spec: ViTSpec) -> Tensors:
    backbone, others = split(renamed, "backbone.")
    return prefixed(tables.finish_vit(backbone, spec), "backbone.") | tables.join_projections(others)


def _tower(config: Config, name: str) -> Config:
    """The settings of the vision or the text tower. Older files also have a *_config_dict, which then wins."""
    tower = config.get(f"{name}_config_dict")
    if tower is None:
        tower = config.get(f"{name}_config") or {}
    return _TOWER_DEFAULTS | tower
