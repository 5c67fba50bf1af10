import os
import shutil
import sys

import pytest
from hypothesis import settings

# The reference libraries report usage by default. No test may.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino_telemetry"] = None

if not shutil.which("nvidia-smi"):  # Triton reads this when it is first imported, which timm's import does
    os.environ["TRITON_INTERPRET"] = "1"

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """The tests never touch the user's own cache of graphs."""
    os.environ["VITRAIL_CACHE"] = str(tmp_path_factory.mktemp("cache"))
