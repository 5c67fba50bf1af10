"""From float layers to `Int8` ones, given what their inputs look like on the user's images."""

from collections.abc import Callable
from itertools import product

import torch
from torch import Tensor, nn

from vitrail.nn.int8 import INPUT_LEVELS, WEIGHT_LEVELS, Int8

_MIN_CHANNELS = 32  # a narrower layer costs little, and usually reads the pixels or gives the answer
_MIGRATIONS = (0.0, 0.25, 0.5, 0.75)  # SmoothQuant's alpha: how much of a channel's range moves into the weights
_FLOORS = (0.5, 0.9, 0.99)  # every channel gets at least this quantile of the channels' ranges


class Observer:
    """The mean and variance of each input channel of a layer, and its range in each of two halves of the batches."""

    def __init__(self, channels: int) -> None:
        self.lows = torch.full((2, channels), torch.inf)
        self.highs = torch.full((2, channels), -torch.inf)
        self.sum, self.squares = torch.zeros(2, channels, dtype=torch.float64)
        self.rows = 0
        self.images = 0
        self.batches = 0

    def observe(self, layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        rows = inputs[0].movedim(1 if isinstance(layer, nn.Conv2d) else -1, -1).flatten(0, -2).float()
        halves = self.batches % 2 if self.batches else slice(None)  # the first batch counts for both
        self.lows[halves] = self.lows[halves].minimum(rows.amin(0).cpu())
        self.highs[halves] = self.highs[halves].maximum(rows.amax(0).cpu())
        self.sum += rows.sum(0).cpu()
        self.squares += rows.square().sum(0).cpu()
        self.rows += len(rows)
        self.images += len(inputs[0])
        self.batches += 1

    @property
    def mean(self) -> Tensor:
        return (self.sum / self.rows).float()

    @property
    def variance(self) -> Tensor:
        return (self.squares / self.rows - (self.sum / self.rows) ** 2).clamp(min=0).float()


@torch.no_grad()
def quantise(module: nn.Module, calibrate: Callable[[], object]) -> list[str]:
    """Replace each worthwhile layer that `calibrate` runs with an `Int8` one. Returns their names."""
    layers = {
        name: layer
        for name, layer in module.named_modules()
        if isinstance(layer, nn.Linear | nn.Conv2d) and getattr(layer, "groups", 1) == 1
        if min(layer.weight.shape[:2]) >= _MIN_CHANNELS and "head" not in name.split(".")[-2:]
    }
    observers = {name: Observer(layer.weight.shape[1]) for name, layer in layers.items()}
    hooks = [layer.register_forward_pre_hook(observers[name].observe) for name, layer in layers.items()]
    calibrate()
    for hook in hooks:
        hook.remove()
    names = [name for name, inputs in observers.items() if _suits_int8(layers[name], inputs)]
    for name in names:
        module.set_submodule(name, _to_int8(layers[name], observers[name]).to(layers[name].weight.device))
    return names


def _suits_int8(layer: nn.Module, inputs: Observer) -> bool:
    if inputs.rows <= inputs.images:  # one row an image costs little, and says little about the ranges
        return False
    return not (_is_padded(layer) and inputs.lows.min() < 0)  # padding is level 0, which must then stand for zero


def _is_padded(layer: nn.Module) -> bool:
    return isinstance(layer, nn.Conv2d) and any(layer.padding)


def _to_int8(layer: nn.Linear | nn.Conv2d, inputs: Observer) -> Int8:
    """Channels with a wide range get a coarser step and larger weights (as in SmoothQuant, Xiao et al., 2023).

    Each layer gets one of `_MIGRATIONS` and one of `_FLOORS`, which leave room for a channel whose range was small on
    these images but may be large on others. The choice minimises the squared error of rounding the inputs, of
    rounding the weights, and of clipping one half of the images to ranges taken from the other half.
    """
    weight = layer.weight.cpu().reshape(*layer.weight.shape[:2], -1)  # (outputs, inputs, places in the kernel)
    peaks = weight.abs().amax(2)
    energy = weight.square().sum((0, 2))
    mean = inputs.mean
    lows = torch.zeros_like(inputs.lows) if _is_padded(layer) else inputs.lows
    highs = inputs.highs

    def grid(low: Tensor, high: Tensor, migration: float, floor: float) -> tuple[Tensor, Tensor, Tensor]:
        """Each input channel's lowest value and step, and each output channel's scale."""
        if _is_padded(layer):
            below = torch.zeros_like(low)
            above = high.maximum(high.quantile(floor))
        else:
            below, above = (side.maximum(side.quantile(floor)) for side in (mean - low, high - mean))
        spans = (below + above).clamp(min=1e-6)
        shape = spans**migration / peaks.amax(0).clamp(min=1e-6) ** min(migration, 1 - migration)
        widths = shape * (spans / shape).max()
        start = low if _is_padded(layer) else mean - below * widths / spans
        steps = widths / INPUT_LEVELS
        start = (start / steps).round() * steps  # zero is a level, since most of what follows a GELU is next to it
        return start, steps, (peaks * steps).amax(1).clamp(min=1e-12) / WEIGHT_LEVELS

    def noise(choice: tuple[float, float]) -> float:
        start, steps, scales = grid(lows[0], highs[0], *choice)
        clipped = (start - lows[1]).relu() ** 2 + (highs[1] - start - INPUT_LEVELS * steps).relu() ** 2
        of_inputs = energy @ (steps**2 / 12 + 4 * clipped / inputs.rows)
        of_weights = scales.square().sum() / 12 * (inputs.variance / steps**2).sum() * weight.shape[2]
        return float(of_inputs + of_weights)

    migration, floor = min(product(_MIGRATIONS, _FLOORS), key=noise)
    start, steps, scales = grid(lows.amin(0), highs.amax(0), migration, floor)
    integers = (weight * steps[:, None] / scales[:, None, None]).round()
    # This bias makes the mean output exact, whatever the rounding did to the weights.
    bias = weight.sum(2) @ mean - scales * (integers.sum(2) @ ((mean - start) / steps))
    values = {"weight": integers, "scale": scales, "gain": 1 / steps, "offset": -start / steps}
    values["bias"] = bias if layer.bias is None else bias + layer.bias.cpu()
    quantised = Int8(layer)
    quantised.load_state_dict({name: value.view_as(getattr(quantised, name)) for name, value in values.items()})
    return quantised
