"""The module that a user holds."""

from importlib.util import find_spec

import torch
from torch import nn


def place(module: nn.Module, device: str) -> nn.Module:
    """Move `module` to `device`, with the fused kernels that suit it."""
    if has_kernels(device):
        from vitrail.kernels.fuse import fuse

        fuse(module)
    return module.to(device)


def has_kernels(device: str) -> bool:
    """Whether `device` is an NVIDIA GPU with bf16, on which Triton can build a kernel that gives the right answer."""
    nvidia = torch.device(device).type == "cuda" and torch.version.cuda is not None
    if not (nvidia and torch.cuda.get_device_capability(device) >= (8, 0) and find_spec("triton")):
        return False
    from vitrail.kernels.fuse import works_on

    return works_on(torch.device(device))


def has_fp8(device: str) -> bool:
    return has_kernels(device) and torch.cuda.get_device_capability(device) >= (8, 9)


def stamp(module: nn.Module) -> object:
    """A value that changes when the weights do, at a small part of the cost of reading them all."""
    tensors = [tensor.reshape(-1) for tensor in module.state_dict().values()]
    samples = torch.cat([tensor[:: len(tensor) // 64 + 1].float() for tensor in tensors])
    return [parameter._version for parameter in module.parameters()], samples.cpu().numpy().tobytes()
