"""The default explanation beside the grad-cam package: faithfulness, two classes in one picture, and time.

    python benchmarks/explain.py DATA/imagenet-val [--models swin_tiny,vit_base] [--images 100]

Every map is judged by the same deletion curves, for the predicted class. Results are printed as they accumulate.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
import torch
from pytorch_grad_cam import GradCAM
from pytorch_grad_cam.utils.model_targets import ClassifierOutputSoftmaxTarget, ClassifierOutputTarget

import vitrail
from vitrail.data.preprocess import prepare
from vitrail.data.scan import find_images
from vitrail.engines.graph import Normalise
from vitrail.explain.faithfulness import Deletion
from vitrail.nn.block import Block
from vitrail.results.classification import softmax
from vitrail.spec import ViTSpec

TARGETS = {"logit": ClassifierOutputTarget, "softmax": ClassifierOutputSoftmaxTarget}
ROUNDS = ((3, 8), (9, 3), (21, 1))  # the images seen so far, and how many of the peer's settings go on


class Case:
    """One image with our map of it."""

    def __init__(self, model, path, steps):
        self.heatmap, preprocess = model.explain(path), model.spec.preprocess
        pixels = prepare(path, preprocess).pixels
        self.image = Normalise(preprocess)(torch.from_numpy(pixels)[None])

        def scores(pictures):
            return (softmax(logits)[self.heatmap.index] for (logits,) in model.runner.engine().run(pictures))

        self.deletion = Deletion(pixels, preprocess.mean, scores, steps)

    def area(self, values):
        order = self.deletion.ranking(values)
        most_first, least_first = self.deletion.curves([order, order[::-1]])
        return np.trapezoid(least_first - most_first, self.deletion.removed)


def peer_layers(module):
    """What the package's guide suggests for transformers, the norm before attention, in every block."""
    layers = {f"blocks.{i}.norm1": block.norm1 for i, block in enumerate(module.blocks) if isinstance(block, Block)}
    if not layers:
        return {f"blocks.{i}": block for i, block in enumerate(module.blocks)}
    return layers if isinstance(module.spec, ViTSpec) else layers | {"norm": module.norm}


def peer_maps(module, case, settings):
    """The package's map for each (layer, target). One backward pass serves all the layers of a target."""

    def to_grid(x):
        if isinstance(module.spec, ViTSpec):
            x = x[:, module.spec.prefix :].unflatten(1, (case.image.shape[2] // module.spec.patch, -1))
        return x.permute(0, 3, 1, 2)

    layers, maps = peer_layers(module), {}
    reshape = to_grid if any(isinstance(block, Block) for block in module.blocks) else None
    for target in {target for _, target in settings}:
        names, targets = [name for name in layers if (name, target) in settings], [TARGETS[target](case.heatmap.index)]
        with GradCAM(module, [layers[name] for name in names], reshape) as cam:
            cam(case.image.clone().requires_grad_(), targets)
            each = cam.compute_cam_per_layer(case.image, targets, eigen_smooth=False)
        maps |= {(name, target): values[0, 0] for name, values in zip(names, each, strict=True)}
    return maps


def best_setting(model, module, paths):
    """Successive halving over the peer's layers and targets, with coarse curves."""
    areas, seen = {(name, target): [] for name in peer_layers(module) for target in TARGETS}, 0
    for count, kept in ROUNDS:
        for path in paths[seen:count]:
            case = Case(model, path, steps=4)
            for setting, values in peer_maps(module, case, areas).items():
                areas[setting].append(case.area(values))
        ranked = sorted(areas.items(), key=lambda item: -np.mean(item[1]))
        print(f"  after {len(ranked[0][1])} images:", *(f"{'/'.join(s)} {np.mean(a):.3f}" for s, a in ranked[:4]))
        areas, seen = dict(ranked[:kept]), count
    return next(iter(areas))


def faithfulness(model, module, paths, setting, steps):
    areas = []
    for count, path in enumerate(paths, 1):
        case = Case(model, path, steps)
        areas.append((case.area(case.heatmap.on_input), case.area(peer_maps(module, case, [setting])[setting])))
        if count % 10 == 0 or count == len(paths):
            (ours, theirs), errors = np.mean(areas, 0), np.std(areas, 0) / count**0.5
            figures = f"vitrail {ours:.3f} ± {errors[0]:.3f}, grad-cam {theirs:.3f} ± {errors[1]:.3f}"
            print(f"  {count} images: {figures}, ratio {ours / theirs:.2f}", flush=True)


def halves(model, paths):
    """Two images side by side, each explained for the class that it gets alone."""
    right = []
    for pair in zip(paths[::2], paths[1::2], strict=False):
        picture = np.hstack([prepare(path, model.spec.preprocess).pixels for path in pair])
        for side, result in enumerate(model.predict(pair)):
            values = model.explain(picture, target=result.index).values
            right.append(np.argmax([half.clip(0).sum() for half in np.hsplit(values, 2)]) == side)
    print(f"  side by side: {sum(right)} of {len(right)} targets light their own half more", flush=True)


def cost(model, module, path):
    def forward():
        with torch.inference_mode():
            module(image)

    image, seconds = Case(model, path, steps=1).image, {forward: [], (lambda: model.explain(path).values): []}
    for _ in range(7):
        for work, times in seconds.items():
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    once, ours = map(statistics.median, seconds.values())
    print(f"  the map takes {ours:.3f} s, or {ours / once:.1f} forward passes of {once:.3f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="validation images")
    parser.add_argument("--models", default="swin_tiny,vit_base")
    parser.add_argument("--images", type=int, default=100)
    parser.add_argument("--steps", type=int, default=6, help="of a deletion curve")
    parser.add_argument("--subset", type=int, default=ROUNDS[-1][0], help="other images, to choose the peer's layer on")
    parser.add_argument("--pairs", type=int, default=10)
    options = parser.parse_args()
    paths = find_images([options.folder])
    for name in options.models.split(","):
        print(name, flush=True)
        model = vitrail.load(name, device="cpu", precision="fp32")
        module = model.runner.checkpoint.module().requires_grad_(False)
        cost(model, module, paths[0])
        halves(model, paths[: 2 * options.pairs])
        setting = best_setting(model, module, paths[options.images :][: options.subset])
        print(f"  grad-cam's best: {setting[0]}, on the {setting[1]}", flush=True)
        faithfulness(model, module, paths[: options.images], setting, options.steps)


if __name__ == "__main__":
    main()
