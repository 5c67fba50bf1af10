"""Pictures of 1 to 16 channels: the ways to store them, what training learns of them, and what stays RGB."""

import numpy as np
import pytest
import tifffile
from PIL import Image

from vitrail.data.channels import learn_pixels, with_learnt
from vitrail.data.decode import image_size, open_image, open_to_show
from vitrail.data.npy import arrays_that_are_no_pictures
from vitrail.data.preprocess import prepare
from vitrail.errors import UnreadableImage
from vitrail.spec import Preprocess


def noise(channels, seed=0, dtype=np.uint8):
    return np.random.default_rng(seed).integers(0, 256, (24, 40, channels)).astype(dtype)


def reading(channels, **settings):
    ranges = ((0, 255),) * channels
    return Preprocess(mean=(0.5,) * channels, std=(0.5,) * channels, channel_ranges=ranges, **{"size": None} | settings)


def planes(values):
    return np.moveaxis(values, 2, 0)


def save_pages(path, pages):
    first, *rest = map(Image.fromarray, pages)
    first.save(path, save_all=True, append_images=rest)


def with_previews(path, values):
    with tifffile.TiffWriter(path) as file:
        for plane in planes(values):
            file.write(plane)
            file.write(plane[::2, ::2], subfiletype=1)


WRITERS = {
    "last.npy": np.save,
    "first.npy": lambda path, values: np.save(path, planes(values)),
    "bands.tif": lambda path, values: tifffile.imwrite(path, values, photometric="minisblack", planarconfig="contig"),
    "planes.tif": lambda path, values: tifffile.imwrite(
        path, planes(values), photometric="minisblack", planarconfig="separate"
    ),
    "default.tif": tifffile.imwrite,  # four channels become RGBA, and other numbers a page for each row
    "pages.tif": lambda path, values: save_pages(path, planes(values)),
    "previews.tif": with_previews,
    "imagej.tif": lambda path, values: tifffile.imwrite(path, planes(values), imagej=True),
    "film.ome.tif": lambda path, values: tifffile.imwrite(
        path, np.stack([planes(values), planes(values // 2)]), photometric="minisblack", metadata={"axes": "TCYX"}
    ),
}


def written(folder, name, pictures, write=None):
    paths = [folder / f"{number}-{name}" for number in range(len(pictures))]
    for path, values in zip(paths, pictures, strict=True):
        (write or WRITERS[name])(path, values)
    return paths


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(("channels", "dtype"), [(2, np.uint8), (4, np.uint8), (6, np.uint16), (16, np.uint8)])
def test_every_way_of_storing_channels_gives_the_same_input(tmp_path, name, channels, dtype):
    values = noise(channels, dtype=dtype)
    (path,) = written(tmp_path, name, [values])
    preprocess = with_learnt(Preprocess(size=None), learn_pixels([path]))
    assert preprocess.channel_ranges == ((0, 255),) * channels
    assert np.array_equal(prepare(path, preprocess).pixels, values)
    assert np.array_equal(prepare(path.read_bytes(), preprocess).pixels, values)
    assert image_size(path) == open_to_show(path).size == (24, 40)


def test_each_channel_has_its_own_range_mean_and_deviation(tmp_path):
    scales = np.array([1 / 255, 0.01, 100, 1, 0])
    offsets = np.array([0, 270, -5000, 0, 0])
    pictures = [(noise(5, seed) * scales + offsets).astype(np.float32) for seed in range(4)]
    preprocess = with_learnt(Preprocess(size=None), learn_pixels(written(tmp_path, "last.npy", pictures)))
    assert preprocess.channel_ranges[0] == (0, 1)
    assert preprocess.channel_ranges[1] == pytest.approx((270, 272.55), abs=0.2)
    pixels = np.stack([prepare(values, preprocess).pixels for values in pictures]) / 255
    normalised = (pixels - preprocess.mean) / preprocess.std
    assert normalised.mean((0, 1, 2)) == pytest.approx(0, abs=0.05)
    assert normalised.std((0, 1, 2)) == pytest.approx([1, 1, 1, 1, 0], abs=0.05)


@pytest.mark.parametrize("fit", ["squash", "crop", "pad"])
def test_channels_are_resized_as_colours_are(fit):
    values = noise(6)
    rgb = Preprocess(size=(16, 16), fit=fit, mean=(0.5,) * 3)
    expected = np.dstack([prepare(values[..., :3], rgb).pixels, prepare(values[..., 3:], rgb).pixels])
    for source in (values, planes(values)):
        assert np.array_equal(prepare(source, reading(6, size=(16, 16), fit=fit)).pixels, expected)


def test_a_fourth_channel_is_not_transparency(tmp_path):
    values = noise(4)
    values[:12, :, 3] = 0
    Image.fromarray(values).save(tmp_path / "depth.png")
    for source in (values, Image.fromarray(values), tmp_path / "depth.png"):
        assert np.array_equal(prepare(source, reading(4)).pixels, values)
    assert len(learn_pixels([tmp_path / "depth.png"], start=reading(4))["mean"]) == 4


def test_photos_animations_and_documents_stay_rgb(tmp_path):
    cut_out = noise(4)
    cut_out[..., 3] = 255 * (cut_out[..., 0] > 100)
    sets = [
        written(tmp_path, "photo.png", [noise(4)], lambda path, values: Image.fromarray(values).save(path)),
        written(tmp_path, "default.tif", [cut_out]),
        written(tmp_path, "film.tif", [[noise(3), noise(3, 1)]], save_pages),
        written(tmp_path, "film.gif", [planes(noise(4))], save_pages),
        written(tmp_path, "fax.tif", [planes(noise(4) > 100)], save_pages),
        written(tmp_path, "pages.tif", [noise(count) for count in (2, 2, 5)]),
        written(tmp_path, "volume.tif", [planes(noise(40))], save_pages),
        written(tmp_path, "last.npy", [noise(3)]),
        written(tmp_path, "first.npy", [noise(1)]),
        written(tmp_path, "opaque.npy", [noise(4) | np.uint8([0, 0, 0, 255])], np.save),
    ]
    for paths in sets:
        assert learn_pixels(paths) == {}, paths
        assert open_image(paths[0]).size == (24, 40)


def test_three_pages_or_three_scales_are_channels(tmp_path):
    assert "channel_ranges" in learn_pixels(written(tmp_path, "pages.tif", [noise(3)]))
    assert "channel_ranges" in learn_pixels(written(tmp_path, "last.npy", [noise(3) * [0.001, 1, 100]]))


def test_a_model_of_one_channel_reads_grey_however_it_is_saved():
    grey = noise(1)
    assert np.array_equal(prepare(grey.repeat(3, 2), reading(1)).pixels, grey)
    with pytest.raises(UnreadableImage, match="it has 3 channels, and the model reads 1"):
        prepare(noise(3), reading(1))


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (noise(5), "5 channels, and the model reads 6"),
        (noise(17), "17 channels, and the limit is 16"),
        (np.arange(9), r"shape \(9,\)"),
        (np.full((24, 40), None), "object"),
    ],
)
def test_other_arrays_are_refused_with_the_cause(tmp_path, array, cause):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(UnreadableImage, match=cause):
        prepare(tmp_path / "a.npy", reading(6))


@pytest.mark.parametrize(
    ("pictures", "others"),
    [
        ({"a/1.jpg": (), "b/2.jpg": ()}, {"labels.npy": (50,), "one_hot.npy": (50, 10), "a/boxes.npy": (50, 4)}),
        ({"a/1.jpg": ()}, {"a/1.npy": (32, 32, 6), "a/vectors.npy": (50, 64), "a/all.npy": (50, 32, 32)}),
        ({"a/1.npy": (32, 32, 6), "a/2.npy": (6, 32, 32)}, {"a/one_hot.npy": (50, 10)}),
        ({"images/1.npy": (32, 32), "masks/1.png": ()}, {}),
    ],
)
def test_a_search_tells_pictures_from_other_arrays(tmp_path, pictures, others):
    for name, shape in (pictures | others).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("wb") as file:
            np.save(file, np.zeros(shape, np.uint8))
    assert arrays_that_are_no_pictures(tmp_path, [*pictures, *others]) == set(others)
