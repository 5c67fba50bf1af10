"""vitrail models"""

from vitrail.catalog import DEFAULT, MODELS
from vitrail.cli.options import Json
from vitrail.cli.printing import print_json, print_table


def models(json: Json = False) -> None:
    """List the short names that --model takes."""
    if json:
        for name, entry in MODELS.items():
            top1 = entry.top1 and round(entry.top1 / 100, 3)
            figures = {"parameters": round(entry.parameters * 1e6), "gmacs": entry.gmacs, "top1": top1}
            about = {"name": name, "task": entry.spec.task, "size": entry.spec.preprocess.size}
            print_json(about | figures | {"licence": entry.licence, "source": entry.source, "default": name == DEFAULT})
        return
    rows = (
        [
            f"{name} (default)" if name == DEFAULT else name,
            entry.spec.task,
            "x".join(map(str, dict.fromkeys(entry.spec.preprocess.size or ()))),
            f"{entry.parameters:.1f} M",
            f"{entry.gmacs:.2f}",
            f"{entry.top1}%" if entry.top1 else "-",
            entry.licence or "-",
            entry.source or "none: for train --scratch",
        ]
        for name, entry in MODELS.items()
    )
    print_table(["name", "task", "size", "parameters", "GMACs", "top-1", "licence", "weights"], rows)
