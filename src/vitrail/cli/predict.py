"""vitrail predict"""

from collections import deque
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import vitrail
from vitrail.catalog import DEFAULT, DEFAULT_FOR_LABELS
from vitrail.cli.options import INPUTS_HELP, Arch, Device, Every, Json, Precision, ReadAs, Size, SourceOrDefault
from vitrail.cli.printing import print_json, printable
from vitrail.errors import UnreadableImage, UsageError

_WIDEST_NAME_COLUMN = 60
_READINGS = {"area": "an area, at the training resolution", "view": "a view, resized to the training size"}


def predict(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help=INPUTS_HELP)],
    source: SourceOrDefault = None,
    top: Annotated[int | None, Option(metavar="K", min=1, help="List at most K predictions an image.")] = None,
    labels: Annotated[str | None, Option(metavar="A,B", help="Classes of your own, for SigLIP or CLIP.")] = None,
    threshold: Annotated[float | None, Option(metavar="T", help="List only scores of at least T.")] = None,
    every: Every = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write a .csv, a .jsonl or a COCO .json file.")] = None,
    draw: Annotated[Path | None, Option(metavar="DIR", help="Draw each answer on its image or video.")] = None,
    masks: Annotated[Path | None, Option(metavar="DIR", help="Write a segmenter's masks as index PNGs.")] = None,
    dataset: Annotated[Path | None, Option(metavar="DIR", help="Write images and answers as a data set.")] = None,
    format: Annotated[str | None, Option(metavar="F", help="That of the data set: folders, coco, yolo or voc.")] = None,
    arch: Arch = None,
    size: Size = None,
    read_as: ReadAs = None,
    precision: Precision = "auto",
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Classify, segment or detect: whatever the model does."""
    from vitrail.data.scan import find_inputs
    from vitrail.inference.inputs import make_request, predict_each
    from vitrail.ranks import Ranks
    from vitrail.results.writers import Targets, Writers

    targets = Targets(output, draw, masks, dataset, format)
    targets.check()
    request = make_request(labels, threshold)
    inputs = find_inputs(paths, bool(every), targets.is_earlier_output)
    writers = Writers(targets, paths, inputs, every or 1, top)
    source = source or (DEFAULT if labels is None else DEFAULT_FOR_LABELS)

    def load() -> "vitrail.Model":
        model = vitrail.load(
            source, arch=arch, size=size, read_as=read_as, precision=precision, device=device, distributed=True
        )
        if masks and not model.runner.task.has_masks:
            raise UsageError("--masks needs a model that segments: for any other, use --draw")
        return model

    if not Ranks.join().first:  # under torchrun, the other processes only compute
        deque(predict_each(load().runner, inputs, request, every), maxlen=0)
        return

    failed = False
    name_width = min(max(len(str(file)) for file in inputs), _WIDEST_NAME_COLUMN)
    with writers.claimed():
        runner = load().runner
        with writers.opened(runner.task.columns(runner.spec), runner.spec.preprocess):
            for origin, result in predict_each(runner, inputs, request, every):
                record = writers.write(origin, result)
                failed |= "error" in record
                if json:
                    print_json(record)
                elif "error" in record or isinstance(result, UnreadableImage):
                    _print_lines(record, [f" error  {record['error']}"], name_width)
                elif not output and not dataset:
                    reading = [f"read as {_READINGS[result.read_as]}"] if result.read_as else []
                    _print_lines(record, reading + (result.lines(top) or ["     -"]), name_width)
    raise Exit(int(failed))


def _print_lines(record: dict[str, Any], lines: list[str], name_width: int) -> None:
    """The image's name, and a frame's index and time, stand before the first line."""
    name = f"{record['path']:<{name_width}}"
    if "frame" in record:
        name += f"  {record['frame']:6}  {record['time']:8.2f} s"
    for line in lines:
        print(printable(f"{name}  {line}").rstrip(), flush=True)
        name = " " * len(name)
