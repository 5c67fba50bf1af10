"""What the readers of other libraries' checkpoints share: renaming and joining tensors, and refusing settings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from vitrail.errors import VitrailError
from vitrail.spec import ResNetSpec, Size, Spec, SwinSpec, ViTSpec

if TYPE_CHECKING:
    from torch import Tensor

Tensors: TypeAlias = "dict[str, Tensor]"
Shapes = Mapping[str, tuple[int, ...]]
Config = Mapping[str, Any]
Table = Mapping[str, str | None]  # see `rename`
Convert = Callable[[Tensors, Spec], Tensors]  # from a library's tensors to those of `vitrail.nn`


def rename(tensors: Tensors, table: Table) -> Tensors:
    """Replace each key of `table` in the tensors' names: {"mlp.fc1": "mlp.up"} renames "blocks.0.mlp.fc1.bias".

    A key matches whole parts between dots, longer keys first, and only at the start if it begins with ^. A value of ""
    removes the match, and None drops the tensor. Other names are kept, so that loading can report them.
    """
    keys = sorted(table, key=len, reverse=True)
    alternatives = "|".join(f"^{re.escape(key[1:])}" if key[0] == "^" else re.escape(key) for key in keys)
    pattern = re.compile(rf"(?<![^.])({alternatives})(?![^.])")
    replacements = {key.removeprefix("^"): value for key, value in table.items()}
    renamed: Tensors = {}
    for name, tensor in tensors.items():
        if any(replacements[key] is None for key in pattern.findall(name)):
            continue
        parts = pattern.sub(lambda match: replacements[match[0]] or "", name).split(".")
        new_name = ".".join(part for part in parts if part)
        if new_name in renamed:
            raise ValueError(f"{name} is a second tensor for {new_name}")
        renamed[new_name] = tensor
    return renamed


def inverted(table: Table) -> Table:
    """The table that undoes `table`. Where several keys have one value, the first key is used."""
    return {value: key.removeprefix("^") for key, value in reversed(list(table.items())) if value}


def split(tensors: Tensors, prefix: str) -> tuple[Tensors, Tensors]:
    """The tensors under `prefix`, without it, and all the others."""
    inside = {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}
    return inside, {name: tensor for name, tensor in tensors.items() if not name.startswith(prefix)}


def prefixed(tensors: Tensors, prefix: str) -> Tensors:
    return {prefix + name: tensor for name, tensor in tensors.items()}


def join_projections(tensors: Tensors) -> Tensors:
    """Concatenate X.q, X.k and X.v into X.qkv, and a gated MLP's X.gate and X.value into X.up.

    A bias that no block of the model has becomes zeros.
    """
    import torch

    joined = dict(tensors)
    for name, tensor in tensors.items():
        if name.endswith(".q.bias"):  # a bias of the keys is often left out, since the softmax cancels it
            joined.setdefault(name.removesuffix("q.bias") + "k.bias", torch.zeros_like(tensor))
    for whole, parts in {"qkv": ("q", "k", "v"), "up": ("gate", "value")}.items():
        for name in list(joined):
            if match := re.fullmatch(rf"(.*)\.{parts[0]}\.(weight|bias)", name):
                layer, kind = match.groups()
                joined[f"{layer}.{whole}.{kind}"] = torch.cat([joined.pop(f"{layer}.{part}.{kind}") for part in parts])
    for layer in ("attention.qkv", "attention.out", "mlp.up", "mlp.down"):
        if not any(name.endswith(f"{layer}.bias") for name in joined):
            weights = {name: tensor for name, tensor in joined.items() if name.endswith(f"{layer}.weight")}
            joined |= {name.removesuffix("weight") + "bias": torch.zeros(len(each)) for name, each in weights.items()}
    return joined


def finish_swin(tensors: Tensors, spec: SwinSpec) -> Tensors:
    """Join a Swin's renamed tensors. Cosine attention keeps the biases of its queries and values apart."""
    joined = join_projections(tensors)
    if spec.cosine_attention:
        for name in [name for name in joined if name.endswith("qkv.bias")]:
            layer = name.removesuffix("qkv.bias")
            joined[f"{layer}q_bias"], _, joined[f"{layer}v_bias"] = joined.pop(name).chunk(3)
            joined[f"{layer}log_scale"] = joined[f"{layer}log_scale"].flatten()
    return joined


def finish_vit(tensors: Tensors, spec: ViTSpec) -> Tensors:
    """Join a ViT's renamed tensors: its projections, the query of its attention pooling, and its stem."""
    joined = join_prefix(tensors, spec)
    if spec.pooling == "attention":  # a learned token's projection to a query is the same for every image
        token = joined.pop("attention_pool.token").flatten().float()
        weight = joined.pop("attention_pool.q.weight").float()
        joined["attention_pool.query"] = weight @ token + joined.pop("attention_pool.q.bias")
    return join_projections(joined)


def join_prefix(tensors: Tensors, spec: ViTSpec) -> Tensors:
    """Make a ViT's stem from `class_token`, `distillation_token`, `registers` and one flat table of `positions`.

    If the table has position embeddings for those prefix tokens, they are added to the tokens.
    """
    import torch

    joined = dict(tensors)
    tokens = [joined.pop("class_token")] if spec.class_token else []
    tokens += [joined.pop(name) for name in ("distillation_token", "registers") if name in joined]
    if tokens:
        joined["stem.prefix"] = torch.cat([token.reshape(-1, token.shape[-1]).float() for token in tokens])
    if spec.position_table:
        positions = joined.pop("positions").flatten(0, -2)
        prefix_rows = len(positions) - spec.grid[0] * spec.grid[1]
        if not 0 <= prefix_rows <= len(joined.get("stem.prefix", ())):
            raise ValueError(f"{len(positions)} positions do not make a grid of {spec.grid[0]}x{spec.grid[1]} patches")
        if prefix_rows:
            joined["stem.prefix"][:prefix_rows] += positions[:prefix_rows]
        joined["stem.positions.table"] = positions[prefix_rows:].unflatten(0, spec.grid)
    return joined


def stage_blocks(spec: SwinSpec | ResNetSpec) -> Iterator[tuple[int, int | None, str]]:
    """The stage, the index in that stage and vitrail's name of each block. Swin's patch merging has the index None."""
    blocks: list[tuple[int, int | None]] = []
    for stage, depth in enumerate(spec.depths):
        if isinstance(spec, SwinSpec) and stage > 0:
            blocks.append((stage, None))
        blocks += [(stage, index) for index in range(depth)]
    return ((stage, index, f"blocks.{number}") for number, (stage, index) in enumerate(blocks))


def with_grid_for(spec: ViTSpec, size: Size) -> ViTSpec:
    """The ViT that other libraries build for images of `size`. They ignore any pixels past the last whole patch."""
    has_remainder = any(side % spec.patch for side in size)
    return replace(spec, drop_partial_patches=has_remainder).at_size(size)


def swin_v2(spec: SwinSpec, pretrained_windows: Sequence[int]) -> SwinSpec:
    """The V2 of a Swin. Where a stage's pretrained window is 0, its biases are for its present window."""
    bias_windows: tuple[int, ...] = ()
    if any(pretrained_windows):
        pairs = zip(pretrained_windows[: len(spec.windows)], spec.windows, strict=True)
        bias_windows = tuple(pretrained or window for pretrained, window in pairs)
    return replace(spec, post_norm=True, cosine_attention=True, bias_windows=bias_windows)


def pair(size: Any) -> tuple[int, int]:
    """Height and width from one number or two."""
    height, width = size if isinstance(size, list | tuple) else (size, size)
    return int(height), int(width)


def square_patch(size: Any) -> int:
    height, width = pair(size)
    return height if height == width else refuse("a patch that is not square")


def refuse(what: str) -> NoReturn:
    raise VitrailError(f"{what} is not supported")


def require(config: Config, **supported: Any) -> None:
    """Refuse a configuration that gives any of these settings another value."""
    for setting, value in supported.items():
        if config.get(setting, value) != value:
            refuse(f"the setting {setting}={config[setting]!r}")
