import numpy as np
import pytest
from PIL import Image

from vitrail.data.read import read_dataset
from vitrail.errors import VitrailError


def stripes(*values, dtype=np.uint8):
    return np.tile(np.repeat(np.array(values, dtype), 64 // len(values)), (48, 1))


def read(make, *masks, classes=None):
    files = {f"masks/{index}.png": mask for index, mask in enumerate(masks)}
    files |= {"classes.txt": classes} if classes is not None else {}
    return read_dataset(make(*(f"images/{index}.jpg" for index in range(len(masks))), **files))


def first_mask(dataset):
    return dataset.read_mask(dataset.train[0])[0, ::16].tolist()


@pytest.mark.parametrize(
    "classes",
    [
        "sky\nroad sign\ntree\n",
        "\ufeffsky \r\nroad sign\r\n\r\ntree\r\n\r\n",
        "Classes:\n\nsky\nroad sign\ntree",
        "# street\n0 sky\n2 tree\n1 road sign\n255 void",
        "id,name\n0,sky\n1,road sign\n2,tree",
        "sky: 0\nroad sign: 1\ntree: 2",
        "sky, road sign, tree",
        '"sky",\n"road sign",\n"tree"',
    ],
)
def test_classes_as_people_write_them(make, classes):
    dataset = read(make, stripes(2, 0, 1, 255), classes=classes)
    assert dataset.labels == ("sky", "road sign", "tree")
    assert first_mask(dataset) == [2, 0, 1, 255]


@pytest.mark.parametrize("kind", ["palette", "rgb", "16-bit"])
def test_mask_files(make, kind):
    root = make("Val/Images/a.jpg", **{"Val/Masks/a_mask.png": b"", "classes.txt": "a\nb\nc"})
    mask = Image.fromarray(stripes(2, 0, 1, 255, dtype=np.uint16 if kind == "16-bit" else np.uint8))
    if kind == "palette":
        mask.putpalette(np.random.default_rng(0).bytes(768))
    (mask.convert("RGB") if kind == "rgb" else mask).save(root / "Val/Masks/a_mask.png")
    dataset = read_dataset(root / "Val")
    assert (dataset.labels, first_mask(dataset)) == (("a", "b", "c"), [2, 0, 1, 255])


@pytest.mark.parametrize(
    ("classes", "labels"),
    [(None, ("background", "foreground")), ("crack", ("background", "crack")), ("wall\ncrack", ("wall", "crack"))],
)
def test_black_and_white_is_two_classes(make, classes, labels):
    dataset = read(make, stripes(0, 255), stripes(0, 1).astype(bool), stripes(0), classes=classes)
    assert (dataset.labels, first_mask(dataset)) == (labels, [0, 0, 1, 1])
    assert [sample.classes for sample in dataset.train] == [(0, 1), (0, 1), (0,)]


def test_black_and_white_jpeg(make):
    disc = np.hypot(*np.ogrid[-24:24, -32:32]) < 15
    dataset = read_dataset(make("images/a.jpg", **{"masks/a.jpg": disc.astype(np.uint8) * 255}))
    assert np.array_equal(dataset.read_mask(dataset.train[0]), disc)


def test_255_is_ignored_if_any_mask_has_another_value(make):
    dataset = read(make, stripes(0, 255), stripes(0, 2))
    assert (dataset.labels, first_mask(dataset)) == (("0", "1", "2"), [0, 0, 255, 255])


def test_relabelled(make):
    dataset = read(make, stripes(2, 0, 1, 255), classes="sky\nroad\ntree").relabelled(["Tree", "car", "sky"])
    assert first_mask(dataset) == [0, 2, 255, 255]


@pytest.mark.parametrize(
    ("mask", "classes", "message"),
    [
        (stripes(0, 1)[:24], "a\nb", r"0\.png has 24x64 pixels and its image 48x64"),
        (stripes(0, 3), "a\nb\nc", r"0\.png holds the value 3, but .*classes\.txt names only 0 to 2"),
        (stripes(0, 300, dtype=np.uint16), None, "values up to 300"),
        (stripes(0, 255), "a\nb\nc", "black and white"),
        (stripes(0, 1), "Street scenes\n\na\nb", "line 1: 'Street scenes' may be a title"),
        (stripes(0, 1), "\n", "is empty"),
    ],
)
def test_errors(make, mask, classes, message):
    with pytest.raises(VitrailError, match=message):
        read(make, mask, classes=classes)


def test_images_without_a_readable_mask_are_named(make, caplog):
    root = make("images/a.jpg", "images/b.jpg", "images/c.jpg", **{"masks/a.png": stripes(0, 1), "masks/b.png": ""})
    assert len(read_dataset(root).train) == 1
    assert "b.png: the file is empty" in caplog.text
    assert "c.jpg" in caplog.text
