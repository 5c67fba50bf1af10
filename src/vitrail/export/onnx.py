"""One ONNX file."""

import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx.helper import make_graph, make_node, make_tensor_value_info
from onnxscript import opset18 as ops

from vitrail.checkpoints import Checkpoint
from vitrail.engines.convert import COORDINATES, capture, fold_constants
from vitrail.engines.exported import INPUT, pass_input, pass_tensors
from vitrail.errors import UsageError
from vitrail.export.placing import exporting
from vitrail.export.portable import Part, Portable
from vitrail.seals import PRODUCER
from vitrail.version import __version__

OPSET = 18  # the oldest that PyTorch writes
_IR_VERSION = 8  # the oldest file format that has that opset


def write(checkpoint: Checkpoint, path: Path) -> None:
    with exporting(checkpoint, [path]) as drafts:
        portable = Portable(checkpoint)
        if sum(tensor.nbytes for tensor in portable.module.state_dict().values()) > onnx.checker.MAXIMUM_PROTOBUF:
            raise UsageError("one ONNX file cannot hold more than 2 GB of weights: use --format openvino")
        draft = drafts / "model.onnx"  # the check tells the format from the suffix, and `path` may have any
        draft.write_bytes(_convert(portable).SerializeToString())
        portable.check(draft, "the ONNX export")
        draft.replace(drafts / path.name)


def _convert(portable: Portable) -> onnx.ModelProto:
    parts = [_convert_part(portable, part) for part in portable.parts()]
    model = parts[0]
    if portable.passes:
        _join(portable, [part.graph for part in parts])
    del model.graph.output[len(portable.outputs) :]
    model.ir_version = _IR_VERSION
    model.producer_name = PRODUCER
    model.producer_version = __version__
    onnx.helper.set_model_props(model, portable.metadata())
    return model


def _convert_part(portable: Portable, part: Part) -> onnx.ModelProto:
    folded = fold_constants(capture(part.graph, portable.example, portable.shape))
    translations: Any = {
        torch.ops.vitrail.round_to_uint8.default: _round_to_uint8,
        torch.ops.vitrail.dequantise.default: _dequantise,
    }
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it warns of optional libraries that are not needed
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            capture(folded, portable.example, portable.shape),
            input_names=[INPUT],
            output_names=list(part.tensors),
            opset_version=OPSET,
            custom_translation_table=translations,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    del graph.value_info[:]
    for item in (graph, *graph.node, *graph.initializer, *graph.input, *graph.output):
        del item.metadata_props[:]  # PyTorch's notes for debugging, which hold paths of this machine
    for attribute in (attribute for node in graph.node for attribute in node.attribute):
        if attribute.name == COORDINATES and attribute.s == b"pytorch_half_pixel":  # see `to_openvino`
            attribute.s = b"half_pixel"
    axes = graph.input[0].type.tensor_type.shape.dim
    names = {axis.dim_param: name for axis, name in zip(axes, ("batch", "height", "width"), strict=False)}
    for value in (*graph.input, *graph.output):
        for axis in value.type.tensor_type.shape.dim:
            if axis.dim_param:
                axis.dim_param = names.get(axis.dim_param, "")
    return model


def _round_to_uint8(x: Any) -> Any:
    scale: Any = ops.Constant(value_float=1.0)
    zero_point: Any = ops.Constant(value=onnx.numpy_helper.from_array(np.array(0, np.uint8)))
    return ops.DequantizeLinear(ops.QuantizeLinear(x, scale, zero_point), scale, zero_point)


def _dequantise(integers: Any, scale: Any) -> Any:
    return ops.DequantizeLinear(integers, scale, axis=0)


def _join(portable: Portable, passes: list[onnx.GraphProto]) -> None:
    """Add the later passes to the first. Each replaces the answers that the ones before it were unsure of."""
    main = passes[0]
    answers = list(pass_tensors(portable.passes[0]))
    is_unsure = "always"
    main.node.append(make_node("Constant", [], [is_unsure], value=onnx.numpy_helper.from_array(np.array(True))))
    for least, name, graph in zip(portable.margins.values(), portable.passes[1:], passes[1:], strict=True):
        results = ["logits"] if name == "full" else [f"logits_after_{name}", f"margins_after_{name}"]
        if_unsure = _answer_again(answers[: len(results)], graph, name)
        keep = [make_node("Identity", [old], [f"{old}_kept"]) for old in answers[: len(results)]]
        main.initializer.extend(graph.initializer)
        main.node.extend(
            [
                make_node("Constant", [], [f"{name}_least"], value_float=float(least)),
                make_node("Less", [answers[1], f"{name}_least"], [f"{name}_below"]),
                make_node("And", [is_unsure, f"{name}_below"], [f"{name}_mask"]),
                make_node("NonZero", [f"{name}_mask"], [f"{name}_indices"]),
                make_node("Transpose", [f"{name}_indices"], [f"{name}_rows"]),
                make_node("Size", [f"{name}_rows"], [f"{name}_count"]),
                make_node("Cast", [f"{name}_count"], [f"{name}_runs"], to=onnx.TensorProto.BOOL),
                make_node("If", [f"{name}_runs"], results, then_branch=if_unsure, else_branch=_branch([], keep)),
            ]
        )
        answers = results
        is_unsure = f"{name}_mask"
    main.output[0].name = "logits"


def _answer_again(answers: list[str], graph: onnx.GraphProto, name: str) -> onnx.GraphProto:
    """A branch that runs the pass `name` on its rows of the images, and replaces those rows of `answers`."""
    returned = [output.name for output in graph.output]
    onnx.compose.add_prefix_graph(graph, f"{name}.", inplace=True)
    renamed = {f"{name}.{tensor}": tensor for tensor in returned} | {f"{name}.{INPUT}": pass_input(name)}
    for node in graph.node:
        node.input[:] = [renamed.get(tensor, tensor) for tensor in node.input]
        node.output[:] = [renamed.get(tensor, tensor) for tensor in node.output]
    gather = make_node("GatherND", [INPUT, f"{name}_rows"], [pass_input(name)])
    updates = zip(answers, returned, strict=False)
    replace = [make_node("ScatterND", [old, f"{name}_rows", new], [f"{old}_replaced"]) for old, new in updates]
    return _branch([gather, *graph.node], replace)


def _branch(nodes: list[onnx.NodeProto], last_nodes: list[onnx.NodeProto]) -> onnx.GraphProto:
    """One side of an If, which returns the outputs of `last_nodes`."""
    outputs = [make_tensor_value_info(node.output[0], onnx.TensorProto.FLOAT, None) for node in last_nodes]
    return make_graph([*nodes, *last_nodes], outputs[0].name, [], outputs)
