"""vitrail models"""

from typing import Annotated, Any

from typer import Option

from vitrail.catalog import DEFAULT, MODELS, Entry
from vitrail.cli.options import Json
from vitrail.cli.printing import print_json, print_table

Refresh = Annotated[
    str | None, Option("--refresh", metavar="M", help="Download the current version of a short name or a repository.")
]


def models(refresh: Refresh = None, json: Json = False) -> None:
    """List the short names that --model takes, or update a downloaded model."""
    if refresh is not None:
        from vitrail.checkpoints import sources

        previous, commit = sources.refresh(refresh)
        if json:
            print_json({"model": refresh, "commit": commit, "changed": commit != previous})
        else:
            print(f"{refresh} is {'already' if commit == previous else 'now'} at commit {commit}")
    elif json:
        for name, entry in MODELS.items():
            print_json(_record(name, entry))
    else:
        columns = ["name", "task", "size", "parameters", "GMACs", "top-1", "licence", "weights"]
        print_table(columns, [_row(name, entry) for name, entry in MODELS.items()])


def _record(name: str, entry: Entry) -> dict[str, Any]:
    return {
        "name": name,
        "task": entry.spec.task,
        "size": entry.spec.preprocess.size,
        "parameters": round(entry.parameters * 1e6),
        "gmacs": entry.gmacs,
        "top1": round(entry.top1 / 100, 3) if entry.top1 else None,
        "licence": entry.licence,
        "source": entry.source,
        "default": name == DEFAULT,
    }


def _row(name: str, entry: Entry) -> list[str]:
    assert entry.spec.preprocess.size
    height, width = entry.spec.preprocess.size
    return [
        f"{name} (default)" if name == DEFAULT else name,
        entry.spec.task,
        str(height) if height == width else f"{height}x{width}",
        f"{entry.parameters:.1f} M",
        f"{entry.gmacs:.2f}",
        f"{entry.top1}%" if entry.top1 else "-",
        entry.licence or "-",
        entry.source or "none: for train --scratch",
    ]
