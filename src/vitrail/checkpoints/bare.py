"""A file of weights with no configuration. Its names give the layout, and `--arch` gives what its shapes cannot."""

import logging
import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from vitrail.catalog import MODELS, RESNET, SWIN
from vitrail.checkpoints import timm, torchvision, transformers
from vitrail.checkpoints.labels import with_classes
from vitrail.checkpoints.tables import Shapes, Tensors, refuse
from vitrail.checkpoints.timm import architectures
from vitrail.checkpoints.timm.names import OLD_SWIN
from vitrail.errors import UsageError, VitrailError
from vitrail.spec import BackboneSpec, ResNetSpec, Spec, SwinSpec, ViTSpec

log = logging.getLogger(__name__)

Convert = Callable[[Tensors, Spec], Tensors]

# A part of a tensor's name that gives away the layout and the family.
_LAYOUTS: dict[str, tuple[str, type]] = {
    r"conv_proj\.": ("torchvision", ViTSpec),
    r"features\.1\.0\.attn\.": ("torchvision", SwinSpec),
    r"(\w+\.)?embeddings\.cls_token": ("transformers", ViTSpec),
    r"(swin\.)?encoder\.layers\.0\.blocks\.": ("transformers", SwinSpec),
    r"(resnet\.)?embedder\.embedder\.": ("transformers", ResNetSpec),
    r"cls_token": ("timm", ViTSpec),
    r"layers\.0\.blocks\.0\.attn\.": ("timm", SwinSpec),
    r"layer1\.0\.conv1\.": ("timm", ResNetSpec),
}
_UNSUPPORTED = {
    r".*(cpb_mlp|continuous_position_bias_mlp)": "Swin V2",
    r"absolute_pos_embed": "a Swin with absolute positions (ape)",
    r".*\.q_norm\.": "attention with normalised queries and keys (qk-norm)",
    r".*\.mlp\.(w12|fc1_g|weights_in|gate_proj)\.": "SwiGLU",
    r"conv1\.0\.|.*\.downsample\.2\.": "ResNet-D",
    r"layer1\.0\.se\.": "a ResNet with squeeze and excitation",
    r"attn_pool\.": "attention pooling",
    r"patch_embed\.backbone\.": "a ViT on a ResNet",
    r"blocks\.0\.attn\.q_bias": "BEiT or EVA",
    r"(heads\.)?pre_logits\.": "a hidden layer in the head",
}
_POSITION_RESIZE: dict[str, Any] = {
    "transformers": "bicubic",
    "timm": "bicubic_antialiased",
    "torchvision": "bicubic_aligned",
}
_THIRD_STAGE = re.compile(r"(layers\.2\.blocks|features\.5|layer3)\.\d+")
_HEAD = re.compile(r"(head|head\.fc|heads|heads\.head|fc|classifier|classifier\.1|cls_classifier)\.weight")
_POSITIONS = re.compile(r".*(pos_embed|pos_embedding|position_embeddings)")


def recognise(shapes: Shapes, arch: str | None, recorded: str | None) -> tuple[Spec, Convert]:
    """The model that these tensors make, and how to convert them. `recorded` is the file's own word for `arch`."""
    layout, family = _layout(shapes)
    named = _named(arch or recorded or "")
    if arch and not named:
        raise UsageError(
            f"the architecture {arch} is not supported: give a name from `vitrail models`, timm or torchvision"
        )
    spec = named or _by_shapes(shapes, layout, family)
    if not isinstance(spec.backbone, family):
        raise VitrailError(f"it holds a {family.__name__.removesuffix('Spec')}, which {arch or recorded} is not")
    spec = _fitted(_in_layout(spec, layout, shapes), shapes)
    rule = spec.preprocess
    log.info("the file gives no preprocessing: taking size %s, mean %s, std %s", rule.size, rule.mean, rule.std)
    stored = next((shape[0] for name, shape in shapes.items() if _HEAD.fullmatch(name)), 0)
    spec = with_classes(replace(spec, head=None), 1000 if stored else 0, stored=stored)
    if layout == "transformers":
        return spec, transformers.layout(family.__name__.removesuffix("Spec").lower()).convert
    return spec, timm.convert if layout == "timm" else torchvision.convert


def _has(shapes: Shapes, pattern: str) -> bool:
    return any(map(re.compile(pattern).match, shapes))


def _layout(shapes: Shapes) -> tuple[str, type]:
    for pattern, what in _UNSUPPORTED.items():
        if _has(shapes, pattern):
            refuse(what)
    for pattern, layout in _LAYOUTS.items():
        if _has(shapes, pattern):
            return layout
    raise VitrailError(f"its tensors are not those of a ViT, a Swin or a ResNet: {', '.join(list(shapes)[:3])}, ...")


def _named(name: str) -> Spec | None:
    name = name.strip().lower()
    ours = MODELS[name].spec if name in MODELS else None
    return torchvision.ARCHITECTURES.get(name) or architectures.named(name) or ours


def _by_shapes(shapes: Shapes, layout: str, family: type) -> Spec:
    """The published Swin or ResNet of this width and depth. A ViT's shapes do not tell its number of heads."""
    if family is not ViTSpec and layout != "transformers":
        depth = len({match[0] for match in map(_THIRD_STAGE.match, shapes) if match})
        if family is SwinSpec:
            features = shapes["norm.weight"][0]
            published = {
                f"swin_{size}_patch4_window7_224": (spec.depths[2], spec.features) for size, spec in SWIN.items()
            }
        else:
            features = 2048 if "layer1.0.conv3.weight" in shapes else 512
            published = {f"resnet{layers}": (spec.depths[2], spec.features) for layers, spec in RESNET.items()}
        for name, traits in published.items():
            if traits == (depth, features) and (found := architectures.named(name)):
                return found
    example = {ViTSpec: "vit_base or deit_small", SwinSpec: "swin_tiny"}.get(family, "resnet50")
    raise UsageError(f"the file does not say which architecture it holds: add --arch with a name such as {example}")


def _in_layout(spec: Spec, layout: str, shapes: Shapes) -> Spec:
    """Follow the library that wrote the file in what weights do not reveal: epsilon, interpolation, cropping."""
    backbone, rule = spec.backbone, spec.preprocess
    if isinstance(backbone, ViTSpec):
        eps = 1e-12 if layout == "transformers" and not backbone.layer_scale else max(backbone.eps, 1e-6)
        backbone = replace(backbone, eps=eps, position_resize=_POSITION_RESIZE[layout])
    if layout == "torchvision":
        rule = torchvision.usual_preprocess(backbone).at(rule.size)
    elif layout == "timm" and rule.size == (224, 224) and (rule.fit == "squash" or OLD_SWIN in shapes):
        rule = replace(rule, fit="crop", crop_fraction=0.875 if OLD_SWIN in shapes else 0.9, filter="bicubic")
    return replace(spec, backbone=backbone, preprocess=rule)


def _fitted(spec: Spec, shapes: Shapes) -> Spec:
    """Take from the shapes what fine-tuning changes under the same name: resolution, windows and pooling."""
    backbone: BackboneSpec = spec.backbone
    side = None
    if isinstance(backbone, ViTSpec):
        positions = next((shape[-2] for name, shape in shapes.items() if _POSITIONS.fullmatch(name)), 1)
        rows = math.isqrt(positions)
        if (rows, rows) != backbone.grid:
            backbone, side = replace(backbone, grid=(rows, rows)), rows * backbone.patch
        if "fc_norm.weight" in shapes:
            backbone = replace(backbone, pooling="mean_then_norm")
        elif backbone.layer_scale and "classifier.weight" in shapes:
            backbone = replace(backbone, pooling="class_and_mean")
    elif isinstance(backbone, SwinSpec):
        windows = architectures.swin_windows(shapes)
        if len(windows) == len(backbone.windows) and windows != backbone.windows:
            backbone, side = replace(backbone, windows=windows), windows[-1] * backbone.pyramid[-1][0]
    rule = architectures.at_side(spec.preprocess, side) if side else spec.preprocess
    return replace(spec, backbone=backbone, preprocess=rule)
