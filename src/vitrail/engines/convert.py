"""From the PyTorch definition to an OpenVINO graph."""

import warnings

import numpy as np
import torch

from vitrail.engines.graph import Graph
from vitrail.engines.runtime import ov


def to_openvino(graph: Graph, example: np.ndarray, shape: tuple[int, int, int, int]) -> ov.Model:
    """Trace `graph` on the pixels `example`, for inputs of `shape`, in which -1 is any length."""
    with warnings.catch_warnings(action="ignore"), torch.no_grad():  # the tracer warns of each size that it fixes
        traced = torch.jit.trace(graph.eval(), torch.from_numpy(example), check_trace=False)
        return ov.convert_model(traced, example_input=torch.from_numpy(example), input=[(list(shape), ov.Type.u8)])
