"""What the ONNX and OpenVINO exports share: the graph, its metadata and its check."""

import json
import logging
from pathlib import Path

from vitrail.checkpoints import Checkpoint
from vitrail.engines.graph import Graph, check_close, probe
from vitrail.engines.runtime import core
from vitrail.errors import UsageError
from vitrail.registry import task_of
from vitrail.spec import to_json
from vitrail.version import __version__

log = logging.getLogger(__name__)

INPUT = "images"


class Portable:
    """A model from pixels (N, H, W, 3) to its outputs, for any N. A ResNet that has no fixed size takes any size."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.spec = spec = checkpoint.spec
        self.size = spec.preprocess.fixed_size
        if not self.size and not spec.backbone.any_size_graph:
            raise UsageError("an exported transformer holds one input size: choose it with --size")
        method = task_of(spec).exported_method
        self.outputs = task_of(spec).exported_outputs
        if spec.head and method == "embed":
            log.info("The export holds the image encoder alone.")
        self.graph = Graph(checkpoint.module(), spec.preprocess, method)
        self.example = probe(self.size or (224, 256))
        self._trial = probe(self.size or (301, 230), count=2)
        self._expected = self.graph.settle(self._trial)

    def metadata(self) -> dict[str, str]:
        """Each value is JSON."""
        described = json.loads(to_json(self.spec))
        values = {"version": __version__, "task": self.spec.task}
        values |= {name: described[name] for name in ("labels", "preprocess", "head")}
        return {name: json.dumps(value) for name, value in values.items()}

    def check(self, path: Path, what: str) -> None:
        """Run the file on a batch of another length than it was traced with. OpenVINO reads both formats."""
        compiled = core().compile_model(core().read_model(path), "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
        answers = compiled(self._trial)
        tolerance = 0.25 if self.spec.approximate else 1e-3
        check_close([answers[name] for name in self.outputs], self._expected, tolerance, what)
