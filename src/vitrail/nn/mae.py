"""The masked autoencoder (He et al., 2022): encode a few of the patches, and predict the pixels of the others.

A mask is an `order` (B, N) of the patches, of which the first few stay visible. P is the number of values in a patch.
"""

import math
from dataclasses import replace

import torch
from torch import Tensor, nn

from vitrail.errors import UsageError
from vitrail.nn.attention import Attention
from vitrail.nn.backbone import gather_tokens
from vitrail.nn.block import Block, initialise
from vitrail.nn.positions import Positions
from vitrail.nn.stems import image_size, pad_to_multiple
from vitrail.nn.vit import ViT
from vitrail.spec import BackboneSpec, MAESpec, Size, ViTSpec
from vitrail.spec.backbones import BlockSpec


class Decoder(nn.Module):
    """The encoder's tokens, and a mask token at each hidden place -> the hidden patches."""

    def __init__(self, encoder: ViTSpec, spec: MAESpec) -> None:
        super().__init__()
        self.projection = nn.Linear(encoder.width, spec.width)
        self.mask_token = nn.Parameter(torch.empty(spec.width).normal_(std=0.02))
        # The positions of the encoder's prefix tokens.
        self.prefix = nn.Parameter(torch.zeros(encoder.prefix, spec.width)) if encoder.prefix else None
        self.positions = Positions(replace(encoder, width=spec.width))
        block = BlockSpec(mlp_ratio=spec.mlp_ratio, eps=encoder.eps, activation=encoder.activation)
        self.blocks = nn.ModuleList(Block(Attention(spec.width, spec.heads), block) for _ in range(spec.depth))
        self.norm = nn.LayerNorm(spec.width, encoder.eps)
        self.pixels = nn.Linear(spec.width, encoder.channels * encoder.patch**2)
        initialise(self)

    def forward(self, encoded: Tensor, visible: Tensor, hidden: Tensor, grid: Size) -> Tensor:
        # Attention ignores order, so the tokens are never sorted. The hidden ones come first.
        positions = self.positions.at(grid).flatten(0, 1)
        seen = positions[visible]
        if self.prefix is not None:
            seen = torch.cat([self.prefix.expand(encoded.shape[0], -1, -1), seen], dim=1)
        x = torch.cat([self.mask_token + positions[hidden], self.projection(encoded) + seen], dim=1)
        *earlier, last = self.blocks
        for block in earlier:
            x = block(x)
        return self.pixels(self.norm(last(x, first=int(hidden.shape[1]))))


class MAE(nn.Module):
    """Train it on `loss`. Its `backbone` is then a ViT to fine-tune."""

    def __init__(self, backbone: BackboneSpec = ViTSpec(), spec: MAESpec = MAESpec()) -> None:
        super().__init__()
        # The decoder copies a ViT's settings, and a convolutional stem would show the encoder the hidden pixels.
        if not isinstance(backbone, ViTSpec) or backbone.stem != "patch":
            raise UsageError("an MAE hides whole patches, so it needs a plain ViT: not a Swin, a ResNet or a hybrid")
        backbone = replace(backbone, drop_partial_patches=False)  # the whole picture is reconstructed
        self.spec = spec
        self.patch = backbone.patch
        self.channels = backbone.channels
        self.backbone = ViT(backbone, classes=0)
        self.decoder = Decoder(backbone, spec)
        for part in self.modules():
            if isinstance(part, Positions):
                part.requires_grad_(False)

    def embed(self, images: Tensor) -> Tensor:
        """One vector an image, with nothing hidden."""
        return self.backbone.embed(images)

    def loss(self, images: Tensor, order: Tensor | None = None) -> Tensor:
        """The mean squared error on the hidden patches. Without an `order`, each image gets a random mask."""
        patches = self._patches(images)
        if order is None:
            order = torch.rand(patches.shape[:2], device=images.device).argsort(dim=1)
        predicted, hidden = self.predict(images, order)
        return (predicted.float() - self._targets(gather_tokens(patches, hidden))[0]).square().mean()

    def forward(self, images: Tensor, order: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """The images with their hidden patches painted in, 1 at each hidden patch (B, H, W), and each loss (B,).

        Without an `order`, every image of a size gets the same mask, so that answers repeat.
        """
        patches = self._patches(images)
        grid = self._grid(images)
        if order is None:
            order = fixed_order(math.prod(grid), images.device).expand(images.shape[0], -1)
        predicted, hidden = self.predict(images, order)
        targets, mean, deviation = self._targets(gather_tokens(patches, hidden))
        ranks = order.argsort(dim=1)
        shown = math.prod(grid) - int(hidden.shape[1])
        shuffled = torch.cat([gather_tokens(patches, order[:, :shown]), predicted.float() * deviation + mean], dim=1)
        painted = gather_tokens(shuffled, ranks)
        squares = painted.reshape(-1, *grid, self.patch, self.patch, self.channels).permute(0, 5, 1, 3, 2, 4)
        pictures = squares.flatten(4, 5).flatten(2, 3)[..., : images.shape[2], : images.shape[3]]
        return pictures, (ranks >= shown).float().unflatten(1, grid), (predicted - targets).square().mean((1, 2))

    def predict(self, images: Tensor, order: Tensor) -> tuple[Tensor, Tensor]:
        """The hidden patches (B, hidden, P) as the decoder predicts them, and their indices (B, hidden)."""
        grid = self._grid(images)
        shown = int(math.prod(grid) * (1 - self.spec.mask_ratio))
        visible = order[:, :shown]
        hidden = order[:, shown:]
        x = self.backbone.run(self.backbone.stem(images), size=image_size(images), kept=visible)
        return self.decoder(self.backbone.norm(x), visible, hidden, grid), hidden

    def _grid(self, images: Tensor) -> Size:
        return self.backbone.spec.grid_at(image_size(images))

    def _patches(self, images: Tensor) -> Tensor:
        """(B, C, H, W) -> (B, N, P)"""
        rows, columns = self._grid(images)
        padded = pad_to_multiple(images, self.patch)
        squares = padded.reshape(-1, self.channels, rows, self.patch, columns, self.patch)
        return squares.permute(0, 2, 4, 3, 5, 1).flatten(3).flatten(1, 2)

    def _targets(self, patches: Tensor) -> tuple[Tensor, Tensor | float, Tensor | float]:
        """What the decoder should predict for `patches`, and the mean and deviation that turn it back into them."""
        if not self.spec.normalise_targets:
            return patches, 0.0, 1.0
        mean = patches.mean(-1, keepdim=True)
        deviation = (patches.var(-1, keepdim=True) + 1e-6).sqrt()
        return (patches - mean) / deviation, mean, deviation


def fixed_order(count: int, device: torch.device) -> Tensor:
    """A shuffle that is the same on every device and in every export: a hash of each index, sorted."""
    prime = 2**31 - 1
    return (torch.arange(1, count + 1, device=device) ** 2 % prime * 1_327_217_885 % prime).argsort()
