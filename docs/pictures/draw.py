"""Draw the pictures in this folder: python docs/pictures/draw.py SEGMENTER

SEGMENTER is the folder of a model that was trained on street scenes.

The portrait is the US Navy's of Grace Hopper, which is in the public domain and ships with Matplotlib. The tower is
danielbuechele's on Flickr, under CC BY 2.0, and ships with scikit-learn.
"""

import sys
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from matplotlib import cbook, colormaps
from PIL import Image
from sklearn.datasets import load_sample_image

import vitrail
from vitrail.checkpoints import describe
from vitrail.data.preprocess import prepare
from vitrail.engines.graph import Normalise
from vitrail.explain import explain_each
from vitrail.nn.windows import layout
from vitrail.planning.chart import save_chart
from vitrail.planning.report import report
from vitrail.results.figures import figure, save_png
from vitrail.results.heatmap import save_side_by_side

HERE = Path(__file__).parent
PHOTO = Image.open(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)).crop((0, 0, 512, 512))
TOWER = Image.fromarray(load_sample_image("china.jpg"))
WINDOW, SHIFT, SIDE = 4, 2, 8


def show(axes, values, title, lines=(), colour="white", **style):
    """`lines` are fractions of the side."""
    axes.imshow(values, extent=(0, 1, 1, 0), interpolation="nearest", **style)
    axes.hlines(lines, 0, 1, colour, lw=0.8)
    axes.vlines(lines, 0, 1, colour, lw=0.8)
    axes.set_title(title)
    axes.set_axis_off()


def patches(model):
    pixels = prepare(PHOTO, model.spec.preprocess).pixels
    with figure(HERE / "patches.png", 2.8, 3) as drawing:
        show(drawing.subplots(), pixels, "14 x 14 patches of 16 x 16 pixels", np.arange(1, 14) / 14)


def positions(model):
    table = F.normalize(model.module.stem.positions.table.detach(), dim=-1)
    with figure(HERE / "positions.png", 7, 2) as drawing:
        for axes, (row, column) in zip(drawing.subplots(1, 4), [(1, 1), (3, 10), (7, 7), (12, 4)], strict=True):
            show(axes, table @ table[row, column], f"row {row}, column {column}", vmin=-1, vmax=1, cmap="RdBu_r")
        drawing.colorbar(axes.images[0], label="cosine similarity", shrink=0.8)


def stages(model):
    pixels = torch.from_numpy(prepare(PHOTO, model.spec.preprocess).pixels)
    with torch.no_grad():
        maps = model.module.maps(Normalise(model.spec.preprocess)(pixels[None]))
    with figure(HERE / "stages.png", 7, 2) as drawing:
        for axes, (features,) in zip(drawing.subplots(1, 4), maps, strict=True):
            channels, side, _ = features.shape
            tokens = F.normalize(features.flatten(1).T, dim=1)
            colours = torch.linalg.svd(tokens - tokens.mean(0), full_matrices=False).U[:, :3]
            colours = (0.5 + colours / (4 * colours.std(0))).clamp(0, 1)
            show(axes, colours.view(side, side, 3), f"{side} x {side} x {channels}")


def window_colours(shift):
    """A colour for each token of the grid. Tokens of one colour attend to each other."""
    _, home, regions = layout(SIDE, SIDE, WINDOW, shift)
    _, groups = np.unique(home // WINDOW**2 * 4 + regions.ravel()[home], return_inverse=True)
    return colormaps["Set3"](groups.reshape(SIDE, SIDE))


def windows():
    with figure(HERE / "windows.png", 4.4, 2.4) as drawing:
        for axes, shift, title in zip(drawing.subplots(1, 2), (0, SHIFT), ("regular", "shifted"), strict=True):
            show(axes, window_colours(shift), f"{title} windows", np.arange(1, SIDE) / SIDE)


def cyclic_shift():
    rolled, last = (
        np.roll(window_colours(SHIFT), (-SHIFT, -SHIFT), (0, 1)),
        layout(SIDE, SIDE, WINDOW, SHIFT).regions[-1],
    )
    photo = np.roll(PHOTO.resize((224, 224)), -224 * SHIFT // SIDE, (0, 1))
    with figure(HERE / "shift.png", 6.6, 2.55) as drawing:
        left, middle, right = drawing.subplots(1, 3)
        show(left, photo, "rolled up and left", [0.5])
        show(middle, rolled, "nine groups, four windows", [0.5], "black")
        show(right, last[:, None] == last, "the last window's mask", cmap="Blues", vmin=-0.1, vmax=1.2)


def answers(classifier):
    found = vitrail.load("detr_resnet50", device="cpu").predict(PHOTO, threshold=0.9)
    result = classifier.predict(PHOTO)
    panels = {
        f"predict: {result.label}, {result.score:.0%}": PHOTO,
        "explain": classifier.explain(PHOTO).draw(PHOTO),
        "predict --model detr_resnet50": found.draw(PHOTO),
        "predict --model streets-model": vitrail.load(sys.argv[1], device="cpu").predict(TOWER).draw(TOWER),
    }
    widths = [picture.width / picture.height for picture in panels.values()]
    with figure(HERE / "answers.png", 2.4 * sum(widths), 2.8) as drawing:
        for axes, (title, picture) in zip(drawing.subplots(1, 4, width_ratios=widths), panels.items(), strict=True):
            axes.imshow(picture)
            axes.set_title(title)
            axes.set_axis_off()


def main():
    vit, swin = (vitrail.load(name, device="cpu") for name in ("vit_base", "swin_tiny"))
    answers(swin)
    patches(vit)
    positions(vit)
    stages(swin)
    windows()
    cyclic_shift()
    sizes = [(side, side) for side in range(224, 1345, 224)]
    costs = {name: [report(describe(name), size) for size in sizes] for name in ("vit_base", "swin_tiny")}
    save_chart(costs, HERE / "cost.png")
    save_side_by_side(explain_each(swin.runner, TOWER), TOWER, HERE / "explain.png")
    for path in HERE.glob("*.png"):
        picture = Image.open(path).convert("RGB")
        picture.thumbnail((1300, 1300))
        save_png(picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2), path)


if __name__ == "__main__":
    main()
