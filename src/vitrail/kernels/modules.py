"""Subclasses of the plain modules that run the kernels. Each falls back to its parent where they do not apply."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.kernels import projected_attention as projected
from vitrail.kernels.gradients import AttendInWindows, Norm
from vitrail.kernels.stem import stem
from vitrail.kernels.token_attention import token_attention
from vitrail.kernels.token_average import token_average
from vitrail.kernels.token_scores import token_scores
from vitrail.kernels.window_attention import HEAD_WIDTHS
from vitrail.nn.attention import Attend, Attention
from vitrail.nn.block import MLP
from vitrail.nn.merging import TokenMerging
from vitrail.nn.stems import PatchStem, pad_to_multiple
from vitrail.nn.swin import PatchMerging, SwinStem
from vitrail.nn.windows import WindowAttention

DEVICE_TYPES = {"cuda"}


def kernel_dtype(x: Tensor, weight: Tensor) -> torch.dtype | None:
    """The 16-bit type that a linear layer would compute in here, or None where the kernels do not apply."""
    kind = x.device.type
    if kind not in DEVICE_TYPES or not x.numel() or torch.compiler.is_exporting():
        return None
    dtype = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else weight.dtype
    return dtype if dtype in (torch.bfloat16, torch.float16) else None


def hooked(part: nn.Module) -> bool:
    return bool(part._forward_hooks or part._forward_pre_hooks or part._backward_hooks or part._backward_pre_hooks)


def fusable(*parts: nn.Module) -> bool:
    """Whether a kernel may do the work of `parts` without calling them: none has a hook or has been replaced."""
    return all(type(part) in _FUSABLE_TYPES and not hooked(part) for part in parts)


def needs_gradient(*tensors: Tensor) -> bool:
    return torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)


class FusedLayerNorm(nn.LayerNorm):
    def forward(self, x: Tensor) -> Tensor:
        dtype = kernel_dtype(x, self.weight)
        return self.with_skip(x, dtype)[1] if dtype else super().forward(x)

    def with_skip(self, x: Tensor, dtype: torch.dtype, merge: bool = False) -> tuple[Tensor, Tensor]:
        """x, for a residual connection, and its norm."""
        return Norm.apply(x, self.weight, self.bias, self.eps, merge, dtype)


class FusedPatchMerging(PatchMerging):
    def forward(self, x: Tensor) -> Tensor:
        norm = self.norm
        if isinstance(norm, FusedLayerNorm) and fusable(norm) and (dtype := kernel_dtype(x, norm.weight)):
            return self.reduction(norm.with_skip(x, dtype, merge=True)[1])
        return super().forward(x)


class FusedPatchStem(PatchStem):
    """A matrix product, which a GPU does faster than a convolution of three channels."""

    def forward(self, images: Tensor) -> Tensor:
        layer = self.projection
        if not (fusable(layer) and kernel_dtype(images, layer.weight)):
            return super().forward(images)
        patches = pad_to_multiple(images, self.patch).unflatten(3, (-1, self.patch)).unflatten(2, (-1, self.patch))
        return F.linear(patches.permute(0, 2, 4, 1, 3, 5).flatten(3), layer.weight.flatten(1), layer.bias)


class FusedSwinStem(SwinStem):
    def forward(self, images: Tensor) -> Tensor:
        if fusable(*self.patches.modules(), self.norm) and not needs_gradient(images, *self.parameters()):
            layer = self.patches.projection
            if dtype := kernel_dtype(images, layer.weight):
                return stem(images, layer.weight.to(dtype), layer.bias, self.norm.weight, self.norm.bias, self.norm.eps)
        return super().forward(images)


class FusedAttend(Attend):
    """Attention with one bias for each key, as after token merging."""

    def forward(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None = None) -> Tensor:
        suitable = q.shape[3] in HEAD_WIDTHS and kernel_dtype(q, q) == q.dtype and not needs_gradient(q, k, v)
        if bias is not None and bias.shape == (len(k), 1, 1, k.shape[2]) and suitable and not bias.requires_grad:
            return token_attention(q, k, v, bias[:, 0, 0]).transpose(1, 2)
        return super().forward(q, k, v, bias)


class FusedWindowAttention(WindowAttention):
    def forward(self, x: Tensor, *_: Any, **__: Any) -> Tensor:
        if fusable(self.qkv, self.attend) and (dtype := kernel_dtype(x, self.qkv.weight)):
            return self.out(self.mix_grid(x.to(dtype)))
        return super().forward(x)

    def mix_grid(self, x: Tensor) -> Tensor:
        """The heads' outputs side by side (B, H, W, D), before the output projection."""
        weight = self.qkv.weight.to(x.dtype)
        arguments = (self.qkv.bias, self.bias_table, self.window, self.shift)
        small = self.window <= projected.LARGEST_WINDOW and x.shape[3] in projected.WIDTHS
        if small and not needs_gradient(x, *self.parameters()):
            return projected.projected_attention(x, weight, *arguments)
        return AttendInWindows.apply(F.linear(x, weight), *arguments)


class FusedTokenMerging(TokenMerging):
    def scores(self, q: Tensor, k: Tensor) -> tuple[Tensor, Tensor]:
        if kernel_dtype(k, k) != k.dtype or k.shape[3] not in HEAD_WIDTHS:
            return super().scores(q, k)
        return token_scores(q[:, :, 0], k)

    def average(self, x: Tensor, sizes: Tensor, groups: Tensor, keep: int) -> tuple[Tensor, Tensor]:
        if kernel_dtype(x, x) != x.dtype or needs_gradient(x):
            return super().average(x, sizes, groups, keep)
        prefix = torch.arange(self.prefix, device=x.device).expand(len(x), -1)
        destinations = torch.cat([prefix, self.prefix + groups], dim=1)
        return token_average(x, sizes.float().log(), destinations, self.prefix + keep)


_FUSABLE_TYPES = {
    *(FusedLayerNorm, FusedPatchStem, FusedAttend, FusedWindowAttention),
    *(Attention, MLP, nn.Linear, nn.Conv2d, nn.GELU),
}
