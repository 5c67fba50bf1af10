"""From the PyTorch definition to an OpenVINO graph."""

import warnings

import numpy as np
import torch
from torch import nn

from vitrail.engines.runtime import core, ov
from vitrail.nn.int8 import Int8


def to_openvino(graph: nn.Module, example: np.ndarray, shape: tuple[int, ...]) -> ov.Model:
    """Trace `graph` on the pixels `example`, for inputs of `shape`, in which -1 is any length."""
    with warnings.catch_warnings(action="ignore"), torch.no_grad():  # the tracer warns of each size that it fixes
        traced = torch.jit.trace(graph.eval(), torch.from_numpy(example), check_trace=False)
        return ov.convert_model(traced, example_input=torch.from_numpy(example), input=[(list(shape), ov.Type.u8)])


def suit_integer_kernels(graph: nn.Module) -> None:
    """Without VNNI, OpenVINO's integer matrix product is no faster than its float one. Its 1x1 convolution is."""
    layers = [layer for layer in graph.modules() if isinstance(layer, Int8)]
    if not layers:
        return
    trial = to_openvino(Int8(nn.Linear(64, 64)), np.zeros((1, 8, 64), np.uint8), (1, 8, 64))
    operations = core().compile_model(trial, "CPU").get_runtime_model().get_ops()
    slow = any(operation.get_rt_info()["primitiveType"].astype(str).startswith("jit_gemm") for operation in operations)
    for layer in layers:
        layer.as_convolution = slow
