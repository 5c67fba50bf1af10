"""Triton kernels, one operation a file, each beside a plain twin that says what it computes.

`operation` registers and checks them, `gradients` makes them differentiable, and `modules` puts them into a model.
"""
