"""vitrail inspect"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Json
from vitrail.cli.printing import print_json, print_table
from vitrail.errors import UsageError
from vitrail.spec import Size, parse_size

if TYPE_CHECKING:
    from vitrail.planning.report import Report

_CHART_SIZES = [(side, side) for side in (224, 448, 672, 896, 1120, 1344)]
_LONGEST_SIDE = 100_000


def inspect(
    sources: Annotated[
        list[str] | None, Option("--model", metavar="M", help="A short name, repository, file or folder. Repeatable.")
    ] = None,
    size: Annotated[str | None, Option(metavar="S,S", help="Sizes such as 224,384,320x512 (height first).")] = None,
    batch: Annotated[int, Option(metavar="N", min=1, max=1 << 20, help="Give the memory for N images at once.")] = 1,
    output: Annotated[Path | None, Option(metavar="FILE", help="Draw cost against resolution in a PNG.")] = None,
    arch: Arch = None,
    json: Json = False,
) -> None:
    """Work out shapes, operations and memory at each size, without weights."""
    from vitrail import outputs
    from vitrail.checkpoints import describe
    from vitrail.planning.chart import save_chart
    from vitrail.planning.report import report

    if output and output.suffix.lower() != ".png":
        raise UsageError(f"--output is a .png file, not {output}")
    default_sizes = _CHART_SIZES if output else None
    sizes = default_sizes if size is None else _parse_sizes(size)
    reports = {}
    with outputs.claim([output] if output else []):
        for source in sources or [DEFAULT]:
            spec = describe(source, arch)
            own_size = spec.preprocess.size or (224, 224)
            reports[source] = [report(spec, each, batch) for each in sizes or [own_size]]
        if output:
            save_chart(reports, output)
    rows = [(source, each) for source in reports for each in reports[source]]
    if json:
        for source, each in rows:
            print_json({"model": source, **asdict(each)})
    else:
        _print_tables(rows)


def _parse_sizes(text: str) -> list[Size]:
    sizes = [parse_size(part) for part in text.strip(", ").split(",")]
    if any(size is None or max(size) > _LONGEST_SIDE for size in sizes):
        raise UsageError(f"inspect needs sizes in pixels, of at most {_LONGEST_SIDE:,} a side, such as 224,3024x4032")
    return [size for size in sizes if size]


def _print_tables(rows: list[tuple[str, "Report"]]) -> None:
    def crossed(numbers: tuple[int, ...]) -> str:
        return "x".join(map(str, numbers)) or "-"

    stages = []
    totals = []
    for source, each in rows:
        for stage in each.stages:
            lead = [source, crossed(each.size)] if stage is each.stages[0] else ["", ""]
            tokens = f"{stage.tokens:,}" if stage.tokens else "-"
            costs = f"{stage.parameters:,}", f"{stage.gmacs:,.3f}"
            stages.append([*lead, stage.name, crossed(stage.shape), tokens, *costs])
        costs = f"{each.parameters:,}", f"{each.gmacs:,.3f}"
        memory = (f"{count / 1e6:,.0f} MB" for count in (each.inference_bytes, each.training_bytes))
        totals.append([source, crossed(each.size), f"{each.tokens:,}", *costs, f"{each.attention_share:.1%}", *memory])
    print_table(["model", "size", "stage", "output", "tokens", "parameters", "GMACs"], stages)
    print()
    print_table(["model", "size", "tokens", "parameters", "GMACs", "attention", "to predict", "to train"], totals)
