"""vitrail predict"""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

import vitrail
from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Device, Json, Paths, Precision, Size, Source
from vitrail.cli.printing import print_json, printable
from vitrail.errors import UnreadableImage, UsageError

_WIDEST_NAME_COLUMN = 60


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
    from vitrail import outputs
    from vitrail.data.decode import open_to_show
    from vitrail.ranks import Ranks
    from vitrail.results.base import Result
    from vitrail.results.figures import save_png
    from vitrail.results.files import TABLE_SUFFIXES, mirrored, prediction_file

    if output and output.suffix.lower() not in TABLE_SUFFIXES:
        raise UsageError(f"--output is a .csv or a .jsonl file, not {output}")
    images = _find_inputs(paths, masks)
    drawings = mirrored(paths, images, draw) if draw else []
    mask_files = mirrored(paths, images, masks) if masks else []
    if draw and masks and set(map(os.path.realpath, drawings)) & set(map(os.path.realpath, mask_files)):
        raise UsageError("--draw and --masks need a folder each, since their files have the same names")
    files = [*drawings, *mask_files, *([output] if output else [])]
    is_writer = Ranks.join().first

    with ExitStack() as stack:
        if is_writer:
            stack.enter_context(outputs.claim(files, [folder for folder in (draw, masks) if folder], images))
        model = vitrail.load(source, arch=arch, size=size, precision=precision, device=device, distributed=True)
        task = model.runner.task
        if masks and not task.has_masks:
            raise UsageError("--masks needs a model that segments: for any other, use --draw")
        write_record = None
        if output and is_writer:
            write_record = stack.enter_context(prediction_file(output, task.columns(model.spec)))

        def save_pictures(index: int, result: Any) -> None:
            if drawings:
                picture = open_to_show(images[index], pixel_range=model.spec.preprocess.pixel_range)
                save_png(result.draw(picture.image), drawings[index])
            if mask_files:
                save_png(result.mask_image(), mask_files[index])

        failed = False
        name_width = min(max(len(str(image)) for image in images), _WIDEST_NAME_COLUMN)
        for index, result in enumerate(model.stream(images, labels=labels, threshold=threshold)):
            record: dict[str, Any] = {"path": str(images[index])}
            try:
                if isinstance(result, UnreadableImage):
                    raise result
                if is_writer:
                    save_pictures(index, result)  # this reads the image again, at its full size
                record |= result.row(top)
            except UnreadableImage as error:
                record["error"] = str(error)
                failed = True
            if not is_writer:
                continue
            if write_record:
                write_record(record)
            if json:
                print_json(record)
            elif "error" in record:
                _print_lines(record["path"], [f" error  {record['error']}"], name_width)
            elif not output and isinstance(result, Result):
                _print_lines(record["path"], result.lines(top) or ["     -"], name_width)
    raise Exit(int(failed))


def _find_inputs(paths: list[Path], masks: Path | None) -> list[Path]:
    """The images in `paths`. Masks are data, but not those that an earlier run wrote to this run's `masks` folder."""
    from vitrail import seals
    from vitrail.data.scan import find_images

    images = find_images(paths)
    if not masks:
        return images
    named = set(paths)
    masks_folder = os.path.realpath(masks)

    def is_earlier_mask(image: Path) -> bool:
        is_inside = Path(os.path.realpath(image.parent)).is_relative_to(masks_folder)
        return is_inside and image not in named and image.is_file() and seals.is_intact(image)

    return [image for image in images if not is_earlier_mask(image)] or images


def _print_lines(name: str, lines: list[str], name_width: int) -> None:
    """The image's name stands before the first line."""
    for line in lines:
        print(printable(f"{name:<{name_width}}  {line}").rstrip(), flush=True)
        name = " " * len(name)
