"""An optimised model beside its original, NNCF's int8 and an earlier release's, on images that no search saw.

    vitrail optimize SEARCH --model MODEL --output FAST
    python benchmarks/optimize.py FAST --test TEST --original MODEL --calibrate IMAGES
    python benchmarks/optimize.py FAST --test TEST --earlier CHECKOUT/src EARLIER_FAST

MODEL is a transformers repository, or a folder that `vitrail train` wrote, which the peer gets as a timm model.
Times are from files to answers. Processor time holds on a busy machine, and images a second only on a quiet one.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import peers

import vitrail
from vitrail.data.read import read_dataset
from vitrail.data.scan import find_images

WORKER = """
import json, sys, time, vitrail
model = vitrail.load(sys.argv[1], device="cpu")
for line in sys.stdin:
    answers = [result.index for result in model.predict(json.loads(line))]
    print(json.dumps([answers, time.process_time()]), flush=True)
"""


class Earlier:
    """A model in a process of its own, which imports vitrail from `source`."""

    def __init__(self, source, folder):
        self.process = subprocess.Popen(
            [sys.executable, "-c", WORKER, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": source},
        )
        self.processor_seconds = 0.0

    def __call__(self, paths):
        print(json.dumps(list(map(str, paths))), file=self.process.stdin, flush=True)
        answers, self.processor_seconds = json.loads(self.process.stdout.readline())
        return np.array(answers)


class Counted:
    """A runner that adds up its processor time."""

    def __init__(self, run):
        self.run = run
        self.seconds = 0.0
        self.images = 0

    def __call__(self, paths):
        start = self._now()
        answers = self.run(paths)
        self.seconds += self._now() - start
        self.images += len(paths)
        return answers

    def _now(self):
        return time.process_time() + getattr(self.run, "processor_seconds", 0)


def peer_int8(source, calibrate):
    import nncf

    if Path(source).is_dir():
        with tempfile.TemporaryDirectory() as folder:
            vitrail.load(source).export(folder, format="timm")
            module, transform = peers.timms(f"local-dir:{folder}")
    else:
        module, transform = peers.publishers(source)
    found = find_images([calibrate])
    images = [found[index] for index in np.random.default_rng(0).permutation(len(found))[:300]]
    calibration = nncf.Dataset(images, lambda path: transform(path)[None].numpy())
    model = peers.to_openvino(module, transform(images[0]))
    quantised = nncf.quantize(model, calibration, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(images))
    return peers.openvino_loop(quantised, transform)


def median_ms(run, paths):
    """For one image at a time."""
    seconds = []
    for path in paths:
        start = time.perf_counter()
        run([path])
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fast", type=Path)
    parser.add_argument("--test", type=Path, required=True)
    parser.add_argument("--original", help="also run this model in fp32")
    parser.add_argument("--calibrate", type=Path, help="also run NNCF's int8 of the original, from 300 of these images")
    parser.add_argument("--earlier", nargs=2, metavar=("SOURCE", "FOLDER"), help="also run a model on other code")
    options = parser.parse_args()
    if options.calibrate and not options.original:
        parser.error("--calibrate needs --original")
    print(peers.machine(), flush=True)

    fast = vitrail.load(options.fast, device="cpu")
    samples = read_dataset(options.test).relabelled(fast.labels).evaluation
    samples = [samples[index] for index in np.random.default_rng(0).permutation(len(samples))]
    paths = [sample.path for sample in samples]
    truth = np.array([sample.classes[0] for sample in samples])
    runs = {"optimised": peers.vitrail_loop(fast)}
    if options.earlier:
        runs["earlier"] = Earlier(*options.earlier)
    for run in runs.values():
        run(paths[:100])  # a later pass is prepared when an image first needs it
    if options.original:
        runs["fp32"] = peers.vitrail_loop(vitrail.load(options.original, precision="fp32", device="cpu"))
    if options.calibrate:
        runs["NNCF int8"] = peer_int8(options.original, options.calibrate)
    latencies = {name: median_ms(run, paths[:15]) for name, run in runs.items()}
    for run in runs.values():
        run(paths[:8])

    counted = {name: Counted(run) for name, run in runs.items()}
    results = peers.race(counted, paths, rounds=2)
    best_speed, best_answers = results["optimised"]
    for name, (speed, answers) in results.items():
        print(
            f"{name}: {speed:.1f} images/s (optimised is {best_speed / speed:.2f}x);",
            f"{1000 * counted[name].seconds / counted[name].images:.1f} ms of processor time an image;",
            f"top-1 {(answers == truth).mean():.2%} of {len(paths)};",
            f"agrees with optimised on {(answers == best_answers).mean():.1%};",
            f"one image, median {latencies[name]:.0f} ms",
        )


if __name__ == "__main__":
    main()
