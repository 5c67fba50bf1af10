"""A frozen backbone's features, computed once and kept in half precision."""

import hashlib
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from vitrail.nn.pyramid import DenseModel


def packed(maps: Sequence[Tensor]) -> tuple[Tensor, ...]:
    """One image's maps (1, C, H, W) -> (H, W, C), in fp16."""
    return tuple(x[0].permute(1, 2, 0).to(torch.float16, memory_format=torch.contiguous_format) for x in maps)


def unpacked(maps: Sequence[Tensor]) -> list[Tensor]:
    """A batch of packed maps (B, H, W, C) -> (B, C, H, W)."""
    return [x.permute(0, 3, 1, 2).float() for x in maps]


class Remembering(nn.Module):
    """Answers as `model` does, and runs its backbone only once for each input, until `room` bytes are full."""

    def __init__(self, model: DenseModel, room: int) -> None:
        super().__init__()
        self.model, self.room = model, room
        self.known: dict[bytes, tuple[Tensor, ...]] = {}

    def forward(self, images: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        levels = zip(*map(self._features, images), strict=True)
        maps = [torch.stack([x.float() for x in level]) for level in levels]  # a CPU's autocast cannot stack fp16
        return self.model.answer(images, unpacked(maps))

    def _features(self, image: Tensor) -> tuple[Tensor, ...]:
        key = hashlib.sha256(image.permute(1, 2, 0).contiguous().cpu().numpy().data).digest()
        if key in self.known:
            return self.known[key]
        maps = packed(self.model.features(image[None]))
        if (size := sum(x.nbytes for x in maps)) <= self.room:
            self.known[key], self.room = maps, self.room - size
        return maps
