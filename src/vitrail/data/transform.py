"""A model's preprocessing for a user's own PyTorch code."""

from dataclasses import dataclass

import torch
from torch import Tensor

from vitrail.data.decode import ImageLike
from vitrail.data.preprocess import prepare
from vitrail.spec import Preprocess


@dataclass(frozen=True)
class Transform:
    """An image -> the normalised tensor (C, H, W) that the module reads. It holds no weights, and can be pickled."""

    preprocess: Preprocess

    def __call__(self, image: ImageLike) -> Tensor:
        pixels = torch.from_numpy(prepare(image, self.preprocess).pixels)
        normalised = (pixels / 255 - torch.tensor(self.preprocess.mean)) / torch.tensor(self.preprocess.std)
        return normalised.permute(2, 0, 1).contiguous()
