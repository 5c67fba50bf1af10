"""What a model will cost at a size, worked out from its `Spec` with no weights and no torch."""

from vitrail.planning.layers import gmacs, layers
from vitrail.planning.limits import MAX_TOKENS, check_explainable, check_fits
from vitrail.planning.memory import peak_memory

__all__ = ["MAX_TOKENS", "check_explainable", "check_fits", "gmacs", "layers", "peak_memory"]
