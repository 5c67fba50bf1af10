"""A folder that `timm.create_model("local-dir:...", pretrained=True)` loads."""

import json
import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

import torch
from safetensors.torch import save

from vitrail.checkpoints import Checkpoint
from vitrail.checkpoints.timm.architectures import SWIN_FIELDS, VIT_FIELDS
from vitrail.checkpoints.timm.config import CROP_MODES
from vitrail.checkpoints.timm.names import restore
from vitrail.engines.graph import Graph, check_close, probe
from vitrail.errors import UsageError, VitrailError
from vitrail.export.placing import exporting
from vitrail.nn.positions import Positions
from vitrail.registry import task_of
from vitrail.seals import PRODUCER
from vitrail.spec import ResNetSpec, Size, Spec, SwinSpec, ViTSpec

log = logging.getLogger(__name__)

Arguments = dict[str, Any]

_CONFIG = "config.json"
_WEIGHTS = "model.safetensors"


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
    with exporting(checkpoint, [path / _WEIGHTS, path / _CONFIG], folder=path) as drafts:
        graph = Graph(checkpoint.module(), spec.preprocess)
        size = config["pretrained_cfg"]["input_size"][1:]
        pixels = probe(size, 2, spec.preprocess.channels)
        expected = graph.answer(pixels)
        for part in graph.modules():
            if isinstance(part, Positions):  # timm would resize them in another way
                part.table.data = part.at(spec.backbone.grid_at(size)).contiguous()
        (drafts / _CONFIG).write_text(json.dumps(config, indent=1))
        (drafts / _WEIGHTS).write_bytes(save(restore(graph.module.state_dict(), spec.backbone)))
        with torch.random.fork_rng(devices=[]):
            twin = timm.create_model(f"local-dir:{drafts}", pretrained=True)
        check_close(Graph(twin, spec.preprocess).answer(pixels), expected, 1e-3, "the timm export")


def _cannot_hold(what: str) -> NoReturn:
    raise UsageError(f"timm cannot hold {what}: use --format onnx or openvino")


def _config(spec: Spec) -> dict[str, Any]:
    backbone = spec.backbone
    rule = spec.preprocess
    if not task_of(spec).is_plain_backbone:
        _cannot_hold(f"a model whose task is to {spec.task}")
    if spec.approximate:
        _cannot_hold("int8 layers" if spec.int8 else "a model that merges tokens or answers in two passes")
    mode = next((mode for mode, fit in CROP_MODES.items() if fit == rule.fit), None)
    if not rule.size or not mode:
        _cannot_hold("pictures that are padded or keep their own shape")
    match backbone:  # timm replaces `first_conv` and `classifier` when it is asked for other channels or classes
        case ViTSpec():
            architecture, arguments = _vit(backbone, rule.size, has_head=spec.head is not None)
            heads = ["head", "head_dist"] if backbone.distilled else "head"
            settings = {"first_conv": "patch_embed.proj", "classifier": heads, "fixed_input_size": False}
        case SwinSpec():
            architecture, arguments = _swin(backbone, rule.size)
            settings = {"first_conv": "patch_embed.proj", "classifier": "head.fc", "fixed_input_size": True}
        case ResNetSpec():
            architecture, arguments = _resnet(backbone)
            settings = {"first_conv": "conv1", "classifier": "fc", "fixed_input_size": False}
        case _:
            _cannot_hold(f"a {backbone.family}")
    classes = len(spec.labels) if spec.head else 0
    return {
        "exported_by": PRODUCER,
        "architecture": architecture,
        "model_args": arguments,
        "num_classes": classes,
        "num_features": backbone.stages[-1].width,
        "label_names": spec.labels[:classes],
        **({"problem_type": "multi_label_classification"} if spec.multi_label else {}),
        **({"pixel_range": rule.pixel_range} if rule.pixel_range else {}),
        **({"channel_ranges": rule.channel_ranges} if rule.channel_ranges else {}),
        "pretrained_cfg": {
            "input_size": [rule.channels, *rule.size],
            "interpolation": rule.filter,
            "crop_pct": rule.crop_fraction,
            "crop_mode": mode,
            "mean": rule.mean,
            "std": rule.std,
            "num_classes": classes,
            **settings,
        },
    }


def _vit(spec: ViTSpec, size: Size, has_head: bool) -> tuple[str, Arguments]:
    if spec.stem == "conv":
        _cannot_hold("a hybrid's convolutional stem")
    if spec.pooling == "class_and_mean":
        _cannot_hold("a head that reads the class token beside the mean of the patches (pooling class_and_mean)")
    if spec.patch_bias == spec.norm_before_blocks:
        _cannot_hold("a ViT with both or neither of a patch bias and a norm before the blocks")
    if spec.distilled and (spec.registers or spec.pooling != "class" or not has_head):
        _cannot_hold("a distillation token without its two heads, or beside registers")
    # Epsilon comes only with the name: 1e-5 with CLIP's, else 1e-6. That stands in for 1e-12 if the check agrees.
    plain = "deit_base_distilled_patch16_224" if spec.distilled else "vit_base_patch16_224"
    return "vit_base_patch16_clip_224" if spec.eps > 5e-6 and not spec.distilled else plain, {
        **{name: getattr(spec, field) for name, field in VIT_FIELDS.items()},
        "patch_size": spec.patch,
        "img_size": [-(-side // spec.patch) * spec.patch for side in size],
        "dynamic_img_size": True,
        "dynamic_img_pad": True,
        "act_layer": spec.activation,
        "pre_norm": spec.norm_before_blocks,
        "init_values": 1.0 if spec.layer_scale else None,
        "reg_tokens": spec.registers,
        "global_pool": "token" if spec.pooling == "class" else "avg",
        "fc_norm": spec.pooling == "mean_then_norm",
    }


def _swin(spec: SwinSpec, size: Size) -> tuple[str, Arguments]:
    for stage, window in zip(spec.stages, spec.windows, strict=True):
        if any(side % (stage.stride * window) for side in size):  # timm pads after the shift, and shrinks its windows
            _cannot_hold(f"a Swin at {size[0]}x{size[1]}, where windows of {window} leave a remainder")
    return "swin_tiny_patch4_window7_224", {
        **{name: getattr(spec, field) for name, field in SWIN_FIELDS.items()},
        "patch_size": spec.patch,
        "img_size": size,
        "window_size": spec.windows if len(set(spec.windows)) > 1 else spec.windows[0],
    }


def _resnet(spec: ResNetSpec) -> tuple[str, Arguments]:
    if spec.small_stem:
        _cannot_hold("a ResNet with the stem for small pictures")
    return "resnet50" if spec.bottleneck else "resnet18", {"layers": spec.depths}
