"""How often an optimised classifier's budget holds on new images, also when their resolution and JPEG quality changes.

    python benchmarks/optimize_budget.py MODEL FAST DATA... --confirm 265

DATA are labelled sets, of which the images that neither MODEL nor the quick passes learnt from are used. Each run
chooses the margins on `--confirm` of them, as `optimize` does, and tests on the rest. All runs share FAST's passes,
so the search is not repeated, and rare classes are checked on the confirming images alone.
"""

import argparse
import io
from pathlib import Path

import numpy as np
import torch
from PIL import Image

import vitrail
from vitrail.data.read import read_dataset
from vitrail.data.seen import Seen
from vitrail.optimize.confirmation import Confirmation
from vitrail.optimize.passes import Pass, Sweep
from vitrail.optimize.reference import Reference

CHANGES = {"as they are": None, "at 60% of the size and JPEG quality 50": (0.6, 50)}
BUDGET = 0.01


def changed(path, change):
    """The file, or its picture saved again at a scale and a JPEG quality."""
    if change is None:
        return path
    scale, quality = change
    image = Image.open(path).convert("RGB")
    file = io.BytesIO()
    image.resize((round(scale * image.width), round(scale * image.height))).save(file, "JPEG", quality=quality)
    return file.getvalue()


def logits_of(runner, method, images):
    shortcut = runner.spec.quick_passes.get(method)
    preprocess = shortcut.preprocess(runner.spec.preprocess) if shortcut else runner.spec.preprocess
    answers = runner.engine(method).answer(images, preprocess)
    return torch.from_numpy(np.stack([answer.outputs[0] for answer in answers]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("fast")
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--confirm", type=int, required=True)
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    original = vitrail.load(options.model, precision="fp32").runner
    fast = vitrail.load(options.fast).runner
    spec = fast.spec

    datasets = [read_dataset(folder).relabelled(spec.labels) for folder in options.data]
    samples = [sample for dataset in datasets for sample in (*dataset.train, *dataset.val, *dataset.test)]
    roles = Seen.from_bytes(original.checkpoint.seen).roles_of_files(sample.path for sample in samples)
    samples = [sample for sample in samples if roles[sample.path].is_unseen]
    orders = [torch.from_numpy(np.random.default_rng(seed).permutation(len(samples))) for seed in range(options.runs)]

    def part(rows, reference, passes):
        confirmation = Confirmation(
            [samples[row] for row in rows], Reference(reference[rows], spec.multi_label), BUDGET
        )
        return confirmation, Sweep([Pass(logits[rows], 0, 0) for logits in passes], spec.multi_label)

    steps = []
    for name, change in CHANGES.items():
        images = [changed(sample.path, change) for sample in samples]
        reference = logits_of(original, "forward", images)
        passes = [logits_of(fast, method, images) for method in (*spec.quick_passes, "full")]
        if change is None:
            for order in orders:
                confirmation, sweep = part(order[: options.confirm], reference, passes)
                steps.append(confirmation.last_assured_step(sweep) or 0)
        drops = []
        shares = []
        for order, step in zip(orders, steps, strict=True):
            test, sweep = part(order[options.confirm :], reference, passes)
            drops.append(100 * test.drops(sweep.logits(step))["drop"].mean)
            shares.append([share[step] for share in sweep.shares()])
        print(
            f"{name}: within 1 point in {np.sum(np.array(drops) <= 100 * BUDGET)} of {options.runs} runs;",
            f"mean drop {np.mean(drops):.2f}, worst {max(drops):.2f}, on {len(samples) - options.confirm} images;",
            f"shares that take each pass {np.mean(shares, axis=0).round(2)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
