"""timm's config.json."""

from dataclasses import replace
from typing import Literal

from vitrail.checkpoints.labels import with_classifier
from vitrail.checkpoints.tables import Config, Shapes, pair, refuse
from vitrail.checkpoints.timm.architectures import named, with_arguments
from vitrail.spec import Preprocess, Spec, ViTSpec

CROP_MODES: dict[str, Literal["crop", "squash"]] = {"center": "crop", "squash": "squash"}


def describe(config: Config, shapes: Shapes) -> Spec:
    usual = named(config["architecture"]) or refuse(f"the architecture {config['architecture']}")
    settings = {**config.get("pretrained_cfg", {}), **config}  # older files have these settings at the top level
    arguments = dict(config.get("model_args") or {})
    if "global_pool" in config:
        arguments.setdefault("global_pool", config["global_pool"])
    if "natively QuickGELU" in str(settings.get("notes")):
        arguments.setdefault("act_layer", "quick_gelu")
    preprocess = _preprocess(settings, usual.preprocess)
    if "img_size" in arguments and settings.get("fixed_input_size"):
        preprocess = preprocess.at(pair(arguments["img_size"]))
    backbone = with_arguments(usual.backbone, arguments, pair(arguments.get("img_size") or preprocess.size))
    if isinstance(backbone, ViTSpec) and backbone.pooling == "mean_then_norm" and "norm.weight" in shapes:
        backbone = replace(backbone, pooling="mean")
    spec = Spec(backbone=backbone, preprocess=preprocess)
    classes = settings.get("num_classes", 1000)
    return with_classifier(spec, shapes, classes, _labels(settings), config.get("problem_type"))


def _preprocess(settings: Config, usual: Preprocess) -> Preprocess:
    crop_mode = settings.get("crop_mode", "center")
    interpolation = settings.get("interpolation", usual.filter)
    if interpolation not in ("bilinear", "bicubic"):
        refuse(f"the interpolation {interpolation}")
    channels, *size = settings.get("input_size") or (3, *pair(usual.size))
    if channels != 3:
        refuse(f"an input of {channels} channels")
    return Preprocess(
        size=pair(size),
        fit=CROP_MODES.get(crop_mode) or refuse(f"the crop mode {crop_mode}"),
        crop_fraction=settings.get("crop_pct") or usual.crop_fraction,
        filter=interpolation,
        mean=tuple(settings.get("mean", usual.mean)),
        std=tuple(settings.get("std", usual.std)),
        pixel_range=tuple(settings["pixel_range"]) if settings.get("pixel_range") else None,  # vitrail's exports add it
    )


def _labels(settings: Config) -> list[str]:
    names = settings.get("label_names") or settings.get("labels") or []
    if isinstance(names, dict):
        names = [names.get(str(index), index) for index in range(settings["num_classes"])]
    descriptions = settings.get("label_descriptions") or {}
    return [str(descriptions.get(name, name)) for name in names]
