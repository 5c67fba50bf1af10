"""What every model type reads alike: activations, labels and the image processor."""

import logging
import re
from dataclasses import replace
from typing import Any, Literal

from vitrail.catalog import CLIP_MEAN, CLIP_STD, HALF
from vitrail.checkpoints.labels import configured_head, with_classes
from vitrail.checkpoints.tables import Config, Shapes, pair, refuse
from vitrail.spec import Activation, BackboneSpec, Preprocess, Size, Spec
from vitrail.spec.preprocess import IMAGENET_MEAN, IMAGENET_STD

log = logging.getLogger(__name__)

HEADS = ("classifier.weight", "classifier.1.weight", "cls_classifier.weight")

_ACTIVATIONS: dict[str, Activation] = {
    "gelu": "gelu",
    "gelu_python": "gelu",
    "gelu_new": "gelu_tanh",
    "gelu_fast": "gelu_tanh",
    "gelu_pytorch_tanh": "gelu_tanh",
    "quick_gelu": "quick_gelu",
    "relu": "relu",
}
_FILTERS: dict[int, Literal["bilinear", "bicubic"]] = {2: "bilinear", 3: "bicubic"}

# What each image processor does where its file is silent.
_VIT = {"size": 224, "resample": 2, "image_mean": HALF, "image_std": HALF}
_CROP = {"resample": 3, "do_center_crop": True, "crop_size": 224}
_CLIP = _VIT | _CROP | {"default_to_square": False, "image_mean": CLIP_MEAN, "image_std": CLIP_STD}
_IMAGENET = {"image_mean": IMAGENET_MEAN, "image_std": IMAGENET_STD}
_PROCESSORS: dict[str, dict[str, Any]] = {
    "ViT": _VIT,
    "DeiT": _VIT | _CROP | {"size": 256},
    "Bit": _CLIP,
    "CLIP": _CLIP,
    "ConvNext": _VIT | {"size": 384, "resample": 3, "default_to_square": False, "crop_pct": 0.875},
    "Detr": _VIT | _IMAGENET | {"size": 800, "max_size": 1333, "default_to_square": False},
}


def activation(name: str) -> Activation:
    return _ACTIVATIONS.get(name) or refuse(f"the activation {name}")


def labels(config: Config) -> tuple[str, ...]:
    """The names by index. The library leaves them out of the file where they are its own two defaults."""
    names = config.get("id2label") or {str(index): f"LABEL_{index}" for index in range(config.get("num_labels", 2))}
    return tuple(str(names.get(str(index), index)) for index in range(max(map(int, names), default=-1) + 1))


def is_classifier(config: Config, shapes: Shapes) -> bool:
    if shapes:
        return any(head in shapes for head in HEADS)
    return any("ForImageClassification" in name for name in config.get("architectures") or ())


def classifier(backbone: BackboneSpec, preprocess: Preprocess, config: Config, shapes: Shapes) -> Spec:
    """A backbone with the linear head that the checkpoint has, if any."""
    names = labels(config) if is_classifier(config, {}) or is_classifier(config, shapes) else ()
    stored = next((shapes[head][0] for head in HEADS if head in shapes), 0) if shapes else None
    if stored and config.get("problem_type") == "regression":
        refuse("a head for regression")
    spec = Spec(backbone=backbone, head=configured_head(config), preprocess=preprocess)
    return with_classes(spec, len(names), names, stored)


def preprocess(processor: Config, usual: str, published: Preprocess) -> Preprocess:
    """The rule that an image processor's settings give.

    `usual` is the kind of processor where they name none, and `published` the rule where there are no settings at all.
    """
    if not processor:
        log.warning("the checkpoint has no preprocessor_config.json: preparing pictures as its published kin do")
        return published
    named = processor.get("image_processor_type") or processor.get("feature_extractor_type") or usual
    kind = re.sub("(ImageProcessor|FeatureExtractor).*", "", named)
    defaults = _PROCESSORS.get(kind) or refuse(f"the image processor {named}")
    settings = defaults | {name: value for name, value in processor.items() if value is not None}
    resample = _FILTERS.get(settings["resample"]) or refuse(f"the resampling filter {settings['resample']}")
    mean, std = _channels(settings, "image_mean", 0.0), _channels(settings, "image_std", 1.0)
    return _geometry(Preprocess(filter=resample, mean=mean, std=std), settings, kind)


def _channels(settings: Config, name: str, neutral: float) -> tuple[float, float, float]:
    """A mean or a deviation, for pixels that run from 0 to 1."""
    scale = 255 * settings.get("rescale_factor", 1 / 255) if settings.get("do_rescale", True) else 255
    values = settings[name] if settings.get("do_normalize", True) else neutral
    red, green, blue = values if isinstance(values, list | tuple) else [values] * 3
    return red / scale, green / scale, blue / scale


def _geometry(rule: Preprocess, settings: Config, kind: str) -> Preprocess:
    size, crop = settings["size"], _sides(settings["crop_size"]) if settings.get("do_center_crop") else None
    if isinstance(size, int) and not settings.get("default_to_square", True):
        size = {"shortest_edge": size, "longest_edge": settings.get("max_size")}
    short = size.get("shortest_edge") if isinstance(size, dict) else None
    if not settings.get("do_resize", True):
        return refuse("cropping without resizing") if crop else replace(rule, size=None)
    if short and kind == "ConvNext":
        if short >= 384:
            return replace(rule, size=(short, short))
        short, crop = int(short / settings["crop_pct"]), (short, short)
    if not crop:
        if short:
            return replace(rule, size=(short, size.get("longest_edge") or 4 * short), fit="sides")
        return replace(rule, size=_sides(size))
    resized = (short, short) if short else _sides(size)
    if crop[0] > resized[0] or crop[0] * resized[1] != crop[1] * resized[0]:
        refuse(f"resizing to {resized} and then cropping {crop}")
    fraction = crop[0] / resized[0]
    return replace(rule, size=crop, fit="crop" if short else "squash", crop_fraction=fraction, crop_offset="floor")


def _sides(size: Any) -> Size:
    return (size["height"], size["width"]) if isinstance(size, dict) else pair(size)
