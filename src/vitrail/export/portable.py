"""What the ONNX and OpenVINO exports share: their graphs, their metadata and their check."""

import base64
import json
import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch import Tensor

from vitrail.checkpoints import Checkpoint
from vitrail.engines.exported import EMBEDDINGS, FEATURES, graph_of, pass_tensors, read_graph
from vitrail.engines.graph import Arrays, Graph, check_answers, check_close, probe
from vitrail.engines.runtime import core, ov
from vitrail.errors import UsageError
from vitrail.nn.backbone import Backbone
from vitrail.nn.pyramid import DenseModel
from vitrail.registry import task_of
from vitrail.spec import to_json
from vitrail.version import __version__

log = logging.getLogger(__name__)


class Part(NamedTuple):
    """A graph without branches, and the names of what it returns."""

    graph: Graph
    tensors: tuple[str, ...]


class _WithEmbeddings(Graph):
    """A classifier that also returns what its head reads, so that the export has a name for it."""

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        embeddings: list[Tensor] = []
        with self.module.get_submodule("head").register_forward_pre_hook(lambda _, inputs: embeddings.extend(inputs)):
            return *super().forward(pixels), *embeddings


class _WithFeatures(Graph):
    """A segmenter or a detector that also returns its backbone's maps, which its zoom estimator reads."""

    module: DenseModel

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        images = self.normalise(pixels)
        maps = self.module.features(images)
        outputs = self.module.answer(images, maps)
        return *((outputs,) if isinstance(outputs, Tensor) else outputs), *maps


class Portable:
    """A model from pixels (N, H, W, C) to its outputs, for any N. A ResNet that has no fixed size takes any size.

    A cascade branches on its data, so each pass is one of its `parts`, which each format joins. Other models have one.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.module = checkpoint.module()
        self.spec = spec = checkpoint.spec
        self.size = spec.preprocess.fixed_size
        if not self.size and not spec.backbone.any_size_graph:
            raise UsageError("an exported transformer holds one input size: choose it with --size")
        self.channels = spec.preprocess.channels
        self.shape = (-1, *(self.size or (-1, -1)), self.channels)
        self.example = probe(self.size or (224, 256), 2, self.channels)
        self.method = task_of(spec).exported_method
        self.outputs = task_of(spec).exported_outputs
        # For each pass of a cascade but the last, the margin below which an image goes on to the next.
        self.margins = {name: each.margin for name, each in spec.quick_passes.items()}
        self.passes = [*self.margins, "full"] if self.margins else []
        if spec.head and self.method == "embed":
            log.info("The export holds the image encoder alone.")

    def parts(self) -> list[Part]:
        if self.passes:
            return [self._part(name, "forward", pass_tensors(name)) for name in self.passes]
        return [self._part("", self.method, self.outputs)]

    def _part(self, submodule: str, method: str, tensors: tuple[str, ...]) -> Part:
        module = self.module.get_submodule(submodule)
        if isinstance(module, Backbone) and method == "forward":
            return Part(_WithEmbeddings(module, self.spec.preprocess), (*tensors, EMBEDDINGS))
        if isinstance(module, DenseModel):
            graph = _WithFeatures(module, self.spec.preprocess)
            count = len(graph.answer(self.example[:1])) - len(tensors)
            return Part(graph, (*tensors, *(f"{FEATURES}{number}" for number in range(count))))
        return Part(Graph(module, self.spec.preprocess, method), tensors)

    def metadata(self) -> dict[str, str]:
        """Each value is JSON."""
        described = json.loads(to_json(self.spec))
        if self.spec.multi_label:
            described["head"]["multi_label"] = True
        values = {
            "version": __version__,
            "task": self.spec.task,
            "precision": "int8" if self.spec.int8 else "fp32",
            "labels": described["labels"],
            "preprocess": described["preprocess"],
            "head": described["head"],
            "spec": described,
            "seen": base64.b64encode(self.checkpoint.seen or b"").decode(),
        }
        return {name: json.dumps(value) for name, value in values.items()}

    def check(self, path: Path, what: str) -> None:
        """Run the file on other pictures, and more of them, than it was made with. OpenVINO reads both formats."""
        pictures = probe(self.size or (301, 230), 6 if self.spec.approximate else 3, self.channels)
        whole = _run(read_graph(path), pictures)
        if not self.passes:
            self._compare(whole, self.method, pictures, what)
            return
        # Near the margin, the file and the module may choose different passes. So each pass is checked alone.
        passes = {name: _run(graph_of(read_graph(path), name), pictures) for name in self.passes}
        for name, outputs in passes.items():
            self._compare(outputs, name, pictures, what)
        (chosen,) = passes["full"]
        for name, least in reversed(self.margins.items()):
            logits, margins = passes[name]
            chosen = np.where(margins[:, None] < least, chosen, logits)
        check_answers(whole, [chosen], self.spec, self.method, what)

    def _compare(self, outputs: Arrays, method: str, pictures: np.ndarray, what: str) -> None:
        expected = Graph(self.module, self.spec.preprocess, method).answer(pictures)
        if self.spec.approximate:
            check_answers(outputs, expected, self.spec, method, what)
        else:
            check_close(outputs, expected, 1e-3, what)


def _run(model: ov.Model, pictures: np.ndarray) -> Arrays:
    compiled = core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return list(compiled(pictures).values())
