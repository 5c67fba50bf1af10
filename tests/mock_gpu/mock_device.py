"""Takes every operation on a CUDA tensor, checks it against CUDA's rules, and has the CPU do it on the same memory."""

import ctypes
import threading
from functools import partial, partialmethod, wraps

import torch
from mock_arithmetic import compute
from torch import Tensor
from torch._C import DispatchKey
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes
from torch.utils._pytree import tree_leaves, tree_map_only

LAUNCH_NOTHING = {
    *("empty", "empty_strided", "empty_like", "new_empty", "new_empty_strided", "resize_", "set_", "record_stream"),
    *("_unsafe_view", "as_strided_", "squeeze_", "unsqueeze_", "t_", "transpose_", "is_same_size", "is_set_to"),
    "_has_compatible_shallow_copy_type",
}
WAIT = {"_local_scalar_dense", "nonzero", "masked_select", "equal", "_unique2", "unique_dim", "bincount"}
INDEX = {"index", "index_put", "index_put_", "_index_put_impl_"}

tape = []  # of the graph that was begun last: what a replay does


def on_host(values):
    """The same memory, as CPU tensors."""

    def twin(tensor):
        if not tensor.is_cuda:
            return tensor
        storage = tensor.untyped_storage()
        same = torch._C._construct_storage_from_data_pointer(storage.data_ptr(), torch.device("cpu"), storage.nbytes())
        return torch.empty(0, dtype=tensor.dtype).set_(same, tensor.storage_offset(), tensor.shape, tensor.stride())

    return tree_map_only(Tensor, twin, values)


def tensors_in(values):
    return [value for value in tree_leaves(values) if isinstance(value, Tensor)]


def wait():
    if torch.cuda.is_current_stream_capturing():
        raise RuntimeError("called a synchronizing CUDA operation")


def fill(results, work):
    """Put what `work` returns in the memory of `results`, at every replay too if this is being recorded."""
    places = on_host(tensors_in(results))

    def run():
        for place, value in zip(places, tensors_in(work()), strict=True):
            place.copy_(value)

    if torch.cuda.is_current_stream_capturing():
        tape.append(run)
    else:
        run()


def check_rules(name, arguments, options):
    if name in ("_to_copy", "copy_"):
        source = arguments[name == "copy_"]
        target = arguments[0].device if name == "copy_" else options.get("device") or source.device
        blocks = not (options.get("non_blocking") or any(arguments[2:]))
        if blocks and source.device.type != target.type and (source.is_cuda or source.ndim):
            wait()
        return
    given = tensors_in((arguments, options))
    if name in INDEX:
        if any(not index.is_cuda or index.dtype == torch.bool for index in tensors_in(arguments[1])):
            wait()
        given = tensors_in((arguments[0], arguments[2:]))
    if not options.get("device") and any(tensor.ndim and tensor.numel() and not tensor.is_cuda for tensor in given):
        raise RuntimeError(f"Expected all tensors to be on the same device in {name}")
    if name in WAIT:
        wait()


class Device(TorchDispatchMode):
    def __torch_dispatch__(self, operation, _types, arguments=(), options=None):
        options, name = options or {}, operation.overloadpacket.__name__
        given, target = tensors_in((arguments, options)), options.get("device")
        kinds = {device.type for device in [target, *(tensor.device for tensor in given)] if device}
        if name in ("equal", "_local_scalar_dense"):  # the constants of a traced graph arrive as numbers
            arguments = [each if isinstance(each, Tensor) else torch.tensor(each) for each in arguments]
        if "cuda" not in kinds or "meta" in kinds:
            return operation(*arguments, **options)
        if key := _composite(operation):
            with Device():
                return operation._op_dk(key, *arguments, **options)
        if operation.is_view or name in LAUNCH_NOTHING:
            return operation(*arguments, **options)
        if operation.namespace == "c10d":
            results = operation(*on_host(arguments))
            return (arguments[0], results[1]) if isinstance(results, tuple) else results
        check_rules(name, arguments, options)
        twins, changed = on_host((arguments, options))
        changed |= {"device": torch.device("cpu")} if target else {}
        if generator := options.get("generator"):
            changed["generator"] = torch.Generator().manual_seed(generator.initial_seed())
        work = partial(compute, operation, twins, changed)
        if torch.cuda.is_current_stream_capturing():  # nothing may change yet, not even a batch norm's statistics
            if operation._schema.is_mutable:
                tape.append(work)
                return arguments[0] if operation._schema.returns else None
            copies = tree_map_only(Tensor, Tensor.clone, twins)
            fill(results := tree_map_only(Tensor, _uploaded, compute(operation, copies, changed)), work)
            return results
        if target and target.type == "cpu":
            return work()
        originals = {id(twin): tensor for twin, tensor in zip(tensors_in((twins, changed)), given, strict=True)}
        return tree_map_only(Tensor, lambda x: originals[id(x)] if id(x) in originals else _uploaded(x), work())


def _composite(operation):
    """The key under which `operation` is made of other operations, if it is."""
    has, key = operation.has_kernel_for_dispatch_key, DispatchKey.CompositeImplicitAutograd
    if operation.namespace == "vitrail":
        return DispatchKey.CUDA
    return key if has(key) and not has(DispatchKey.CUDA) else None


def _uploaded(values):
    result = torch.empty_like(values, device="cuda")
    on_host(result).copy_(values)
    return result


def outside(function):
    """`function`, without the mock. PyTorch's tracer and its graphs' own launches cannot work under it."""

    @wraps(function)
    def plain(*arguments, **options):
        with _disable_current_modes():
            return function(*arguments, **options)

    return plain


def _capture_begin(graph, begin, *arguments, **options):
    global tape
    ignores_launches = ctypes.c_int.in_dll(ctypes.CDLL("libcuda.so.1"), "ignores_launches")
    ignores_launches.value = 1
    outside(begin)(graph, *arguments, **options)
    ignores_launches.value = 0
    tape = graph.tape = []


@outside
@torch.no_grad()
def _replay(graph):
    for work in graph.tape:
        work()


def _start_thread(thread, start):
    with Device():
        start(thread)


def _after_download(method):
    return lambda tensor, **options: method(tensor.cpu() if tensor.is_cuda else tensor, **options)


def _join_ranks(backend, join=torch.distributed.init_process_group):
    assert "nccl" not in backend, "NCCL refuses processes that share a GPU"
    join(backend)


torch.cuda._device_count_nvml = lambda: -1
torch.backends.cuda.enable_cudnn_sdp(False)
torch.cuda.CUDAGraph.capture_begin = partialmethod(_capture_begin, torch.cuda.CUDAGraph.capture_begin)
torch.cuda.CUDAGraph.replay = _replay
torch.distributed.init_process_group = _join_ranks
torch.export.export = outside(torch.export.export)
Tensor.__repr__, Tensor.tolist = _after_download(Tensor.__repr__), _after_download(Tensor.tolist)
threading.Thread._bootstrap_inner = partialmethod(_start_thread, threading.Thread._bootstrap_inner)
Device().__enter__()
