import tracemalloc
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from vitrail.data.dataset import Boxes, Dataset, Sample
from vitrail.data.frame import Frame
from vitrail.errors import UnreadableImage
from vitrail.inference.runner import Request
from vitrail.inference.tiles import tiles
from vitrail.spec import Preprocess, SegmenterSpec, Spec, ViTSpec
from vitrail.tasks.segment import SegmentTask
from vitrail.training.dense.views import Scene

sides = st.integers(1, 400)


def segmenter(scale=1.0, size=(64, 96), tile=(64, 96)):
    preprocess = Preprocess(size=size, fit="pad", filter="bilinear")
    return Spec(backbone=ViTSpec(), head=SegmenterSpec(tile=tile, scale=scale), preprocess=preprocess, labels="rgb")


def brightest_channel(spec, seen=None):
    """A runner whose logits are the pixels themselves, so that the right mask is known."""

    def run(inputs):
        for pixels in inputs:
            if seen is not None:
                seen.append(pixels.shape)
            yield (pixels.transpose(2, 0, 1).astype(np.float32),)

    return SimpleNamespace(spec=spec, engine=lambda: SimpleNamespace(run=run))


def patchwork(height, width, block):
    classes = np.random.default_rng(0).integers(3, size=(height // block + 1, width // block + 1), dtype=np.uint8)
    mask = classes.repeat(block, 0).repeat(block, 1)[:height, :width]
    return (255 * np.eye(3, dtype=np.uint8))[mask], mask


@given(sides, sides, st.floats(0.1, 2))
def test_each_pixel_belongs_to_one_tile_that_sees_it(height, width, scale):
    resized = max(round(height * scale), 1), max(round(width * scale), 1)
    owners = np.zeros((height, width), int)
    for frame, rows, columns, _ in tiles(Frame((height, width), resized, (64, 96))):
        owners[rows.start : rows.stop, columns.start : columns.stop] += 1
        box = frame.boxes_to_input([columns.start, rows.start, columns.stop, rows.stop])
        assert (box > -1e-3).all()
        assert (box < np.array([96, 64, 96, 64]) + 1e-3).all()
    assert (owners == 1).all()


def test_tiles_join_without_a_seam_and_errors_keep_their_place(tmp_path):
    cases = [patchwork(*size, block=1) for size in [(201, 333), (1, 1), (3, 20_000), (64, 96)]]
    missing = tmp_path / "missing.png"
    images = [missing, cases[0][0], missing, *(pixels for pixels, _ in cases[1:]), missing]
    results = list(SegmentTask().predict(brightest_channel(segmenter()), images, Request()))
    assert [isinstance(result, UnreadableImage) for result in results] == [image is missing for image in images]
    for result, (_, mask) in zip([results[1], *results[3:6]], cases, strict=True):
        np.testing.assert_array_equal(result.mask, mask)


def test_a_large_picture_takes_little_memory_beyond_its_mask():
    pixels, mask = patchwork(3000, 4000, block=100)
    image = Image.fromarray(pixels)
    tracemalloc.start()
    [result] = SegmentTask().predict(brightest_channel(segmenter(scale=0.25)), [image], Request())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.mask == mask).mean() > 0.99
    assert peak < 1.5 * mask.nbytes


def test_another_size_fits_the_whole_picture_into_one_input():
    (pixels, mask), seen = patchwork(400, 400, block=100), []
    [result] = SegmentTask().predict(brightest_channel(segmenter(size=(100, 120)), seen), [pixels], Request())
    assert seen == [(100, 120, 3)]
    assert (result.mask == mask).mean() > 0.99


def test_a_picture_at_its_own_size_is_still_tiled():
    (pixels, mask), seen = patchwork(30, 3000, block=1), []
    [result] = SegmentTask().predict(brightest_channel(segmenter(size=None), seen), [pixels], Request())
    assert set(seen) == {(30, 1024, 3)}
    np.testing.assert_array_equal(result.mask, mask)


def test_augmentation_moves_pixels_masks_and_boxes_together(tmp_path):
    mask = np.zeros((64, 96), np.uint8)
    mask[20:44, 30:50] = 1
    Image.fromarray((255 * np.eye(3, dtype=np.uint8))[mask]).save(tmp_path / "image.png")
    Image.fromarray(mask).save(tmp_path / "mask.png")
    boxes = Boxes(np.array([[30.0, 20, 50, 44]]), np.array([0]), np.array([False]), np.array([480.0]))
    sample = Sample(tmp_path / "image.png", mask=tmp_path / "mask.png", boxes=boxes)
    scene = Scene(sample, Dataset("segment"), segmenter(), (64, 96))
    for seed in range(20):
        view = scene.augmented_view(np.random.default_rng(seed))
        for each in (view, view.cropped(16, 16, (48, 64))):
            known = each.mask != 255
            assert (each.pixels.argmax(2) == each.mask)[known].mean() > 0.98
            rows, columns = np.nonzero(each.mask == 1)
            outline = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
            np.testing.assert_allclose(each.boxes.xyxy, [outline], atol=1)
