"""Int8 layers in an OpenVINO graph. Linear ones become 1x1 convolutions on processors where those are faster."""

from functools import cache

import numpy as np

from vitrail.engines.runtime import core, ops, ov


def round_to_uint8(x: ov.Node | ov.Output) -> ov.Node:
    limits = [ops.constant(np.float32(limit)) for limit in (0, 255)]
    return ops.fake_quantize(x, *limits, *limits, 256)


def use_fastest_int8_kernels(model: ov.Model) -> None:
    """Without VNNI, OpenVINO's integer matrix product is no faster than its float one. Its 1x1 convolution is."""
    for node in model.get_ordered_ops():
        if node.get_type_name() == "MatMul" and (weights := _int8_weights(node)) and matrix_product_is_slow():
            _replace_by_convolution(node, *weights)


@cache
def matrix_product_is_slow() -> bool:
    inputs = ops.parameter([1, 8, 64], np.float32)
    levels = round_to_uint8(inputs)
    weight = _dequantised(np.ones((64, 64), np.int8), np.full((64, 1), 0.5, np.float32))
    trial = core().compile_model(ov.Model(ops.matmul(levels, weight, False, True), [inputs]), "CPU")
    kernels = [node.get_rt_info()["primitiveType"].astype(str) for node in trial.get_runtime_model().get_ops()]
    return any(kernel.startswith("jit_gemm") for kernel in kernels)


def _source(node: ov.Node, index: int = 0) -> ov.Node:
    return node.input_value(index).get_node()


def _int8_weights(product: ov.Node) -> tuple[np.ndarray, np.ndarray] | None:
    """The integers (outputs, inputs) and the scales of a matrix product's weights, if it has such weights."""
    scaled = _source(product, 1)
    is_transposed = product.get_transpose_b()
    if scaled.get_type_name() == "Transpose":  # as in a graph from ONNX
        scaled = _source(scaled)
        is_transposed = not is_transposed
    if scaled.get_type_name() != "Multiply" or _source(scaled).get_type_name() != "Convert":
        return None
    integers = _source(_source(scaled))
    scale = _source(scaled, 1)
    if scale.get_type_name() == "Reshape":  # as in a graph from ONNX
        scale = _source(scale)
    if integers.get_element_type() != ov.Type.i8 or scale.get_type_name() != "Constant":
        return None
    return (integers.data if is_transposed else integers.data.T), scale.data


def _dequantised(integers: np.ndarray, scale: np.ndarray) -> ov.Node:
    return ops.multiply(ops.convert(ops.constant(integers), np.float32), ops.constant(scale))


def _replace_by_convolution(product: ov.Node, integers: np.ndarray, scale: np.ndarray) -> None:
    """All the tokens become one row of pixels. The bias, which follows the product, moves next to the convolution."""
    outputs, inputs = integers.shape
    tokens = product.input_value(0)
    row = ops.transpose(ops.reshape(tokens, [1, 1, -1, inputs], False), [0, 3, 1, 2])
    weight = _dequantised(np.ascontiguousarray(integers[:, :, None, None]), scale.reshape(-1, 1, 1, 1))
    row = ops.convolution(row, weight, strides=[1, 1], pads_begin=[0, 0], pads_end=[0, 0], dilations=[1, 1])
    last = product
    follower, *others = (target.get_node() for target in product.output(0).get_target_inputs())
    if not others and follower.get_type_name() == "Add" and _source(follower, 1).get_type_name() == "Constant":
        bias = _source(follower, 1).data
        if bias.size == bias.shape[-1] == outputs:
            row = ops.add(row, bias.reshape(1, -1, 1, 1))
            last = follower
    leading_sizes = ops.slice(ops.shape_of(tokens), [0], [-1], [1])
    shape = ops.concat([leading_sizes, ops.constant(np.array([outputs], np.int64))], 0)
    last.output(0).replace(ops.reshape(ops.transpose(row, [0, 2, 3, 1]), shape, False).output(0))
