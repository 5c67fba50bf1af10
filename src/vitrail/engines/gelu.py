"""A cheaper GELU for an OpenVINO graph, where its result is rounded to 8 bits anyway."""

import numpy as np

from vitrail.engines.int8 import matrix_product_is_slow
from vitrail.engines.runtime import ops, ov

# GELU(x) = x Φ(x). This odd polynomial is the minimax fit of Φ(x) - 1/2 that reaches 1/2 at the limit.
# GELU is then within 0.0005 everywhere, a small part of an 8-bit step.
_LIMIT = 3.7
_COEFFICIENTS = (0.39647513, -0.062587742, 0.0078487007, -0.0006175015, 2.6888694e-05, -4.8997087e-07)
_ROUNDING = ("Multiply", "Add", "FakeQuantize")  # how an int8 layer takes its input


def use_polynomial_gelu(model: ov.Model) -> None:
    """With AVX2 alone, the exact GELU takes a tenth of a small int8 model's time, and this a quarter as long.

    Processors with VNNI keep the exact one, which OpenVINO can fuse into their matrix product.
    """
    for node in model.get_ordered_ops():
        is_exact_gelu = node.get_type_name() == "Gelu" and node.get_attributes()["approximation_mode"] == "ERF"
        if is_exact_gelu and _is_rounded(node) and matrix_product_is_slow():
            node.output(0).replace(_polynomial_gelu(node.input_value(0)).output(0))


def _is_rounded(node: ov.Node) -> bool:
    for kind in _ROUNDING:
        readers = [target.get_node() for target in node.output(0).get_target_inputs()]
        if [reader.get_type_name() for reader in readers] != [kind]:
            return False
        node = readers[0]
    return True


def _polynomial_gelu(x: ov.Output) -> ov.Node:
    clamped = ops.clamp(x, -_LIMIT, _LIMIT)
    square = ops.multiply(clamped, clamped)
    total = ops.constant(np.float32(_COEFFICIENTS[-1]))
    for coefficient in reversed(_COEFFICIENTS[:-1]):
        total = ops.add(ops.multiply(square, total), np.float32(coefficient))
    return ops.multiply(x, ops.add(ops.multiply(clamped, total), np.float32(0.5)))
