"""A file of weights with no configuration. Its names give the layout, and `--arch` gives what its shapes cannot."""

import logging
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from vitrail.catalog import MODELS, RESNET, SWIN
from vitrail.checkpoints import timm, torchvision, transformers
from vitrail.checkpoints.channels import with_stored_channels
from vitrail.checkpoints.labels import stored_classes, with_classifier
from vitrail.checkpoints.tables import Convert, Shapes, Tensors, pair, refuse
from vitrail.checkpoints.timm import architectures
from vitrail.checkpoints.timm.names import ORIGINAL_SWIN_TENSOR
from vitrail.errors import UsageError, VitrailError
from vitrail.spec import ResNetSpec, Spec, SwinSpec, ViTSpec

log = logging.getLogger(__name__)

# The start of a tensor's name that identifies the library and the family.
_LAYOUTS: dict[str, tuple[str, type]] = {
    r"conv_proj\.": ("torchvision", ViTSpec),
    r"features\.1\.0\.attn\.": ("torchvision", SwinSpec),
    r"((vit|deit|dinov2|dinov2_with_registers)\.)?embeddings\.cls_token": ("transformers", ViTSpec),
    r"(swin\.)?encoder\.layers\.0\.blocks\.0\.attention\.": ("transformers", SwinSpec),
    r"(resnet\.)?embedder\.embedder\.": ("transformers", ResNetSpec),
    r"cls_token|reg_token|pos_embed$": ("timm", ViTSpec),
    r"layers\.0\.blocks\.0\.attn\.": ("timm", SwinSpec),
    r"layer1\.0\.conv1\.": ("timm", ResNetSpec),
}
_UNSUPPORTED = {
    r"features\..*\.cpb_mlp": "torchvision's Swin V2",
    r".*(continuous_position_bias_mlp|lambda_1|head\.probe|patch_embeddings\.weight)": (
        "transformers' Swin V2, BEiT, SigLIP or DINOv3 without its config.json"
    ),
    r"absolute_pos_embed": "a Swin with absolute positions (ape)",
    r"rope\.freqs": "a ViT with learned rotary frequencies",
    r"conv1\.0\.|.*\.downsample\.2\.": "ResNet-D",
    r"layer1\.0\.se\.": "a ResNet with squeeze and excitation",
    r"patch_embed\.backbone\.": "a ViT on a ResNet",
    r"(heads\.)?pre_logits\.": "a hidden layer in the head",
}
_POSITION_RESIZE: dict[str, Any] = {
    "transformers": "bicubic",
    "timm": "bicubic_antialiased",
    "torchvision": "bicubic_aligned",
}
_EXAMPLES: dict[type, str] = {ViTSpec: "vit_base or deit_small", SwinSpec: "swin_tiny", ResNetSpec: "resnet50"}
_ONLY_FOR_TRAINING = re.compile(r"\w*(criterion|loss|teacher)\w*\.")
_THIRD_STAGE_BLOCK = re.compile(r"(layers\.2\.blocks|features\.5|layer3)\.\d+")
_POSITIONS = ("pos_embed", "pos_embedding", "position_embeddings")


def recognise(shapes: Shapes, arch: str | None, recorded_arch: str | None) -> tuple[Spec, Convert]:
    """The model that these tensors make, and how to convert them. `recorded_arch` is the name that the file gives."""
    names, library, family = _find_network(shapes)
    shapes = {name: shapes[stored_name] for name, stored_name in names.items()}
    named = _spec_by_name(arch or recorded_arch or "")
    if arch and not named:
        raise UsageError(
            f"the architecture {arch} is not supported: give a name from `vitrail models`, timm or torchvision"
        )
    spec = named or _spec_by_shapes(shapes, library, family)
    family_name = family.__name__.removesuffix("Spec")
    if not isinstance(spec.backbone, family):
        raise VitrailError(f"it holds a {family_name}, which {arch or recorded_arch} is not")
    spec = _with_library_defaults(spec, library, shapes)
    spec = with_stored_channels(_with_stored_geometry(spec, shapes), shapes)
    spec = with_classifier(spec, shapes, stated_classes=1000 if stored_classes(shapes) else 0)
    usual = spec.preprocess
    log.info("the file gives no preprocessing: taking size %s, mean %s, std %s", usual.size, usual.mean, usual.std)
    reader = {"timm": timm, "torchvision": torchvision}.get(library) or transformers.reader_for(family_name.lower())

    def convert(tensors: Tensors, spec: Spec) -> Tensors:
        return reader.convert({name: tensors[stored_name] for name, stored_name in names.items()}, spec)

    return spec, convert


def _find_network(shapes: Shapes) -> tuple[dict[str, str], str, type]:
    """The network's tensors (their own names -> their names in the file), its library and its family.

    A training module, such as Lightning's, stores the network under a prefix, beside its loss, metrics and copies.
    """
    layouts = _layouts_by_prefix(shapes)
    if not layouts:
        _refuse_unsupported(shapes)
        raise VitrailError(
            f"its tensors are not those of a ViT, a Swin or a ResNet: {', '.join(list(shapes)[:3])}, ..."
        )
    prefix = _choose_prefix(list(layouts))
    names = {name.removeprefix(prefix): name for name in shapes if name.startswith(prefix)}
    names = {name: stored_name for name, stored_name in names.items() if not _ONLY_FOR_TRAINING.match(name)}
    _refuse_unsupported(names)
    left_out = sorted(set(shapes) - set(names.values()))
    for name in left_out:
        is_layer = name.endswith("weight") and len(shapes[name]) > 1
        if is_layer and not name.startswith(tuple(layouts)) and not _ONLY_FOR_TRAINING.match(name):
            raise VitrailError(
                f"it has a layer ({name}) outside the network under {prefix}*, and does not say how they are joined: "
                "save the network's own state_dict()"
            )
    if left_out:
        modules = sorted({name.partition(".")[0] for name in left_out})
        log.warning("left out tensors that are not part of the network %s*, from: %s", prefix, ", ".join(modules))
    return names, *layouts[prefix]


def _layouts_by_prefix(names: Iterable[str]) -> dict[str, tuple[str, type]]:
    """The library and the family of each network among these tensors. One inside another is not listed."""
    found: dict[str, tuple[str, type]] = {}
    for name in names:
        for pattern, layout in _LAYOUTS.items():
            if match := re.search(rf"(?<![^.]){pattern}", name):  # at the start or after a dot
                found.setdefault(name[: match.start()], layout)
                break
    return {prefix: layout for prefix, layout in found.items() if not prefix.startswith(tuple(found.keys() - {prefix}))}


def _choose_prefix(prefixes: list[str]) -> str:
    """Of several networks, take the averaged one, or else the one that is called the model."""
    averaged = [prefix for prefix in prefixes if "ema" in re.split(r"[._]", prefix)]
    models = [prefix for prefix in prefixes if prefix.startswith("model.")]
    for candidates in (prefixes, averaged, models):
        if len(candidates) == 1:
            return candidates[0]
    raise VitrailError(f"it holds several networks ({'*, '.join(prefixes)}*): save the state_dict() of the one to use")


def _refuse_unsupported(names: Iterable[str]) -> None:
    for pattern, feature in _UNSUPPORTED.items():
        if any(re.match(pattern, name) for name in names):
            refuse(feature)


def _spec_by_name(name: str) -> Spec | None:
    name = name.strip().lower()
    in_catalog = MODELS[name].spec if name in MODELS else None
    return torchvision.ARCHITECTURES.get(name) or architectures.named(name) or in_catalog


def _spec_by_shapes(shapes: Shapes, library: str, family: type) -> Spec:
    """The published Swin or ResNet of this width and depth. A ViT's shapes do not tell its number of heads."""
    is_swin_v2 = any(".cpb_mlp." in name for name in shapes)  # whose shapes do not tell its windows
    if family is not ViTSpec and library != "transformers" and not is_swin_v2:
        depth = len({match[0] for match in map(_THIRD_STAGE_BLOCK.match, shapes) if match})
        published: dict[str, SwinSpec | ResNetSpec]
        if family is SwinSpec:
            features = shapes["norm.weight"][0]
            published = {f"swin_{size}_patch4_window7_224": backbone for size, backbone in SWIN.items()}
        else:
            features = 2048 if "layer1.0.conv3.weight" in shapes else 512
            published = {f"resnet{layers}": backbone for layers, backbone in RESNET.items()}
        for name, backbone in published.items():
            if backbone.depths[2] == depth and backbone.features == features and (spec := architectures.named(name)):
                return spec
    example = "swinv2_tiny_window8_256" if is_swin_v2 else _EXAMPLES[family]
    raise UsageError(f"the file does not say which architecture it holds: add --arch with a name like {example}")


def _with_library_defaults(spec: Spec, library: str, shapes: Shapes) -> Spec:
    """Take what the weights do not show from the library that wrote them: epsilon, interpolation and cropping."""
    backbone = spec.backbone
    if isinstance(backbone, ViTSpec):
        eps = 1e-12 if library == "transformers" and not backbone.layer_scale else max(backbone.eps, 1e-6)
        backbone = replace(backbone, eps=eps, position_resize=_POSITION_RESIZE[library])
    preprocess = spec.preprocess
    original_swin = ORIGINAL_SWIN_TENSOR in shapes
    if library == "torchvision":
        preprocess = torchvision.usual_preprocess(backbone).at(preprocess.size)
    elif library == "timm" and preprocess.size == (224, 224) and (preprocess.fit == "squash" or original_swin):
        preprocess = replace(preprocess, fit="crop", crop_fraction=0.875 if original_swin else 0.9, filter="bicubic")
    return replace(spec, backbone=backbone, preprocess=preprocess)


def _with_stored_geometry(spec: Spec, shapes: Shapes) -> Spec:
    """Take from the shapes what fine-tuning can change under the same name: resolution, windows and pooling."""
    backbone = spec.backbone
    preprocess = spec.preprocess
    if isinstance(backbone, ViTSpec):
        rows = _stored_rows(shapes)
        if rows and (rows, rows) != backbone.grid:
            backbone = replace(backbone, grid=(rows, rows))
            preprocess = architectures.at_size(preprocess, pair(rows * backbone.patch))
        if "fc_norm.weight" in shapes:
            backbone = replace(backbone, pooling="mean_then_norm")
        elif backbone.layer_scale and "classifier.weight" in shapes:  # transformers' DINOv2 classifier
            backbone = replace(backbone, pooling="class_and_mean")
        backbone = architectures.with_stored_norm(backbone, shapes)
    elif isinstance(backbone, SwinSpec):
        windows = architectures.swin_windows(shapes)
        if len(windows) == len(backbone.windows) and windows != backbone.windows:
            backbone = replace(backbone, windows=windows)
            preprocess = architectures.at_size(preprocess, pair(windows[-1] * backbone.stages[-1].stride))
    return replace(spec, backbone=backbone, preprocess=preprocess)


def _stored_rows(shapes: Shapes) -> int | None:
    """The side of the square grid of patches that a ViT's table of positions or of biases was learnt for."""
    for name, shape in shapes.items():
        if name.endswith(_POSITIONS):
            return math.isqrt(shape[-2])
        if name.endswith("relative_position_bias_table"):
            return (math.isqrt(shape[0] - 3) + 1) // 2
    return None
