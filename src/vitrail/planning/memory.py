"""The peak memory of a pass through a backbone, in 32-bit floats."""

from vitrail.planning.layers import layers
from vitrail.spec import BackboneSpec, Size

_BYTES = 4


def peak_memory(spec: BackboneSpec, size: Size, *, training: bool = False, batch: int = 1, head: int = 0) -> int:
    """The bytes in weights and activations, with `head` more parameters. Training adds gradients and AdamW's state."""
    weights = _BYTES * (head + sum(layer.parameters for layer in layers(spec, size)))
    held = activations(spec, size, training)
    if not training:
        return weights + batch * held
    return 3 * weights + max(weights, batch * held)  # the backward pass frees activations as it makes gradients


def activations(spec: BackboneSpec, size: Size, training: bool) -> int:
    """The bytes that each image of a batch adds."""
    plan = layers(spec, size)
    working = 3 * size[0] * size[1] + max(layer.working for layer in plan)
    return _BYTES * (working + training * sum(layer.saved for layer in plan))
