"""Where there is no GPU, the tests that need one run on a mock."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch

HERE = Path(__file__).parent


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
@pytest.mark.skipif(
    not (torch.__version__.startswith("2.14.") and (torch.version.cuda or "").startswith("13.")),
    reason="the mock fits PyTorch 2.14 for CUDA 13",
)
def test_the_engine_and_replayed_training():
    tests = [sys.executable, "-m", "pytest", "-q", HERE / "test_engine.py", HERE / "test_replay.py"]
    done = subprocess.run(
        [sys.executable, HERE.parent / "mock_gpu", *tests], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr
