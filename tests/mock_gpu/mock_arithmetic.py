"""The results of CUDA operations, computed on the CPU. Where the two differ in what they accept, CUDA's rule holds."""

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

aten = torch.ops.aten

PRODUCTS = {"mm", "addmm", "bmm", "baddbmm", "convolution", "convolution_backward"}


def compute(operation, arguments, options):
    name = operation.overloadpacket.__name__
    if name in ONLY_ON_A_GPU:
        return ONLY_ON_A_GPU[name](*arguments, **options)
    types = {tensor.dtype for tensor in tree_leaves(arguments) if isinstance(tensor, Tensor)}
    if name in {*PRODUCTS, "native_layer_norm"} and (len(types) > 1 or not min(types).is_floating_point):
        raise RuntimeError(f"a GPU has no {name} for {types}")
    if name in ("_softmax", "_log_softmax") and arguments[2]:  # a GPU can widen the result
        return operation(arguments[0].float(), arguments[1], False)
    if name in ("_softmax_backward_data", "_log_softmax_backward_data"):
        return operation(*arguments[:3], arguments[1].dtype).to(arguments[3])
    if name in PRODUCTS:  # many processors take far longer over 16 bits
        results = operation(*tree_map_only(Tensor, Tensor.float, arguments), **options)
        return tree_map_only(Tensor, lambda result: result.to(*types), results)
    return operation(*arguments, **options)


def _weights(q, k, bias, scale):
    return (q.float() @ k.float().mT * scale + (0 if bias is None else bias)).softmax(-1)


def _attention(q, k, v, bias, _keeps_sums, scale=None):
    mixed = (_weights(q, k, bias, scale or q.shape[-1] ** -0.5) @ v.float()).to(q.dtype)
    return mixed.transpose(1, 2).contiguous().transpose(1, 2), torch.zeros(q.shape[:3]), *torch.zeros(2).long().unbind()


def _attention_backward(d_mixed, q, k, v, bias, *others, scale=None):
    scale, d_mixed = scale or q.shape[-1] ** -0.5, d_mixed.float()
    weights, d_weights = _weights(q, k, bias, scale), d_mixed @ v.float().mT
    d_logits = weights * (d_weights - (weights * d_weights).sum(-1, keepdim=True))
    results = d_logits @ k.float() * scale, d_logits.mT @ q.float() * scale, weights.mT @ d_mixed, d_logits
    return tuple(result.to(q.dtype) if wanted else None for result, wanted in zip(results, others[5], strict=True))


def _flash(q, k, v, *_, scale=None):
    mixed, sums, seed, offset = _attention(q, k, v, None, True, scale)
    return mixed, sums, None, None, q.shape[2], k.shape[2], seed, offset, torch.empty(0)


def _flash_backward(d_mixed, q, k, v, *_, scale=None):
    return _attention_backward(d_mixed, q, k, v, None, *[None] * 5, [True] * 4, scale=scale)[:3]


def _scaled_product(x, weight, x_scale, weight_scale, bias, _result_scale, dtype, _fast):
    assert weight.stride(0) == 1 and weight.shape[0] % 16 == weight.shape[1] % 16 == 0
    return (x.float() @ weight.float() * x_scale * weight_scale + bias).to(dtype)


def _batch_norm_backward(x, d_out, *others):
    *weight_and_statistics, eps, _reserve = others
    return aten.native_batch_norm_backward(d_out, x, *weight_and_statistics, True, eps, [True] * 3)


ONLY_ON_A_GPU = {
    "_scaled_dot_product_efficient_attention": _attention,
    "_scaled_dot_product_efficient_attention_backward": _attention_backward,
    "_scaled_dot_product_flash_attention": _flash,
    "_scaled_dot_product_flash_attention_backward": _flash_backward,
    "_scaled_mm": _scaled_product,
    "cudnn_batch_norm": lambda *given: (*aten.native_batch_norm(*given), torch.empty(0, dtype=torch.uint8)),
    "cudnn_batch_norm_backward": _batch_norm_backward,
}
