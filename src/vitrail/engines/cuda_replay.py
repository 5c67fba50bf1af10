"""CUDA graphs. A pass of a small batch takes less time on a GPU than Python takes to launch it."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

CALLS_BEFORE_RECORDING = 2
_MAX_RECORDINGS = 8


class Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    given: Tensor
    outputs: list[Tensor]


class Replayed:
    """Calls `function`, and records it for the shapes that keep coming. The next call may overwrite the outputs."""

    def __init__(self, function: Callable[[Tensor], list[Tensor]], example: Tensor) -> None:
        self.function = function
        self.calls: Counter[torch.Size] = Counter()
        self.recordings: dict[torch.Size, Recording] = {}
        self.recordable = stays_on_device(lambda: function(example))

    def __call__(self, x: Tensor) -> list[Tensor]:
        if x.shape not in self.recordings:
            self.calls[x.shape] += 1
            repays = self.calls[x.shape] > CALLS_BEFORE_RECORDING and len(self.recordings) < _MAX_RECORDINGS
            if not (self.recordable and repays):
                return self.function(x)
            self.recordings[x.shape] = self._record(x)
        graph, given, outputs = self.recordings[x.shape]
        given.copy_(x)
        graph.replay()
        return outputs

    def release(self) -> bool:
        """Give up the recordings and their memory for good, if any were made or begun. Says whether any were."""
        held = self.recordable and max(self.calls.values(), default=0) > CALLS_BEFORE_RECORDING
        if held:
            self.recordings = {}
            self.recordable = False
        return held

    def _record(self, x: Tensor) -> Recording:
        earlier = next((other.graph for other in self.recordings.values()), None)
        with torch.inference_mode(False), torch.no_grad():  # or no later call outside that mode could fill `given`
            given = x.clone()
            with recorded(torch.cuda.Stream(x.device), earlier) as graph:
                return Recording(graph, given, self.function(given))


@contextmanager
def recorded(stream: torch.cuda.Stream, sharing: torch.cuda.CUDAGraph | None = None) -> Iterator[torch.cuda.CUDAGraph]:
    """The work of this block goes into a graph and is not run. It reuses the memory of the graph `sharing`."""
    graph = torch.cuda.CUDAGraph()
    collects = gc.isenabled()
    # Other threads decode or pin memory meanwhile.
    capture = torch.cuda.graph(graph, sharing.pool() if sharing else None, stream, capture_error_mode="thread_local")
    gc.disable()  # to free an abandoned graph now would spoil this one
    try:
        with torch.cuda.device(stream.device), capture:
            yield graph
    finally:
        if collects:
            gc.enable()


def stays_on_device(work: Callable[[], object]) -> bool:
    """Whether `work` never waits for the GPU, which a recording cannot do."""
    try:
        work()  # the first call tries the kernels, and waits for their results
        with _RefuseWaits():
            work()
    except RuntimeError:  # any other fault will show again on the real images
        return False
    return True


class _RefuseWaits(TorchDispatchMode):
    """Raises at an operation that waits for the GPU. PyTorch's own sync debug mode would apply to every thread."""

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if _waits(operation, args, kwargs):
            raise RuntimeError(f"{operation} waits for the GPU")
        return operation(*args, **kwargs)


def _waits(operation: Any, args: Any, kwargs: dict[str, Any]) -> bool:
    name = operation.overloadpacket.__name__
    if name == "_to_copy":  # between the host and the GPU
        return kwargs.get("device", args[0].device).type != args[0].device.type
    if name == "copy_":
        return isinstance(args[1], Tensor) and args[1].ndim > 0 and args[0].is_cuda != args[1].is_cuda
    if not (args and isinstance(args[0], Tensor) and args[0].is_cuda):
        return False
    if name == "lift_fresh":  # torch.tensor has uploaded Python's numbers
        return True
    if name in ("index", "index_put", "index_put_", "_index_put_impl_"):
        return any(index.is_cpu or index.dtype == torch.bool for index in args[1] if index is not None)
    return not {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}.isdisjoint(operation.tags)
