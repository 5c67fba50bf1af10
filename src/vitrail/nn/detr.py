"""DETR (Carion et al., 2020): learned queries attend to the encoded image, and each answers with one box or none."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from vitrail.nn.attention import Attention
from vitrail.nn.block import MLP
from vitrail.nn.pyramid import DenseModel
from vitrail.spec import BackboneSpec, DETRSpec
from vitrail.spec.backbones import BlockSpec


def sine_positions(grid: Tensor, width: int) -> Tensor:
    """(H W, D) for a map (B, C, H, W): waves of the row, then of the column. Each axis spans one turn at any size."""
    rates = 10_000 ** -(torch.arange(width // 4, device=grid.device) / (width // 4))

    def waves(length: int) -> Tensor:
        angles = (torch.arange(length, device=grid.device) + 1.0)[:, None] / length * (2 * math.pi) * rates
        return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)

    rows = waves(grid.shape[2])[:, None].expand(-1, grid.shape[3], -1)
    columns = waves(grid.shape[3])[None].expand(grid.shape[2], -1, -1)
    return torch.cat([rows, columns], dim=-1).flatten(0, 1)


def anchors(count: int, device: torch.device) -> Tensor:
    """Equal boxes (Q, 4) whose centres are spread evenly over the input, on a golden-ratio lattice."""
    steps = torch.arange(count, device=device) + 0.5
    sides = torch.full_like(steps, (count + 1) ** -0.5)
    return torch.stack([steps / count, steps * 0.618034 % 1, sides, sides], dim=-1).clamp(0.01, 0.99)


def anchor_bias(grid: Tensor, spec: DETRSpec) -> Tensor:
    """A bias (1, h, Q, H W) that favours tokens near each query's anchor (Gao et al., 2021). Each head halves it."""
    rows, columns = ((torch.arange(side, device=grid.device) + 0.5) / side for side in grid.shape[2:])
    x, y = anchors(spec.queries, grid.device)[:, :2, None, None].unbind(1)
    distances = ((rows[:, None] - y).square() + (columns - x).square()).flatten(1)
    return -2 * spec.queries * 0.5 ** torch.arange(spec.heads, device=grid.device).view(1, -1, 1, 1) * distances


class EncoderLayer(nn.Module):
    """A post-norm block. Positions are added to the queries and keys of every layer, and never to the values."""

    def __init__(self, spec: DETRSpec) -> None:
        super().__init__()
        self.attention = Attention(spec.width, spec.heads)
        self.norm1 = nn.LayerNorm(spec.width)
        self.mlp = MLP(spec.width, spec.hidden, BlockSpec(activation=spec.activation))
        self.norm2 = nn.LayerNorm(spec.width)

    def forward(self, x: Tensor, positions: Tensor) -> Tensor:
        positioned = x + positions
        x = self.norm1(x + self.attention.cross(positioned, positioned, x))
        return self.norm2(x + self.mlp(x))


class DecoderLayer(nn.Module):
    """The queries attend to each other, and then to the image."""

    def __init__(self, spec: DETRSpec) -> None:
        super().__init__()
        self.attention = Attention(spec.width, spec.heads)
        self.norm1 = nn.LayerNorm(spec.width)
        self.cross_attention = Attention(spec.width, spec.heads)
        self.cross_norm = nn.LayerNorm(spec.width)
        self.mlp = MLP(spec.width, spec.hidden, BlockSpec(activation=spec.activation))
        self.norm2 = nn.LayerNorm(spec.width)

    def forward(self, x: Tensor, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
        positioned = x + queries
        x = self.norm1(x + self.attention.cross(positioned, positioned, x))
        x = self.cross_norm(x + self.cross_attention.cross(x + queries, keys, values, bias))
        return self.norm2(x + self.mlp(x))


class DETR(DenseModel):
    """Normalised images (B, 3, H, W) -> logits (B, Q, K + 1), of which the last is "no object", and boxes (B, Q, 4).

    A box is its centre, width and height, in fractions of the input.
    """

    def __init__(self, backbone: BackboneSpec, spec: DETRSpec, classes: int) -> None:
        super().__init__(backbone)
        self.spec = spec
        width = spec.width
        self.projection = nn.Conv2d(backbone.stages[-1].width, width, 1)
        self.encoder = nn.ModuleList(EncoderLayer(spec) for _ in range(spec.encoder_depth))
        self.query_table = nn.Parameter(torch.empty(spec.queries, width).normal_())
        self.decoder = nn.ModuleList(DecoderLayer(spec) for _ in range(spec.decoder_depth))
        self.norm = nn.LayerNorm(width)
        self.classify = nn.Linear(width, classes + 1)
        two_layers = MLP(width, width, BlockSpec(activation="relu"))
        self.locate = nn.Sequential(two_layers, nn.ReLU(), nn.Linear(width, 4))
        for weight in (*self.encoder.parameters(), *self.decoder.parameters()):
            if weight.ndim > 1:
                nn.init.xavier_uniform_(weight)
        nn.init.normal_(self.locate.get_parameter("2.weight"), std=0.01)

    def features(self, images: Tensor) -> list[Tensor]:
        return self.backbone.maps(images)[-1:]

    def answer(self, images: Tensor, maps: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        return self.read(self.decode(maps[0])[-1])

    def decode(self, grid: Tensor) -> list[Tensor]:
        """The queries (B, Q, D) after each layer of the decoder. Training learns from them all."""
        image = self.projection(grid).flatten(2).transpose(1, 2)
        positions = sine_positions(grid, self.spec.width)
        start = torch.zeros_like(self.query_table)
        bias = None
        if self.spec.anchored:
            image = image + positions
            start = self.query_table
            bias = anchor_bias(grid, self.spec)
        for layer in self.encoder:
            image = layer(image, positions)
        keys = image + positions
        states = [start.expand(grid.shape[0], -1, -1)]
        for layer in self.decoder:
            states.append(layer(states[-1], self.query_table, keys, image, bias))
        return states[1:]

    def read(self, queries: Tensor) -> tuple[Tensor, Tensor]:
        """The logits and the box of each decoded query."""
        x = self.norm(queries)
        boxes = self.locate(x).float()
        if self.spec.anchored:
            start = anchors(self.spec.queries, x.device)
            boxes = boxes + torch.log(start / (1 - start))  # OpenVINO has no logit
        return self.classify(x), boxes.sigmoid()
