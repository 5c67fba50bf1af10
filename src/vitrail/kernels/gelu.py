"""GELU inside other kernels. `erf` would cost more than the matrix products of a narrow MLP."""

import triton
import triton.language as tl

_HAS_TANH = tl.constexpr(not triton.knobs.runtime.interpret)


@triton.jit
def _erf_of(x):
    """erf(x / √2) as the tanh of a cubic, fitted to keep GELU within 3e-4 of its value."""
    angle = x * (0.80015708 + 0.03470089 * (x * x))
    if _HAS_TANH:
        result = tl.inline_asm_elementwise("tanh.approx.f32 $0, $1;", "=f,f", [angle], tl.float32, True, 1)
    else:
        result = 2 * tl.sigmoid(2 * tl.maximum(angle, -20.0)) - 1
    return result


@triton.jit
def twice_gelu(x):
    return x + x * _erf_of(x)


@triton.jit
def gelu_and_slope(x):
    """x Φ(x) and its derivative Φ(x) + x φ(x). The constants are 1 / √(2π) and log₂(e) / 2."""
    below = 0.5 + 0.5 * _erf_of(x)
    return x * below, below + 0.39894228 * x * tl.exp2(-0.72134752 * (x * x))
