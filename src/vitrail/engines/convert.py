"""From a PyTorch module to a graph of `torch.export`, and from there to OpenVINO."""

import operator
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
import torch.fx.config
from torch import Tensor, fx, nn
from torch.export import Dim, ExportedProgram

import vitrail.nn.int8  # noqa: F401 (defines the operators in torch.ops.vitrail)
from vitrail.engines.int8 import round_to_uint8
from vitrail.engines.runtime import ops, ov

# isort: split
from openvino.frontend import ConversionExtension
from openvino.frontend.pytorch.fx_decoder import TorchFXPythonDecoder

COORDINATES = "coordinate_transformation_mode"  # the attribute of a resize, in OpenVINO and in ONNX


def capture(graph: nn.Module, example: np.ndarray, shape: Sequence[int]) -> ExportedProgram:
    """What `graph` does with pixels of `shape`, in which -1 is any length. There, `example` must be longer than 1."""
    free_axes = {axis: Dim.DYNAMIC for axis, length in enumerate(shape) if length == -1}
    with warnings.catch_warnings(action="ignore"), torch.no_grad(), _without_stack_traces():
        return torch.export.export(graph, (torch.from_numpy(example),), dynamic_shapes=[free_axes or None])


@torch.no_grad()
def fold_constants(program: ExportedProgram) -> fx.GraphModule:
    """Compute once all that does not depend on the pixels, such as resized position tables and attention masks.

    Other runtimes would compute some of it differently, or not at all. Int8 weights stay integers.
    """
    module = program.module(check_guards=False)
    graph = module.graph
    known: dict[fx.Node, Any] = {}
    for node in graph.nodes:
        is_foldable = node.op == "call_function" and node.target is not torch.ops.vitrail.dequantise.default
        if node.op == "get_attr":
            known[node] = operator.attrgetter(node.target)(module)
        elif is_foldable and all(source in known for source in node.all_input_nodes):
            arguments, keywords = fx.map_arg((node.args, node.kwargs), known.get)
            known[node] = node.target(*arguments, **keywords)
    for node, value in reversed(known.items()):
        if node.users and node.op == "call_function" and isinstance(value, Tensor):
            name = f"folded_{node.name}"
            module.register_buffer(name, value.detach().contiguous())
            with graph.inserting_before(node):
                node.replace_all_uses_with(graph.get_attr(name), propagate_meta=True)
        if not node.users:
            graph.erase_node(node)
    return module


def to_openvino(graph: nn.Module, example: np.ndarray, shape: Sequence[int]) -> ov.Model:
    """The arguments are those of `capture`."""
    module = fold_constants(capture(graph, example, shape))
    for node in module.graph.find_nodes(op="call_function", target=torch.ops.aten.chunk.default):
        _chunk_as_split(node)
    extensions = [
        ConversionExtension("vitrail.round_to_uint8.default", lambda node: round_to_uint8(node.get_input(0)).outputs()),
        ConversionExtension("vitrail.dequantise.default", _dequantise),
        ConversionExtension(str(operator.mod), _remainder),
    ]
    model = ov.convert_model(TorchFXPythonDecoder(module), extension=extensions)
    for node in model.get_ops():
        # To resize an axis to length 1, PyTorch samples its centre. Despite its name, this mode takes its first pixel.
        if node.get_type_name() == "Interpolate" and node.get_attributes()[COORDINATES] == "pytorch_half_pixel":
            node.set_attribute(COORDINATES, "half_pixel")
    return model


def _without_stack_traces() -> AbstractContextManager[object]:
    """To record where each operation was called takes a fifth of the time. Older releases of PyTorch always do."""
    return patch.object(fx.config, "do_not_emit_stack_traces", True, create=True)


def _chunk_as_split(node: fx.Node) -> None:
    """OpenVINO makes one operation of a split, but one for each part of a chunk."""
    source, _, *rest = node.args
    axis: Any = rest[0] if rest else 0
    sizes = [part.shape[axis] for part in node.meta["val"]]
    if all(isinstance(size, int) for size in sizes):
        node.target = torch.ops.aten.split_with_sizes.default
        node.args = (source, sizes, axis)


def _dequantise(node: Any) -> list[ov.Output]:
    integers = node.get_input(0)
    other_axes = np.arange(1, len(integers.get_partial_shape()))
    scale = ops.unsqueeze(node.get_input(1), other_axes)
    return ops.multiply(ops.convert(integers, np.float32), scale).outputs()


def _remainder(node: Any) -> list[ov.Output]:
    """Python's % on the sizes of a tensor, which OpenVINO has no rule for."""
    return ops.floor_mod(node.get_input(0), ops.convert_like(node.get_input(1), node.get_input(0))).outputs()
