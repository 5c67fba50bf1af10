"""vitrail explain"""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import vitrail
from vitrail.catalog import DEFAULT
from vitrail.cli.options import Arch, Device, Json, Precision, Size, Source
from vitrail.cli.printing import print_json, print_table
from vitrail.errors import UsageError


def explain(
    image: Annotated[Path, Argument(metavar="IMAGE", help="The image to explain.")],
    output: Annotated[Path, Option(metavar="FILE", help="The PNG to draw.")],
    source: Source = DEFAULT,
    method: Annotated[str, Option(metavar="NAME", help="libra, gradcam, rollout, attention or all.")] = "libra",
    target: Annotated[str | None, Option(metavar="LABEL", help="A label or index; the likeliest if left out.")] = None,
    layer: Annotated[int | None, Option(metavar="L", help="For attention: a layer from 0; else the last.")] = None,
    head: Annotated[int | None, Option(metavar="H", help="For attention: a head from 0; else their mean.")] = None,
    point: Annotated[str | None, Option(metavar="X,Y", help="For attention and rollout: the query's pixel.")] = None,
    arch: Arch = None,
    size: Size = None,
    precision: Precision = "auto",
    device: Device = "auto",
    json: Json = False,
) -> None:
    """Show where a classifier finds its evidence, and measure how faithful that picture is."""
    from vitrail import outputs
    from vitrail.data.decode import open_to_show
    from vitrail.explain import explain_each
    from vitrail.results.heatmap import save_side_by_side

    if output.suffix.lower() != ".png":
        raise UsageError(f"--output is a .png file, not {output}")
    if os.path.realpath(output) == os.path.realpath(image):
        raise UsageError(f"{output} is the input image: name another file for the output")
    pixel = None if point is None else _parse_point(point)
    methods = None if method.lower() == "all" else [method]
    with outputs.claim([output]):
        model = vitrail.load(source, arch=arch, size=size, precision=precision, device=device)
        picture = open_to_show(image, (320, 320), model.spec.preprocess).image
        heatmaps = explain_each(model.runner, image, methods, target, layer, head, pixel)
        save_side_by_side(heatmaps, picture, output)
    if json:
        for heatmap in heatmaps:
            print_json({"path": str(image), **heatmap.record()})
        return
    rows = []
    for heatmap in heatmaps:
        means = (f"{mean:.1%}" for mean in heatmap.faithfulness.means)
        rows.append([heatmap.method, heatmap.label, f"{heatmap.score:.1%}", f"{heatmap.faithfulness.area:.3f}", *means])
    print_table(["method", "label", "score", "faithfulness", "most first", "least first", "random"], rows)


def _parse_point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise UsageError(f"{text!r} is not a point: write x,y in pixels from the top left, such as 120,80") from None
    return x, y
