"""What timm's model names and constructor arguments mean."""

import math
import re
from dataclasses import replace
from typing import Any, get_args

from vitrail.catalog import CLIP_MEAN, CLIP_STD, HALF, RESNET, SWIN, VIT
from vitrail.checkpoints.tables import Config, Shapes, pair, refuse, require, square_patch
from vitrail.spec import Activation, BackboneSpec, Preprocess, ResNetSpec, Size, Spec, SwinSpec, ViTSpec

# timm's constructor arguments, and the fields of the spec that they set.
VIT_FIELDS = {"embed_dim": "width", "depth": "depth", "num_heads": "heads", "mlp_ratio": "mlp_ratio"}
SWIN_FIELDS = {"embed_dim": "width", "depths": "depths", "num_heads": "heads", "mlp_ratio": "mlp_ratio"}

_VIT_NAME = re.compile(
    rf"(?P<family>vit|deit|deit3)_(?P<size>{'|'.join(VIT)})(?P<distilled>_distilled)?_patch(?P<patch>\d+)"
    r"(?P<clip>_clip(?P<quick>_quickgelu)?)?(_reg(?P<registers>4)(?=_dinov2))?_(?P<side>\d+|dinov2)"
)
_SWIN_NAME = re.compile(rf"swin_(?P<size>{'|'.join(SWIN)})_patch4_window(?P<window>\d+)_(?P<side>\d+)")

# Arguments that change nothing at the model's own size, or whose effect shows in the tensors.
_IGNORED_ARGUMENTS = re.compile(
    r"num_classes|img_size|dynamic_img_(size|pad)|strict_img_size|.*drop.*_rate|weight_init|fix_init|zero_init_last"
    r"|qkv_bias|no_embed_class"
)
# Arguments that are supported only at these values.
_FIXED_ARGUMENTS = {
    **dict.fromkeys(["qk_norm", "scale_attn_norm", "scale_mlp_norm", "pool_include_prefix", "always_partition"], False),
    **dict.fromkeys(["class_token", "final_norm", "proj_bias"], True),
    "in_chans": 3,
    "pos_embed": "learn",
    "output_stride": 32,
}


def named(name: str) -> Spec | None:
    """The backbone and usual preprocessing of a timm model such as vit_small_patch16_384, if it is supported."""
    name = name.partition(".")[0]  # what follows the dot names the weights
    preprocess = Preprocess(fit="crop", crop_fraction=0.9)
    if name.startswith("resnet") and (resnet := RESNET.get(name.removeprefix("resnet"))):
        return Spec(backbone=resnet, preprocess=replace(preprocess, crop_fraction=0.875, filter="bilinear"))
    if match := _SWIN_NAME.fullmatch(name):
        swin = replace(SWIN[match["size"]], windows=(int(match["window"]),) * 4)
        return Spec(backbone=swin, preprocess=at_side(preprocess, int(match["side"])))
    if not (match := _VIT_NAME.fullmatch(name)):
        return None
    is_dinov2 = match["side"] == "dinov2"
    is_clip = bool(match["clip"])
    patch = int(match["patch"])
    side = 518 if is_dinov2 else int(match["side"])
    backbone = replace(
        VIT[match["size"]],
        patch=patch,
        grid=(side // patch, side // patch),
        eps=1e-5 if is_clip else 1e-6,
        activation="quick_gelu" if match["quick"] else "gelu",
        patch_bias=not is_clip,
        norm_before_blocks=is_clip,
        layer_scale=is_dinov2 or match["family"] == "deit3",
        distilled=bool(match["distilled"]),
        registers=int(match["registers"] or 0),
    )
    if is_clip:
        preprocess = replace(preprocess, mean=CLIP_MEAN, std=CLIP_STD)
    elif match["family"] == "vit" and not is_dinov2:
        preprocess = replace(preprocess, mean=HALF, std=HALF)
    return Spec(backbone=backbone, preprocess=at_side(preprocess, side))


def with_arguments(backbone: BackboneSpec, arguments: Config, size: Size) -> BackboneSpec:
    """The backbone that timm builds for images of `size`, given these constructor arguments."""
    require(arguments, **_FIXED_ARGUMENTS)
    # Each argument is removed from `unread` when it is applied, and any that remains is refused.
    unread = {
        name: value
        for name, value in arguments.items()
        if name not in _FIXED_ARGUMENTS and not _IGNORED_ARGUMENTS.fullmatch(name)
    }
    if isinstance(backbone, ViTSpec):
        backbone = _vit(backbone, unread, size)
    elif isinstance(backbone, SwinSpec):
        backbone = _swin(backbone, unread, size)
    elif isinstance(backbone, ResNetSpec):
        backbone = replace(backbone, depths=tuple(unread.pop("layers", backbone.depths)))
    for name, value in unread.items():
        if (name, value) != ("global_pool", "avg"):  # which is how a Swin and a ResNet always pool
            refuse(f"the setting {name}={value!r}")
    return backbone


def swin_windows(shapes: Shapes) -> tuple[int, ...]:
    """The side of each stage's windows. A window of side w has a bias table of (2w - 1)² rows."""
    tables = (shapes.get(f"layers.{stage}.blocks.0.attn.relative_position_bias_table") for stage in range(8))
    return tuple((math.isqrt(table[0]) + 1) // 2 for table in tables if table)


def at_side(preprocess: Preprocess, side: int) -> Preprocess:
    """The preprocessing for a square input of this side. Above 256 pixels, timm's models crop no margin."""
    return replace(preprocess, size=(side, side), crop_fraction=preprocess.crop_fraction if side <= 256 else 1.0)


def _pop_fields(arguments: dict[str, Any], fields: dict[str, str]) -> dict[str, Any]:
    """Remove the patch size and the arguments in `fields`, and return them under the spec's names."""
    values = {field: arguments.pop(name) for name, field in fields.items() if name in arguments}
    if "patch_size" in arguments:
        values["patch"] = square_patch(arguments.pop("patch_size"))
    return {field: tuple(value) if isinstance(value, list) else value for field, value in values.items()}


def _vit(spec: ViTSpec, arguments: dict[str, Any], size: Size) -> ViTSpec:
    fields = VIT_FIELDS | {"reg_tokens": "registers", "pre_norm": "norm_before_blocks"}
    spec = replace(spec, **_pop_fields(arguments, fields))
    if arguments.get("act_layer") in get_args(Activation):  # timm has the same names
        spec = replace(spec, activation=arguments.pop("act_layer"))
    if arguments.get("norm_layer") == "layernorm":
        del arguments["norm_layer"]
        spec = replace(spec, eps=1e-6)
    pooling = arguments.pop("global_pool", "token")
    fc_norm = arguments.pop("fc_norm", None)
    if pooling == "avg":
        spec = replace(spec, pooling="mean" if fc_norm is False else "mean_then_norm")
    elif pooling not in ("token", ""):
        refuse(f"the pooling {pooling}")
    return replace(
        spec,
        grid=(size[0] // spec.patch, size[1] // spec.patch),
        patch_bias=not spec.norm_before_blocks,
        layer_scale=bool(arguments.pop("init_values", spec.layer_scale)),
    )


def _swin(spec: SwinSpec, arguments: dict[str, Any], size: Size) -> SwinSpec:
    spec = replace(spec, **_pop_fields(arguments, SWIN_FIELDS))
    stages = len(spec.depths)
    requested = arguments.pop("window_size", spec.windows[0])
    if not isinstance(requested, list) or len(requested) == 2:  # one size for all stages
        requested = [requested] * stages
    windows = []
    for window, stage in zip(map(pair, requested), spec.stages, strict=True):
        # timm shrinks a window that is larger than the stage's feature map.
        rows = min(window[0], math.ceil(size[0] / stage.stride))
        columns = min(window[1], math.ceil(size[1] / stage.stride))
        if rows != columns:
            refuse(f"a window of {rows}x{columns}")
        windows.append(rows)
    return replace(spec, heads=spec.heads[:stages], windows=tuple(windows))
