"""transformers' ViTMAE, with or without its decoder."""

from vitrail.catalog import MODELS
from vitrail.checkpoints import tables
from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, pair, prefixed, refuse, rename, split
from vitrail.checkpoints.transformers import settings, vit
from vitrail.spec import MAESpec, Spec, ViTSpec

_DECODER: Table = {
    "decoder_embed": "projection",
    "decoder_layers": "blocks",
    "decoder_encoder.layer": "blocks",  # as transformers 5 saves it
    **vit.BLOCK,
    "decoder_norm": "norm",
    "decoder_pred": "pixels",
}


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    fallback = MODELS["mae_base"].spec.preprocess.at(pair(config.get("image_size", 224)))
    has_decoder = "decoder.mask_token" in shapes if shapes else config.get("architectures") != ["ViTMAEModel"]
    return Spec(
        backbone=vit.backbone(config),
        head=_decoder(config) if has_decoder else None,
        preprocess=settings.preprocess(processor, "ViT", fallback),
    )


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, ViTSpec)
    if spec.head is None:
        return vit.convert(tensors, spec)
    stored, encoder = split(tensors, "decoder.")
    decoder = tables.join_projections(rename(stored, _DECODER))
    positions = decoder.pop("decoder_pos_embed")[0]
    decoder["prefix"] = positions[:1]
    decoder["positions.table"] = positions[1:].unflatten(0, spec.backbone.grid)
    decoder["mask_token"] = decoder["mask_token"].flatten()
    return prefixed(vit.convert(encoder, spec), "backbone.") | prefixed(decoder, "decoder.")


def _decoder(config: Config) -> MAESpec:
    width = config.get("decoder_hidden_size", 512)
    mask_ratio = config.get("mask_ratio", 0.75)
    if not 0 <= mask_ratio <= 1:
        refuse(f"the setting mask_ratio={mask_ratio}")
    return MAESpec(
        width=width,
        depth=config.get("decoder_num_hidden_layers", 8),
        heads=config.get("decoder_num_attention_heads", 16),
        mlp_ratio=config.get("decoder_intermediate_size", 2048) / width,
        mask_ratio=mask_ratio or MAESpec.mask_ratio,  # 0 is set for embedding, which vitrail never masks
        normalise_targets=config.get("norm_pix_loss", False),
    )
