"""A folder that `timm.create_model("local-dir:...", pretrained=True)` loads."""

import json
import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save

from vitrail.checkpoints import Checkpoint
from vitrail.checkpoints.repository import CONFIG
from vitrail.checkpoints.timm.config import CROP_MODES
from vitrail.checkpoints.timm.writing import cannot_hold, restore, timm_model
from vitrail.checkpoints.weights import SAFETENSORS
from vitrail.engines.graph import Graph, check_close, probe
from vitrail.errors import VitrailError
from vitrail.export.placing import exporting
from vitrail.nn import Backbone
from vitrail.registry import task_of
from vitrail.seals import PRODUCER
from vitrail.spec import Spec, SwinSpec, ViTSpec

log = logging.getLogger(__name__)


def write(checkpoint: Checkpoint, path: Path) -> None:
    spec = checkpoint.spec
    config = _config(spec)
    if not find_spec("timm"):
        raise VitrailError("the export is checked by loading it with timm, which is not installed: pip install timm")
    import timm

    if spec.preprocess.channel_ranges:
        log.warning('timm cannot scale channels: bring each of "channel_ranges" in config.json onto 0 to 1 first.')
    if pixel_range := spec.preprocess.pixel_range:
        log.warning("timm cannot scale deep pixels: bring %g to %g onto 0 to 255 before it reads them.", *pixel_range)
    with exporting(checkpoint, [path / SAFETENSORS, path / CONFIG], folder=path) as drafts:
        module = checkpoint.module()
        assert isinstance(module, Backbone)
        size = config["pretrained_cfg"]["input_size"][1:]
        pixels = probe(size, 2, spec.preprocess.channels)
        expected = Graph(module, spec.preprocess).answer(pixels)
        # timm would resize a ViT's positions in another way.
        variant = spec.backbone.at_size(size) if isinstance(spec.backbone, ViTSpec) else spec.backbone
        (drafts / CONFIG).write_text(json.dumps(config, indent=1))
        (drafts / SAFETENSORS).write_bytes(save(restore(module.weights_for(variant), variant)))
        with torch.random.fork_rng(devices=[]):
            twin = timm.create_model(f"local-dir:{drafts}", pretrained=True)
        check_close(Graph(twin, spec.preprocess).answer(pixels), expected, 1e-3, "the timm export")


def _config(spec: Spec) -> dict[str, Any]:
    backbone = spec.backbone
    preprocess = spec.preprocess
    if not task_of(spec).is_plain_backbone:
        cannot_hold(f"a model whose task is to {spec.task}")
    if spec.approximate:
        cannot_hold("int8 layers" if spec.int8 else "a model that merges tokens or answers in two passes")
    mode = next((mode for mode, fit in CROP_MODES.items() if fit == preprocess.fit), None)
    if not preprocess.size or not mode:
        cannot_hold("pictures that are padded or keep their own shape")
    architecture, arguments = timm_model(backbone, preprocess.size, has_head=spec.head is not None)
    match backbone:  # timm replaces `first_conv` and `classifier` when it is asked for other channels or classes
        case ViTSpec():
            heads = ["head", "head_dist"] if backbone.distilled else "head"
            is_fixed = not arguments.get("dynamic_img_size")
            settings = {"first_conv": "patch_embed.proj", "classifier": heads, "fixed_input_size": is_fixed}
        case SwinSpec():
            settings = {"first_conv": "patch_embed.proj", "classifier": "head.fc", "fixed_input_size": True}
        case _:
            settings = {"first_conv": "conv1", "classifier": "fc", "fixed_input_size": False}
    classes = len(spec.labels) if spec.head else 0
    return {
        "exported_by": PRODUCER,
        "architecture": architecture,
        "model_args": arguments,
        "num_classes": classes,
        "num_features": backbone.stages[-1].width,
        "label_names": spec.labels[:classes],
        **({"problem_type": "multi_label_classification"} if spec.multi_label else {}),
        **({"pixel_range": preprocess.pixel_range} if preprocess.pixel_range else {}),
        **({"channel_ranges": preprocess.channel_ranges} if preprocess.channel_ranges else {}),
        "pretrained_cfg": {
            "input_size": [preprocess.channels, *preprocess.size],
            "interpolation": preprocess.filter,
            "crop_pct": preprocess.crop_fraction,
            "crop_mode": mode,
            "mean": preprocess.mean,
            "std": preprocess.std,
            "num_classes": classes,
            **settings,
        },
    }
