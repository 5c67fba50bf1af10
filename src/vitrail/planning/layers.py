"""A backbone layer by layer: what each returns, computes and stores for one image."""

from functools import lru_cache

from vitrail.spec import BackboneSpec, Size
from vitrail.spec.backbones.cost import Layer


def gmacs(spec: BackboneSpec, size: Size) -> float:
    """Billions of multiply-accumulates for one image. As in published tables, the last block is counted in full."""
    return sum(layer.macs for layer in layers(spec, size)) / 1e9


@lru_cache(maxsize=64)
def layers(spec: BackboneSpec, size: Size) -> tuple[Layer, ...]:
    """The description's own account of its layers or, where it gives none, PyTorch's count."""
    if described := tuple(spec.layers(size)):
        return described
    from vitrail.planning.counting import count_layers

    return count_layers(spec, size)
