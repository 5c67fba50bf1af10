"""The short names: what each one is, where its weights come from, and what its publisher reports."""

import math
from dataclasses import dataclass, replace

from vitrail.spec import (
    BackboneSpec,
    ClassifierSpec,
    CLIPSpec,
    DETRSpec,
    MAESpec,
    Preprocess,
    ResNetSpec,
    Spec,
    SwinSpec,
    ViTSpec,
)
from vitrail.spec.backbones import RotarySpec

DEFAULT = "swin_tiny"
DEFAULT_FOR_LABELS = "siglip_base"  # for labels that the user writes, where no model is named

HALF = (0.5, 0.5, 0.5)  # as both mean and standard deviation, it maps pixels to the range -1 to 1
CLIP_MEAN = (0.48145466, 0.4578275, 0.40821073)
CLIP_STD = (0.26862954, 0.26130258, 0.27577711)

# Each patch's centre on a side that runs from -1 to 1, in whole turns.
DINOV3_ROTARY = RotarySpec(base=100.0, offset=0.5, span=4 * math.pi, centred=True)

VIT = {
    "tiny": ViTSpec(width=192, heads=3),
    "small": ViTSpec(width=384, heads=6),
    "medium": ViTSpec(width=512, heads=8),
    "base": ViTSpec(),
    "large": ViTSpec(width=1024, depth=24, heads=16),
    "huge": ViTSpec(width=1280, depth=32, heads=16, patch=14, grid=(16, 16)),
}
SWIN = {
    "tiny": SwinSpec(),
    "small": SwinSpec(depths=(2, 2, 18, 2)),
    "base": SwinSpec(width=128, depths=(2, 2, 18, 2), heads=(4, 8, 16, 32)),
    "large": SwinSpec(width=192, depths=(2, 2, 18, 2), heads=(6, 12, 24, 48)),
}
RESNET = {
    "18": ResNetSpec(depths=(2, 2, 2, 2), bottleneck=False),
    "26": ResNetSpec(depths=(2, 2, 2, 2)),
    "34": ResNetSpec(bottleneck=False),
    "50": ResNetSpec(),
    "101": ResNetSpec(depths=(3, 4, 23, 3)),
    "152": ResNetSpec(depths=(3, 8, 36, 3)),
}


@dataclass(frozen=True)
class Entry:
    spec: Spec  # its labels are numbers: the names come with the weights
    parameters: float  # in millions
    gmacs: float  # of the backbone, for one picture at the size in `spec`
    source: str | None = None  # a Hugging Face repository; None for a preset to train from scratch
    licence: str | None = None
    top1: float | None = None  # on ImageNet, as published, in percent


def numbered(classes: int) -> tuple[str, ...]:
    """Labels for classes that have no names."""
    return tuple(map(str, range(classes)))


def _classifier(backbone: BackboneSpec, preprocess: Preprocess, labels: tuple[str, ...] = numbered(1000)) -> Spec:
    return Spec(backbone=backbone, head=ClassifierSpec(), preprocess=preprocess, labels=labels)


def _micro(backbone: BackboneSpec) -> Spec:
    return _classifier(backbone, Preprocess(size=(32, 32)), numbered(10))


def _deit(size: str, distilled: bool, parameters: float, gmacs: float, top1: float) -> Entry:
    spec = _classifier(replace(VIT[size], distilled=distilled), _CROP)
    variant = f"{size}_distilled" if distilled else size
    return Entry(spec, parameters, gmacs, f"timm/deit_{variant}_patch16_224.fb_in1k", _APACHE, top1)


def _vit(size: str, parameters: float, gmacs: float, top1: float) -> Entry:
    source = f"timm/vit_{size}_patch16_224.augreg_in21k_ft_in1k"
    return Entry(_classifier(VIT[size], _CROP_HALF), parameters, gmacs, source, _APACHE, top1)


def _swin(size: str, tag: str, parameters: float, gmacs: float, top1: float) -> Entry:
    source = f"timm/swin_{size}_patch4_window7_224.{tag}"
    return Entry(_classifier(SWIN[size], _CROP), parameters, gmacs, source, "MIT", top1)


def _resnet(layers: str, parameters: float, gmacs: float, top1: float) -> Entry:
    spec = _classifier(RESNET[layers], replace(_CROP, crop_fraction=0.95))
    return Entry(spec, parameters, gmacs, f"timm/resnet{layers}.a1_in1k", _APACHE, top1)


def _dinov2(size: str, parameters: float, gmacs: float) -> Entry:
    backbone = replace(VIT[size], patch=14, grid=(37, 37), layer_scale=True, position_resize="bicubic")
    spec = Spec(backbone=backbone, preprocess=Preprocess(fit="crop", crop_fraction=0.875, crop_offset="floor"))
    return Entry(spec, parameters, gmacs, f"facebook/dinov2-{size}", _APACHE)


_APACHE = "Apache-2.0"
_CROP = Preprocess(fit="crop", crop_fraction=0.9)
_CROP_HALF = replace(_CROP, mean=HALF, std=HALF)
_MICRO_VIT = ViTSpec(width=96, depth=6, heads=3, mlp_ratio=2.0, patch=4, grid=(8, 8))
_MICRO_SWIN = SwinSpec(width=32, depths=(2, 2, 2), heads=(1, 2, 4), windows=(4, 4, 4), patch=2)
_TRANSFORMERS_VIT = ViTSpec(eps=1e-12, position_resize="bicubic")
_VIT_BASE = _classifier(_TRANSFORMERS_VIT, Preprocess(filter="bilinear", mean=HALF, std=HALF))
_VIT_HUGE = Spec(backbone=VIT["huge"], preprocess=_CROP_HALF)
_SWIN_TINY = _classifier(SWIN["tiny"], Preprocess())
_MAE = Spec(backbone=_TRANSFORMERS_VIT, head=MAESpec(), preprocess=Preprocess(filter="bilinear"))
_CLIP = Spec(
    backbone=replace(_TRANSFORMERS_VIT, eps=1e-5, activation="quick_gelu", patch_bias=False, norm_before_blocks=True),
    head=CLIPSpec(),
    preprocess=Preprocess(fit="crop", crop_offset="floor", mean=CLIP_MEAN, std=CLIP_STD),
)
_SIGLIP = Spec(
    backbone=ViTSpec(activation="gelu_tanh", class_token=False, pooling="attention", position_resize="bicubic"),
    head=CLIPSpec(
        features=768,
        width=768,
        heads=12,
        eps=1e-6,
        activation="gelu_tanh",
        vocabulary=32000,
        context=64,
        causal=False,
        image_projection=False,
        text_bias=True,
        sigmoid=True,
    ),
    preprocess=Preprocess(mean=HALF, std=HALF),
)
_DETR = Spec(
    backbone=RESNET["50"],
    head=DETRSpec(),
    preprocess=Preprocess(size=(800, 1333), fit="sides", filter="bilinear"),
    labels=numbered(91),
)

# The numbers in each row are the parameters, the GMACs and the top-1 of `Entry`.
MODELS = {
    "vit_tiny": _vit("tiny", 5.7, 1.25, 75.5),
    "vit_small": _vit("small", 22.1, 4.6, 81.4),
    "vit_base": Entry(_VIT_BASE, 86.6, 17.6, "google/vit-base-patch16-224", _APACHE),
    "vit_large": _vit("large", 304.3, 61.6, 85.9),
    "vit_huge": Entry(_VIT_HUGE, 630.8, 167.3, "timm/vit_huge_patch14_224.orig_in21k", _APACHE),
    "deit_tiny": _deit("tiny", False, 5.7, 1.25, 72.2),
    "deit_tiny_distilled": _deit("tiny", True, 5.9, 1.26, 74.5),
    "deit_small": _deit("small", False, 22.1, 4.6, 79.9),
    "deit_small_distilled": _deit("small", True, 22.4, 4.62, 81.2),
    "deit_base": _deit("base", False, 86.6, 17.6, 81.8),
    "deit_base_distilled": _deit("base", True, 87.3, 17.7, 83.4),
    "swin_tiny": Entry(_SWIN_TINY, 28.3, 4.49, "microsoft/swin-tiny-patch4-window7-224", _APACHE, 81.2),
    "swin_small": _swin("small", "ms_in1k", 49.6, 8.74, 83.2),
    "swin_base": _swin("base", "ms_in1k", 87.8, 15.4, 83.5),
    "swin_large": _swin("large", "ms_in22k_ft_in1k", 196.5, 34.5, 86.3),
    "dinov2_small": _dinov2("small", 22.1, 6.12),
    "dinov2_base": _dinov2("base", 86.6, 23.2),
    "resnet18": _resnet("18", 11.7, 1.81, 71.5),
    "resnet50": _resnet("50", 25.6, 4.09, 80.4),
    "mae_base": Entry(_MAE, 111.9, 17.6, "facebook/vit-mae-base", "CC-BY-NC-4.0"),
    "clip_base": Entry(_CLIP, 149.6, 17.6, "openai/clip-vit-base-patch16", "MIT"),
    "siglip_base": Entry(_SIGLIP, 203.2, 17.7, "google/siglip-base-patch16-224", _APACHE),
    "detr_resnet50": Entry(_DETR, 41.6, 87.3, "facebook/detr-resnet-50", _APACHE),
    "hybrid_tiny": Entry(_classifier(replace(VIT["tiny"], stem="conv"), _CROP), 5.8, 1.33),
    "hybrid_small": Entry(_classifier(replace(VIT["small"], stem="conv"), _CROP), 22.8, 5.0),
    "vit_micro": Entry(_micro(_MICRO_VIT), 0.46, 0.034),
    "deit_micro": Entry(_micro(replace(_MICRO_VIT, distilled=True)), 0.46, 0.034),
    "hybrid_micro": Entry(_micro(replace(_MICRO_VIT, stem="conv")), 0.51, 0.037),
    "swin_micro": Entry(_micro(_MICRO_SWIN), 0.57, 0.021),
    "resnet_micro": Entry(_micro(ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False, small_stem=True)), 4.9, 0.063),
}
