"""What timm's model names and constructor arguments mean."""

import math
import re
from dataclasses import replace
from typing import Any

from vitrail.catalog import CLIP_MEAN, CLIP_STD, HALF, RESNET, SWIN, VIT
from vitrail.checkpoints.tables import Config, Shapes, pair, refuse, require
from vitrail.spec import Activation, BackboneSpec, Preprocess, Size, Spec, SwinSpec, ViTSpec

ACTIVATIONS: tuple[Activation, ...] = ("gelu", "gelu_tanh", "quick_gelu", "relu")  # timm has the same names
NORMS = {"layernorm": 1e-6}
VIT_FIELDS = {"embed_dim": "width", "depth": "depth", "num_heads": "heads", "mlp_ratio": "mlp_ratio"}
SWIN_FIELDS = {"embed_dim": "width", "depths": "depths", "num_heads": "heads", "mlp_ratio": "mlp_ratio"}

_VIT_NAME = re.compile(
    rf"(?P<family>vit|deit|deit3)_(?P<size>{'|'.join(VIT)})(?P<distilled>_distilled)?_patch(?P<patch>\d+)"
    r"(?P<clip>_clip(?P<quick>_quickgelu)?)?(_reg(?P<registers>4)(?=_dinov2))?_(?P<side>\d+|dinov2)"
)
_SWIN_NAME = re.compile(rf"swin_({'|'.join(SWIN)})_patch4_window(\d+)_(\d+)")

# Arguments that change nothing at the model's own size, or whose effect shows in the tensors.
_HARMLESS = re.compile(
    r"num_classes|img_size|dynamic_img_(size|pad)|strict_img_size|.*drop.*_rate|weight_init|fix_init|zero_init_last"
    r"|qkv_bias|no_embed_class"
)
_NEUTRAL = {
    **dict.fromkeys(["qk_norm", "scale_attn_norm", "scale_mlp_norm", "pool_include_prefix", "always_partition"], False),
    **dict.fromkeys(["class_token", "final_norm", "proj_bias"], True),
    "in_chans": 3,
    "pos_embed": "learn",
    "output_stride": 32,
}


def named(name: str) -> Spec | None:
    """The backbone and usual preprocessing of a timm model such as vit_small_patch16_384, if it is supported."""
    name, crop = name.partition(".")[0], Preprocess(fit="crop", crop_fraction=0.9)
    if name.startswith("resnet") and (resnet := RESNET.get(name.removeprefix("resnet"))):
        return Spec(backbone=resnet, preprocess=replace(crop, crop_fraction=0.875, filter="bilinear"))
    if match := _SWIN_NAME.fullmatch(name):
        return Spec(
            backbone=replace(SWIN[match[1]], windows=(int(match[2]),) * 4), preprocess=at_side(crop, int(match[3]))
        )
    if not (match := _VIT_NAME.fullmatch(name)):
        return None
    dinov2, clip, patch = match["side"] == "dinov2", bool(match["clip"]), int(match["patch"])
    side = 518 if dinov2 else int(match["side"])
    backbone = replace(
        VIT[match["size"]],
        patch=patch,
        grid=(side // patch, side // patch),
        eps=1e-5 if clip else 1e-6,
        activation="quick_gelu" if match["quick"] else "gelu",
        patch_bias=not clip,
        norm_before_blocks=clip,
        layer_scale=dinov2 or match["family"] == "deit3",
        distilled=bool(match["distilled"]),
        registers=int(match["registers"] or 0),
    )
    if clip:
        crop = replace(crop, mean=CLIP_MEAN, std=CLIP_STD)
    elif match["family"] == "vit" and not dinov2:
        crop = replace(crop, mean=HALF, std=HALF)
    return Spec(backbone=backbone, preprocess=at_side(crop, side))


def with_arguments(backbone: BackboneSpec, arguments: Config, size: Size) -> BackboneSpec:
    """The backbone that timm builds for pictures of `size`, given these constructor arguments."""
    require(arguments, **_NEUTRAL)
    left = {name: value for name, value in arguments.items() if name not in _NEUTRAL and not _HARMLESS.fullmatch(name)}
    if isinstance(backbone, ViTSpec):
        backbone = _vit(backbone, left, size)
    else:
        require(left, global_pool="avg")
        left.pop("global_pool", None)
        if isinstance(backbone, SwinSpec):
            backbone = _swin(backbone, left, size)
        else:
            backbone = replace(backbone, depths=tuple(left.pop("layers", backbone.depths)))
    for name, value in left.items():
        refuse(f"the setting {name}={value!r}")
    return backbone


def swin_windows(shapes: Shapes) -> tuple[int, ...]:
    """The side of each stage's windows, from the length of its bias table."""
    tables = (shapes.get(f"layers.{stage}.blocks.0.attn.relative_position_bias_table") for stage in range(8))
    return tuple((math.isqrt(table[0]) + 1) // 2 for table in tables if table)


def at_side(crop: Preprocess, side: int) -> Preprocess:
    """Models tuned at a high resolution see the whole picture."""
    return replace(crop, size=(side, side), crop_fraction=crop.crop_fraction if side <= 256 else 1.0)


def _take(arguments: dict[str, Any], fields: dict[str, str]) -> dict[str, Any]:
    taken = {field: arguments.pop(name) for name, field in fields.items() if name in arguments}
    if "patch_size" in arguments:
        taken["patch"], other = pair(arguments.pop("patch_size"))
        if other != taken["patch"]:
            refuse("a patch that is not square")
    return {field: tuple(value) if isinstance(value, list) else value for field, value in taken.items()}


def _vit(spec: ViTSpec, arguments: dict[str, Any], size: Size) -> ViTSpec:
    spec = replace(spec, **_take(arguments, VIT_FIELDS | {"reg_tokens": "registers", "pre_norm": "norm_before_blocks"}))
    if arguments.get("act_layer") in ACTIVATIONS:
        spec = replace(spec, activation=arguments.pop("act_layer"))
    if arguments.get("norm_layer") in NORMS:
        spec = replace(spec, eps=NORMS[arguments.pop("norm_layer")])
    pool, fc_norm = arguments.pop("global_pool", "token"), arguments.pop("fc_norm", None)
    if pool == "avg":
        spec = replace(spec, pooling="mean" if fc_norm is False else "mean_then_norm")
    elif pool not in ("token", ""):
        refuse(f"the pooling {pool}")
    return replace(
        spec,
        grid=(size[0] // spec.patch, size[1] // spec.patch),
        patch_bias=not spec.norm_before_blocks,
        layer_scale=bool(arguments.pop("init_values", spec.layer_scale)),
    )


def _swin(spec: SwinSpec, arguments: dict[str, Any], size: Size) -> SwinSpec:
    spec = replace(spec, **_take(arguments, SWIN_FIELDS))
    stages, asked = len(spec.depths), arguments.pop("window_size", spec.windows[0])
    sides = asked if isinstance(asked, list) and len(asked) != 2 else [asked] * stages
    windows = []
    for side, (stride, _) in zip(sides, spec.pyramid, strict=True):
        rows, columns = (min(window, -(-length // stride)) for window, length in zip(pair(side), size, strict=True))
        windows.append(rows if rows == columns else refuse(f"a window of {rows}x{columns}"))
    return replace(spec, heads=spec.heads[:stages], windows=tuple(windows))
