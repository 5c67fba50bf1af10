"""An optimised model beside NNCF's int8 of its original, on labelled images that the search never saw.

    vitrail optimize SEARCH --model MODEL --output FAST
    python benchmarks/optimize.py MODEL FAST --calibrate IMAGES --test TEST

MODEL is a transformers repository, or a folder that `vitrail train` wrote, which the peer gets as a timm model.
"""

import argparse
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import peers
import torch
from peers import core

import vitrail
from vitrail.checkpoints import Checkpoint
from vitrail.data.read import read_dataset
from vitrail.data.scan import find_images
from vitrail.engines.convert import suit_integer_kernels, to_openvino
from vitrail.inference.runner import Runner
from vitrail.nn.int8 import Int8
from vitrail.planning import gmacs


def peer_int8(source, images):
    import nncf

    if Path(source).is_dir():
        with tempfile.TemporaryDirectory() as folder:
            vitrail.load(source).export(folder, format="timm")
            module, transform = peers.timms(f"local-dir:{folder}")
    else:
        module, transform = peers.publishers(source)
    calibration = nncf.Dataset(images, lambda path: transform(path)[None].numpy())
    model = peers.to_openvino(module, transform(images[0]))
    return nncf.quantize(model, calibration, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(images)), transform


def int8_alone(fast):
    """The full pass of an optimised model, as a model of its own."""
    if not fast.spec.shortcut:
        return fast
    layers = tuple(name.removeprefix("full.") for name in fast.spec.int8 if name.startswith("full."))
    checkpoint = Checkpoint.from_module(replace(fast.spec, shortcut=None, int8=layers), fast.module.full)
    return vitrail.Model(Runner(checkpoint, "cpu"))


def integer_rate():
    """GMACs a second of one large integer matrix product on all cores, with the better of the two kernels."""
    layer = torch.nn.Sequential(Int8(torch.nn.Linear(2048, 1024)))
    layer[0].weight.random_(-63, 64)
    suit_integer_kernels(layer)
    x = np.random.default_rng(0).integers(0, 256, (1, 512, 2048), np.uint8)
    compiled = core().compile_model(to_openvino(layer, x, x.shape), "CPU")
    return x.size * 1024e-9 / min(timed(lambda: compiled(x)) for _ in range(200))


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("fast", type=Path)
    parser.add_argument("--calibrate", type=Path, required=True, help="the peer takes 300 images from here")
    parser.add_argument("--test", type=Path, required=True)
    options = parser.parse_args()
    print(peers.machine(), flush=True)
    original, fast = (
        vitrail.load(options.model, precision="fp32", device="cpu"),
        vitrail.load(options.fast, device="cpu"),
    )
    images = find_images([options.calibrate])
    quantised, transform = peer_int8(
        options.model, [images[i] for i in np.random.default_rng(0).permutation(len(images))[:300]]
    )
    samples = read_dataset(options.test).relabelled(original.labels).evaluation
    paths, truth = [sample.path for sample in samples], np.array([sample.classes[0] for sample in samples])
    models = {"fp32": original, "int8 alone": int8_alone(fast), "optimised": fast}
    peers.vitrail_loop(fast)(paths[::4])  # the full pass is prepared when an image first needs it
    runners = {name: peers.vitrail_loop(model) for name, model in models.items()}
    results = peers.race(runners | {"NNCF int8": peers.openvino_loop(quantised, transform)}, paths)

    alone = core().compile_model(quantised, "CPU", {"PERFORMANCE_HINT": "LATENCY"})
    singles = {name: model.predict for name, model in models.items()}
    singles["NNCF int8"] = lambda path: alone(transform(path)[None].numpy())
    for name, (speed, answers) in results.items():
        latencies = [timed(lambda path=path, name=name: singles[name](path)) for path in paths[:: len(paths) // 25]][1:]
        print(
            f"{name}: {speed:.1f} images/s, {speed / results['NNCF int8'][0]:.2f}x the peer;",
            f"top-1 {(answers == truth).mean():.2%} of {len(paths)},",
            f"agreement {(answers == results['fp32'][1]).mean():.1%};",
            f"one image, median {1000 * statistics.median(latencies):.0f} ms",
        )
    reached, rate = (
        results["int8 alone"][0] * gmacs(original.spec.backbone, original.spec.preprocess.size),
        integer_rate(),
    )
    print(f"int8 alone does {reached:.0f} GMAC/s, {reached / rate:.0%} of the {rate:.0f} of a large matrix product")


if __name__ == "__main__":
    main()
