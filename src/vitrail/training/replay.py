"""A forward and a backward pass as two CUDA graphs, in place of the hundreds of launches that Python would make."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import Function, once_differentiable

from vitrail.engines.cuda_replay import CALLS_BEFORE_RECORDING, recorded, stays_on_device


class ReplayedTraining:
    """Calls `module`, or a `function` that uses its weights. While it trains on a GPU, steady calls are replayed.

    A replay runs no Python. So the one tensor that is returned must follow from the tensors that are given, the
    weights, and the GPU's random numbers alone, and each call must have its backward pass before the next call.
    """

    def __init__(self, module: nn.Module, function: Callable[..., Tensor] | None = None) -> None:
        self.bound = _Bound(module, function or module)
        self.layout: object = None  # the shapes, weights and precision that a recording depends on
        self.calls = 0  # in a row with that layout
        self.recording: _Recording | None = None

    def __call__(self, *inputs: Tensor) -> Tensor:
        module = self.bound.module
        if not (module.training and torch.is_grad_enabled() and all(x.is_cuda and not x.requires_grad for x in inputs)):
            return self.bound(*inputs)
        layout = (
            [(x.shape, x.dtype) for x in inputs],
            [(weight.data_ptr(), weight.requires_grad) for weight in module.parameters()],
            torch.is_autocast_enabled("cuda") and torch.get_autocast_dtype("cuda"),
        )
        if layout != self.layout:
            self.layout = layout
            self.calls = 0
            self.recording = None
        if self.calls == CALLS_BEFORE_RECORDING and self._recordable(inputs):
            self.recording = _Recording(self.bound, inputs)
        self.calls += 1
        return _Replay.apply(self.recording, inputs, *self.recording.weights) if self.recording else self.bound(*inputs)

    def _recordable(self, inputs: Sequence[Tensor]) -> bool:
        """Whether there is memory for a recording, which needs its own, and a trial pass stays on the GPU."""

        def trial() -> None:
            statistics = {name: buffer.clone() for name, buffer in self.bound.named_buffers()}
            output, aliases = self.bound.on_aliases(inputs, statistics)
            _gradients(output, aliases, torch.zeros_like(output))

        device = inputs[0].device
        with torch.random.fork_rng([device]):
            return torch.cuda.mem_get_info(device)[0] > torch.cuda.memory_reserved(device) and stays_on_device(trial)


class _Bound(nn.Module):
    def __init__(self, module: nn.Module, function: Callable[..., Tensor]) -> None:
        super().__init__()
        self.module = module
        self.function = partial(function)  # in a partial, a module is not registered as a second child

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.function(*inputs)

    def learning(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def on_aliases(self, inputs: Sequence[Tensor], buffers: dict[str, Tensor]) -> tuple[Tensor, list[Tensor]]:
        """The output from new leaves on the memory of the learning weights, and those leaves.

        Autograd has tied the weights themselves to the stream of earlier steps, which a recording may not touch.
        """
        aliases = {name: weight.detach().requires_grad_() for name, weight in self.learning().items()}
        with torch.autocast("cuda", enabled=torch.is_autocast_enabled("cuda"), cache_enabled=False):
            return torch.func.functional_call(self, aliases | buffers, tuple(inputs)), list(aliases.values())


class _Recording:
    def __init__(self, bound: _Bound, inputs: Sequence[Tensor]) -> None:
        self.inputs = [x.clone() for x in inputs]
        stream = torch.cuda.Stream(inputs[0].device)
        with recorded(stream) as self.forward:
            output, aliases = bound.on_aliases(self.inputs, {})
        self.output = output.detach()
        self.d_output = torch.zeros_like(output)
        with recorded(stream, self.forward) as self.backward:
            gradients = _gradients(output, aliases, self.d_output)
        used = [pair for pair in zip(bound.learning().values(), gradients, strict=True) if pair[1] is not None]
        self.weights, self.gradients = zip(*used, strict=True)
        self.replays = 0  # of both graphs


class _Replay(Function):
    """It returns copies, since the next replay overwrites the recording's own tensors."""

    @staticmethod
    def forward(ctx: Any, recording: _Recording, inputs: Sequence[Tensor], *_weights: Tensor) -> Tensor:
        for place, x in zip(recording.inputs, inputs, strict=True):
            place.copy_(x)
        recording.forward.replay()
        recording.replays += 1
        ctx.recording = recording
        ctx.replays = recording.replays
        return recording.output.clone()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_output: Tensor) -> Any:
        recording = ctx.recording
        if recording.replays != ctx.replays:
            raise RuntimeError("a replayed pass has one backward pass, which must come before the next forward pass")
        recording.d_output.copy_(d_output)
        recording.backward.replay()
        recording.replays += 1
        return None, None, *torch._foreach_mul(recording.gradients, 1.0)


def _gradients(output: Tensor, weights: list[Tensor], d_output: Tensor) -> Sequence[Tensor | None]:
    with torch.autocast("cuda", enabled=False):
        return torch.autograd.grad(output, weights, d_output, allow_unused=True)
