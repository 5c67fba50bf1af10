"""One ONNX file."""

import io
import warnings
from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError

from vitrail.checkpoints import Checkpoint
from vitrail.errors import UsageError
from vitrail.export.placing import PRODUCER, drafting, refuse_to_overwrite
from vitrail.export.portable import INPUT, Portable
from vitrail.version import __version__

OPSET = 17  # the first with LayerNormalization


def write(checkpoint: Checkpoint, path: Path) -> None:
    if path.exists() and not _is_ours(path):
        refuse_to_overwrite(path, "ONNX")
    portable = Portable(checkpoint)
    if sum(parameter.nbytes for parameter in portable.graph.parameters()) > onnx.checker.MAXIMUM_PROTOBUF:
        raise UsageError("one ONNX file cannot hold more than 2 GB of weights: use --format openvino")
    model = _trace(portable)
    model.producer_name, model.producer_version = PRODUCER, __version__
    onnx.helper.set_model_props(model, portable.metadata())
    with drafting({"model.onnx": path}) as draft:
        onnx.save(model, draft / "model.onnx")
        del model
        portable.check(draft / "model.onnx", "the ONNX export")


def _trace(portable: Portable) -> onnx.ModelProto:
    """Trace as the CPU engine does. The exporter built on torch.export needs onnxscript and is many times slower."""
    axes = {name: {0: "batch"} for name in (INPUT, *portable.outputs)}
    if not portable.size:
        axes[INPUT] |= {1: "height", 2: "width"}
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():  # the tracer warns of each size that it fixes
        torch.onnx.export(
            portable.graph,
            (torch.from_numpy(portable.example),),
            stream,  # type: ignore[arg-type]
            input_names=[INPUT],
            output_names=list(portable.outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(stream.getvalue())


def _is_ours(path: Path) -> bool:
    try:
        return path.is_file() and onnx.load(path, "protobuf", load_external_data=False).producer_name == PRODUCER
    except DecodeError:
        return False
