"""The base class of every image encoder."""

from collections.abc import Collection
from itertools import accumulate
from typing import Any, ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.stems import image_size
from vitrail.spec import BackboneSpec, Size


class Backbone(nn.Module):
    """images -> `stem` -> each of `blocks` in turn -> `norm` and `pool` -> `head`.

    `class Mine(Backbone, spec=MineSpec)` registers a module for a description. Its constructor takes the description
    and the number of classes, and sets those parts. By default, the stem and the blocks return grids (B, H, W, D).
    """

    registered: ClassVar[dict[type, Any]] = {}  # the module's class for each description's class

    spec: BackboneSpec
    stem: nn.Module
    blocks: nn.ModuleList
    norm: nn.Module
    head: nn.Module

    def __init_subclass__(cls, spec: type[BackboneSpec] | None = None) -> None:
        if spec:
            Backbone.registered[spec] = cls

    def forward(self, images: Tensor) -> Tensor:
        """Normalised images (B, C, H, W) -> logits (B, K), or the pooled vectors where there are no classes."""
        return self.head(self.embed(images))

    def embed(self, images: Tensor) -> Tensor:
        """One vector an image: (B, spec.features)."""
        return self.embed_tokens(self.stem(images), size=image_size(images))

    def embed_tokens(self, x: Tensor, start: int = 0, size: Size | None = None, kept: Tensor | None = None) -> Tensor:
        """As `embed`, from the tokens that enter block `start`. The other arguments are those of `run`."""
        return self.pool(self.encode(x, start, size, kept))

    def run(
        self, x: Tensor, start: int = 0, stop: int | None = None, size: Size | None = None, kept: Tensor | None = None
    ) -> Tensor:
        """Run `blocks[start:stop]` on tokens from images of `size`, which is the model's own if left out.

        If `spec.can_drop_patches`, only the prefix tokens and the patches whose indices are `kept` (B, n) go on.
        """
        for block in list(self.blocks)[start:stop]:
            x = block(x)
        return x

    def encode(self, x: Tensor, start: int = 0, size: Size | None = None, kept: Tensor | None = None) -> Tensor:
        """As `run` to the last block, but the result may hold only the tokens that `pool` reads."""
        return self.run(x, start, None, size, kept)

    def pool(self, x: Tensor) -> Tensor:
        return self.norm(x).mean((1, 2))

    def intermediates(self, images: Tensor, depths: Collection[int]) -> list[Tensor]:
        """The tokens after each of `depths` blocks, shallowest first."""
        x = self.stem(images)
        outputs = []
        for depth in range(1, len(self.blocks) + 1):
            x = self.run(x, depth - 1, depth, image_size(images))
            if depth in depths:
                outputs.append(x)
        return outputs

    def maps(self, images: Tensor) -> list[Tensor]:
        """A feature map (B, C, H, W) for each of `spec.stages`."""
        *earlier, last = self.intermediates(images, list(accumulate(stage.depth for stage in self.spec.stages)))
        return [self.to_map(x, images) for x in [*earlier, self.norm(last)]]

    def dense_maps(self, images: Tensor, taps: int) -> list[Tensor]:
        """Normalised maps for a segmenter or a detector. A backbone with a single stage may read `taps` depths."""
        grids = [x.permute(0, 2, 3, 1) for x in self.maps(images)]
        return [F.layer_norm(grid, [int(grid.shape[3])]).permute(0, 3, 1, 2) for grid in grids]

    def to_map(self, x: Tensor, images: Tensor) -> Tensor:
        """A block's output for `images`, as a feature map (B, C, H, W)."""
        return x.permute(0, 3, 1, 2)

    def channels_last(self, x: Tensor) -> Tensor:
        """A block's output as a grid (B, H, W, D) or a sequence (B, N, D)."""
        return x

    def layer_groups(self) -> list[nn.Module]:
        """The parts that each get one learning rate under layer-wise decay, from the input on."""
        return [self.stem, *self.blocks]

    def classifiers(self) -> list[nn.Linear]:
        """The head's linear layers. Each reads an equal part of the pooled vector."""
        return [layer for layer in self.head.modules() if isinstance(layer, nn.Linear)]

    def weights_for(self, variant: Any) -> dict[str, Tensor]:
        """The state dict for a `variant` that `spec` returned, or one with other `channels`.

        Unchanged tensors are shared, not copied.
        """
        weights = self.state_dict()
        if variant.channels != self.spec.channels:
            first = next(name for name, part in self.stem.named_modules() if isinstance(part, nn.Conv2d))
            name = f"stem.{first}.weight"
            weights[name] = _with_input_channels(weights[name], variant.channels)
        return weights

    def cast_weights(self, dtype: torch.dtype) -> None:
        """For inference under autocast: store in `dtype` the weights that would be cast at every call."""
        for part in self.modules():
            if type(part) in (nn.Linear, nn.Conv2d):
                part.to(dtype)


def build_backbone(spec: BackboneSpec, classes: int = 0) -> Backbone:
    return Backbone.registered[type(spec)](spec, classes)


def backbone_in(module: nn.Module) -> Backbone:
    """The image encoder of any model, which may be the model itself."""
    return next(part for part in module.modules() if isinstance(part, Backbone))


def _with_input_channels(weight: Tensor, channels: int) -> Tensor:
    """A convolution's weight for another number of input channels, which are paired with the old ones in rotation.

    The output is unchanged wherever paired channels are equal: grey for RGB, or six channels that hold RGB twice.
    """
    old = weight.shape[1]
    fewer = min(old, channels)
    paired = (torch.arange(channels)[:, None] % fewer == torch.arange(old) % fewer).to(weight)  # (new, old)
    return torch.einsum("oihw,ni->onhw", weight, paired / paired.sum(0)).contiguous()


def linear_head(features: int, classes: int) -> nn.Module:
    return nn.Linear(features, classes) if classes else nn.Identity()


def gather_tokens(x: Tensor, indices: Tensor) -> Tensor:
    """The tokens of `x` (B, N, D) at `indices` (B, n)."""
    return x.gather(1, indices[..., None].expand(-1, -1, x.shape[-1]))
