import io
import os
import struct
import subprocess
import sys
import warnings
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps
from support import noise_image, public_data

from vitrail.data.decode import image_size, is_one_image, open_image, open_to_show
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


def with_late_chunk(png, kind, data):
    chunk = struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return png[:-12] + chunk + png[-12:]


@pytest.mark.parametrize("kind", [b"eXIf", b"tEXt"])
@pytest.mark.parametrize("stored", [SMOOTH, GREY.astype(np.uint16) * 257], ids=["8", "16"])
def test_a_pngs_orientation_may_follow_its_pixels(make, monkeypatch, kind, stored):
    exif = Image.Exif()
    exif[274] = 6
    block = exif.tobytes()
    as_text = f"Raw profile type exif\0\nexif\n{len(block)}\n{block.hex()}\n".encode()  # as ImageMagick writes it
    png = with_late_chunk(encoded(Image.fromarray(stored), "PNG"), kind, block[6:] if kind == b"eXIf" else as_text)
    path = make(**{"a.png": png}) / "a.png"
    loaded = Image.open(path)
    loaded.load()
    for source in (path, png, Image.open(path), loaded):
        assert np.array_equal(pixels(source), np.rot90(pixels(stored), -1))
    monkeypatch.setattr("PIL.ImageFile.ImageFile.load", None)
    assert image_size(path) == image_size(Image.open(path)) == (64, 48)


def test_damaged_metadata_after_a_pngs_pixels_is_ignored():
    png = encoded(Image.fromarray(SMOOTH), "PNG")
    for damaged in (with_late_chunk(png, b"eXIf", b"nonsense"), png[:-12], png + b"more"):
        assert np.array_equal(pixels(damaged), SMOOTH)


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


def test_bytes_and_open_files_can_be_read_again_and_from_threads(make):
    data = encoded(Image.fromarray(SMOOTH), "PNG")
    just_written = io.BytesIO()
    just_written.write(data)
    reading_end, writing_end = os.pipe()
    os.write(writing_end, data)
    os.close(writing_end)
    with (make(**{"a.png": data}) / "a.png").open("rb") as file, os.fdopen(reading_end, "rb") as pipe:
        for source in (data, bytearray(data), memoryview(data), io.BytesIO(data), just_written, file, pipe):
            assert is_one_image(source)
            assert image_size(source) == (48, 64)
            for result in prefetch(pixels, [source] * 8, workers=4):
                assert np.array_equal(result, SMOOTH)
        assert file.tell() == 0
    assert just_written.tell() == len(data)


def test_a_file_that_is_closed_or_open_as_text_is_refused(make):
    path = make("a.png") / "a.png"
    with path.open() as text, pytest.raises(UnreadableImage, match=r'a\.png: .*"rb"'):
        open_image(text)
    with path.open("rb") as closed:
        pass
    with pytest.raises(UnreadableImage, match=r"a\.png: .*closed"):
        open_image(closed)


def test_tensors():
    import torch

    last = torch.from_numpy(SMOOTH)
    first = last.permute(2, 0, 1)
    for tensor in (first, last, first / 255, (last / 255).requires_grad_(), first.long(), first.half() / 255):
        assert is_one_image(tensor)
        assert image_size(tensor) == (48, 64)
        assert np.array_equal(pixels(tensor), SMOOTH)
    assert np.abs(pixels((first / 255).bfloat16()) - SMOOTH).max() <= 1
    for grey in (first[0], first[:1]):
        assert (pixels(grey) == GREY[..., None]).all()
    with pytest.raises(UnreadableImage, match="without normalising"):
        open_image((first / 255 - 0.45) / 0.22)
    assert not any(map(is_one_image, [first[None], SMOOTH[None], [SMOOTH], iter([SMOOTH]), "a.png"]))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.zeros((8, 8, 7), np.uint8), "7 channels, and the model reads 3"),
        (np.zeros((20, 20, 17), np.uint8), "1 to 16 channels"),
        (np.zeros((3, 8, 8), np.uint8), "channels last"),
        (np.zeros((0, 8, 3), np.uint8), "shape"),
        (SMOOTH / 64 - 2, "without normalising"),
        (np.full((8, 8), np.nan), "nan"),
        (7, "give a path"),
        (b"\0\0\0\x18ftypmp42" + bytes(12), "it is a video"),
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
        (encoded(Image.fromarray(noise_image()), "JPEG")[:100], "truncated"),
        (b"\xff\xd8\xff\xc0\0\x0b\x08\xff\xff\xff\xff\1\1\x11\0\xff\xda\0\2", "65535x65535 pixels"),
        (b"II*\0\xff\xff\0\0", "damaged"),
        (b"\n<!DOCTYPE html><html>", "web page"),
        (encoded(Image.fromarray(GREY), "EPS"), "not an image"),
        (b"P5 20000 20000 255 ", "limit"),
    ],
    ids=["empty", "cut", "cut header", "huge JPEG", "TIFF", "page", "postscript", "huge"],
)
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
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


@pytest.mark.parametrize("format", ["JPEG", "PNG", "AVIF"])
@pytest.mark.filterwarnings("error")
def test_pillows_own_pixel_limit_does_not_apply(monkeypatch, format):
    file = encoded(Image.fromarray(SMOOTH), format)
    expected = np.asarray(Image.open(io.BytesIO(file)))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert np.array_equal(pixels(file), expected)


def test_stray_bytes_in_a_jpegs_header_are_skipped():
    jpeg = encoded(Image.fromarray(SMOOTH), "JPEG", comment=b"\xff\xc0 looks like a frame \xff\xda")
    table = jpeg.index(b"\xff\xdb")
    assert np.array_equal(pixels(jpeg[:table] + b"\0\1\xff\xff" + jpeg[table:]), Image.open(io.BytesIO(jpeg)))


def test_reduction_keeps_twice_the_wanted_size_of_a_turned_photo(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    Image.new("RGB", (1600, 400)).save(path := tmp_path / "a.jpg", exif=exif)
    assert open_image(path, (400, 100)).image.size == (200, 800)


def test_public_formats():
    for path in find_images([public_data("formats")]):
        picture = open_to_show(path, (32, 32))
        assert picture.size == image_size(path)
        assert picture.size[0] == 1 or picture.image.getbbox(), f"{path} is black"


def test_public_rotations_agree():
    formats = public_data("formats")
    for first, *others in (sorted(formats.glob("exif/*.jpg")), sorted(formats.glob("avif/kimono*"))):
        expected = pixels(first, at_least=(64, 64))
        assert all(np.abs(pixels(other, at_least=(64, 64)) - expected).mean() < 8 for other in others)


def test_reading_imports_nothing_heavy(make):
    script = (
        "import sys, vitrail.data.read, vitrail.data.split, vitrail.data.preprocess as p;"
        "[p.open_image(path) for path in sys.argv[1:]];"
        "print({'torch', 'pillow_heif', 'scipy', 'tifffile', 'imagecodecs'} & set(sys.modules))"
    )
    paths = make("a.jpg", "b.png", "c.tif").iterdir()
    assert subprocess.check_output([sys.executable, "-c", script, *paths], text=True) == "set()\n"
