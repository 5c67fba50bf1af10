"""From the arguments of timm's constructors to the description of a backbone."""

import math
import re
from dataclasses import replace
from typing import Any, get_args

from vitrail.catalog import DINOV3_ROTARY
from vitrail.checkpoints.tables import Config, Shapes, pair, refuse, require, square_patch, swin_v2, with_grid_for
from vitrail.checkpoints.timm.models import Arguments, arguments_of, usual_preprocess
from vitrail.spec import Activation, BackboneSpec, Preprocess, ResNetSpec, Size, Spec, SwinSpec, ViTSpec
from vitrail.spec.backbones import RotarySpec

# timm's constructor arguments, and the fields of the spec that they set.
VIT_FIELDS = {"embed_dim": "width", "depth": "depth", "num_heads": "heads", "mlp_ratio": "mlp_ratio"}
SWIN_FIELDS = {"embed_dim": "width", "depths": "depths", "num_heads": "heads", "mlp_ratio": "mlp_ratio"}
VIT_SWITCHES = {
    "class_token": "class_token",
    "reg_tokens": "registers",
    "pre_norm": "norm_before_blocks",
    "qk_norm": "qk_norm",
    "scale_attn_norm": "attention_norm",
    "scale_mlp_norm": "mlp_norm",
    "swiglu_mlp": "gated",
    "use_post_norm": "post_norm",
    "use_abs_pos_emb": "position_table",
    "use_rel_pos_bias": "relative_bias",
    "attn_pool_num_heads": "pool_heads",
    "attn_pool_mlp_ratio": "pool_mlp_ratio",
}
# What timm's `Eva` and `Beit` call some arguments of its `VisionTransformer`.
SYNONYMS = {
    "num_reg_tokens": "reg_tokens",
    "use_pre_transformer_norm": "pre_norm",
    "scale_attn_inner": "scale_attn_norm",
    "scale_mlp": "scale_mlp_norm",
    "use_fc_norm": "fc_norm",
}
_NORMS = {"layernorm": "layer", "rmsnorm": "rms"}

# Arguments that change nothing in inference at the model's own size, or whose effect shows in the tensors.
_IGNORED_ARGUMENTS = re.compile(
    r"num_classes|dynamic_img_size|strict_img_size|.*drop.*_rate|weight_init|fix_init|zero_init_last|head_init_scale"
    r"|rope_.*_coords|(qkv|proj)_bias|qkv_fused|no_embed_class|attn_type|num_kv_heads|attn_only_layer_scale"
)
# Arguments that are supported only at these values.
_FIXED_ARGUMENTS = {"always_partition": False, "use_shared_rel_pos_bias": False, "output_stride": 32}


def named(name: str) -> Spec | None:
    """The backbone and usual preprocessing of a timm model such as vit_small_patch16_384, if it is supported."""
    name = name.partition(".")[0]  # what follows the dot names the weights
    if not (arguments := arguments_of(name)):
        return None
    return Spec(backbone=backbone(name, {}), preprocess=at_size(usual_preprocess(name), pair(arguments["img_size"])))


def backbone(name: str, given: Config) -> BackboneSpec:
    """The backbone that timm builds for a name and the constructor arguments that are `given` beside it."""
    require(given, **_FIXED_ARGUMENTS)
    arguments = arguments_of(name.partition(".")[0]) or refuse(f"the architecture {name}")
    arguments |= {SYNONYMS.get(argument, argument): value for argument, value in given.items()}
    # Each argument is removed from `unread` when it is applied, and any that remains is refused.
    unread = {
        argument: value
        for argument, value in arguments.items()
        if argument not in _FIXED_ARGUMENTS and not _IGNORED_ARGUMENTS.fullmatch(argument)
    }
    size = pair(unread.pop("img_size"))
    spec: BackboneSpec
    if name.startswith("resnet"):
        spec = ResNetSpec(depths=tuple(unread.pop("layers")), bottleneck=unread.pop("bottleneck"))
    else:
        spec = _swin(unread, size) if name.startswith("swin") else _vit(unread, size)
    spec = replace(spec, channels=unread.pop("in_chans", 3))
    for argument, value in unread.items():
        if (argument, value) != ("global_pool", "avg"):  # which is how a Swin and a ResNet always pool
            refuse(f"the setting {argument}={value!r}")
    return spec


def with_stored_norm(spec: BackboneSpec, shapes: Shapes) -> BackboneSpec:
    """The weights show whether a ViT's final norm comes before or after the mean of its patches."""
    if isinstance(spec, ViTSpec) and spec.pooling in ("mean", "mean_then_norm"):
        if "norm.weight" in shapes:
            return replace(spec, pooling="mean")
        if "fc_norm.weight" in shapes:
            return replace(spec, pooling="mean_then_norm")
    return spec


def swin_windows(shapes: Shapes) -> tuple[int, ...]:
    """The side of each stage's windows. A window of side w has a bias table of (2w - 1)² rows."""
    tables = (shapes.get(f"layers.{stage}.blocks.0.attn.relative_position_bias_table") for stage in range(8))
    return tuple((math.isqrt(table[0]) + 1) // 2 for table in tables if table)


def at_size(preprocess: Preprocess, size: Size) -> Preprocess:
    """The preprocessing for an input of this size. Above 256 pixels, timm's models crop no margin."""
    return replace(preprocess, size=size, crop_fraction=preprocess.crop_fraction if max(size) <= 256 else 1.0)


def _pop_fields(arguments: Arguments, fields: dict[str, str]) -> dict[str, Any]:
    """Remove the patch size and the arguments in `fields`, and return them under the spec's names."""
    values = {field: arguments.pop(name) for name, field in fields.items() if name in arguments}
    if "patch_size" in arguments:
        values["patch"] = square_patch(arguments.pop("patch_size"))
    return {field: tuple(value) if isinstance(value, list) else value for field, value in values.items()}


def _vit(arguments: Arguments, size: Size) -> ViTSpec:
    same_names = {name: name for name in ("eps", "norm", "distilled", "patch_norm")}
    spec = ViTSpec(**_pop_fields(arguments, VIT_FIELDS | VIT_SWITCHES | same_names))
    is_eva = arguments.pop("eva")
    if arguments.get("norm_layer") in _NORMS:
        spec = replace(spec, norm=_NORMS[arguments.pop("norm_layer")], eps=1e-6)  # type: ignore[arg-type]
    if arguments.pop("pos_embed", "learn") != "learn":
        spec = replace(spec, position_table=False)
    layer_scale = arguments.pop("init_values", None)
    spec = replace(
        spec,
        patch_bias=not spec.norm_before_blocks,
        layer_scale=layer_scale is not None and not spec.post_norm if is_eva else bool(layer_scale),
        rotary=_rotary(arguments),
    )
    spec = _with_pooling(_with_mlp(spec, arguments), arguments, is_eva)
    return spec.at_size(size) if arguments.pop("dynamic_img_pad", False) else with_grid_for(spec, size)


def _with_mlp(spec: ViTSpec, arguments: Arguments) -> ViTSpec:
    activation: Activation = "silu" if spec.gated else "gelu"
    if arguments.get("act_layer") in get_args(Activation):  # timm has the same names
        activation = arguments.pop("act_layer")
    hidden = int(spec.width * spec.mlp_ratio)
    if arguments.pop("mlp_halved", False):  # the ratio counts the gate's channels too
        hidden //= 2
    if (multiple := arguments.pop("swiglu_align_to", 0)) and spec.gated:
        hidden += -hidden % multiple
    ratio = spec.mlp_ratio if hidden == spec.hidden_width(spec.width) else hidden / spec.width
    return replace(spec, activation=activation, mlp_ratio=ratio)


def _with_pooling(spec: ViTSpec, arguments: Arguments, is_eva: bool) -> ViTSpec:
    pooling = arguments.pop("global_pool", "token") or ("token" if spec.class_token else "")
    reads_prefix = arguments.pop("pool_include_prefix", is_eva and pooling == "map")
    norm_after = arguments.pop("fc_norm", None)
    if norm_after is None:
        norm_after = pooling == "avg"
    norm_before = arguments.pop("use_post_transformer_norm", None)
    if norm_before is None:
        norm_before = not norm_after
    if norm_after and (norm_before or pooling == "map"):
        refuse(f"a norm after the pooling {pooling}, as this model has it (fc_norm)")
    spec = replace(spec, final_norm=arguments.pop("final_norm", True) and (norm_before or norm_after))
    if pooling == "token" and spec.class_token:
        return spec
    if spec.prefix and reads_prefix != (pooling == "map"):
        refuse(f"the pooling {pooling} with pool_include_prefix={reads_prefix}")
    if pooling in ("avg", ""):
        return replace(spec, pooling="mean_then_norm" if norm_after else "mean")
    if pooling != "map" or spec.gated:
        refuse(f"the pooling {pooling}")
    return replace(spec, pooling="attention")


def _rotary(arguments: Arguments) -> RotarySpec | None:
    kind = arguments.pop("rope_type", "cat")
    reference = arguments.pop("ref_feat_shape", None)
    rotary = RotarySpec(
        base=arguments.pop("rope_temperature", 10_000.0),
        offset=arguments.pop("rope_grid_offset", 0.0),
        interleaved=not arguments.pop("rope_rotate_half", False),
        columns_first=arguments.pop("rope_grid_indexing", "ij") == "xy",
    )
    if not arguments.pop("use_rot_pos_emb", False):
        return None
    if kind == "dinov3":
        return replace(rotary, offset=rotary.offset + DINOV3_ROTARY.offset, span=DINOV3_ROTARY.span, centred=True)
    if kind != "cat" or (reference and len(set(pair(reference))) > 1):
        refuse(f"the setting rope_type={kind!r} with ref_feat_shape={reference!r}")
    return replace(rotary, span=pair(reference)[0] if reference else None)


def _swin(arguments: Arguments, size: Size) -> SwinSpec:
    spec = SwinSpec(**_pop_fields(arguments, SWIN_FIELDS))
    stages = len(spec.depths)
    requested = arguments.pop("window_size")
    if not isinstance(requested, list | tuple) or len(requested) == 2:  # one size for all stages
        requested = [requested] * stages
    windows = []
    for window, stage in zip(map(pair, requested[:stages]), spec.stages, strict=True):
        # timm shrinks a window that is larger than the stage's feature map.
        rows = min(window[0], math.ceil(size[0] / stage.stride))
        columns = min(window[1], math.ceil(size[1] / stage.stride))
        if rows != columns:
            refuse(f"a window of {rows}x{columns}")
        windows.append(rows)
    spec = replace(spec, heads=spec.heads[:stages], windows=tuple(windows))
    return swin_v2(spec, arguments.pop("pretrained_window_sizes", ())) if arguments.pop("cosine", False) else spec
