"""Pictures of more than 8 bits, and the range that is learnt for them."""

import io
import logging
import struct

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from support import public_data

from vitrail.data import levels
from vitrail.data.decode import image_size, open_image, open_to_show, opened
from vitrail.data.pixel_range import learn_pixel_range
from vitrail.data.preprocess import prepare
from vitrail.errors import UnreadableImage
from vitrail.spec import Preprocess

GREY = np.linspace(0, 255, 48 * 64).round().astype(np.uint8).reshape(48, 64)
COLOUR = np.dstack([GREY, GREY[::-1], GREY[:, ::-1]])


def pixels(source, pixel_range=None):
    return np.asarray(open_image(source, preprocess=Preprocess(pixel_range=pixel_range)).image).astype(int)


def at_depth(values, bits):
    return (values / 255 * (2**bits - 1)).round().astype(np.uint16)


def tiff(values, **options):
    stream = io.BytesIO()
    options.setdefault("photometric", "rgb" if values.ndim == 3 else "minisblack")
    tifffile.imwrite(stream, values, **options)
    return stream.getvalue()


def png(values):
    return bytes(imagecodecs.png_encode(np.ascontiguousarray(values)))


def pnm(values, white, plain=False):
    kind = (2 if plain else 5) + (values.ndim == 3)
    data = " ".join(map(str, values.ravel())).encode() if plain else values.astype(">u2").tobytes()
    return f"P{kind} {values.shape[1]} {values.shape[0]} {white}\n".encode() + data


def frame(level, noise=0.0, seed=0, dtype=np.uint16):
    return np.random.default_rng(seed).normal(level, noise, (48, 64)).astype(dtype)


def changed(values, place, value):
    values = values.copy()
    values[place] = value
    return values


@pytest.fixture
def learn(make):
    def write_and_learn(files):
        contents = {f"{index}.img": file if isinstance(file, bytes) else tiff(file) for index, file in enumerate(files)}
        folder = make(**contents)
        return learn_pixel_range([folder / name for name in contents])

    return write_and_learn


DECLARED = {
    "16-bit PNG": lambda values: png(at_depth(values, 16)),
    "16-bit TIFF": lambda values: tiff(at_depth(values, 16), compression="lzw", predictor=True),
    "big-endian TIFF": lambda values: tiff(at_depth(values, 16), byteorder=">", bigtiff=True),
    "tiled TIFF": lambda values: tiff(at_depth(values, 16), tile=(32, 32), compression="zstd"),
    "WebP in TIFF": lambda values: tiff(pixels(values).astype(np.uint8), compression="webp"),
    "signed TIFF": lambda values: tiff((values.astype(int) * 257 - 32768).astype(np.int16)),
    "12-bit TIFF": lambda values: tiff(at_depth(values, 12), bitspersample=12),
    "float16 TIFF": lambda values: tiff((values / 255).astype(np.float16)),
    "float32 TIFF": lambda values: tiff((values / 255).astype(np.float32), compression="zlib", predictor=True),
    "float64 TIFF": lambda values: tiff(values / 255),
    "floats to 255": lambda values: tiff(values.astype(np.float32)),
    "int64 TIFF": lambda values: tiff(values.astype(np.int64)),
    "16-bit PNM": lambda values: pnm(at_depth(values, 16), 65535),
    "10-bit PNM": lambda values: pnm(at_depth(values, 10), 1023),
    "plain PNM": lambda values: pnm(at_depth(values, 12), 4095, plain=True),
    "12-bit JPEG 2000": lambda values: imagecodecs.jpeg2k_encode(at_depth(values, 12), bitspersample=12),
    "12-bit JPEG": lambda values: imagecodecs.jpeg8_encode(at_depth(values, 12), lossless=True, bitspersample=12),
    "array": lambda values: at_depth(values, 16),
    "PIL image": lambda values: Image.open(io.BytesIO(png(at_depth(values, 16)))),
}


@pytest.mark.parametrize("twin", [GREY, COLOUR, COLOUR // 8], ids=["grey", "colour", "dark"])
@pytest.mark.parametrize("kind", DECLARED)
def test_without_a_range_the_declared_depth_is_used(kind, twin):
    source = DECLARED[kind](twin)
    assert image_size(source) == (48, 64)
    assert np.array_equal(pixels(source), pixels(twin))
    assert np.array_equal(open_image(source, at_least=(4, 4)).image, pixels(twin))


@pytest.mark.parametrize("twin", [GREY, COLOUR], ids=["grey", "colour"])
@pytest.mark.parametrize("write", [png, tiff])
@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_fewer_bits_in_a_16_bit_file_get_the_full_range(learn, bits, write, twin):
    files = [write(at_depth(twin, bits)), write(at_depth(twin // 16, bits))]
    pixel_range = learn(files)
    assert pixel_range == (0, 2**bits - 1)
    for source in (files[0], Image.open(io.BytesIO(files[0])), at_depth(twin, bits)):
        assert np.array_equal(pixels(source, pixel_range), pixels(twin))
    assert np.array_equal(prepare(files[1], Preprocess(size=None, pixel_range=pixel_range)).pixels, pixels(twin // 16))


@pytest.mark.parametrize("pixel_range", [None, (0, 4095), (2500, 3500)])
def test_a_hot_pixel_changes_no_other_pixel(pixel_range):
    plain = pixels(png(frame(3000)), pixel_range)
    hot = pixels(png(changed(frame(3000), (0, 0), 5000)), pixel_range)
    assert np.array_equal(plain[1:], hot[1:])


@pytest.mark.parametrize("pixel_range", [None, (15.0, 35.0)])
def test_a_dead_pixel_among_degrees_changes_no_other_pixel(pixel_range):
    degrees = frame(20, 2, dtype=np.float32)
    plain = pixels(tiff(degrees), pixel_range)
    assert np.array_equal(plain[1:], pixels(tiff(changed(degrees, (0, 0), -1)), pixel_range)[1:])
    assert 0 < plain.mean() < 255


@pytest.mark.parametrize(
    ("dtype", "place", "value"),
    [
        (np.uint16, np.s_[::5, ::7], 60000),
        (np.uint16, np.s_[:, 10], 60000),
        (np.uint16, np.s_[::5, ::7], 1),
        (np.uint16, np.s_[:20], 0),
        (np.uint16, np.s_[:20], 65535),
        (np.int16, np.s_[:20], -32768),
        (np.float32, np.s_[:20], -9999),
        (np.float32, np.s_[:20], np.nan),
        (np.float32, np.s_[:20], np.inf),
        (np.float32, np.s_[:20], np.finfo(np.float32).min),
        (np.float64, np.s_[:20], np.finfo(np.float64).min),
    ],
)
@pytest.mark.filterwarnings("error")
def test_faulty_and_missing_pixels_do_not_move_the_range(learn, dtype, place, value):
    frames = [frame(29000 + 200 * seed, 30, seed, dtype) for seed in range(6)]
    faulty = [changed(each, place, value) for each in frames]
    pixel_range = learn(faulty)
    assert pixel_range == pytest.approx(learn(frames), abs=30)
    means = [pixels(tiff(each), pixel_range)[20:].mean() for each in faulty]
    assert (np.diff(means) > 30).all()


def test_a_declared_no_data_value_is_left_out_and_black(learn):
    file = tiff(changed(frame(500, 20), np.s_[:20], 1234), extratags=[(42113, "s", 0, "1234")])
    pixel_range = learn([file])
    assert 400 < pixel_range[0] < pixel_range[1] < 600
    assert not pixels(file, pixel_range)[:20].any()


def test_one_stray_picture_does_not_move_the_range(learn):
    assert learn([at_depth(GREY, 12)] * 11 + [at_depth(GREY, 16)]) == (0, 4095)


def test_small_bright_objects_are_not_clipped(learn):
    spots = [changed(frame(100, 5), np.s_[10:15, 10:15], level) for level in (2000, 4000)]
    assert learn(spots) == (0, 4095)


def test_signed_values_keep_their_order_and_contrast(learn):
    scan = GREY.astype(np.int16) * 10 - 1000
    assert np.abs(pixels(tiff(scan), learn([scan])) - pixels(GREY)).max() <= 13


def test_a_small_bright_class_of_a_large_data_set_is_sampled(make):
    files = {f"dim/{index}.png": png(frame(200)[:4, :4]) for index in range(600)}
    files |= {f"bright/{index}.png": png(frame(3200)[:4, :4]) for index in range(6)}
    paths = list(make(**files).glob("*/*"))
    assert learn_pixel_range(paths) == learn_pixel_range(paths[::-1]) == (0, 4095)


def test_8_bit_and_unreadable_files_have_no_range(learn):
    assert learn([png(COLOUR), GREY, tiff(COLOUR, photometric="minisblack", planarconfig="contig"), b"junk"]) is None
    assert learn([]) is None


@pytest.mark.parametrize("twin", [GREY, GREY // 5, GREY // 8 + 100], ids=["full", "dark", "flat"])
def test_a_mix_of_depths_looks_alike(learn, twin):
    for other in (png(twin), tiff(twin / 255)) if twin is GREY else (png(twin),):
        files = [other, png(at_depth(twin, 16))]
        pixel_range = learn(files)
        assert all(np.array_equal(pixels(file, pixel_range), pixels(twin)) for file in files)


def test_8_bit_previews_do_not_flatten_a_narrow_band(learn):
    low, high = learn([png(GREY), frame(30000, 100)])
    assert 29000 < low < high < 31000


@pytest.mark.parametrize("pixel_range", [(0, 1), (0, 4095), (0, 65535), (29000.0, 31000.0)])
def test_a_range_leaves_other_scales_alone(pixel_range):
    sources = [png(COLOUR), COLOUR, Image.fromarray(COLOUR)]
    if pixel_range[0] == 0:
        sources += [COLOUR / 255, tiff(at_depth(COLOUR, 12), bitspersample=12)]
    for source in sources:
        assert np.array_equal(pixels(source, pixel_range), COLOUR)


def test_negative_arrays_are_measurements_only_to_a_model_that_learnt_such():
    assert np.array_equal(pixels(GREY - 100.0, (-100, 155)), pixels(GREY))
    with pytest.raises(UnreadableImage, match="without normalising"):
        open_image(GREY / 64 - 2, preprocess=Preprocess(pixel_range=(0, 1)))


@pytest.mark.parametrize("bits", [12, 16])
def test_white_is_zero_as_at_8_bits(learn, bits):
    file = tiff(at_depth(GREY, bits), photometric="miniswhite")
    loaded = Image.open(io.BytesIO(file))
    loaded.load()
    for source in (file, loaded):
        assert np.array_equal(pixels(source, learn([file])), pixels(tiff(GREY, photometric="miniswhite")))


@pytest.mark.parametrize("turn", range(1, 9))
@pytest.mark.parametrize("values", [at_depth(COLOUR, 16), COLOUR / 255], ids=["16", "float"])
def test_deep_tiffs_are_upright(turn, values):
    twin = Image.fromarray(COLOUR)
    twin.getexif()[274] = turn
    expected = np.asarray(ImageOps.exif_transpose(twin))
    file = tiff(np.moveaxis(values, -1, 0), planarconfig="separate", extratags=[(274, "H", 1, turn)])
    assert image_size(file) == expected.shape[:2]
    assert np.array_equal(pixels(file), expected)


def test_deep_transparency_lies_over_white():
    twin = np.dstack([COLOUR, GREY])
    deep = at_depth(twin, 16)
    multiplied = at_depth(np.dstack([COLOUR * (GREY[..., None] / 255), GREY]), 16)
    for source in (png(deep), tiff(deep, extrasamples=[2]), tiff(multiplied, extrasamples=[1]), twin / 255):
        assert np.abs(pixels(source) - pixels(twin)).max() <= 1
    assert np.array_equal(pixels(png(deep[..., 2:])), pixels(twin[..., 2:]))
    assert np.array_equal(pixels(tiff(deep, extrasamples=[0])), COLOUR)  # a fourth band is not alpha


def test_drawings_are_visible():
    for values in (at_depth(COLOUR, 10), GREY.astype(np.uint16) + 29000, GREY / 10 + 273, GREY / 1e6):
        assert np.ptp(open_to_show(tiff(values)).image) > 200
    assert np.array_equal(
        open_to_show(at_depth(COLOUR // 16, 12), None, Preprocess(pixel_range=(0, 4095))).image, COLOUR // 16
    )


@pytest.mark.parametrize(("bits", "pixel_range", "count"), [(12, None, 1), (8, (0, 65535), 1), (16, None, 0)])
def test_blank_pictures_are_reported_once(monkeypatch, bits, pixel_range, count):
    warnings = []
    monkeypatch.setattr(logging.getLogger(levels.__name__), "warning", warnings.append)
    levels._warn_of_blank_images.cache_clear()
    for _ in range(2):
        open_image(at_depth(GREY, bits), preprocess=Preprocess(pixel_range=pixel_range))
    assert len(warnings) == count


@pytest.mark.parametrize("dtype", [np.int64, np.float64])
def test_a_mask_that_only_tifffile_reads_keeps_its_values(dtype):
    with opened(tiff((GREY % 5).astype(dtype))) as file:
        assert np.array_equal(file, GREY % 5)


def with_tags(file, **values):
    stream = io.BytesIO(file)
    with tifffile.TiffFile(stream) as parsed:
        for name, value in values.items():
            parsed.pages.first.tags[name].overwrite(value)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (tiff(np.zeros((8, 8, 17), np.uint16), photometric="minisblack", planarconfig="contig"), "17 channels"),
        (with_tags(tiff(GREY / 255), ImageWidth=60000, ImageLength=60000), "60000x60000 pixels"),
        (with_tags(tiff(COLOUR / 255), ImageWidth=16000, ImageLength=16000), "MB"),
        (with_tags(tiff(GREY / 255, tile=(16, 16)), TileWidth=60000, TileLength=60000), "MB"),
        (tiff(GREY.astype(np.complex64)), "real numbers"),
        (png(at_depth(COLOUR, 16))[:16] + struct.pack(">II", 60000, 60000), "damaged|[Tt]runcated"),
    ],
    ids=["channels", "pixels", "bytes", "tile", "complex", "cut"],
)
def test_limits_are_checked_before_decoding(monkeypatch, file, cause):
    monkeypatch.setattr(tifffile.TiffPage, "asarray", None)
    with pytest.raises(UnreadableImage, match=cause):
        open_image(file)


@pytest.mark.parametrize("kind", ["16-bit PNG", "16-bit TIFF", "float64 TIFF", "10-bit PNM", "12-bit JPEG 2000"])
def test_a_truncated_file_is_refused(kind):
    file = DECLARED[kind](COLOUR)
    with pytest.raises(UnreadableImage):
        open_image(file[: len(file) * 2 // 3])


@given(
    st.sampled_from(["u2", "i2", "i4", "f4", "f8"]),
    st.tuples(st.integers(1, 9), st.integers(1, 9)),
    st.floats(-30000, 30000),
    st.floats(0, 2000),
)
def test_scaling_keeps_the_order_of_any_values(dtype, shape, start, span):
    start = abs(start) if dtype == "u2" else start
    values = np.linspace(start, start + span, shape[0] * shape[1]).astype(dtype).reshape(shape)
    shown = np.asarray(open_to_show(tiff(values)).image)[..., 0].astype(int)
    assert shown.shape == shape
    assert (np.diff(shown.ravel()) >= 0).all()


def test_public_16_bit_pngs_agree_with_pillows_high_bytes(caplog):
    paths = list(public_data("formats").glob("png/*[246][ca]16.png"))
    assert paths
    for path in paths:
        loaded = Image.open(path)
        loaded.load()
        if "transparency" not in loaded.info:  # which Pillow compares with the high bytes alone
            assert np.abs(pixels(path) - pixels(loaded)).max() <= 2, path
    assert not [record for record in caplog.records if record.name == "imagecodecs"]
