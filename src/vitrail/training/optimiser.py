"""AdamW with a rate for each depth of the backbone."""

import math
from collections import defaultdict

import torch
from torch import nn

from vitrail.nn import Backbone
from vitrail.training.plan import Plan

_NOT_DECAYED = ("table", "prefix")  # positions, relative position biases and learned tokens


def adamw(model: nn.Module, plan: Plan) -> torch.optim.AdamW:
    shares: dict[nn.Parameter, float] = {}
    for backbone in (part for part in model.modules() if isinstance(part, Backbone)):
        for depth, layer in enumerate(reversed(backbone.layer_groups())):
            shares |= dict.fromkeys(layer.parameters(), plan.backbone_rate * plan.layer_decay**depth)
    groups = defaultdict(list)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            decays = parameter.ndim > 1 and not name.endswith(_NOT_DECAYED)
            groups[plan.rate * shares.get(parameter, 1.0), plan.weight_decay * decays].append(parameter)
    settings = [{"params": params, "peak": peak, "weight_decay": decay} for (peak, decay), params in groups.items()]
    return torch.optim.AdamW(settings, fused=True)


def set_rate(optimiser: torch.optim.Optimizer, progress: float, warmup: float) -> None:
    """A linear rise to each group's peak, then half a cosine down to zero."""
    share = progress / warmup if progress < warmup else (1 + math.cos(math.pi * (progress - warmup) / (1 - warmup))) / 2
    for group in optimiser.param_groups:
        group["lr"] = group["peak"] * share
