"""Load each of timm's pretrained ViT, DeiT, EVA, BEiT and Swin architectures, and compare its answers with timm's.

    python benchmarks/timm_models.py [PATTERN...] [--full] [--unpublished]

Nothing is downloaded: each architecture is built once with every parameter randomised, and saved by timm. Two checks
follow. At its full size, on the meta device, every tensor must have the shape that vitrail expects from the name alone.
Then, with two blocks (a stage) and a smaller image, the outputs must be within 1e-3. `--full` keeps the depth and image
of every model below a billion parameters.
"""

import argparse
import json
import logging
import math
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import timm
import torch
from timm.models._hub import save_config_for_hf, save_for_hf

from vitrail.checkpoints import open_checkpoint
from vitrail.checkpoints import timm as timm_layout
from vitrail.errors import VitrailError
from vitrail.nn import build

MODULES = ("vision_transformer", "deit", "eva", "beit", "swin_transformer", "swin_transformer_v2")
TOLERANCE = 1e-3
CLASSES = 10


def architectures(patterns: list[str], published: bool) -> dict[tuple[str, bool], list[str]]:
    """The checkpoints of each architecture. Those that timm notes as trained with QuickGELU are a second one."""
    found = defaultdict(list)
    for module in MODULES:
        for name in timm.list_models(patterns, module=module, pretrained=published):
            if not published and timm.list_pretrained(f"{name}.*"):
                continue
            notes = getattr(timm.models.get_pretrained_cfg(name), "notes", None)
            found[name.partition(".")[0], "natively QuickGELU" in str(notes)].append(name)
    return found


def check_shapes(model: torch.nn.Module, folder: Path) -> None:
    """Raise unless the tensors of a model on the meta device fit vitrail's module."""
    save_config_for_hf(model, folder / "config.json")
    tensors = model.state_dict()
    shapes = {name: tuple(tensor.shape) for name, tensor in tensors.items()}
    spec = timm_layout.describe(json.loads((folder / "config.json").read_text()), shapes)
    with torch.device("meta"):
        build(spec).load_state_dict(timm_layout.convert(tensors, spec), assign=True)


def smaller(model: Any) -> dict[str, Any]:
    """Constructor arguments for fewer blocks and, where that keeps the mathematics, fewer patches."""
    if hasattr(model, "layers"):
        return {"depths": [2] * len(model.layers)}
    patch = model.patch_embed.patch_size[0]
    remainder = model.patch_embed.img_size[0] % patch
    arguments: dict[str, Any] = {"depth": 2, "img_size": [5 * patch + remainder, 4 * patch + remainder]}
    kv_heads = [getattr(block.attn, "num_kv_heads", block.attn.num_heads) for block in model.blocks]
    if getattr(model.blocks[0].attn, "q_proj", None) is not None and hasattr(model.blocks[0].attn, "num_kv_heads"):
        arguments["num_kv_heads"] = [max(kv_heads), min(kv_heads)]
    return arguments


@torch.no_grad()
def difference(name: str, arguments: dict[str, Any], folder: Path) -> float:
    """The largest difference between timm's and vitrail's logits."""
    with torch.device("meta"):
        model = timm.create_model(name, num_classes=CLASSES, **arguments)
    model.to_empty(device="cpu").eval()
    for part in model.modules():
        if hasattr(part, "init_non_persistent_buffers"):
            part.init_non_persistent_buffers()
    for key, parameter in model.named_parameters():
        is_matrix = key.endswith("weight") and parameter.ndim > 1
        parameter.uniform_(-1, 1).mul_(math.sqrt(3 / parameter[0].numel()) if is_matrix else 0.5)
        if ("norm" in key and key.endswith("weight")) or key.endswith("logit_scale"):
            parameter.add_(1)
    model.pretrained_cfg = {**model.pretrained_cfg, "input_size": (3, *model.patch_embed.img_size)}
    stated = {key: value for key, value in arguments.items() if key != "act_layer"}
    save_for_hf(model, folder, model_args=stated, safe_serialization=True)
    ours: Any = open_checkpoint(folder).module()
    images = torch.randn(1, 3, *model.patch_embed.img_size)
    expected = model(images)
    return float((ours(images) - expected).abs().max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--unpublished", action="store_true", help="the architectures that have no pretrained weights")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    torch.manual_seed(0)
    counts: Counter[str] = Counter()
    largest = 0.0
    for (architecture, quick_gelu), names in architectures(options.patterns, not options.unpublished).items():
        with tempfile.TemporaryDirectory() as folder:
            with torch.device("meta"):
                model = timm.create_model(names[0], num_classes=CLASSES)
            try:
                check_shapes(model, Path(folder))
                is_giant = sum(parameter.numel() for parameter in model.parameters()) > 1e9
                arguments = {} if options.full and not is_giant else smaller(model)
                if quick_gelu:
                    arguments["act_layer"] = "quick_gelu"
                error = difference(names[0], arguments, Path(folder))
                largest = max(largest, error)
                verdict = "agree" if error <= TOLERANCE else "WRONG"
                detail = f"{error:.1e}"
            except VitrailError as refusal:
                verdict = "refused"
                detail = str(refusal)
            except (KeyError, RuntimeError, ValueError) as fault:
                verdict = "WRONG"
                detail = " ".join(str(fault).split())[:200]
        counts[verdict] += len(names)
        print(f"{architecture:48} {len(names):2} {verdict:8} {detail}", flush=True)
    print(f"of {counts.total()} checkpoints: {dict(counts)}; the largest difference is {largest:.1e}")
    raise SystemExit(counts["WRONG"] > 0)


if __name__ == "__main__":
    main()
