"""vitrail predict"""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import vitrail
from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Device, Json, Paths, Precision, Size, Source
from vitrail.cli.printing import print_json, printable
from vitrail.errors import UnreadableImage, UsageError


def predict(
    paths: Paths,
    source: Source = DEFAULT,
    top: Annotated[int | None, Option(metavar="K", min=1, help="List at most K predictions an image.")] = None,
    labels: Annotated[str | None, Option(metavar="A,B", help="The classes that a CLIP model chooses from.")] = None,
    threshold: Annotated[float | None, Option(metavar="T", help="List only scores of at least T.")] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write to a .csv or .jsonl file.")] = None,
    draw: Annotated[Path | None, Option(metavar="DIR", help="Draw each answer on its image.")] = None,
    masks: Annotated[Path | None, Option(metavar="DIR", help="Write a segmenter's masks as index PNGs.")] = None,
    arch: Arch = None,
    size: Size = None,
    precision: Precision = "auto",
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Classify, segment or detect: whatever the model does."""
    from vitrail.data.decode import open_image
    from vitrail.data.scan import find_images
    from vitrail.results.figures import save_png
    from vitrail.results.files import PredictionFile, mirrored

    images = find_images(paths)
    file = PredictionFile(output) if output else None
    drawings, mask_files = (mirrored(paths, images, folder) if folder else None for folder in (draw, masks))
    if draw and masks and draw.resolve() == masks.resolve():
        raise UsageError("--draw and --masks need a folder each, since their files have the same names")
    model = vitrail.load(source, arch=arch, size=size, precision=precision, device=device, distributed=True)
    if masks and model.spec.task != "segment":
        raise UsageError("--masks needs a model that segments")

    failed, column = False, min(max(len(str(image)) for image in images), 60)
    with ExitStack() as stack:
        if file:
            stack.enter_context(closing(file))
        for index, result in enumerate(model.stream(images, labels=labels, threshold=threshold)):
            failed |= isinstance(result, UnreadableImage)
            if not model.runner.ranks.first:
                continue
            record: dict[str, Any] = {"path": str(images[index])}
            if isinstance(result, UnreadableImage):
                record["error"] = str(result)
            else:
                record["predictions"] = result.records(top)
                if drawings:
                    save_png(result.draw(open_image(images[index]).image), drawings[index])
                if mask_files:
                    save_png(result.mask_image(), mask_files[index])  # type: ignore[attr-defined]
            if file:
                file.write(record)
            if json:
                print_json(record)
            elif not file or "error" in record:
                _print_rows(record, column)
    raise Exit(int(failed))


def _print_rows(record: dict[str, Any], column: int) -> None:
    rows = [
        f"{each['score']:6.1%}  {each['label']}" + (f"  {[round(x) for x in each['box']]}" if "box" in each else "")
        for each in record.get("predictions", [])
    ]
    name = record["path"]
    for row in rows or [f"{'error' if 'error' in record else '-':>6}  {record.get('error', '')}"]:
        print(printable(f"{name:<{column}}  {row}").rstrip(), flush=True)
        name = " " * len(name)
