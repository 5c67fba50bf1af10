"""timm's config.json."""

from typing import Literal

from vitrail.checkpoints.channels import with_stored_channels
from vitrail.checkpoints.labels import with_classifier
from vitrail.checkpoints.tables import Config, Shapes, pair, refuse
from vitrail.checkpoints.timm.architectures import backbone, named, with_stored_norm
from vitrail.spec import Preprocess, Spec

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
    arguments["img_size"] = arguments.get("img_size") or preprocess.size
    if shapes and not config["architecture"].startswith(("swin", "resnet")):  # a name does not always tell
        arguments["init_values"] = 1.0 if shapes.keys() & {"blocks.0.ls1.gamma", "blocks.0.gamma_1"} else None
    arguments.setdefault("in_chans", (settings.get("input_size") or [3])[0])
    spec = Spec(backbone=with_stored_norm(backbone(config["architecture"], arguments), shapes), preprocess=preprocess)
    spec = with_stored_channels(spec, shapes)
    classes = settings.get("num_classes", 1000)
    return with_classifier(spec, shapes, classes, _labels(settings), config.get("problem_type"))


def _preprocess(settings: Config, usual: Preprocess) -> Preprocess:
    crop_mode = settings.get("crop_mode", "center")
    interpolation = settings.get("interpolation", usual.filter)
    if interpolation not in ("bilinear", "bicubic"):
        refuse(f"the interpolation {interpolation}")
    size = settings["input_size"][1:] if settings.get("input_size") else usual.size
    return Preprocess(
        size=pair(size),
        fit=CROP_MODES.get(crop_mode) or refuse(f"the crop mode {crop_mode}"),
        crop_fraction=settings.get("crop_pct") or usual.crop_fraction,
        filter=interpolation,
        mean=tuple(settings.get("mean", usual.mean)),
        std=tuple(settings.get("std", usual.std)),
        pixel_range=tuple(settings["pixel_range"]) if settings.get("pixel_range") else None,  # vitrail's exports add it
        channel_ranges=tuple(map(tuple, settings.get("channel_ranges", ()))),
    )


def _labels(settings: Config) -> list[str]:
    names = settings.get("label_names") or settings.get("labels") or []
    if isinstance(names, dict):
        names = [names.get(str(index), index) for index in range(settings["num_classes"])]
    descriptions = settings.get("label_descriptions") or {}
    return [str(descriptions.get(name, name)) for name in names]
