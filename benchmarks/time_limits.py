"""Whether `train --minutes` holds on a busy machine, and what finding near copies costs.

python benchmarks/time_limits.py busy DATA [--minutes 1] [--busy 2] [--start-after 0] [options of train]
python benchmarks/time_limits.py copies PHOTOS [--counts 2000 20000]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from vitrail.data.copies import group_copies, read_thumbnails
from vitrail.data.dataset import Sample
from vitrail.data.scan import find_images
from vitrail.threads import cores


def busy(data: Path, minutes: float, per_core: int, start_after: float, options: list[str]) -> None:
    """Time the whole command, while `per_core` processes a core spin from `start_after` seconds on."""
    spin = [sys.executable, "-c", f"import time\ntime.sleep({start_after})\nwhile True: pass"]
    spinners = [subprocess.Popen(spin) for _ in range(per_core * cores())]
    try:
        with tempfile.TemporaryDirectory() as output:
            command = ["train", str(data), "--output", output, "--minutes", str(minutes), "--json", *options]
            began = time.perf_counter()
            done = subprocess.run([sys.executable, "-m", "vitrail", *command], stdout=subprocess.PIPE, check=True)
            seconds = time.perf_counter() - began
            last = json.loads(Path(output, "metrics.jsonl").read_text().splitlines()[-1])
    finally:
        for spinner in spinners:
            spinner.kill()
    figures = {name: value for name, value in json.loads(done.stdout).items() if isinstance(value, int | float)}
    print(f"{seconds:.1f} s of {60 * minutes:.0f} ({seconds / (60 * minutes) - 1:+.1%}): {figures}")
    print(f"The last validation ended at {last['seconds']} s, after {last['step']} steps.")


def copies(photos: Path, counts: list[int]) -> None:
    """CPU time on 256x256 JPEGs, each a mosaic of four random crops of `photos`. Every tenth is a shifted copy."""
    random = np.random.default_rng(0)
    sources = [np.asarray(Image.open(path).convert("RGB").resize((256, 256))) for path in find_images([photos])[:500]]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.jpg") for number in range(max(counts))]
        pixels = np.zeros((256, 256, 3), np.uint8)
        for number, path in enumerate(paths):
            if number % 10 == 9:
                pixels = np.roll(pixels, 3, axis=1)
            else:
                for row, column in np.ndindex(2, 2):
                    top, left = random.integers(128, size=2)
                    crop = sources[random.integers(len(sources))][top : top + 128, left : left + 128]
                    pixels[128 * row : 128 * (row + 1), 128 * column : 128 * (column + 1)] = crop
            Image.fromarray(pixels).save(path)
        for count in counts:
            began = time.process_time()
            thumbnails = dict(read_thumbnails(paths[:count], None))
            read = time.process_time()
            groups = group_copies([Sample(path) for path in paths[:count]], thumbnails).groups
            print(
                f"{count} images: {read - began:.1f} CPU s to read, {time.process_time() - read:.1f} CPU s to group; "
                f"{count - len(set(groups.values()))} copies found of {count // 10}"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["busy", "copies"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--busy", type=int, default=2)
    parser.add_argument("--start-after", type=float, default=0)
    parser.add_argument("--counts", type=int, nargs="+", default=[2000, 20000])
    arguments, others = parser.parse_known_args()
    if arguments.what == "busy":
        busy(arguments.data, arguments.minutes, arguments.busy, arguments.start_after, others)
    else:
        copies(arguments.data, arguments.counts)
