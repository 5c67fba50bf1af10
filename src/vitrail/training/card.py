"""What a finished run tells its reader: the curves and the model card."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vitrail.results.figures import figure
from vitrail.results.tables import class_rows, overall_rows
from vitrail.training.learner import Learner
from vitrail.version import __version__


def draw_curves(history: Sequence[Mapping[str, Any]], metric: str, path: Path) -> None:
    losses = [name for name in history[-1] if name.startswith("train_")]
    with figure(path, 8, 3) as drawing:
        validated = [metric] if metric in history[-1] else []
        panels = zip(
            drawing.subplots(1, 2, sharex=True), ("Training loss", "Validation"), (losses, validated), strict=True
        )
        for axes, title, names in panels:
            for name in names:
                points = [(row["epoch"], row[name]) for row in history if name in row]
                axes.plot(*zip(*points, strict=True), "o-", label=name.removeprefix("train_"))
            axes.set(title=title, xlabel="epoch")
            if names:
                axes.legend(frameon=False)


def model_card(learner: Learner, figures: Mapping[str, Any], last: Mapping[str, Any], pictures: Sequence[Path]) -> str:
    """Markdown, in the form that the Hugging Face hub shows."""
    job = learner.job
    spec = learner.spec
    size = "each image's own size" if spec.preprocess.size is None else "{}x{}".format(*spec.preprocess.size)
    start = "random weights" if job.options.scratch else f"{_text(job.decisions['source'])}, whose licence applies"
    lines = [
        "---\nlibrary_name: vitrail\n---\n",
        f"# A {spec.backbone.family} trained to {spec.task}\n",
        f"Trained by vitrail {__version__} from {start}, at {size}, on {len(learner.dataset.train):,} images "
        f"for {last['epoch']:g} epochs with seed {job.options.seed}.\n",
        f"```\nvitrail {'embed --output vectors.npz' if spec.task == 'reconstruct' else 'predict'} IMAGES "
        "--model THIS_FOLDER\n```\n",
        "## Validation\n",
        *_table(overall_rows(figures)),
        *(f"{note}\n" for note in figures["notes"]),
        *_table(class_rows(figures)),
        *(f"![{picture.stem}]({picture.name})" for picture in pictures),
    ]
    return "\n".join(lines) + "\n"


def _table(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    if not rows:
        return []
    cells = [[_text(value) for value in row.values()] for row in rows]
    return ["| " + " | ".join(row) + " |" for row in [list(rows[0]), ["---"] * len(rows[0]), *cells]] + [""]


def _text(value: object) -> str:
    """Users' words, escaped so that Markdown shows them as they are."""
    return "".join(f"\\{char}" if char in r"\`*_[]<>|$!#&~" else char for char in " ".join(str(value).split()))
