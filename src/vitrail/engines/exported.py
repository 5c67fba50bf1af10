"""Opening and running the ONNX and OpenVINO files that `vitrail.export` wrote. Nothing here imports torch."""

import base64
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from vitrail.cache import cached_json
from vitrail.checkpoints import Checkpoint
from vitrail.checkpoints.weights import file_identity
from vitrail.engines.cpu import OpenVINOEngine, has_bf16
from vitrail.engines.runtime import core, ops, ov
from vitrail.errors import UsageError, VitrailError
from vitrail.seals import PRODUCER
from vitrail.spec import BackboneSpec, Size, from_json
from vitrail.spec.backbones.base import Stage
from vitrail.spec.backbones.cost import Layer

INPUT = "images"
EMBEDDINGS = "embeddings"
FEATURES = "features_"  # with a number, the name of each map of a segmenter's or a detector's backbone


def pass_tensors(name: str) -> tuple[str, ...]:
    """The names, inside a cascade's graph, of what one pass returns. The last pass is "full"."""
    return ("full_logits",) if name == "full" else (f"{name}_logits", f"{name}_margins")


def pass_input(name: str) -> str:
    """The name of the images that reach a pass after the first."""
    return f"{name}_images"


@dataclass(frozen=True, kw_only=True)
class OpaqueSpec(BackboneSpec):
    """The backbone of an export that does not describe its own."""

    width: int = 0

    @property
    def stages(self) -> tuple[Stage, ...]:
        return (Stage(stride=1, width=self.width, depth=1),)

    def layers(self, size: Size) -> Iterable[Layer]:
        return [Layer(stage="graph", shape=(self.width,))]


def open_export(path: Path) -> Checkpoint:
    files = [path, path.with_suffix(".bin")] if path.suffix.lower() == ".xml" else [path]
    if not files[-1].exists():
        raise VitrailError(f"{path} has no weights: copy {files[-1].name} into the same folder")
    identity = file_identity(*files)
    described = cached_json(identity, lambda: _describe(path))
    spec = from_json(json.dumps(described["spec"]))
    if spec.shortcut:
        spec = replace(spec, shortcut=spec.shortcut.as_exported())
    seen = base64.b64decode(described["seen"]) or None
    return Checkpoint(spec, dict, identity, seen=seen, name=str(path), export=path.absolute())


class ExportEngine(OpenVINOEngine):
    """Runs the part of an export's graph that computes `method`."""

    def __init__(self, checkpoint: Checkpoint, method: str, precision: str) -> None:
        def give_up() -> NoReturn:
            raise VitrailError(f"OpenVINO cannot load {checkpoint.name} in this process: load it in a new one")

        if precision == "bf16" and not has_bf16():
            raise UsageError("this processor has no bf16, and an export cannot emulate it: leave out --precision")
        super().__init__(checkpoint, method, precision, give_up)

    def _compile(self, checkpoint: Checkpoint, method: str) -> ov.CompiledModel:
        assert checkpoint.export
        name = checkpoint.name
        model = graph_of(read_graph(checkpoint.export), method)
        if model is None:
            raise UsageError(f"{name} holds no embeddings: embed with the model that it came from")
        held = model.input().partial_shape
        shape = ov.PartialShape([1, *(checkpoint.spec.preprocess.fixed_size or (-1, -1)), held[3]])
        if held[1].is_static and (held[1], held[2]) != (shape[1], shape[2]):
            raise UsageError(f"{name} holds the size {held[1]}x{held[2]}: leave out --size, or export the model again")
        model.reshape(shape)
        return self._compiled(model)


def read_graph(path: Path) -> ov.Model:
    try:
        return core().read_model(path)
    except RuntimeError as error:
        raise VitrailError(f"{path} is damaged, or is not a model: copy or export it again") from error


def graph_of(model: ov.Model, method: str) -> ov.Model | None:
    """The part of an export that computes `method`, if it has one."""
    if method == "forward":
        return model
    wanted = (EMBEDDINGS,) if method == "embed" else pass_tensors(method)
    branches = [node.get_function(0) for node in model.get_ops() if node.get_type_name() == "If"]
    for graph in model, *branches:
        outputs = [output for node in graph.get_ops() for output in node.outputs()]
        tensors = {name: output for output in outputs for name in output.names}
        if method == "features":
            wanted = tuple(sorted(name for name in tensors if re.fullmatch(rf"{FEATURES}\d", name)))
        if wanted and all(name in tensors for name in wanted):
            source = INPUT if graph is model else pass_input("full" if method == "embed" else method)
            images = ops.parameter(model.input().partial_shape, np.uint8)
            tensors[source].replace(images.output(0))
            return ov.Model([tensors[name] for name in wanted], [images])
    return None


def _describe(path: Path) -> dict[str, Any]:
    """The description and the record of seen images, from the metadata."""
    model = read_graph(path)
    section = PRODUCER if path.suffix.lower() == ".xml" else "framework"  # where OpenVINO puts ONNX's metadata
    if not model.has_rt_info([section, "preprocess"]):
        raise VitrailError(f"vitrail did not export {path}, so its labels and preprocessing are unknown")

    def stored(name: str, default: object = None) -> Any:
        is_there = model.has_rt_info([section, name])
        return json.loads(model.get_rt_info([section, name]).astype(str)) if is_there else default

    is_encoder = model.output(0).any_name == EMBEDDINGS
    spec = stored("spec")
    if is_encoder or not spec:  # vitrail 0.1 stores no "spec", and MAE and CLIP are exported without their heads
        width = model.output(0).partial_shape[-1].get_min_length() if is_encoder else 0
        spec = {"format_version": 1, "kind": "model", "backbone": {"kind": "opaque", "width": width}}
        spec |= {name: stored(name) for name in (["preprocess"] if is_encoder else ["preprocess", "head", "labels"])}
    return {"spec": spec, "seen": stored("seen", "")}
