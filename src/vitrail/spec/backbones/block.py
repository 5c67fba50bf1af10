"""The settings of the transformer block that every model shares."""

from dataclasses import dataclass
from typing import Literal

Activation = Literal["gelu", "gelu_tanh", "quick_gelu", "relu", "silu"]


@dataclass(frozen=True, kw_only=True)
class BlockSpec:
    """The defaults are the block of the original ViT."""

    mlp_ratio: float = 4.0
    eps: float = 1e-6
    activation: Activation = "gelu"
    gated: bool = False  # the MLP's activation multiplies a second projection: with "silu", this is SwiGLU
    layer_scale: bool = False
    norm: Literal["layer", "rms"] = "layer"
    post_norm: bool = False  # each branch's output is normalised, not its input
    qk_norm: bool = False  # a norm on each head's queries and keys
    attention_norm: bool = False  # a norm before the attention's output projection
    mlp_norm: bool = False  # a norm before the MLP's output projection

    def hidden_width(self, width: int) -> int:
        """The width of the MLP after its activation."""
        return round(width * self.mlp_ratio)

    def norm_parameters(self, width: int) -> int:
        return width if self.norm == "rms" else 2 * width


PLAIN_BLOCK = BlockSpec()


@dataclass(frozen=True, kw_only=True)
class RotarySpec:
    """Rotary positions: pairs of channels in the queries and keys turn by angles that grow with the row or column."""

    base: float = 10_000.0  # the frequencies fall from 1 towards 1 / base
    offset: float = 0.0  # is added to the number of each row and column
    span: float | None = None  # each side of the grid is scaled to this length; None counts in patches
    centred: bool = False  # half of the side's length is subtracted
    interleaved: bool = False  # a pair is two neighbouring channels, not one from each half of a head
    columns_first: bool = False  # the first half of the pairs follows the column, not the row
