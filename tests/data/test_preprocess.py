import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from support import noise_image

from vitrail.data.frame import Frame
from vitrail.data.preprocess import prepare
from vitrail.spec import Preprocess

photos = st.tuples(st.integers(120, 700), st.integers(120, 700))
RULES = [
    Preprocess(size=(64, 96)),
    Preprocess(size=(64, 64), crop_fraction=0.875),
    Preprocess(size=(64, 64), fit="crop", crop_fraction=0.9),
    Preprocess(size=(96, 64), fit="crop", crop_offset="floor"),
    Preprocess(size=(96, 64), fit="pad"),
    Preprocess(size=(60, 100), fit="sides"),
    Preprocess(size=None),
]


@given(photos, st.sampled_from([(224, 224), (256, 192)]), st.sampled_from([0.875, 0.9, 0.95, 1]), st.booleans())
def test_equals_timm(original, size, fraction, squash):
    from timm.data.transforms_factory import transforms_imagenet_eval

    image = Image.fromarray(noise_image(*original))
    reference = transforms_imagenet_eval(
        size, fraction, "squash" if squash else "center", interpolation="bicubic", use_prefetcher=True
    )
    rule = Preprocess(size=size, fit="squash" if squash else "crop", crop_fraction=fraction)
    assert np.array_equal(prepare(image, rule).pixels, np.asarray(reference(image)).transpose(1, 2, 0))


@given(photos, st.sampled_from([224, 232, 256]))
def test_crop_equals_transformers(original, short):
    from transformers.image_transforms import center_crop, get_resize_output_image_size, resize

    array = noise_image(*original)
    resized = resize(array, get_resize_output_image_size(array, short, default_to_square=False), Image.BILINEAR)
    rule = Preprocess(fit="crop", crop_fraction=224 / short, crop_offset="floor", filter="bilinear")
    assert np.array_equal(prepare(array, rule).pixels, center_crop(resized, (224, 224)))


@given(st.tuples(st.integers(50, 3000), st.integers(50, 3000)))
@example((800, 1200))
@example((427, 640))
def test_sides_equal_transformers(original):
    from transformers.image_transforms import get_size_with_aspect_ratio

    frame = Frame.of(original, Preprocess(size=(800, 1333), fit="sides"))
    assert frame.size == get_size_with_aspect_ratio(original, 800, 1333)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("original", [(1, 1), (3, 20_000), (20_000, 3)])
def test_extreme_shapes(rule, original, monkeypatch):
    resize = Image.Image.resize

    def bounded(image, size, *arguments, **options):
        assert size[0] * size[1] <= 60_000
        return resize(image, size, *arguments, **options)

    monkeypatch.setattr(Image.Image, "resize", bounded)
    prepared = prepare(np.full((*original, 3), 200, np.uint8), rule)
    assert prepared.pixels.shape == (*prepared.frame.size, 3)
    assert prepared.pixels.flags.c_contiguous
    assert (prepared.pixels[0, 0] == 200).all()
    restored = prepared.frame.map_to_original(np.ones((7, 7)))
    assert (restored.shape, restored.max()) == (original, 1)


@pytest.mark.parametrize("rule", RULES)
@given(photos)
@example((100, 1500))
def test_a_square_is_where_the_frame_says_and_maps_back(rule, original):
    y, x, half = original[0] // 2, original[1] // 2, min(original) // 5
    box = [x - half, y - half, x + half // 2, y + half]
    array = np.zeros((*original, 3), np.uint8)
    array[box[1] : box[3], box[0] : box[2]] = (0, 0, 255)
    prepared = prepare(array, rule)
    frame, blue = prepared.frame, prepared.pixels[..., 2] > 127
    assert np.abs(frame.boxes_to_input(box) - Image.fromarray(blue).getbbox()).max() <= 1
    assert np.allclose(frame.boxes_to_original(frame.boxes_to_input([box])), [box], atol=1e-2)
    restored = frame.map_to_original(blue.repeat(2, 0).repeat(3, 1)) > 0.5
    one_input_pixel = max(1, *np.divide(original, frame.resized))
    assert np.abs(np.subtract(Image.fromarray(restored).getbbox(), box)).max() <= one_input_pixel + 1


def test_what_was_cropped_is_filled_and_padding_has_the_mean_colour():
    restored = Frame.of((100, 200), Preprocess(fit="crop")).map_to_original(np.ones((14, 14)))
    assert restored[0].tolist() == [0] * 50 + [1] * 100 + [0] * 50
    padded = prepare(np.zeros((100, 200), np.uint8), Preprocess(fit="pad")).pixels
    assert not padded[:112].any()
    assert (padded[112:] == (124, 116, 104)).all()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_reduced_decode_gives_nearly_the_full_ones_input(tmp_path, orientation):
    photo = Image.fromarray(noise_image(20, 24)).resize((1201, 905), Image.BICUBIC)
    photo.getexif()[274] = orientation
    photo.save(path := tmp_path / "a.jpg", quality=90, subsampling=0, exif=photo.getexif())
    expected = np.asarray(ImageOps.exif_transpose(Image.open(path)).resize((56, 56), Image.BICUBIC), int)
    assert np.abs(prepare(path, Preprocess(size=(56, 56))).pixels - expected).mean() < 1
