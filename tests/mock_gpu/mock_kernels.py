"""A kernel's launch is checked but not run, and its plain twin fills the results. The CPU stands in for nvJPEG."""

import sys
from functools import wraps

import torchvision.io
import triton
from mock_device import fill, on_host, outside, tensors_in

operations = sys.modules["vitrail.kernels.operation"]


def check_launch(_kernel, *arguments, grid, **_):
    assert all(tensor.is_cuda for tensor in tensors_in([getattr(each, "base", each) for each in arguments]))
    assert all(0 < length < most for length, most in zip(grid, (2**31, 2**16, 2**16), strict=False))


def operation(plain, outputs, batched, register=operations.operation):
    @outside
    def fill_from_twin(results, arguments):
        types, twins = [result.dtype for result in tensors_in(results)], on_host(list(arguments))
        fill(results, lambda: list(map(operations._within_range, tensors_in(operations._in_fp32(plain, twins)), types)))

    def decorate(launch):
        @wraps(launch)
        def launch_and_fill(*arguments):
            results = launch(*arguments)
            if arguments[0].is_cuda:
                fill_from_twin(results, arguments)
            return results

        return register(plain, outputs, batched)(launch_and_fill)

    return decorate


def decode_jpeg(files, mode, device, decode=torchvision.io.decode_jpeg):
    return [picture.to(device) for picture in decode(files, mode)]


operations.operation, triton.JITFunction.run, torchvision.io.decode_jpeg = operation, check_launch, decode_jpeg
