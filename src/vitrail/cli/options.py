"""The arguments that several verbs share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from vitrail.catalog import DEFAULT, DEFAULT_FOR_LABELS

INPUTS_HELP = "Images, videos, or folders to search for them."
Every = Annotated[
    int | None,
    Option("--every", metavar="N", min=1, help="Take every Nth frame of a video, also of videos among images."),
]
Data = Annotated[Path, Argument(metavar="DATA", help="A data set: its layout says what it is.")]
Task = Annotated[
    str | None, Option("--task", metavar="T", help="How to read DATA: classify, segment, detect, mae or clip.")
]
Classes = Annotated[
    str | None, Option("--classes", metavar="top|leaf", help="Which level of nested folders names the classes.")
]
Source = Annotated[
    str, Option("--model", metavar="M", help="A short name, a Hugging Face repository, a file or a folder.")
]
SourceOrDefault = Annotated[
    str | None,
    Option(
        "--model",
        metavar="M",
        help=f"A short name, a Hugging Face repository, a file or a folder. By default {DEFAULT}, "
        f"or {DEFAULT_FOR_LABELS} for labels or texts of your own.",
    ),
]
Arch = Annotated[
    str | None, Option("--arch", metavar="NAME", help="The short name of the architecture, for a bare file of weights.")
]
Size = Annotated[str | None, Option("--size", metavar="S", help="384, 320x512 (height first) or native.")]
ReadAs = Annotated[
    str | None,
    Option(
        "--read-as",
        metavar="R",
        help="For boxes and masks in a picture of another size: area (tiled at the training resolution), "
        "view (resized to the training size) or auto.",
    ),
]
Precision = Annotated[
    str, Option("--precision", metavar="P", help="fp32, bf16, or auto: bf16 where the hardware has it.")
]
Device = Annotated[str, Option("--device", metavar="D", help="auto, cpu, cuda, cuda:N or mps.")]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, help="The seed of all that is random.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
