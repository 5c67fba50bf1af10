import numpy as np
import pytest
from PIL import Image
from support import noise_image


@pytest.fixture
def make(tmp_path):
    """Write files below one folder: a bare name gets a picture of its own, others the text, bytes or array given."""
    seeds = iter(range(10_000))

    def write(*names, **contents):
        for name, content in ({name: noise_image(seed=next(seeds)) for name in names} | contents).items():
            path = tmp_path / "data" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, np.ndarray):
                Image.fromarray(content).save(path)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "data"

    return write
