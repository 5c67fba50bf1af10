"""The peak memory of a pass through a backbone. Weights are 32-bit floats, and so are activations by default."""

from itertools import accumulate

from vitrail.planning.layers import layers
from vitrail.spec import BackboneSpec, Size

_BYTES = 4


def peak_memory(
    spec: BackboneSpec, size: Size, *, training: bool = False, batch: int = 1, head: int = 0, bf16: bool = False
) -> int:
    """The bytes in weights and activations, with `head` more parameters. Training adds gradients and AdamW's state."""
    weights = _BYTES * (head + sum(layer.parameters for layer in layers(spec, size)))
    held = activations(spec, size, training) // (2 if bf16 else 1)
    if not training:
        return weights + batch * held
    return 3 * weights + max(weights, batch * held)  # the backward pass frees activations as it makes gradients


def activations(spec: BackboneSpec, size: Size, training: bool) -> int:
    """The bytes that each image of a batch adds."""
    costs = layers(spec, size)
    if training:  # about half of a layer's working memory is already counted as saved
        saved = accumulate(layer.saved for layer in costs)
        most = max(so_far + layer.working // 2 for so_far, layer in zip(saved, costs, strict=True))
    else:
        most = max(layer.working for layer in costs)
    return _BYTES * (spec.channels * size[0] * size[1] + most)
