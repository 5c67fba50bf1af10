"""Registers a kernel as a PyTorch operation that is compared with its reference before its first use."""

import inspect
import logging
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import torch
from torch import Tensor

log = logging.getLogger(__name__)

_TOLERANCE = 0.02  # the error allowed, as a share of the result's norm: several times what rounding explains
_FP8_TOLERANCE = 0.1

verdicts: dict[tuple[Any, ...], bool] = {}  # for each variant tried so far, whether the kernel is used


def operation(plain: Callable[..., Any], outputs: Callable[..., Any], batched: str) -> Callable[..., Any]:
    """Decorate a function that launches a kernel. It becomes `torch.ops.vitrail.<its name>`.

    `plain` computes the same in PyTorch, and `outputs` allocates the results. `batched` names the arguments whose first
    axis is the batch. Each variant of the kernel is tried on a device when it is first needed there, on one random
    image, and where it fails to compile or to agree, `plain` runs in its place. Gradients are left to `gradients`.
    """

    def register(launch: Callable[..., Any]) -> Any:
        is_batched = [name in batched.split() for name in inspect.signature(launch).parameters]

        @wraps(launch)
        def run(*arguments: Any) -> Any:
            device = arguments[0].device
            variant = (launch.__name__, device, *map(_variant, arguments, is_batched))
            with torch.cuda.device(device.index if device.type == "cuda" else -1):
                if variant not in verdicts:
                    verdicts[variant] = _agrees(launch, plain, arguments, is_batched)
                if verdicts[variant]:
                    return launch(*arguments)
            results = outputs(*arguments)
            for result, value in zip(_each(results), _each(_in_fp32(plain, arguments)), strict=True):
                result.copy_(_within_range(value, result.dtype))
            return results

        registered = torch.library.custom_op(f"vitrail::{launch.__name__}", run, mutates_args=())
        registered.register_fake(outputs)

        @wraps(launch)
        def call(*arguments: Any) -> Any:
            # The dispatcher takes longer than a launch, so it is used only where a tracer has to see the operation.
            traced = torch.compiler.is_compiling() or type(arguments[0]) is not Tensor
            return registered(*arguments) if traced else run(*arguments)

        return call

    return register


def like_first(x: Tensor, *_: Any) -> Tensor:
    """The `outputs` of an operation that keeps the shape and type of its first argument."""
    return x.new_empty(x.shape)


def _variant(argument: Any, batched: bool) -> Any:
    """The properties of an argument that can select another compiled kernel."""
    if isinstance(argument, list):
        return None if batched else tuple(_variant(part, False) for part in argument)
    if isinstance(argument, Tensor):
        return argument.dtype, None if batched else argument.shape
    return argument


def _agrees(launch: Callable[..., Any], plain: Callable[..., Any], arguments: Any, is_batched: list[bool]) -> bool:
    """Whether the kernel runs, and matches `plain` on random inputs."""
    generator = torch.Generator(arguments[0].device).manual_seed(0)
    probe = list(map(partial(_random_like, generator=generator), arguments, is_batched))
    try:
        results = _each(launch(*probe))
    except torch.OutOfMemoryError:
        raise
    except Exception as error:  # Triton raises many kinds: no C compiler, too little shared memory, an older chip
        log.warning("The kernel %s cannot run here, so PyTorch does its work: %s", launch.__name__, repr(error)[:200])
        return False
    for result, expected in zip(results, _each(_in_fp32(plain, probe)), strict=True):
        tolerance = _FP8_TOLERANCE if result.dtype == torch.float8_e4m3fn else _TOLERANCE
        if not (result.float() - expected).norm() <= tolerance * expected.norm():
            log.warning("The kernel %s disagrees with PyTorch here, so PyTorch does its work.", launch.__name__)
            return False
    return True


def _random_like(argument: Any, batched: bool, generator: torch.Generator) -> Any:
    """A random argument for one image. The real values may be zeros, or infinite in a step that will be skipped."""
    if isinstance(argument, list):
        return argument[:1] if batched else [_random_like(part, False, generator) for part in argument]
    if not (isinstance(argument, Tensor) and argument.is_floating_point()):
        return argument[:1] if batched and argument is not None else argument
    values = torch.randn((argument[:1] if batched else argument).shape, generator=generator, device=argument.device)
    return (values if batched else values * values[0].numel() ** -0.5).to(argument.dtype)


def _in_fp32(plain: Callable[..., Any], arguments: Any) -> Any:
    with torch.no_grad(), torch.autocast(arguments[0].device.type, enabled=False):
        return plain(*map(_widened, arguments))


def _widened(argument: Any) -> Any:
    if isinstance(argument, list):
        return list(map(_widened, argument))
    return argument.detach().float() if isinstance(argument, Tensor) and argument.is_floating_point() else argument


def _within_range(values: Tensor, dtype: torch.dtype) -> Tensor:
    """A kernel's conversion to fp8 saturates, where PyTorch's gives NaN."""
    return values.clamp(torch.finfo(dtype).min, torch.finfo(dtype).max) if dtype == torch.float8_e4m3fn else values


def _each(results: Any) -> tuple[Tensor, ...]:
    return results if isinstance(results, tuple) else (results,)
