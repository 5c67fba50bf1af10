"""Subclasses of the plain modules that run the kernels. Each leaves to its parent whatever the kernels do not cover."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.kernels import projected_attention as projected
from vitrail.kernels.gradients import AttendInWindows, FeedForward, Join, Norm
from vitrail.kernels.narrow_mlp import WIDTHS, narrow_mlp
from vitrail.kernels.stem import stem
from vitrail.kernels.token_attention import token_attention
from vitrail.kernels.window_attention import HEAD_WIDTHS
from vitrail.nn.attention import Attend, Attention
from vitrail.nn.block import MLP, Block, Residual
from vitrail.nn.stems import PatchStem, pad_to_multiple
from vitrail.nn.swin import PatchMerging
from vitrail.nn.windows import WindowAttention

DEVICE_TYPES = {"cuda"}


def number_type(x: Tensor, weight: Tensor) -> torch.dtype | None:
    """The 16-bit type that a linear layer would compute in here, or None where the kernels do not apply."""
    kind = x.device.type
    if kind not in DEVICE_TYPES or not x.numel() or torch.jit.is_tracing() or torch.compiler.is_exporting():
        return None
    dtype = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else weight.dtype
    return dtype if dtype in (torch.bfloat16, torch.float16) else None


def untouched(*parts: nn.Module) -> bool:
    """Whether a kernel may stand in for these: nobody has hooked them, or put a layer of their own in their place."""
    return all(
        type(part) in _UNDERSTOOD
        and not (part._forward_hooks or part._forward_pre_hooks or part._backward_hooks or part._backward_pre_hooks)
        for part in parts
    )


def learning(x: Tensor, module: nn.Module) -> bool:
    return torch.is_grad_enabled() and (x.requires_grad or any(part.requires_grad for part in module.parameters()))


class FusedLayerNorm(nn.LayerNorm):
    def forward(self, x: Tensor) -> Tensor:
        dtype = number_type(x, self.weight)
        return self.fork(x, dtype)[1] if dtype else super().forward(x)

    def fork(self, x: Tensor, dtype: torch.dtype, merge: bool = False) -> tuple[Tensor, Tensor]:
        return Norm.apply(x, self.weight, self.bias, self.eps, merge, dtype)


class FusedPatchMerging(PatchMerging):
    def forward(self, x: Tensor) -> Tensor:
        norm = self.norm
        if isinstance(norm, FusedLayerNorm) and untouched(norm) and (dtype := number_type(x, norm.weight)):
            return self.reduction(norm.fork(x, dtype, merge=True)[1])
        return super().forward(x)


class FusedPatchStem(PatchStem):
    """A matrix product, which a GPU does faster than a convolution of three channels."""

    def forward(self, images: Tensor) -> Tensor:
        layer, side = self.projection, self.patch
        if not (untouched(layer) and number_type(images, layer.weight)):
            return super().forward(images)
        patches = pad_to_multiple(images, side).unflatten(3, (-1, side)).unflatten(2, (-1, side))
        return F.linear(patches.permute(0, 2, 4, 1, 3, 5).flatten(3), layer.weight.flatten(1), layer.bias)


class FusedSwinStem(nn.Sequential):
    patches: PatchStem
    norm: nn.LayerNorm

    def forward(self, images: Tensor) -> Tensor:
        if untouched(*self.patches.modules(), self.norm) and not learning(images, self):
            layer, norm = self.patches.projection, self.norm
            if dtype := number_type(images, layer.weight):
                return stem(images, layer.weight.to(dtype), layer.bias, norm.weight, norm.bias, norm.eps)
        return super().forward(images)


class FusedAttend(Attend):
    def forward(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None = None) -> Tensor:
        if bias is not None and bias.shape == (len(k), 1, 1, k.shape[2]) and q.shape[3] in HEAD_WIDTHS:
            learns = q.requires_grad or k.requires_grad or v.requires_grad or bias.requires_grad
            if not learns and number_type(q, q) == q.dtype:
                return token_attention(q, k, v, bias[:, 0, 0]).transpose(1, 2)
        return super().forward(q, k, v, bias)


class FusedWindowAttention(WindowAttention):
    def forward(self, x: Tensor, bias: Tensor | None = None) -> Tensor:
        if untouched(self.qkv, self.attend) and (dtype := number_type(x, self.qkv.weight)):
            return self.out(self.mixed(x.to(dtype)))
        return super().forward(x, bias)

    def mixed(self, x: Tensor) -> Tensor:
        """The heads' outputs side by side, before the last layer."""
        weight, others = self.qkv.weight.to(x.dtype), (self.qkv.bias, self.bias_table, self.window, self.shift)
        if self.window <= projected.LARGEST_WINDOW and x.shape[3] in projected.WIDTHS and not learning(x, self):
            return projected.projected_attention(x, weight, *others)
        return AttendInWindows.apply(F.linear(x, weight), *others)


class FusedBlock(Block):
    def forward(self, x: Tensor, bias: Tensor | None = None) -> Tensor:
        attention, norm = self.attention, self.norm1
        windowed = isinstance(attention, WindowAttention)
        if not (dtype := self.number_type(x)) or (windowed and not untouched(attention.qkv, attention.attend)):
            return super().forward(x, bias)
        x, normed = norm.fork(x, dtype) if isinstance(norm, FusedLayerNorm) and untouched(norm) else (x, norm(x))
        if isinstance(attention, FusedWindowAttention):
            mixed = attention.mixed(normed.to(dtype))
        else:
            q, k, v = attention.qkv(normed).chunk(3, dim=-1)
            mixed = self.attend(q, k, v, bias)
        if x.shape[-1] in WIDTHS and not (self.training or learning(x, self)):
            joining = _with_layer_scale(attention.out, self.add1, dtype)
            return narrow_mlp(x, self._second_half(dtype), self.norm2.eps, None, mixed, joining)
        return self.feed_forward(self.join(x, mixed))

    def attend(self, q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None) -> Tensor:
        return self.attention.attend(*map(self.attention.split_heads, (q, k, v)), bias).transpose(1, 2).flatten(2)

    def join(self, x: Tensor, mixed: Tensor) -> Tensor:
        return Join.apply(x, _kept(x, self.add1), mixed, *_with_layer_scale(self.attention.out, self.add1, mixed.dtype))

    def feed_forward(self, x: Tensor) -> Tensor:
        if not (dtype := self.number_type(x)):
            return super().feed_forward(x)
        return FeedForward.apply(x, _kept(x, self.add2), self.norm2.eps, *self._second_half(dtype))

    def number_type(self, x: Tensor) -> torch.dtype | None:
        attention, mlp = self.attention, self.mlp
        fusable = untouched(attention, mlp, self.add1, self.norm2, self.add2) and untouched(
            attention.out, *mlp.children()
        )
        return number_type(x, mlp.up.weight) if fusable else None

    def _second_half(self, dtype: torch.dtype) -> list[Tensor]:
        norm, up, down = self.norm2, self.mlp.up, self.mlp.down
        return [norm.weight, norm.bias, up.weight.to(dtype), up.bias, *_with_layer_scale(down, self.add2, dtype)]


def _with_layer_scale(layer: nn.Linear, add: Residual, dtype: torch.dtype) -> list[Tensor]:
    if add.scale is None:
        return [layer.weight.to(dtype), layer.bias]
    return [(layer.weight * add.scale[:, None]).to(dtype), layer.bias * add.scale]


def _kept(x: Tensor, add: Residual) -> Tensor | None:
    """Stochastic depth's factor for each image."""
    if not (add.training and add.drop_rate):
        return None
    return x.new_empty(len(x), dtype=torch.float32).bernoulli_(1 - add.drop_rate).div_(1 - add.drop_rate)


_UNDERSTOOD = {
    *(FusedLayerNorm, FusedPatchStem, FusedAttend, FusedWindowAttention),
    *(Attention, MLP, Residual, nn.Linear, nn.Conv2d, nn.GELU),
}
