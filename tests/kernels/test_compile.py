"""The interpreter accepts much that the compiler does not."""

import json
import os
import subprocess
import sys
from pathlib import Path

from vitrail import kernels

SHARED_MEMORY_OF_AN_H100 = 227 * 1024


def test_every_kernel_compiles_for_an_h100():
    environment = {name: value for name, value in os.environ.items() if name != "TRITON_INTERPRET"}
    command = [sys.executable, Path(__file__).with_name("compile_ahead.py"), "90"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    shared_memory = json.loads(done.stdout)
    operations = sum(file.read_text().count("\n@operation(") for file in Path(kernels.__file__).parent.glob("*.py"))
    assert len(shared_memory) == operations
    assert max(shared_memory.values()) <= SHARED_MEMORY_OF_AN_H100
