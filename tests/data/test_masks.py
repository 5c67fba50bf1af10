import numpy as np
import pytest
from PIL import Image
from support import noise_image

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


def coloured(*colours):
    return np.tile(np.repeat(np.array(colours, np.uint8), 64 // len(colours), 0), (48, 1, 1))


@pytest.mark.parametrize(
    ("values", "classes", "labels", "expected", "said"),
    [
        ((0, 128, 255, 0), None, "0 128 255", [0, 1, 2, 0], "255 is a class"),
        ((0, 128, 255, 0), "0 air\n128 nucleus\n255 plasma", "air nucleus plasma", [0, 1, 2, 0], "255 is a class"),
        ((0, 128, 255, 0), "air\nnucleus\nplasma", "air nucleus plasma", [0, 1, 2, 0], "255 is a class"),
        ((0, 128, 255, 0), "nucleus\nplasma", "background nucleus plasma", [0, 1, 2, 0], "255 is a class"),
        ((0, 128, 255, 0), "0 air\n128 nucleus", "air nucleus", [0, 1, 255, 0], "255 is ignored"),
        ((0, 1, 255, 0), "0 air\n1 nucleus\n255 plasma", "air nucleus plasma", [0, 1, 2, 0], "255 is a class"),
        ((0, 7, 26, 255), None, "0 7 26", [0, 1, 2, 255], "255 is ignored"),
        ((1, 2, 3, 255), None, "1 2 3", [0, 1, 2, 255], "255 is ignored"),
        ((1, 2, 3, 255), "pet\nlawn\nrim", "pet lawn rim", [0, 1, 2, 255], "255 is ignored"),
        ((0, 1, 2, 255), "1 pet\n2 rim", "background pet rim", [0, 1, 2, 255], "255 is ignored"),
    ],
)
def test_what_values_mean(make, caplog, values, classes, labels, expected, said):
    caplog.set_level("INFO")
    dataset = read(make, stripes(*values), classes=classes)
    assert (" ".join(dataset.labels), first_mask(dataset)) == (labels, expected)
    assert said in caplog.messages[0]


def test_masks_saved_as_1_and_as_255_have_one_class(make):
    dataset = read(make, stripes(0, 255), stripes(0, 1), stripes(0, 255), stripes(0, 1))
    assert [sample.classes for sample in dataset.train] == [(0, 1)] * 4


def test_colours_without_a_label_map_are_named_by_themselves(make):
    dataset = read(make, coloured((0, 0, 0), (255, 0, 0), (0, 0, 255), (0, 0, 0)), stripes(0))
    assert (dataset.labels, first_mask(dataset)) == (("background", "#0000ff", "#ff0000"), [0, 2, 1, 0])
    assert not dataset.read_mask(dataset.train[1]).any()


def test_the_colours_of_pascal_voc_are_indices(make):
    dataset = read(make, coloured((0, 0, 0), (0, 128, 0), (128, 0, 0), (224, 224, 192)), classes="air\nplane\nbike")
    assert (dataset.labels, first_mask(dataset)) == (("air", "plane", "bike"), [0, 2, 1, 255])


def test_a_colour_that_the_label_map_lacks_is_ignored_and_named(make, caplog):
    make(**{"labelmap.txt": "background:0,0,0::\nleaf:40,120,30::"})
    dataset = read(make, coloured((0, 0, 0), (40, 120, 30), (41, 119, 30), (255, 0, 255)))
    assert (dataset.labels, first_mask(dataset)) == (("background", "leaf"), [0, 1, 1, 255])
    assert "#ff00ff" in caplog.text


@pytest.mark.parametrize("colours", [[(0,) * 3, (128,) * 3, (255,) * 3], [(0, 0, 0), (20, 20, 220), (230, 200, 20)]])
@pytest.mark.parametrize("blur", ["jpeg", "smoothing"])
def test_blurred_masks_keep_their_classes(make, colours, blur):
    distance = np.hypot(*np.ogrid[-96:96, -128:128])
    truth = (distance < 80).astype(int) + (distance < 30)
    mask = Image.fromarray(np.array(colours, np.uint8)[truth])
    if blur == "smoothing":
        mask = mask.resize((512, 384), Image.Resampling.BILINEAR).resize(mask.size, Image.Resampling.BILINEAR)
    name = "masks/a.jpg" if blur == "jpeg" else "masks/a.png"
    dataset = read_dataset(make(**{"images/a.jpg": noise_image(192, 256), name: np.asarray(mask)}))
    assert len(dataset.labels) == 3
    assert (dataset.read_mask(dataset.train[0]) == truth).mean() > 0.99


def test_the_masks_of_several_objects_are_joined(make):
    dataset = read_dataset(
        make("a.png", **{"a_mask.png": stripes(255, 0, 0, 0), "a_mask_1.png": stripes(0, 0, 255, 0)})
    )
    assert (len(dataset.train), first_mask(dataset)) == (1, [1, 0, 1, 0])


def test_a_folder_for_each_photo_is_no_class(make):
    root = make("ann/image.png", "bob/image.png", **{"ann/mask.png": stripes(0, 255), "bob/mask.png": stripes(255, 0)})
    assert [sample.mask for sample in read_dataset(root).train] == [root / "ann/mask.png", root / "bob/mask.png"]


def test_masks_that_fit_no_photo_are_never_a_class(make):
    with pytest.raises(VitrailError, match="no mask has the name of an image"):
        read_dataset(make("images/a.jpg", **{"masks/b.png": stripes(0, 1)}))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("class_dict.csv", "My classes;;;;\r\nB;G;R;Name;Note\r\n0;0;0;soil;\r\n30;120;40;leaf;green\r\n"),
        ("class_dict.csv", 'id,name,hex\n0,"soil",#000000\n1,"leaf",#28781E\n'),
        ("label_colors.txt", "0 0 0\tsoil\n40 120 30\t\tleaf\n"),
        ("labelmap.txt", "\ufeff# label:color_rgb:parts:actions\r\nsoil: 0, 0, 0::\r\nleaf:40,120,30:stem:\r\n"),
    ],
)
def test_label_maps_as_people_write_them(make, name, text):
    make(**{name: text})
    dataset = read(make, coloured((0, 0, 0), (40, 120, 30)))
    assert (dataset.labels, first_mask(dataset)) == (("soil", "leaf"), [0, 0, 1, 1])
