"""Triton kernels, one operation a file, each beside a reference implementation in PyTorch.

`operation` registers and checks them, `gradients` makes them differentiable, and `fuse` puts them into a model.
"""
