"""The settings that all model types share: activations, labels and the image processor."""

import logging
import re
from dataclasses import replace
from typing import Any, Literal

from vitrail.catalog import CLIP_MEAN, CLIP_STD, HALF
from vitrail.checkpoints.labels import stored_classes, with_classifier
from vitrail.checkpoints.tables import Config, Shapes, pair, refuse
from vitrail.spec import Activation, BackboneSpec, Preprocess, Size, Spec
from vitrail.spec.preprocess import IMAGENET_MEAN, IMAGENET_STD

log = logging.getLogger(__name__)

_ACTIVATIONS: dict[str, Activation] = {
    "gelu": "gelu",
    "gelu_python": "gelu",
    "gelu_new": "gelu_tanh",
    "gelu_fast": "gelu_tanh",
    "gelu_pytorch_tanh": "gelu_tanh",
    "quick_gelu": "quick_gelu",
    "relu": "relu",
    "silu": "silu",
    "swish": "silu",
}
_FILTERS: dict[int, Literal["bilinear", "bicubic"]] = {2: "bilinear", 3: "bicubic"}  # by Pillow's numbers

# The default settings of each image processor.
_VIT = {"size": 224, "resample": 2, "image_mean": HALF, "image_std": HALF}
_CROP = {"resample": 3, "do_center_crop": True, "crop_size": 224}
_CLIP = _VIT | _CROP | {"default_to_square": False, "image_mean": CLIP_MEAN, "image_std": CLIP_STD}
_IMAGENET = {"image_mean": IMAGENET_MEAN, "image_std": IMAGENET_STD}
_PROCESSORS: dict[str, dict[str, Any]] = {
    "ViT": _VIT,
    "DeiT": _VIT | _CROP | {"size": 256},
    "Bit": _CLIP,
    "CLIP": _CLIP,
    "Siglip": _VIT | {"resample": 3},
    "DINOv3ViT": _VIT | _IMAGENET,
    "Beit": _VIT | {"resample": 3, "crop_size": 224},
    "ConvNext": _VIT | {"size": 384, "resample": 3, "default_to_square": False, "crop_pct": 0.875},
    "Detr": _VIT | _IMAGENET | {"size": 800, "max_size": 1333, "default_to_square": False, "do_pad": True},
}


def activation(name: str) -> Activation:
    return _ACTIVATIONS.get(name) or refuse(f"the activation {name}")


def labels(config: Config) -> tuple[str, ...]:
    """The class names by index. transformers does not save its default ones, LABEL_0 and LABEL_1."""
    names = config.get("id2label") or {str(index): f"LABEL_{index}" for index in range(config.get("num_labels", 2))}
    count = max(map(int, names), default=-1) + 1
    return tuple(str(names.get(str(index), index)) for index in range(count))


def has_classifier(config: Config, shapes: Shapes) -> bool:
    """The weights decide, or the configuration if they have not been downloaded."""
    return stored_classes(shapes) > 0 if shapes else "ForImageClassification" in str(config.get("architectures"))


def classifier(backbone: BackboneSpec, preprocess: Preprocess, config: Config, shapes: Shapes) -> Spec:
    """A backbone with the linear head that the checkpoint has, if any."""
    names = labels(config) if has_classifier(config, {}) or has_classifier(config, shapes) else ()
    spec = Spec(backbone=backbone, preprocess=preprocess)
    return with_classifier(spec, shapes, len(names), names, config.get("problem_type"))


def preprocess(processor: Config, default_kind: str, fallback: Preprocess) -> Preprocess:
    """Translate an image processor's settings.

    `default_kind` is the processor's class if the settings name none. `fallback` is used if there are no settings.
    """
    if not processor:
        log.warning("the checkpoint has no preprocessor_config.json: using its architecture's usual preprocessing")
        return fallback
    class_name = processor.get("image_processor_type") or processor.get("feature_extractor_type") or default_kind
    kind = re.sub("(ImageProcessor|FeatureExtractor).*", "", class_name)
    defaults = _PROCESSORS.get(kind) or refuse(f"the image processor {class_name}")
    settings = defaults | {name: value for name, value in processor.items() if value is not None}
    result = Preprocess(
        filter=_FILTERS.get(settings["resample"]) or refuse(f"the resampling filter {settings['resample']}"),
        mean=_per_channel(settings, "image_mean", identity=0.0),
        std=_per_channel(settings, "image_std", identity=1.0),
    )
    result = _with_resizing(result, settings, kind)
    if settings.get("do_pad") and "pad_size" in settings:
        result = _with_padding(result, _height_width(settings["pad_size"]))
    return result


def _per_channel(settings: Config, name: str, identity: float) -> Any:
    """A mean or a standard deviation, for pixels from 0 to 1. It is `identity` if the processor does not normalise."""
    scale = 255 * settings.get("rescale_factor", 1 / 255) if settings.get("do_rescale", True) else 255
    values = settings[name] if settings.get("do_normalize", True) else identity
    return tuple(value / scale for value in (values if isinstance(values, list | tuple) else [values]))


def _with_resizing(base: Preprocess, settings: Config, kind: str) -> Preprocess:
    crop = _height_width(settings["crop_size"]) if settings.get("do_center_crop") else None
    if not settings.get("do_resize", True):
        return refuse("cropping without resizing") if crop else replace(base, size=None)
    size = settings["size"]
    if isinstance(size, int) and not settings.get("default_to_square", True):
        size = {"shortest_edge": size, "longest_edge": settings.get("max_size")}
    limits = size if isinstance(size, dict) else {}
    short = limits.get("shortest_edge")
    if short and kind == "ConvNext":  # it crops only below 384 pixels, and `size` is the size after the crop
        if short >= 384:
            return replace(base, size=(short, short))
        crop = (short, short)
        short = int(short / settings["crop_pct"])
    if crop:
        resized = (short, short) if short else _height_width(size)
        if crop[0] > resized[0] or crop[0] * resized[1] != crop[1] * resized[0]:
            refuse(f"resizing to {resized} and then cropping {crop}")
        fraction = crop[0] / resized[0]
        return replace(base, size=crop, fit="crop" if short else "squash", crop_fraction=fraction, crop_offset="floor")
    if short:
        return replace(base, size=(short, limits.get("longest_edge") or 4 * short), fit="sides")
    if limits.get("max_height"):
        return replace(base, size=(limits["max_height"], limits["max_width"]), fit="inside", round_down=True)
    return replace(base, size=_height_width(size))


def _with_padding(base: Preprocess, padded: Size) -> Preprocess:
    """The model sees the padding, with no mask, as it does in transformers' example of fine-tuning a detector."""
    if base.size != padded or (base.fit == "sides" and padded[0] != padded[1]):
        refuse(f"a pad_size of {padded[0]}x{padded[1]} that is not also the size to resize to")
    return base if base.fixed_size else replace(base, fit="pad")


def _height_width(size: Any) -> Size:
    return (size["height"], size["width"]) if isinstance(size, dict) else pair(size)
