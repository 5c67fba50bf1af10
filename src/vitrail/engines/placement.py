"""Moving a module to its device, and noticing when its weights change."""

from importlib.util import find_spec

import torch
from torch import nn
from xxhash import xxh3_128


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


def weights_digest(module: nn.Module) -> bytes:
    """A hash of all the weights. PyTorch keeps no record of an edit through `.data` or NumPy, so every byte is read."""
    digest = xxh3_128()
    for name, tensor in module.state_dict().items():
        digest.update(f"{name} {tensor.shape} {tensor.dtype}".encode())
        digest.update(tensor.cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
    return digest.digest()
