"""CUDA graphs. A pass of a small batch takes less time on a GPU than Python takes to launch it."""

import warnings
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

_CALLS_BEFORE_RECORDING = 2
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
        self.recordable = _stays_on_device(function, example)

    def __call__(self, x: Tensor) -> list[Tensor]:
        if x.shape not in self.recordings:
            self.calls[x.shape] += 1
            repays = self.calls[x.shape] > _CALLS_BEFORE_RECORDING and len(self.recordings) < _MOST_RECORDINGS
            if not (self.recordable and repays):
                return self.function(x)
            self.recordings[x.shape] = self._record(x.clone())
        graph, given, outputs = self.recordings[x.shape]
        given.copy_(x)
        graph.replay()
        return outputs

    def release(self) -> bool:
        """Give up the recordings and their memory for good, if any were made or begun. Says whether any were."""
        held = self.recordable and max(self.calls.values(), default=0) > _CALLS_BEFORE_RECORDING
        if held:
            self.recordings, self.recordable = {}, False
        return held

    def _record(self, given: Tensor) -> Recording:
        graph = torch.cuda.CUDAGraph()
        pool = next((other.graph.pool() for other in self.recordings.values()), None)
        # Other threads decode on the same GPU meanwhile.
        recording = torch.cuda.graph(graph, pool, torch.cuda.Stream(given.device), capture_error_mode="thread_local")
        with torch.cuda.device(given.device), recording:
            return Recording(graph, given, self.function(given))


def _stays_on_device(function: Callable[[Tensor], list[Tensor]], example: Tensor) -> bool:
    """Whether `function` never waits for the GPU, which a recording cannot do."""
    before = torch.cuda.get_sync_debug_mode()
    try:
        function(example)  # the first call tries the kernels, and waits for their results
        with warnings.catch_warnings(action="ignore"):
            torch.cuda.set_sync_debug_mode("error")
        function(example)
    except RuntimeError:  # any other fault will show again on the real images
        return False
    finally:
        torch.cuda.set_sync_debug_mode(before)
    return True
