import io
import struct
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps
from support import noise_image, public_data

from vitrail.data.decode import image_size, open_image
from vitrail.data.prefetch import prefetch
from vitrail.data.scan import find_images
from vitrail.errors import UnreadableImage

GREY = np.linspace(0, 255, 48 * 64).round().astype(np.uint8).reshape(48, 64)
SMOOTH = np.dstack([GREY, GREY[::-1], np.tile(np.arange(0, 256, 4, np.uint8), (48, 1))])


def pixels(source, **options):
    return np.asarray(open_image(source, **options).image).astype(int)


def encoded(image, format, **options):
    image.save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(tmp_path, suffix, orientation):
    stored = Image.fromarray(SMOOTH)
    stored.getexif()[274] = orientation
    expected = np.asarray(ImageOps.exif_transpose(stored))
    stored.save(path := tmp_path / f"a.{suffix}", exif=stored.getexif(), quality=95, compression="jpeg")
    assert image_size(path) == open_image(path).size == expected.shape[:2]
    for source in (path, Image.open(path), open_image(path).image):
        assert np.abs(pixels(source) - expected).mean() < 3


def test_rotated_heic(tmp_path):
    import pillow_heif

    exif = Image.Exif()
    exif[274] = 6
    pillow_heif.from_pillow(Image.fromarray(SMOOTH)).save(path := tmp_path / "a.heic", exif=exif.tobytes(), quality=95)
    assert image_size(path) == (64, 48)
    assert np.abs(pixels(path) - np.rot90(SMOOTH, -1)).mean() < 3


DEEP = {
    "16.png": GREY.astype(np.uint16) * 257,
    "16.tif": GREY.astype(np.uint16) * 257,
    "16.pgm": GREY.astype(np.uint16) * 257,
    "big-endian.tif": (GREY.astype(np.uint16) * 257).astype(">u2"),
    "unit.tif": GREY.astype(np.float32) / 255,
    "float.tif": GREY.astype(np.float32),
    "signed.tif": GREY.astype(np.int32) * 10 - 1000,
    "holes.tif": np.where(GREY == 0, np.nan, GREY / 255).astype(np.float32),
}


@pytest.mark.parametrize("name", DEEP)
def test_deep_grey_equals_its_8_bit_twin(make, name):
    assert np.abs(pixels(make(**{name: DEEP[name]}) / name) - GREY[..., None]).max() <= (name == "holes.tif")


def test_16_bit_values_near_40000_are_not_stretched(make):
    twin = GREY // 32 + 152
    assert (pixels(make(**{"a.png": twin.astype(np.uint16) * 257}) / "a.png") == twin[..., None]).all()


@pytest.mark.parametrize(
    ("mode", "suffix"), [("L", "png"), ("1", "png"), ("P", "gif"), ("CMYK", "jpg"), ("RGB", "jpg")]
)
def test_modes_equal_their_rgb_twin(tmp_path, mode, suffix):
    image = Image.fromarray(SMOOTH).convert(mode)
    image.save(path := tmp_path / f"a.{suffix}", quality=98, progressive=True)
    assert np.abs(pixels(path) - np.asarray(image.convert("RGB"))).mean() < 2


def test_transparency_lies_over_white(make):
    rgba = np.dstack([noise_image(), GREY])
    expected = rgba[..., :3] * (GREY[..., None] / 255) + (255 - GREY[..., None])
    assert np.abs(pixels(make(**{"a.png": rgba}) / "a.png") - expected).max() <= 1


@pytest.mark.parametrize("mode", ["P", "L", "I;16"])
def test_a_transparent_colour_is_white(tmp_path, mode):
    Image.new(mode, (4, 4), 0).save(path := tmp_path / "a.png", transparency=0)
    assert (pixels(path) == 255).all()


def test_a_colour_profile_is_applied_and_srgb_is_left_alone(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    for profile, expected, tolerance in ((srgb, SMOOTH, 0), (b"damaged", SMOOTH, 0), (swapped, SMOOTH[..., ::-1], 1)):
        Image.fromarray(SMOOTH).save(path := tmp_path / "a.png", icc_profile=profile)
        for result in prefetch(pixels, [path] * 8, workers=4):
            assert np.abs(result - expected).max() <= tolerance


@pytest.mark.parametrize("suffix", ["gif", "png", "tiff", "webp", "mpo"])
def test_the_first_frame_is_read(tmp_path, suffix):
    first, second = Image.new("RGB", (16, 16), "red"), Image.new("RGB", (16, 16), "blue")
    first.save(path := tmp_path / f"a.{suffix}", save_all=True, append_images=[second])
    assert np.abs(pixels(path) - (255, 0, 0)).max() < 5


@pytest.mark.parametrize(
    "array",
    [GREY, GREY[..., None], GREY / 255, GREY.astype(int), np.dstack([GREY] * 3 + [np.full_like(GREY, 255)])],
)
def test_arrays(array):
    assert (pixels(array) == GREY[..., None]).all()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.zeros((8, 8, 7), np.uint8), "1 to 4 channels"),
        (np.zeros((3, 8, 8), np.uint8), "channels last"),
        (np.zeros((0, 8, 3), np.uint8), "shape"),
        (SMOOTH / 64 - 2, "without normalising"),
        (np.full((8, 8), np.nan), "nan"),
        (7, "give a path"),
    ],
)
def test_what_is_no_image_is_refused_with_the_cause(source, cause):
    with pytest.raises(UnreadableImage, match=cause):
        open_image(source)


def test_a_callers_image_is_not_changed_or_shared():
    source = Image.open(io.BytesIO(encoded(Image.fromarray(noise_image(400, 400)), "JPEG")))
    for picture in list(prefetch(lambda image: open_image(image, (8, 8)), [source] * 8, workers=4)):
        assert picture.image is not source
        assert picture.image.tobytes() == source.tobytes()
    assert source.size == (400, 400)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (encoded(Image.fromarray(noise_image()), "JPEG")[:1200], "truncated"),
        (b"\n<!DOCTYPE html><html>", "web page"),
        (encoded(Image.fromarray(GREY), "EPS"), "not an image"),
        (b"P5 20000 20000 255 ", "limit"),
    ],
    ids=["empty", "cut", "page", "postscript", "huge"],
)
def test_unreadable_files_are_named_with_the_cause(make, content, cause):
    with pytest.raises(UnreadableImage, match=rf"bad\.jpg: .*{cause}"):
        open_image(make(**{"bad.jpg": content}) / "bad.jpg")


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "GIF", "BMP"]), st.integers(0, 400), st.binary(max_size=4))
def test_a_damaged_file_gives_a_picture_or_unreadable(tmp_path_factory, format, place, noise):
    data = encoded(Image.fromarray(noise_image()), format)
    (path := tmp_path_factory.mktemp("damaged") / "a").write_bytes(data[:place] + noise + data[place + 2 :])
    try:
        picture = open_image(path)
    except UnreadableImage as error:
        assert str(path) in str(error)
    else:
        assert (picture.image.mode, picture.image.size) == ("RGB", picture.size[::-1])


def test_a_200_megapixel_photo_is_decoded_reduced(tmp_path):
    # Every block of a flat JPEG has the same six bits, so a large one is a small one's data repeated.
    small = encoded(Image.new("L", (32, 8), 128), "JPEG")
    frame, blocks = small.index(b"\xff\xc0") + 5, small[-5:-2]
    header = small[:frame] + struct.pack(">HH", 12240, 16320) + small[frame + 4 : -5]
    (path := tmp_path / "a.jpg").write_bytes(header + blocks * (1530 * 510) + b"\xff\xd9")
    limit = Image.MAX_IMAGE_PIXELS
    with warnings.catch_warnings(action="error"):
        picture = open_image(path, (224, 224))
    assert (picture.size, picture.image.size) == ((12240, 16320), (2040, 1530))
    assert picture.image.getextrema() == ((128, 128),) * 3
    assert limit == Image.MAX_IMAGE_PIXELS


def test_reduction_keeps_twice_the_wanted_size_of_a_turned_photo(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    Image.new("RGB", (1600, 400)).save(path := tmp_path / "a.jpg", exif=exif)
    assert open_image(path, (400, 100)).image.size == (200, 800)


def test_public_formats():
    refused = set()
    for path in find_images([public_data("formats")]):
        try:
            picture = open_image(path, (32, 32))
        except UnreadableImage:
            refused.add(path.stem)
        else:
            assert picture.size == image_size(path)
            assert picture.size[0] == 1 or picture.image.getbbox(), f"{path} is black"
    assert refused <= {"shapes_hyper", "shapes_multi_color", "shapes_lzw_predictor3"}


def test_public_rotations_agree():
    formats = public_data("formats")
    for first, *others in (sorted(formats.glob("exif/*.jpg")), sorted(formats.glob("avif/kimono*"))):
        expected = pixels(first, at_least=(64, 64))
        assert all(np.abs(pixels(other, at_least=(64, 64)) - expected).mean() < 8 for other in others)


def test_reading_imports_nothing_heavy(make):
    script = (
        "import sys, vitrail.data.read, vitrail.data.split, vitrail.data.preprocess as p;"
        "p.open_image(sys.argv[1]); print({'torch', 'pillow_heif', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, make("a.jpg") / "a.jpg"], text=True) == "set()\n"
