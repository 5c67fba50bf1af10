"""One ONNX file."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.helper import make_node

from vitrail.checkpoints import Checkpoint
from vitrail.engines.graph import Graph
from vitrail.errors import UsageError
from vitrail.export.placing import exporting
from vitrail.export.portable import INPUT, Portable
from vitrail.seals import PRODUCER
from vitrail.version import __version__

OPSET = 17  # the first with LayerNormalization


def write(checkpoint: Checkpoint, path: Path) -> None:
    with exporting(checkpoint, [path]) as drafts:
        portable = Portable(checkpoint)
        draft = drafts / "model.onnx"  # the check tells the format from the suffix, and `path` may have any
        _save(portable, draft)
        portable.check(draft, "the ONNX export")
        draft.replace(drafts / path.name)


def _save(portable: Portable, path: Path) -> None:
    if sum(parameter.nbytes for parameter in portable.graph.parameters()) > onnx.checker.MAXIMUM_PROTOBUF:
        raise UsageError("one ONNX file cannot hold more than 2 GB of weights: use --format openvino")
    cascade = portable.spec.shortcut
    model = _two_passes(portable, cascade.margin) if cascade else _trace(portable, portable.graph, portable.outputs)
    about = onnx.ModelProto(producer_name=PRODUCER, producer_version=__version__)
    onnx.helper.set_model_props(about, portable.metadata())
    with path.open("wb") as file:  # protobuf reads two messages in a row as one, merged
        file.writelines([model, about.SerializeToString()])


def _trace(portable: Portable, graph: Graph, outputs: tuple[str, ...]) -> bytes:
    """Trace as the CPU engine does. The exporter built on torch.export needs onnxscript and is many times slower."""
    axes = {name: {0: "batch"} for name in (INPUT, *outputs)}
    if not portable.size:
        axes[INPUT] |= {1: "height", 2: "width"}
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():  # the tracer warns of each size that it fixes
        torch.onnx.export(
            graph,
            (torch.from_numpy(portable.example),),
            stream,  # type: ignore[arg-type]
            input_names=[INPUT],
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )
    return stream.getvalue()


def _two_passes(portable: Portable, margin: float) -> bytes:
    """Tracing cannot record a branch, so each pass is traced alone and they are joined here."""
    quick, full = (Graph(portable.graph.module, portable.spec.preprocess, method) for method in ("quick", "full"))
    model = onnx.load_from_string(_trace(portable, quick, ("guesses", "margins")))
    again = onnx.compose.add_prefix(onnx.load_from_string(_trace(portable, full, ("logits",))), "full_").graph
    model.graph.initializer.extend(
        [*again.initializer, onnx.numpy_helper.from_array(np.array(margin, np.float32), "sure")]
    )

    def branch(name: str, *nodes: onnx.NodeProto) -> onnx.GraphProto:
        return onnx.helper.make_graph(
            nodes, name, [], [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)]
        )

    gather = make_node("GatherND", [INPUT, "rows"], [f"full_{INPUT}"])
    mended = branch(
        "mended", gather, *again.node, make_node("ScatterND", ["guesses", "rows", "full_logits"], ["mended"])
    )
    kept = branch("kept", make_node("Identity", ["guesses"], ["kept"]))
    model.graph.node.extend(
        [
            make_node("Less", ["margins", "sure"], ["unsure"]),
            make_node("NonZero", ["unsure"], ["places"]),
            make_node("Transpose", ["places"], ["rows"]),
            make_node("Size", ["rows"], ["count"]),
            make_node("Cast", ["count"], ["any"], to=onnx.TensorProto.BOOL),
            make_node("If", ["any"], ["logits"], then_branch=mended, else_branch=kept),
        ]
    )
    del model.graph.output[1]
    model.graph.output[0].name = "logits"
    return model.SerializeToString()
