import pytest
from support import randomise


@pytest.fixture(scope="session")
def varied_segmenter(tmp_path_factory):
    """Its masks hold several classes, whose names are hard to write in a list."""
    from vitrail.checkpoints import Checkpoint
    from vitrail.nn import build
    from vitrail.spec import Preprocess, SegmenterSpec, Spec, ViTSpec

    backbone = ViTSpec(width=32, depth=1, heads=2, patch=8, grid=(4, 4))
    labels = ("class", "#ff0000", "1 b, c", "d")
    spec = Spec(backbone=backbone, head=SegmenterSpec(), labels=labels, preprocess=Preprocess(size=(32, 32)))
    module = randomise(build(spec))
    for name, parameter in module.named_parameters():
        if name.endswith("bias"):
            parameter.data.zero_()  # or one class would win everywhere
    folder = tmp_path_factory.mktemp("segmenter")
    Checkpoint.from_module(spec, module).save(folder)
    return folder
