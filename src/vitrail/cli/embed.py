"""vitrail embed"""

import logging
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import vitrail
from vitrail.catalog import DEFAULT, DEFAULT_FOR_LABELS
from vitrail.cli.options import INPUTS_HELP, Arch, Device, Every, Json, Precision, Size, SourceOrDefault
from vitrail.cli.printing import print_json
from vitrail.errors import UnreadableImage, UsageError

log = logging.getLogger(__name__)


def embed(
    output: Annotated[Path, Option(metavar="FILE", help="The .npz file to write.")],
    paths: Annotated[list[Path] | None, Argument(metavar="PATH...", help=INPUTS_HELP)] = None,
    source: SourceOrDefault = None,
    texts: Annotated[list[str] | None, Option("--text", help="A text for a CLIP model to embed. Repeatable.")] = None,
    every: Every = None,
    arch: Arch = None,
    size: Size = None,
    precision: Precision = "auto",
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Write one vector an image or frame: the arrays `paths` and `embeddings`."""
    from vitrail import outputs
    from vitrail.data.scan import find_inputs
    from vitrail.inference.inputs import embed_each
    from vitrail.ranks import Ranks
    from vitrail.results.vectors import VectorFile

    if not paths and not texts:
        raise UsageError("give images to embed, or --text")
    if output.suffix.lower() != ".npz":
        raise UsageError(f"--output is an .npz file, not {output}")
    inputs = find_inputs(paths or [], with_videos=bool(every))
    source = source or (DEFAULT_FOR_LABELS if texts else DEFAULT)
    texts = texts or []

    with ExitStack() as stack:
        file = None  # under torchrun, only the first process writes
        if Ranks.join().first:
            stack.enter_context(outputs.claim([output], inputs=inputs))
            file = stack.enter_context(closing(VectorFile(output)))
        model = vitrail.load(source, arch=arch, size=size, precision=precision, device=device, distributed=True)
        text_arrays = {"texts": texts, "text_embeddings": model.embed_text(texts)} if texts else {}
        failed = False
        for origin, vector in embed_each(model.runner, inputs, every):
            if isinstance(vector, UnreadableImage):
                failed = True
                log.warning("%s", vector)
                if json and file:
                    print_json(origin.row() | {"error": str(vector)})
            elif file:
                file.add(origin, vector)
        if file and (file.origins or texts):
            file.save(text_arrays)
            log.info("Wrote %d vectors to %s", len(file.origins) + len(texts), output)
            if json:
                print_json({"output": str(output), "images": len(file.origins), "texts": len(texts)})
    raise Exit(int(failed))
