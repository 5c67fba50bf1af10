"""CUDA graphs. A pass of a small batch takes less time on a GPU than Python takes to launch it."""

import gc
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import Tensor

CALLS_BEFORE_RECORDING = 2
_MOST_RECORDINGS = 8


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
            repays = self.calls[x.shape] > CALLS_BEFORE_RECORDING and len(self.recordings) < _MOST_RECORDINGS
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
            self.recordings, self.recordable = {}, False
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
    graph, collects = torch.cuda.CUDAGraph(), gc.isenabled()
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
    before = torch.cuda.get_sync_debug_mode()
    try:
        work()  # the first call tries the kernels, and waits for their results
        with warnings.catch_warnings(action="ignore"):
            torch.cuda.set_sync_debug_mode("error")
        work()
    except RuntimeError:  # any other fault will show again on the real images
        return False
    finally:
        torch.cuda.set_sync_debug_mode(before)
    return True
