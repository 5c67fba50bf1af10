"""vitrail embed"""

import logging
from contextlib import ExitStack, closing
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
    from vitrail import outputs
    from vitrail.data.scan import find_images
    from vitrail.ranks import Ranks
    from vitrail.results.vectors import VectorFile

    if not paths and not texts:
        raise UsageError("give images to embed, or --text")
    if output.suffix.lower() != ".npz":
        raise UsageError(f"--output is an .npz file, not {output}")
    images = find_images(paths or [])
    texts = texts or []

    with ExitStack() as stack:
        file = None  # only the first rank writes
        if Ranks.join().first:
            stack.enter_context(outputs.claim([output], inputs=images))
            file = stack.enter_context(closing(VectorFile(output)))
        model = vitrail.load(source, arch=arch, size=size, precision=precision, device=device, distributed=True)
        text_arrays = {"texts": texts, "text_embeddings": model.embed_text(texts)} if texts else {}
        vectors = track(model.runner.embed(images), "Embedding", len(images)) if images else []
        failed = False
        for image, vector in zip(images, vectors, strict=True):
            if isinstance(vector, UnreadableImage):
                failed = True
                log.warning("%s", vector)
                if json and file:
                    print_json({"path": str(image), "error": str(vector)})
            elif file:
                file.add(image, vector)
        if file and (file.images or texts):
            file.save(text_arrays)
            log.info("Wrote %d vectors to %s", len(file.images) + len(texts), output)
            if json:
                print_json({"output": str(output), "images": len(file.images), "texts": len(texts)})
    raise Exit(int(failed))
