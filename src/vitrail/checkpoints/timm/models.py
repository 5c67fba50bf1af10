"""What a timm model's name means, as the arguments that timm gives to its constructor.

The name's size gives the width and depth. Then each rule that matches the name adds its arguments, later rules over
earlier ones. Arguments have the names of timm's `VisionTransformer` or, where only that has them, of its `Eva`.
"""

import re
from typing import Any

from vitrail.catalog import CLIP_MEAN, CLIP_STD, HALF, RESNET, SWIN, VIT
from vitrail.spec import Preprocess
from vitrail.spec.preprocess import IMAGENET_MEAN, IMAGENET_STD

Arguments = dict[str, Any]

# The width, the depth, the heads and the MLP's ratio, for the sizes that the catalog lacks.
_SIZES = {
    "xsmall": (256, 10, 4, 4.0),
    "wee": (256, 14, 4, 5.0),
    "little": (320, 14, 5, 5.6),
    "small_plus": (384, 12, 6, 4.0),
    "mediumd": (512, 20, 8, 4.0),
    "betwixt": (640, 12, 10, 4.0),
    "so150m": (896, 18, 14, 2.572),
    "so150m2": (832, 21, 13, 34 / 13),
    "intern300m": (1024, 24, 16, 4.0),
    "so400m": (1152, 27, 16, 3.7362),
    "huge_plus": (1280, 32, 20, 4.0),
    "giant": (1408, 40, 16, 48 / 11),
    "giantopt": (1536, 40, 16, 4.0),
    "gigantic": (1664, 48, 16, 64 / 13),
    "enormous": (1792, 64, 16, 60 / 7),
    "1b": (2048, 24, 16, 2.75),
    "5b": (2432, 56, 32, 4.0),
    "3b": (3072, 24, 24, 2.6667),
    "7b": (4096, 40, 32, 2.0),
}
_FAMILY = "vit|deit|deit3|flexivit|eva|eva02|beit|beitv2|beit3|aimv2|vit_pe_core|vit_pe_lang|vit_pe_spatial"
_WORD = (
    r"patch\d+|reg\d+|\d+|distilled|plus|miil|rpn|gap|clip|quickgelu|siglip|rope|ape"
    r"|dinov2|dinov3|qkvb|tipsv2|radio_v[34]|lingbot|sapiens2"
)
_VIT_NAME = re.compile(
    rf"({_FAMILY})_(?P<size>{'|'.join(sorted([*VIT, *_SIZES], key=len, reverse=True))})(_({_WORD}))*"
)
_SWIN_NAME = re.compile(rf"(swin|swin_s3|swinv2)_(?P<size>{'|'.join(SWIN)})(_patch4)?(_window(\d+to)?\d+)?_(\d+to)?\d+")
# The numbers in a name, and the arguments that they are.
_NUMBERS = {
    r"_patch(\d+)": "patch_size",
    r"_reg(\d+)": "reg_tokens",
    r"_window(?:\d+to)?(\d+)": "window_size",
    r"(?:_|\dto)(\d{3,})(?:_miil)?$": "img_size",
}

_MEAN = {"global_pool": "avg"}
_NO_CLASS_TOKEN = {"class_token": False, **_MEAN}
_LAYER_SCALE = {"init_values": 1.0}
_SWIGLU = {"swiglu_mlp": True}
_ROTARY = {"use_rot_pos_emb": True}
_NO_TABLE = {"use_abs_pos_emb": False}

# timm passes `eps`, `mlp_halved`, `norm` and a few others as classes, which a config.json cannot name.
_RULES: dict[str, Arguments] = {
    # ViT, DeiT and CLIP
    "^deit3": _LAYER_SCALE,
    "_distilled": {"distilled": True},
    "^flexivit": {"patch_size": 16, "img_size": 240},
    r"^vit_base_patch\d+_plus": {"embed_dim": 896, "num_heads": 14},
    "^vit.*_clip": {"pre_norm": True, "eps": 1e-5},
    "_quickgelu": {"act_layer": "quick_gelu"},
    "_rpn": {**_NO_CLASS_TOKEN, "use_post_norm": True},
    "_intern300m": {**_LAYER_SCALE, "final_norm": False},
    # SigLIP, and other models without a class token
    "_siglip": {"class_token": False, "global_pool": "map"},
    "_gap": {**_NO_CLASS_TOKEN, "fc_norm": False},
    r"_reg\d_gap": {**_LAYER_SCALE, "fc_norm": None},
    "_medium_patch16_gap": _LAYER_SCALE,
    "^vit_base_patch16_gap": {"num_heads": 16},
    "_so150m_": {"init_values": None, "fc_norm": False},
    "(patch32|giantopt_patch16|so400m_patch16)_siglip|large_patch16_siglip.*_512": {"act_layer": "gelu_tanh"},
    # DINOv2 and its like
    "_dinov2": {**_LAYER_SCALE, "img_size": 518},
    "_tipsv2": {**_LAYER_SCALE, "img_size": 448},
    "_radio": {"final_norm": False, "reg_tokens": 7, "img_size": 512},
    "_radio_v4": {"reg_tokens": 9},
    "_(base|large)_.*_radio": _LAYER_SCALE,
    "_giant_.*_(dinov2|tipsv2|radio|lingbot|sapiens2)": {"embed_dim": 1536, "num_heads": 24, "mlp_ratio": 4.0},
    "_giant_.*_(dinov2|tipsv2)": {**_SWIGLU, "mlp_ratio": 5.33334, "mlp_halved": True},
    # DINOv3 and its like
    "_(dinov3|lingbot|sapiens2)": {
        **_ROTARY,
        **_NO_TABLE,
        **_LAYER_SCALE,
        "rope_type": "dinov3",
        "rope_temperature": 100.0,
        "rope_rotate_half": True,
        "reg_tokens": 4,
        "fc_norm": False,
        "eps": 1e-5,
    },
    "_dinov3": {**_MEAN, "img_size": 256},
    "_(plus|7b)_.*_dinov3": {**_SWIGLU, "swiglu_align_to": 8},
    "_7b_": {"swiglu_align_to": 64},
    "_lingbot": {"img_size": 512},
    "_giant_.*_lingbot": {**_SWIGLU, "swiglu_align_to": 8, "mlp_ratio": 8 / 3},
    "_sapiens2": {
        **_SWIGLU,
        "norm_layer": "rmsnorm",
        "qk_norm": True,
        "attn_only_layer_scale": True,
        "reg_tokens": 8,
        "img_size": (1024, 768),
    },
    # Other models with rotary positions
    "_rope": {**_ROTARY, **_NO_TABLE, **_LAYER_SCALE},
    "_rope_ape": {"use_abs_pos_emb": True},
    r"_rope(_ape)?_\d": {"rope_grid_indexing": "xy", "rope_temperature": 100.0},
    "_rope_reg": {"ref_feat_shape": 16},
    # EVA and BEiT
    "^(eva|beit)(?!.*_clip)": _MEAN,
    "^eva02(?!_enormous)": {**_ROTARY, **_SWIGLU, "mlp_ratio": 8 / 3, "ref_feat_shape": 16},
    "^eva02_(base|large)": {"scale_mlp_norm": True},
    "^eva02_(base|large).*_clip": {"scale_attn_norm": True},
    "^eva02_enormous": {"use_post_norm": True},
    "^beit(v2)?_": {**_NO_TABLE, **_LAYER_SCALE, "use_rel_pos_bias": True},
    "^beit3": {"scale_attn_norm": True, "scale_mlp_norm": True, "eps": 1e-5},
    # AIMv2
    "^aimv2": {**_NO_CLASS_TOKEN, **_SWIGLU, "fc_norm": False, "norm": "rms", "eps": 1e-5, "patch_norm": True},
    "^aimv2_large": {"num_heads": 8, "mlp_ratio": 2.75},
    "^aimv2_huge": {"embed_dim": 1536, "depth": 24, "num_heads": 12, "mlp_ratio": 2.6667},
    # The Perception Encoder
    "^vit_pe": {**_ROTARY, "rope_grid_indexing": "xy", "rope_grid_offset": 1.0, "pre_norm": True, "eps": 1e-5},
    "^vit_pe_core": {"global_pool": "map", "attn_pool_num_heads": 8, "attn_pool_mlp_ratio": 4.0},
    "^vit_pe_(lang|spatial)": {**_MEAN, "fc_norm": False, "use_post_transformer_norm": False},
    "^vit_pe_(lang|spatial_gigantic)": _LAYER_SCALE,
    "^vit_pe_.*_gigantic": {
        "embed_dim": 1536,
        "depth": 50,
        "mlp_ratio": 35 / 6,
        "class_token": False,
        "rope_grid_offset": 0.0,
    },
    "^vit_pe_lang_large": {"depth": 23},
    "^vit_pe_lang_gigantic": {"depth": 47},
    # Swin
    "^swin_s3": {"window_size": (7, 7, 14, 7)},
    "^swin_s3_small": {"window_size": (14, 14, 14, 7)},
    "^swin_s3_base": {"embed_dim": 96, "depths": (2, 2, 30, 2), "num_heads": (3, 6, 12, 24)},
    "^swinv2": {"cosine": True},
    "^swinv2.*_window12to": {"pretrained_window_sizes": (12, 12, 12, 6)},
}
# The models that timm builds with its class `Eva`, whose attention pooling also reads the prefix tokens.
_EVA_CLASS = "^vit_pe|^eva(02|_giant)|_(rope|dinov3|lingbot|sapiens2)"

# The mean and the standard deviation that most of a family's checkpoints expect. The first match counts.
_NORMALISATION = {
    "_clip|^eva|^aimv2|_radio": (CLIP_MEAN, CLIP_STD),
    "_miil|_tipsv2": ((0.0, 0.0, 0.0), (1.0, 1.0, 1.0)),
    "^(deit|swin|resnet|beitv2|beit3)|_(dinov|lingbot|sapiens2|intern)": (IMAGENET_MEAN, IMAGENET_STD),
    r"_rope(_ape)?_\d|(huge|giant)_patch\d+_gap": (IMAGENET_MEAN, IMAGENET_STD),
    "": (HALF, HALF),
}


def arguments_of(name: str) -> Arguments | None:
    """The arguments for a name such as vit_small_patch16_384, or None if it is not understood."""
    arguments: Arguments
    if name.startswith("resnet") and (resnet := RESNET.get(name.removeprefix("resnet"))):
        return {"layers": resnet.depths, "bottleneck": resnet.bottleneck, "img_size": 224}
    if match := _SWIN_NAME.fullmatch(name):
        swin = SWIN[match["size"]]
        arguments = {"embed_dim": swin.width, "depths": swin.depths, "num_heads": swin.heads}
    elif match := _VIT_NAME.fullmatch(name):
        vit = VIT.get(match["size"])
        width, depth, heads, ratio = (vit.width, vit.depth, vit.heads, vit.mlp_ratio) if vit else _SIZES[match["size"]]
        is_eva = bool(re.search(_EVA_CLASS, name))
        arguments = {"embed_dim": width, "depth": depth, "num_heads": heads, "mlp_ratio": ratio, "eva": is_eva}
    else:
        return None
    for pattern, argument in _NUMBERS.items():
        if number := re.search(pattern, name):
            arguments[argument] = int(number[1])
    for pattern, added in _RULES.items():
        if re.search(pattern, name):
            arguments |= added
    if not {"img_size", "window_size" if name.startswith("swin") else "patch_size"} <= arguments.keys():
        return None
    if name.startswith("vit_pe"):
        arguments["ref_feat_shape"] = arguments["img_size"] // arguments["patch_size"]
    return arguments


def usual_preprocess(name: str) -> Preprocess:
    """How the checkpoints of an architecture usually read images, but for their size."""
    mean, std = next(values for pattern, values in _NORMALISATION.items() if re.search(pattern, name))
    if name.startswith("resnet"):
        return Preprocess(fit="crop", crop_fraction=0.875, filter="bilinear")
    has_no_margin = re.search("^(aimv2|beit3|vit_pe)|_dinov3", name)
    return Preprocess(fit="crop", crop_fraction=1.0 if has_no_margin else 0.9, mean=mean, std=std)
