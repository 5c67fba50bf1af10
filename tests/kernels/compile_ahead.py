"""Compiles the kernels for a GPU that need not be there: `python compile_ahead.py 90`. Prints each one's shared memory.

Small models are run on the CPU while every launch is turned into a compilation, so their outputs mean nothing.
"""

import json
import sys
from functools import partialmethod
from types import SimpleNamespace

import torch
import triton
from triton.backends.compiler import GPUTarget

from vitrail.kernels import gradients, linear, modules, narrow_mlp, operation, window_attention
from vitrail.kernels.fuse import fuse
from vitrail.kernels.resize import resize
from vitrail.nn import Swin, ViT
from vitrail.spec import SwinSpec, ViTSpec

capability, shared_memory = int(sys.argv[1]), {}


def compile_only(kernel, run, *arguments, warmup, **options):
    compiled = run(kernel, *arguments, warmup=True, **options)
    assert compiled.asm["cubin"]
    shared_memory[compiled.name] = max(shared_memory.get(compiled.name, 0), compiled.metadata.shared)


triton.runtime.driver.set_active(
    SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda _: 0,
        get_current_target=lambda: GPUTarget("cuda", capability, 32),
    )
)
triton.JITFunction.run = partialmethod(compile_only, triton.JITFunction.run)
operation._agrees = lambda *_: True
linear.is_hopper = narrow_mlp.is_hopper = window_attention.is_hopper = lambda _: capability == 90
modules.DEVICE_TYPES, gradients._FEW_ROWS = {"cpu"}, 0

images = torch.zeros(1, 3, 48, 48, dtype=torch.bfloat16)
swin = fuse(Swin(SwinSpec(depths=(1, 1), heads=(3, 6), windows=(7, 12)))).bfloat16().eval()
swin(images).sum().backward()
with torch.no_grad():
    swin(images)
    fuse(ViT(ViTSpec(depth=2, keep=(0.5, 0.5)))).bfloat16().eval()(images)
resize(torch.zeros(3, dtype=torch.uint8), [images[0].byte()], torch.tensor([[8, 8, 0, 0]]), 8, 8, True)
print(json.dumps(shared_memory))
