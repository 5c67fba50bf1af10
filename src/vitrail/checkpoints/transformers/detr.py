"""transformers' DETR. Its ResNet is stored under timm's names or under the library's own."""

from vitrail.catalog import MODELS, RESNET
from vitrail.checkpoints import tables, timm
from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, prefixed, refuse, rename, require, split
from vitrail.checkpoints.transformers import resnet, settings
from vitrail.spec import DETRSpec, ResNetSpec, Spec

_TABLE: Table = {
    "^model": "",
    "input_projection": "projection",
    "query_position_embeddings.weight": "query_table",
    "encoder.layers": "encoder",
    "decoder.layers": "decoder",
    "decoder.layernorm": "norm",
    "self_attn": "attention",
    "self_attn_layer_norm": "norm1",
    "encoder_attn": "cross_attention",
    "encoder_attn_layer_norm": "cross_norm",
    "final_layer_norm": "norm2",
    **{f"{part}_proj": part for part in ("q", "k", "v", "out")},
    "fc1": "mlp.up",
    "fc2": "mlp.down",
    "class_labels_classifier": "classify",
    "bbox_predictor.layers.0": "locate.0.up",
    "bbox_predictor.layers.1": "locate.0.down",
    "bbox_predictor.layers.2": "locate.2",
}


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    require(config, architectures=["DetrForObjectDetection"], position_embedding_type="sine", dilation=False)
    head = DETRSpec(
        width=config.get("d_model", DETRSpec.width),
        heads=config.get("encoder_attention_heads", DETRSpec.heads),
        hidden=config.get("encoder_ffn_dim", DETRSpec.hidden),
        encoder_depth=config.get("encoder_layers", DETRSpec.encoder_depth),
        decoder_depth=config.get("decoder_layers", DETRSpec.decoder_depth),
        queries=config.get("num_queries", DETRSpec.queries),
        activation=settings.activation(config.get("activation_function", "relu")),
    )
    require(config, decoder_attention_heads=head.heads, decoder_ffn_dim=head.hidden)
    preprocess = settings.preprocess(processor, "Detr", MODELS["detr_resnet50"].spec.preprocess)
    return Spec(backbone=_backbone(config), head=head, preprocess=preprocess, labels=settings.labels(config))


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    backbone, head = split(tensors, "model.backbone.conv_encoder.model.")
    convert_backbone = timm.convert if "conv1.weight" in backbone else resnet.convert
    backbone = convert_backbone(backbone, Spec(backbone=spec.backbone))
    return prefixed(backbone, "backbone.") | tables.join_projections(rename(head, _TABLE))


def _backbone(config: Config) -> ResNetSpec:
    nested = config.get("backbone_config") or {}
    if nested.get("model_type") == "resnet":
        return resnet.backbone(nested)
    if nested.get("output_stride") not in (None, 32):
        refuse("a dilated backbone")
    name = nested.get("backbone") or nested.get("model_type") or config.get("backbone") or "resnet50"
    return RESNET.get(name.removeprefix("resnet")) or refuse(f"DETR on the backbone {name}")
