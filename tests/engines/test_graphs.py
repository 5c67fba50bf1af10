from pathlib import Path

import numpy as np
import pytest
import torch
from support import randomise

import vitrail
from vitrail.engines import int8
from vitrail.engines.base import Mismatch
from vitrail.engines.convert import to_openvino
from vitrail.engines.cpu import OpenVINOEngine
from vitrail.engines.graph import Graph, check_answers, probe
from vitrail.engines.runtime import core
from vitrail.nn import Swin, ViT
from vitrail.nn.quantise import quantise
from vitrail.spec import ClassifierSpec, Preprocess, SegmenterSpec, Spec, SwinSpec, ViTSpec

FORMAT_1 = Path(__file__).parents[1] / "checkpoints/format_1"


def integer_products(compiled):
    facts = [node.get_rt_info() for node in compiled.get_runtime_model().get_ops()]
    kinds = [fact["layerType"].astype(str) for fact in facts if fact["runtimePrecision"].astype(str) in ("u8", "i8")]
    return [kind for kind in kinds if kind in ("FullyConnected", "Convolution")]


@pytest.mark.parametrize(
    ("family", "spec", "layers"),
    [
        (ViT, ViTSpec(width=64, depth=2, heads=2, patch=8), 5),  # three more see only the class token
        (Swin, SwinSpec(width=32, depths=(2,), heads=(2,), windows=(4,)), 8),
    ],
    ids=["vit", "swin"],
)
@torch.no_grad()
def test_openvino_runs_every_layer_on_integers_and_agrees(family, spec, layers, monkeypatch):
    graph = Graph(randomise(family(spec, 10)), Preprocess())
    pixels = probe((32, 32), 16)
    (exact,) = graph.answer(pixels)
    names = quantise(graph, lambda: [graph(torch.from_numpy(part)) for part in np.split(pixels, 4)])
    model = to_openvino(graph, pixels[:1], (1, 32, 32, 3))
    for kind in "FullyConnected", "Convolution":
        monkeypatch.setattr(int8, "matrix_product_is_slow", lambda kind=kind: kind == "Convolution")
        int8.use_fastest_int8_kernels(model)
        compiled = core().compile_model(model, "CPU")
        logits = np.concatenate([compiled(image[None])[0] for image in pixels])
        assert np.linalg.norm(logits - exact) < 0.05 * np.linalg.norm(exact)
        assert integer_products(compiled) == [kind] * len(names) == [kind] * layers


@pytest.mark.parametrize("kind", ["segmenter", "mae"])
def test_a_map_of_one_pixel_and_resized_positions_stay_on_openvino(kind):
    engine = vitrail.load(FORMAT_1 / kind, device="cpu", precision="fp32").runner.engine()
    assert isinstance(engine, OpenVINOEngine)


@pytest.mark.parametrize(
    ("head", "wanted"),
    [
        (ClassifierSpec(), [[40.0, 41.5, 20.0]]),
        (ClassifierSpec(multi_label=True), [[1.5, -1.5, 40.0]]),
        (SegmenterSpec(), [[[[40.0]], [[41.5]], [[20.0]]]]),
    ],
)
def test_a_rounded_graph_may_not_change_a_clear_answer_even_by_a_small_error(head, wanted):
    spec = Spec(backbone=ViTSpec(), head=head, labels=("a", "b", "c"))
    wanted = np.array(wanted)
    check_answers([wanted + 0.3], [wanted], spec, "forward", "it")
    with pytest.raises(Mismatch, match="clear answers"):
        check_answers([wanted[:, [1, 0, 2]]], [wanted], spec, "forward", "it")
    with pytest.raises(Mismatch, match=r"20\.0%"):
        check_answers([1.2 * wanted], [wanted], spec, "forward", "it")
