"""Rename tables, and the few tensor operations that foreign layouts need."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from vitrail.errors import VitrailError
from vitrail.spec import ResNetSpec, SwinSpec, ViTSpec

if TYPE_CHECKING:
    from torch import Tensor

Tensors: TypeAlias = "dict[str, Tensor]"
Shapes = Mapping[str, tuple[int, ...]]
Config = Mapping[str, Any]
Table = Mapping[str, str | None]


def rename(tensors: Tensors, table: Table) -> Tensors:
    """Replace runs of whole dotted parts in each name, in one pass, the longest run first.

    A run that begins with ^ matches only at the start, None drops the tensor, and "" drops the run. What the table does
    not mention stays, so that loading can report it.
    """
    runs = sorted(table, key=len, reverse=True)
    choices = "|".join(f"^{re.escape(run[1:])}" if run[0] == "^" else re.escape(run) for run in runs)
    pattern = re.compile(rf"(?<![^.])({choices})(?![^.])")
    targets = {run.removeprefix("^"): target for run, target in table.items()}
    renamed: Tensors = {}
    for name, tensor in tensors.items():
        if all(targets[run] is not None for run in pattern.findall(name)):
            new = ".".join(filter(None, pattern.sub(lambda match: targets[match[0]] or "", name).split(".")))
            if new in renamed:
                raise ValueError(f"{name} is a second tensor for {new}")
            renamed[new] = tensor
    return renamed


def backwards(table: Table) -> Table:
    """The table that undoes `table`. Of several runs with one target, the first is written."""
    return {target: run.removeprefix("^") for run, target in reversed(list(table.items())) if target}


def split(tensors: Tensors, prefix: str) -> tuple[Tensors, Tensors]:
    """The tensors under `prefix`, without it, and all the others."""
    inside = {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}
    return inside, {name: tensor for name, tensor in tensors.items() if not name.startswith(prefix)}


def prefixed(tensors: Tensors, prefix: str) -> Tensors:
    return {prefix + name: tensor for name, tensor in tensors.items()}


def join_qkv(tensors: Tensors) -> Tensors:
    """Stack each X.q, X.k and X.v as X.qkv. A model that has no bias there gets zeros."""
    import torch

    joined = dict(tensors)
    for name in tensors:
        if match := re.fullmatch(r"(.*\.)q(\.weight|\.bias)", name):
            joined[f"{match[1]}qkv{match[2]}"] = torch.cat([joined.pop(match[1] + part + match[2]) for part in "qkv"])
    if not any(name.endswith("qkv.bias") for name in joined):
        for name in [name for name in joined if name.endswith("qkv.weight")]:
            joined[name.removesuffix("weight") + "bias"] = torch.zeros(len(joined[name]))
    return joined


def join_prefix(tensors: Tensors, spec: ViTSpec) -> Tensors:
    """Make a ViT's stem from `class_token`, `distillation_token`, `registers` and one flat table of `positions`.

    Where the table starts with rows for the first of those tokens, the rows are added to them.
    """
    import torch

    joined = dict(tensors)
    tokens = [joined.pop("class_token")]
    tokens += [joined.pop(name) for name in ("distillation_token", "registers") if name in joined]
    prefix = torch.cat([token.reshape(-1, token.shape[-1]).float() for token in tokens])
    positions = joined.pop("positions").flatten(0, -2)
    leading = len(positions) - spec.grid[0] * spec.grid[1]
    if not 0 <= leading <= len(prefix):
        raise ValueError(f"{len(positions)} positions do not make a grid of {spec.grid[0]}x{spec.grid[1]} patches")
    prefix[:leading] += positions[:leading]
    return joined | {"stem.prefix": prefix, "stem.positions.table": positions[leading:].unflatten(0, spec.grid)}


def flat_blocks(spec: SwinSpec | ResNetSpec) -> Iterator[tuple[int, int | None, str]]:
    """(stage, index in the stage, native name) of each block. The index of the merging that opens a stage is None."""
    merges = isinstance(spec, SwinSpec)
    places = [
        (stage, index)
        for stage, depth in enumerate(spec.depths)
        for index in [*([None] if merges and stage else []), *range(depth)]
    ]
    return ((stage, index, f"blocks.{number}") for number, (stage, index) in enumerate(places))


def pair(size: Any) -> tuple[int, int]:
    """Height and width from one number or two."""
    height, width = size if isinstance(size, list | tuple) else (size, size)
    return int(height), int(width)


def refuse(what: str) -> NoReturn:
    raise VitrailError(f"{what} is not supported")


def require(config: Config, **supported: Any) -> None:
    """Refuse a configuration that gives any of these settings another value."""
    for setting, value in supported.items():
        if config.get(setting, value) != value:
            refuse(f"the setting {setting}={config[setting]!r}")
