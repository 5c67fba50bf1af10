"""The interpreter accepts much that the compiler does not."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from vitrail import kernels


@pytest.mark.parametrize(("capability", "kilobytes"), [("90", 227), ("120", 99)], ids=["H100", "GeForce"])
def test_every_kernel_compiles_and_fits_in_shared_memory(capability, kilobytes):
    environment = {name: value for name, value in os.environ.items() if name != "TRITON_INTERPRET"}
    command = [sys.executable, Path(__file__).with_name("compile_ahead.py"), capability]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    shared_memory = json.loads(done.stdout)
    operations = sum(file.read_text().count("\n@operation(") for file in Path(kernels.__file__).parent.glob("*.py"))
    assert len(shared_memory) == operations
    assert max(shared_memory.values()) <= kilobytes * 1024
