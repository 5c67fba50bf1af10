"""The CPU time of `vitrail predict` on one photo in a new process, with an empty cache and then with a full one.

python benchmarks/first_call.py PHOTO MODEL [MODEL ...]
"""

import os
import subprocess
import sys
import tempfile


def cpu_seconds(command, environment):
    before = os.times()
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    after = os.times()
    assert "PyTorch runs" not in done.stderr, done.stderr
    return after.children_user + after.children_system - before.children_user - before.children_system


if __name__ == "__main__":
    photo, *models = sys.argv[1:]
    for model in models:
        command = [sys.executable, "-m", "vitrail", "predict", photo, "--model", model, "--device", "cpu"]
        with tempfile.TemporaryDirectory() as cache:
            first, warm = (cpu_seconds(command, os.environ | {"VITRAIL_CACHE": cache}) for _ in range(2))
        print(f"{model}: first {first:.2f} s, warm {warm:.2f} s", flush=True)
