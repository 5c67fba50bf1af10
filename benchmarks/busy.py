"""How fast PyTorch trains with and without `sharing_cores`: python benchmarks/busy.py [BUSY_PROCESSES_PER_CORE]"""

import subprocess
import sys
import time
from contextlib import nullcontext

import torch

from vitrail.catalog import MODELS
from vitrail.nn import build
from vitrail.threads import cores, sharing_cores

SECONDS = 6


def steps_per_second(module):
    images = torch.randn(8, 3, 32, 32)
    started = time.perf_counter()
    steps = 0
    while time.perf_counter() - started < SECONDS:
        module(images).sum().backward()
        steps += 1
    return steps / (time.perf_counter() - started)


if __name__ == "__main__":
    module = build(MODELS["hybrid_micro"].spec)
    count = cores() * int(sys.argv[1] if len(sys.argv) > 1 else 0)
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        for context in (sharing_cores, nullcontext):
            with context():
                print(f"{context.__name__}: {steps_per_second(module):.2f} steps a second", flush=True)
    finally:
        for other in others:
            other.kill()
