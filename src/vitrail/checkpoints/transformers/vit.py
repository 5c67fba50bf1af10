"""transformers' ViT, DeiT and DINOv2."""

from dataclasses import replace

from vitrail.catalog import MODELS
from vitrail.checkpoints import tables
from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, pair, rename, square_patch
from vitrail.checkpoints.transformers import settings
from vitrail.spec import Spec, ViTSpec

# A block's tensors, under the names that save_pretrained writes and those of a state_dict() in transformers 5.
BLOCK: Table = {
    "layernorm_before": "norm1",
    "attention.attention.query": "attention.q",
    "attention.attention.key": "attention.k",
    "attention.attention.value": "attention.v",
    "attention.output.dense": "attention.out",
    "q_proj": "q",
    "k_proj": "k",
    "v_proj": "v",
    "o_proj": "out",
    "layer_scale1.lambda1": "add1.scale",
    "layernorm_after": "norm2",
    "intermediate.dense": "mlp.up",
    "output.dense": "mlp.down",
    "mlp.fc1": "mlp.up",
    "mlp.fc2": "mlp.down",
    "gate_proj": "gate",
    "up_proj": "value",
    "down_proj": "down",
    "weights_in": "up",
    "weights_out": "down",
    "layer_scale2.lambda1": "add2.scale",
}
TABLE: Table = {
    **dict.fromkeys(["^vit", "^deit", "^dinov2", "^dinov2_with_registers"], ""),
    "embeddings.patch_embeddings.projection": "stem.patches.projection",
    "embeddings.position_embeddings": "positions",
    "embeddings.cls_token": "class_token",
    "embeddings.distillation_token": "distillation_token",
    "embeddings.register_tokens": "registers",
    "embeddings.mask_token": None,
    "encoder.layer": "blocks",
    "layers": "blocks",
    **BLOCK,
    "layernorm": "norm",
    "pooler.dense": None,  # a layer that no published classifier or embedding reads
    "classifier": "head",
    "cls_classifier": "head.labels",
    "distillation_classifier": "head.teacher",
}


def backbone(config: Config) -> ViTSpec:
    """The plain ViT that a configuration describes."""
    width = config.get("hidden_size", 768)
    spec = ViTSpec(
        channels=config.get("num_channels", 3),
        width=width,
        depth=config.get("num_hidden_layers", 12),
        heads=config.get("num_attention_heads", 12),
        mlp_ratio=config.get("intermediate_size", 3072) / width,
        patch=square_patch(config.get("patch_size", 16)),
        eps=config.get("layer_norm_eps", 1e-12),
        activation=settings.activation(config.get("hidden_act", "gelu")),
        position_resize="bicubic",
    )
    return tables.with_grid_for(spec, pair(config.get("image_size", 224)))


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    if config["model_type"].startswith("dinov2"):
        preprocess = settings.preprocess(processor, "Bit", MODELS["dinov2_small"].spec.preprocess)
        return settings.classifier(_dinov2(config, shapes), preprocess, config, shapes)
    spec = backbone(config)
    is_deit = config["model_type"] == "deit"
    if is_deit:
        # A distillation token that no head reads behaves as a register.
        two_heads = "cls_classifier.weight" in shapes if shapes else "WithTeacher" in str(config.get("architectures"))
        spec = replace(spec, distilled=two_heads, registers=0 if two_heads else 1)
    fallback = MODELS["deit_base" if is_deit else "vit_base"].spec.preprocess.at(pair(config.get("image_size", 224)))
    preprocess = settings.preprocess(processor, "DeiT" if is_deit else "ViT", fallback)
    return settings.classifier(spec, preprocess, config, shapes)


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, ViTSpec)
    return tables.finish_vit(rename(tensors, TABLE), spec.backbone)


def _dinov2(config: Config, shapes: Shapes) -> ViTSpec:
    has_registers = config["model_type"] == "dinov2_with_registers"
    spec = replace(
        backbone({"layer_norm_eps": 1e-6, "patch_size": 16 if has_registers else 14, **config}),
        mlp_ratio=float(config.get("mlp_ratio", 4)),
        layer_scale=True,
        registers=config.get("num_register_tokens", 4) if has_registers else 0,
        pooling="class_and_mean" if settings.has_classifier(config, shapes) else "class",
        position_resize="bicubic_antialiased" if has_registers else "bicubic",
    )
    if not config.get("use_swiglu_ffn"):
        return spec
    hidden = int(spec.hidden_width(spec.width) * 2 / 3)
    hidden += -hidden % 8
    return replace(spec, gated=True, activation="silu", mlp_ratio=hidden / spec.width)
