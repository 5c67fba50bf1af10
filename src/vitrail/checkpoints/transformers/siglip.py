"""transformers' SigLIP, which is also the layout of SigLIP 2 at a fixed size: both towers, or the image tower alone."""

from dataclasses import replace

from vitrail.catalog import MODELS
from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, finish_vit, pair, refuse, rename
from vitrail.checkpoints.transformers import clip, settings, vit
from vitrail.spec import CLIPSpec, Spec, ViTSpec

EXTRAS = clip.EXTRAS

_USUAL = MODELS["siglip_base"].spec
_TOWER_DEFAULTS = {"hidden_act": "gelu_pytorch_tanh", "layer_norm_eps": 1e-6}
_POOL: Table = {
    "head": "attention_pool",
    "head.probe": "attention_pool.token",
    "head.attention.out_proj": "attention_pool.out",
    "head.layernorm": "attention_pool.norm",
}
_BOTH_TOWERS: Table = {**clip.TABLE, **_POOL, "text_model.head": "text.projection"}
_IMAGE_TOWER: Table = {
    **clip.TABLE,
    **_POOL,
    "^vision_model": "",
    "vision_model.embeddings.position_embedding.weight": "positions",
    "embeddings.position_embedding.weight": "positions",
    "classifier": "head",
}


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    has_text = config["model_type"] == "siglip"
    vision = {**_TOWER_DEFAULTS, **((config.get("vision_config") or {}) if has_text else config)}
    backbone = replace(vit.backbone(vision), class_token=False, pooling="attention")
    preprocess = settings.preprocess(processor, "Siglip", _USUAL.preprocess.at(pair(vision.get("image_size", 224))))
    if settings.has_classifier(config, shapes) or not vision.get("vision_use_head", True):
        return settings.classifier(replace(backbone, pooling="mean"), preprocess, config, shapes)
    if not has_text:
        return Spec(backbone=backbone, preprocess=preprocess)
    text = {**_TOWER_DEFAULTS, **(config.get("text_config") or {})}
    assert isinstance(_USUAL.head, CLIPSpec)
    head = clip.text_tower(text, replace(_USUAL.head, features=backbone.width))
    if (text.get("projection_size") or head.width) != head.features:
        refuse("a SigLIP whose two towers give vectors of different lengths")
    return Spec(backbone=backbone, head=head, preprocess=preprocess)


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, ViTSpec)
    if spec.backbone.pooling != "attention":  # a classifier stores the attention pooling, but reads the mean
        tensors = rename(tensors, {"head": None})
    tensors = _with_query_apart(tensors)
    if not isinstance(spec.head, CLIPSpec):
        return finish_vit(rename(tensors, _IMAGE_TOWER), spec.backbone)
    joined = clip.join_towers(rename(tensors, _BOTH_TOWERS), spec.backbone)
    return joined | {name: joined[name].squeeze() for name in ("log_scale", "logit_bias")}


def _with_query_apart(tensors: Tensors) -> Tensors:
    """The pooling is a `torch.nn.MultiheadAttention`, which stores q, k and v as one layer."""
    apart = {}
    for name, tensor in tensors.items():
        pool, found, kind = name.partition("attention.in_proj_")
        if found:
            apart[f"{pool}q.{kind}"], apart[f"{pool}kv.{kind}"] = tensor.tensor_split([len(tensor) // 3])
        else:
            apart[name] = tensor
    return apart
