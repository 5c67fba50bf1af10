"""Runs a command on a mock of an H100: `python tests/mock_gpu pytest tests/training`.

PyTorch's own allocator, streams, autograd threads and CUDA graphs run on `runtime.c`, and the CPU does the arithmetic.
That shows a tensor on the wrong device, a wait inside a recording, or a stale input of a replay. It says nothing of
speed, of races between streams, or of the kernels' values, which their twins supply. It needs Linux and a C compiler.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACKAGES = Path(sysconfig.get_path("platlib"))
HEADERS = PACKAGES / "nvidia/cu13/include", PACKAGES / "triton/backends/nvidia/include"

with tempfile.TemporaryDirectory() as folder:
    library = Path(folder, "libcuda.so.1")
    includes = [f"-I{headers}" for headers in HEADERS]
    subprocess.run(["cc", "-shared", "-fPIC", *includes, HERE / "runtime.c", "-o", library], check=True)
    Path(folder, "nvidia-smi").touch(0o755)  # by which the tests know that there is a GPU
    environment = {name: value for name, value in os.environ.items() if name != "TRITON_INTERPRET"}
    for name, first in {
        "LD_PRELOAD": library,
        "LD_LIBRARY_PATH": folder,
        "PYTHONPATH": HERE,
        "PATH": f"{folder}:{sysconfig.get_path('scripts')}",
    }.items():
        environment[name] = f"{first}:{environment[name]}" if name in environment else str(first)
    sys.exit(subprocess.run(sys.argv[1:], env=environment, check=False).returncode)
