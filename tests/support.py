"""What several test files need."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

DATA = Path(os.environ.get("VITRAIL_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))

needs_gpu = pytest.mark.skipif(not shutil.which("nvidia-smi"), reason="needs a GPU")


def public_data(name):
    """A folder of the public test data. The test is skipped where that is absent."""
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not in {DATA}; set VITRAIL_TEST_DATA")
    return DATA / name


def randomise(module, seed=0):
    """Give every tensor a random value, norms and biases too, so that a misplaced one shows."""
    import torch

    generator = torch.Generator().manual_seed(seed)
    for name, tensor in [*module.named_parameters(), *module.named_buffers()]:
        is_statistic = name.endswith(("running_mean", "running_var"))
        if isinstance(tensor, torch.nn.Parameter) or is_statistic:
            noise = torch.randn(tensor.shape, generator=generator)
            if tensor.ndim == 1 and name.endswith(("weight", "running_var")):
                tensor.data.copy_(1 + 0.1 * noise)
            else:
                tensor.data.copy_(noise * (tensor[0].numel() ** -0.5 if name.endswith("weight") else 0.2))
    return module.eval()


def noise_image(height=48, width=64, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8)


def shell(*arguments, **options):
    """Run the installed command in a new process."""
    command = [str(Path(sys.executable).with_name("vitrail")), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def cli(*arguments):
    """Run the command line in this process, which saves importing torch again. Returns what `shell` does."""
    from vitrail.cli import run

    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = run([str(argument) for argument in arguments])
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def json_lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def tiny_model(folder, backbone=None, labels=("a", "b", "c"), size=(32, 32), seed=0):
    """Save a small classifier with random weights, and return its folder."""
    from vitrail.checkpoints import Checkpoint
    from vitrail.nn import build
    from vitrail.spec import ClassifierSpec, Preprocess, Spec, ViTSpec

    backbone = backbone or ViTSpec(width=32, depth=2, heads=2, patch=8, grid=(4, 4))
    head = ClassifierSpec() if labels else None
    spec = Spec(backbone=backbone, head=head, labels=tuple(labels), preprocess=Preprocess(size=size))
    Checkpoint.from_module(spec, randomise(build(spec), seed)).save(folder)
    return folder


def write_colours(folder, counts, seed=0, side=32):
    """Class folders of noisy pictures, `counts` of them by name. Each class has a colour of its own."""
    from PIL import Image

    random = np.random.default_rng(seed)
    colours = [(200, 40, 40), (40, 200, 40), (40, 40, 200), (200, 200, 40)]
    for (name, count), colour in zip(counts.items(), colours, strict=False):
        (folder / name).mkdir(parents=True)
        for index in range(count):
            pixels = random.normal(colour, 30, (side, side, 3)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / name / f"{index}.png")
    return folder
