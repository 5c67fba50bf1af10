"""Model folders in format version 1 must always open and give the same answers.

The folders in format_1/ have random weights and are never written again. Running this file adds those that are missing.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from support import randomise

from vitrail.checkpoints import Checkpoint, open_checkpoint
from vitrail.engines.graph import Graph
from vitrail.nn import build, quantise
from vitrail.nn.cascade import Cascade, Shortcut
from vitrail.spec import (
    ClassifierSpec,
    CLIPSpec,
    DetectorSpec,
    DETRSpec,
    MAESpec,
    Preprocess,
    SegmenterSpec,
    ShortcutSpec,
    Spec,
    SwinSpec,
    ViTSpec,
)

FOLDERS = Path(__file__).with_name("format_1")
VIT = ViTSpec(width=8, depth=2, heads=2, mlp_ratio=1.0, patch=4, grid=(2, 2))
KINDS = {
    "vit": (VIT, ClassifierSpec()),
    "hybrid_deit": (replace(VIT, stem="conv", distilled=True), ClassifierSpec(multi_label=True)),
    "encoder": (replace(VIT, layer_scale=True, registers=1, pooling="class_and_mean"), None),
    "merging": (replace(VIT, keep=(0.5, 0.5)), ClassifierSpec()),
    "swin": (SwinSpec(width=4, depths=(2, 1), heads=(1, 2), windows=(2, 2), mlp_ratio=1.0), ClassifierSpec()),
    "segmenter": (VIT, SegmenterSpec(widths=(8, 8), dilations=(1,), taps=2)),
    "detector": (VIT, DetectorSpec(widths=(8, 8), dilations=(1,), taps=2)),
    "detr": (VIT, DETRSpec(width=8, heads=2, hidden=8, encoder_depth=1, decoder_depth=1, queries=3)),
    "optimised": (VIT, ClassifierSpec()),
    "mae": (VIT, MAESpec(width=8, depth=1, heads=2)),
    "clip": (VIT, CLIPSpec(features=4, width=8, depth=1, heads=1, vocabulary=9, context=4, end_token=8)),
}


@torch.no_grad()
def answers(folder):
    checkpoint = open_checkpoint(folder)
    pixels = (torch.arange(16 * 16 * 3) ** 2 % 251).to(torch.uint8).view(1, 16, 16, 3)
    return np.concatenate([output.ravel() for output in Graph(checkpoint.module(), checkpoint.spec.preprocess)(pixels)])


@pytest.mark.parametrize("kind", KINDS)
def test_it_answers_as_when_it_was_written(kind):
    np.testing.assert_allclose(answers(FOLDERS / kind), np.load(FOLDERS / kind / "answers.npy"), atol=1e-4, rtol=1e-4)


def optimised(spec, module):
    shortcut = ShortcutSpec(backbone=replace(VIT, keep=(0.5, 0.5)), crop=0.875, size=(12, 12), margin=0.01)
    module = Cascade(module, randomise(Shortcut(shortcut, 2, False), seed=1))
    quantise._MIN_CHANNELS = 8
    images = torch.randn(8, 3, 16, 16, generator=torch.Generator().manual_seed(0))
    layers = quantise.quantise(module, lambda: (module.full(images), module.quick(images)))
    return replace(spec, shortcut=shortcut, int8=tuple(layers)), module


if __name__ == "__main__":
    for kind, (backbone, head) in KINDS.items():
        if not (FOLDERS / kind).exists():
            labels = () if head is None or isinstance(head, MAESpec | CLIPSpec) else ("a", "b")
            spec = Spec(backbone=backbone, head=head, preprocess=Preprocess(size=(16, 16)), labels=labels)
            module = randomise(build(spec))
            if kind == "optimised":
                spec, module = optimised(spec, module)
            Checkpoint.from_module(spec, module).save(FOLDERS / kind)
            np.save(FOLDERS / kind / "answers.npy", answers(FOLDERS / kind))
            for marker in (FOLDERS / kind).glob(".*"):
                marker.unlink()
