"""The timm model that equals a backbone: its name, the arguments of its constructor, and its tensors."""

import re
from typing import NoReturn

from vitrail.catalog import DINOV3_ROTARY
from vitrail.checkpoints.tables import Tensors, inverted, rename
from vitrail.checkpoints.timm.architectures import SWIN_FIELDS, SYNONYMS, VIT_FIELDS, VIT_SWITCHES
from vitrail.checkpoints.timm.models import Arguments
from vitrail.checkpoints.timm.names import table_for
from vitrail.errors import UsageError
from vitrail.spec import BackboneSpec, ResNetSpec, Size, SwinSpec, ViTSpec
from vitrail.spec.backbones import RotarySpec

_BEIT = "beit_base_patch16_224"
_AIMV2 = "aimv2_large_patch14_224"
# Models of timm's class `Eva`. The kind of norm and its epsilon come only with the name.
_EVA = "eva_giant_patch14_224"
_EVA_LARGER_EPS = "vit_pe_spatial_tiny_patch16_512"
_EVA_RMS = "vit_base_patch16_sapiens2"
_EVAS = (_EVA, _EVA_LARGER_EPS, _EVA_RMS)
_POOLINGS = {"class": "token", "mean": "avg", "mean_then_norm": "avg", "attention": "map"}


def cannot_hold(what: str) -> NoReturn:
    raise UsageError(f"timm cannot hold {what}: use --format onnx or openvino")


def timm_model(spec: BackboneSpec, size: Size, has_head: bool) -> tuple[str, Arguments]:
    """The name and the arguments for `timm.create_model`, for images of `size`."""
    match spec:
        case ViTSpec():
            name = _vit_name(spec)
            _check_vit(spec, name, size, has_head)
            arguments = _vit_shape(spec, size) | _vit_switches(spec, name)
        case SwinSpec():
            name, arguments = _swin(spec, size)
        case ResNetSpec(small_stem=False):
            name = "resnet50" if spec.bottleneck else "resnet18"
            arguments = {"layers": spec.depths}
        case ResNetSpec():
            cannot_hold("a ResNet with the stem for small pictures")
        case _:
            cannot_hold(f"a {spec.family}")
    return name, arguments | {"in_chans": spec.channels}


def _vit_name(spec: ViTSpec) -> str:
    """A model with the right class, norm and epsilon. 1e-6 stands in for 1e-12, if the export's check agrees."""
    larger_eps = spec.eps > 5e-6
    if spec.relative_bias:
        return _BEIT
    if spec.patch_norm:
        return _AIMV2
    if spec.rotary or spec.gated or spec.post_norm:
        return _EVA_RMS if spec.norm == "rms" else _EVA_LARGER_EPS if larger_eps else _EVA
    if spec.distilled:
        return "deit_base_distilled_patch16_224"
    return "vit_base_patch16_clip_224" if larger_eps else "vit_base_patch16_224"


def _check_vit(spec: ViTSpec, name: str, size: Size, has_head: bool) -> None:
    if spec.stem == "conv":
        cannot_hold("a hybrid's convolutional stem")
    if spec.pooling == "class_and_mean":
        cannot_hold("a head that reads the class token beside the mean of the patches (pooling class_and_mean)")
    if spec.patch_bias == spec.norm_before_blocks:
        cannot_hold("a ViT with both or neither of a patch bias and a norm before the blocks")
    if spec.distilled and (spec.registers or spec.pooling != "class" or not has_head or "deit" not in name):
        cannot_hold("a distillation token without its two heads, or in any model but a plain ViT")
    if spec.gated and spec.activation != "silu":
        cannot_hold(f"a gated MLP with the activation {spec.activation}")
    if name == _BEIT and any(side % spec.patch for side in size):
        cannot_hold(f"a BEiT at {size[0]}x{size[1]}, where patches of {spec.patch} leave a remainder")


def _vit_shape(spec: ViTSpec, size: Size) -> Arguments:
    """The arguments that all of timm's classes share."""
    arguments = {argument: getattr(spec, field) for argument, field in VIT_FIELDS.items()}
    hidden = spec.hidden_width(spec.width)
    if int(spec.width * spec.mlp_ratio) != hidden:  # timm rounds down
        arguments["mlp_ratio"] = (hidden + 0.5) / spec.width
    return arguments | {
        "patch_size": spec.patch,
        "img_size": size if spec.drop_partial_patches else [side * spec.patch for side in spec.grid_at(size)],
        "init_values": 1.0 if spec.layer_scale else None,
        "global_pool": _POOLINGS[spec.pooling],
    }


def _vit_switches(spec: ViTSpec, name: str) -> Arguments:
    fc_norm = spec.pooling == "mean_then_norm"
    if name == _BEIT:
        return {"use_abs_pos_emb": spec.position_table, "use_fc_norm": fc_norm}
    pads = not spec.drop_partial_patches
    arguments: Arguments = {"dynamic_img_size": pads, "dynamic_img_pad": pads}
    if name in _EVAS:
        own_names = {common: own for own, common in SYNONYMS.items()}
        arguments |= {own_names.get(each, each): getattr(spec, field) for each, field in VIT_SWITCHES.items()}
        del arguments["use_rel_pos_bias"]
        arguments |= {"attn_type": "rope", "qkv_fused": True, **_rotary(spec.rotary)}
        arguments |= {"use_fc_norm": fc_norm, "use_post_transformer_norm": spec.final_norm and not fc_norm}
        if name == _EVA_RMS:
            arguments |= {"num_kv_heads": spec.heads, "attn_only_layer_scale": False}
        return arguments
    arguments |= {each: getattr(spec, VIT_SWITCHES[each]) for each in ("class_token", "reg_tokens", "pre_norm")}
    arguments |= {"act_layer": spec.activation, "fc_norm": fc_norm}
    # Older versions of timm lack the following, so they are written only where they are needed.
    norms = ("qk_norm", "scale_attn_norm", "scale_mlp_norm")
    arguments |= {each: True for each in norms if getattr(spec, VIT_SWITCHES[each])}
    if not spec.final_norm:
        arguments["final_norm"] = False
    if spec.pooling == "attention" and spec.prefix:
        arguments["pool_include_prefix"] = True
    if name == _AIMV2:
        arguments |= {"qkv_bias": True, "proj_bias": True}
    return arguments


def _rotary(spec: RotarySpec | None) -> Arguments:
    if spec is None:
        return {"use_rot_pos_emb": False}
    return {
        "use_rot_pos_emb": True,
        "rope_type": "dinov3" if spec.centred else "cat",
        "rope_temperature": spec.base,
        "rope_grid_offset": spec.offset - spec.centred * DINOV3_ROTARY.offset,
        "rope_rotate_half": not spec.interleaved,
        "rope_grid_indexing": "xy" if spec.columns_first else "ij",
        "ref_feat_shape": None if spec.centred else spec.span,
    }


def _swin(spec: SwinSpec, size: Size) -> tuple[str, Arguments]:
    for stage, window in zip(spec.stages, spec.windows, strict=True):
        if any(side % (stage.stride * window) for side in size):  # timm pads after the shift, and shrinks its windows
            cannot_hold(f"a Swin at {size[0]}x{size[1]}, where windows of {window} leave a remainder")
    arguments = {argument: getattr(spec, field) for argument, field in SWIN_FIELDS.items()}
    windows = spec.windows if len(set(spec.windows)) > 1 else spec.windows[0]
    arguments |= {"patch_size": spec.patch, "img_size": size, "window_size": windows}
    if not spec.cosine_attention:
        return "swin_tiny_patch4_window7_224", arguments
    return "swinv2_tiny_window8_256", arguments | {"pretrained_window_sizes": spec.bias_windows or spec.windows}


def restore(tensors: Tensors, spec: BackboneSpec) -> Tensors:
    """Undo `names.convert`, for the model that `timm_model` names."""
    tensors = dict(tensors)
    table = dict(inverted(table_for(spec)))
    if isinstance(spec, ViTSpec):
        _split_stem(tensors, spec)
        _split_layers(tensors, spec)
        if spec.pooling == "mean_then_norm":
            table["^norm"] = "fc_norm"
        if _vit_name(spec) in (_BEIT, *_EVAS):
            table |= {"add1.scale": "gamma_1", "add2.scale": "gamma_2"}
    elif isinstance(spec, SwinSpec):
        table |= {"attention.q_bias": "attn.q_bias", "attention.v_bias": "attn.v_bias"}
        tensors |= {name: scale[:, None, None] for name, scale in tensors.items() if name.endswith("log_scale")}
    return {name: tensor.contiguous().clone() for name, tensor in rename(tensors, table).items()}


def _split_stem(tensors: Tensors, spec: ViTSpec) -> None:
    """The prefix tokens get position embeddings of zero."""
    import torch.nn.functional as F

    if spec.prefix:
        tokens = tensors.pop("stem.prefix")[None].split([int(spec.class_token), int(spec.distilled), spec.registers], 1)
        named = zip(("class_token", "distillation_token", "registers"), tokens, strict=True)
        tensors |= {name: token for name, token in named if token.numel()}
    if spec.position_table:
        tensors["positions"] = F.pad(tensors.pop("stem.positions.table").flatten(0, 1), (0, 0, spec.prefix, 0))[None]


def _split_layers(tensors: Tensors, spec: ViTSpec) -> None:
    import torch

    gate_apart = spec.gated and (spec.mlp_norm or _vit_name(spec) == _AIMV2)
    for name in list(tensors):
        if spec.relative_bias and name.endswith("qkv.bias"):  # the softmax cancels the keys' bias
            q_bias, _, v_bias = tensors.pop(name).chunk(3)
            tensors |= {name.replace("qkv", "q"): q_bias, name.replace("qkv", "v"): v_bias}
        elif gate_apart and re.fullmatch(r"blocks\.\d+\.mlp\.up\.\w+", name):
            gate, value = tensors.pop(name).chunk(2)
            tensors |= {name.replace("up", "gate"): gate, name.replace("up", "value"): value}
    if spec.pooling == "attention":
        tensors["attention_pool.token"] = tensors.pop("attention_pool.query")[None, None]
        tensors["attention_pool.q.weight"] = torch.eye(spec.width)
        tensors["attention_pool.q.bias"] = torch.zeros(spec.width)
