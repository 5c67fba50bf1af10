"""What ViT, Swin and ResNet have in common, so that training, explaining and the heads need not tell them apart."""

from torch import Tensor, nn

from vitrail.spec import BackboneSpec


class Backbone(nn.Module):
    """images -> `stem` -> each of `blocks` in turn -> `pool` -> `head`."""

    spec: BackboneSpec
    stem: nn.Module
    blocks: nn.ModuleList
    head: nn.Module

    def forward(self, images: Tensor) -> Tensor:
        """Normalised images (B, 3, H, W) -> logits (B, K), or the pooled vectors where there are no classes."""
        return self.head(self.embed(images))

    def embed(self, images: Tensor) -> Tensor:
        """One vector an image: (B, spec.features)."""
        return self.pool(self.encode(self.stem(images)))

    def encode(self, x: Tensor, start: int = 0) -> Tensor:
        """Run the blocks from `start` on, as far as `pool` needs them."""
        for block in self.blocks[start:]:
            x = block(x)
        return x

    def pool(self, x: Tensor) -> Tensor:
        raise NotImplementedError

    def maps(self, images: Tensor) -> list[Tensor]:
        """Feature maps (B, C, H, W), finest first, with the strides and channels of `spec.pyramid`."""
        raise NotImplementedError


def linear_head(features: int, classes: int) -> nn.Module:
    return nn.Linear(features, classes) if classes else nn.Identity()
