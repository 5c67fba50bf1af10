"""vitrail embed"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import vitrail
from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Device, Json, Precision, Size, Source
from vitrail.cli.printing import print_json
from vitrail.errors import UnreadableImage, UsageError
from vitrail.progress import track

log = logging.getLogger(__name__)


def embed(
    output: Annotated[Path, Option(metavar="FILE", help="The .npz file to write.")],
    paths: Annotated[list[Path] | None, Argument(metavar="PATH...", help="Images, or folders of them.")] = None,
    source: Source = DEFAULT,
    texts: Annotated[list[str] | None, Option("--text", help="A text for a CLIP model to embed. Repeatable.")] = None,
    arch: Arch = None,
    size: Size = None,
    precision: Precision = "auto",
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Write one vector an image: the arrays `paths` and `embeddings`."""
    from vitrail.data.scan import find_images
    from vitrail.results.vectors import VectorFile

    if not paths and not texts:
        raise UsageError("give images to embed, or --text")
    images = find_images(paths) if paths else []
    file, failed = VectorFile(output), False
    model = vitrail.load(source, arch=arch, size=size, precision=precision, device=device, distributed=True)
    text_arrays = {"texts": texts, "text_embeddings": model.embed_text(texts)} if texts else {}
    vectors = track(model.runner.embed(images), "Embedding", len(images)) if images else []
    for image, vector in zip(images, vectors, strict=True):
        if isinstance(vector, UnreadableImage):
            failed = True
            log.warning("%s", vector)
            if json and model.runner.ranks.first:
                print_json({"path": str(image), "error": str(vector)})
        else:
            file.add(image, vector)
    if model.runner.ranks.first and (file.paths or texts):
        file.save(text_arrays)
        log.info("Wrote %d vectors to %s", len(file.paths) + len(texts or ()), output)
        if json:
            print_json({"output": str(output), "images": len(file.paths), "texts": len(texts or ())})
    raise Exit(int(failed))
