"""Which masks belong to which photo, where that is not one mask with the photo's name."""

import numpy as np
import pytest
from PIL import Image
from support import noise_image

from vitrail.checking import check
from vitrail.data.read import read_dataset
from vitrail.errors import UsageError, VitrailError
from vitrail.spec import ClassifierSpec, Spec, ViTSpec


def band(left, right, value=255, background=0):
    mask = np.full((48, 64), background, np.uint8)
    mask[8:40, left:right] = value
    return mask


def middle_row(dataset, sample):
    return dataset.read_mask(sample)[24, 4::8].tolist()


@pytest.mark.parametrize("folders", [("a", "b"), ("images", "masks")])
@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("pairs.csv", "image,mask\n", "{photo},{mask}\n"),
        ("pairs.csv", "id;label;file\n", "7;{mask};{photo}\n"),
        ("train.txt", "", "{photo} {mask}\n"),
    ],
)
def test_a_table_pairs_photos_and_masks(make, folders, name, header, row):
    pairs = {f"{folders[0]}/{n}.jpg": f"{folders[1]}/{(n + 1) % 3}.png" for n in range(3)}
    table = header + "".join(row.format(photo=photo, mask=mask) for photo, mask in pairs.items())
    root = make(*pairs, **dict.fromkeys(pairs.values(), band(8, 24)), **{name: table})
    for data in (root, root / name):
        found = {sample.path: sample.mask for sample in read_dataset(data).train}
        assert found == {root / photo: root / mask for photo, mask in pairs.items()}
    assert check(root)["left_out"] == []


def test_a_table_of_pairs_of_photos_holds_no_masks(make):
    root = make("cat/0.png", "dog/1.png", **{"pairs.csv": "first,second\ncat/0.png,dog/1.png"})
    assert read_dataset(root).labels == ("cat", "dog")


@pytest.mark.parametrize(
    ("photo", "mask"),
    [
        ("images/{n}.jpg", "masks/{name}/{n}.png"),
        ("images/{n}.jpg", "{name}_masks/{n}.png"),
        ("images/{n}.jpg", "{name}/{n}.png"),
        ("images/{n}.jpg", "masks/{n}_{name}.png"),
        ("images/{n}.jpg", "masks/{n}_{name}_mask.png"),
        ("{n}.jpg", "{n}_mask_{name}.png"),
        ("{n}.jpg", "{n}_{name}.png"),
        ("case{n}/image.jpg", "case{n}/masks/{name}.png"),
        ("1. Original Images/a. Training Set/x_{n}.jpg", "2. Groundtruths/a. Training Set/1. {name}/x_{n}_M.tif"),
    ],
)
def test_a_mask_for_each_class(make, photo, mask):
    files = {mask.format(n=n, name="pelvis"): band(8, 48) for n in range(3)}
    files |= {mask.format(n=n, name="cyst"): band(16, 32) for n in range(2)}
    dataset = read_dataset(make(*(photo.format(n=n) for n in range(3)), **files))
    assert dataset.labels == ("background", "cyst", "pelvis")
    assert [sample.classes for sample in dataset.train] == [(0, 1, 2), (0, 1, 2), (0, 2)]
    assert middle_row(dataset, dataset.train[0]) == [0, 2, 1, 1, 2, 2, 0, 0]


def test_two_outlines_of_one_thing_are_no_classes(make):
    root = make("images/0.jpg", **{"masks/ann/0.png": band(8, 48), "masks/bob/0.png": band(9, 48)})
    with pytest.raises(VitrailError, match=r"could be masks/ann/0\.png or masks/bob/0\.png"):
        read_dataset(root)


def test_a_mask_for_each_object_in_the_folder_of_its_photo(make):
    names = ("00ae6", "7b38c", "ff3e5")
    files = {f"{name}/masks/{name[::-1]}{n}d.png": band(8 + 16 * n, 16 + 16 * n) for name in names for n in range(2)}
    dataset = read_dataset(make(*(f"{name}/images/{name}.png" for name in names), **files))
    assert [middle_row(dataset, sample) for sample in dataset.train] == [[0, 1, 0, 1, 0, 0, 0, 0]] * 3


@pytest.mark.parametrize("mask", ["{0}/{0} GT/{1}.png", "{0}_masks/{1}.png"])
def test_masks_beside_each_class_are_not_learnt_as_photos(make, mask):
    names = [(fish, n) for fish in ("bass", "trout") for n in range(2)]
    photo = "{0}/{0}/{1}.png" if "GT" in mask else "{0}/{1}.png"
    root = make(*(photo.format(*name) for name in names), **{mask.format(*name): band(8, 24) for name in names})
    assert [sample.path for sample in read_dataset(root, "classify").train] == [root / photo.format(*n) for n in names]
    assert [sample.mask for sample in read_dataset(root, "segment").train] == [root / mask.format(*n) for n in names]


def test_places_with_labels_need_a_task(make):
    names = [f"{city}/{{}}/{city}_{n}.tif" for city in ("aachen", "tokyo") for n in range(2)]
    root = make(*(name.format("images") for name in names), **{name.format("labels"): band(8, 24, 2) for name in names})
    with pytest.raises(UsageError, match=r"--task segment.*--task classify"):
        read_dataset(root)


@pytest.mark.parametrize(
    ("photos", "drawing", "expected"),
    [
        ("cat", lambda n: band(8, 24, 0, 255), "classify"),
        ("cat", lambda n: band(8, 24), None),
        ("photo", lambda n: band(8, 24, 0, 255), None),
        ("photo", lambda n: band(8, 24), "segment"),
        ("cat", lambda n: band(8, 24, 2), "segment"),
    ],
)
def test_drawings_with_the_names_of_photos(make, photos, drawing, expected):
    root = make(*(f"{photos}/{n}.png" for n in range(3)), **{f"drawn/{n}.png": drawing(n) for n in range(3)})
    if expected:
        assert read_dataset(root).task == expected
    else:
        with pytest.raises(UsageError, match=r"--task segment.*--task classify"):
            read_dataset(root)
    classifier = Spec(backbone=ViTSpec(), head=ClassifierSpec(), labels=("drawn", photos))
    assert len(read_dataset(root, "classify").train) == len(read_dataset(root, model=classifier).train) == 6
    assert len(read_dataset(root, "segment").train) == 3


def test_the_masks_of_plain_pictures(make):
    plain = np.asarray(Image.fromarray(noise_image(2, 2)).resize((64, 48), Image.Resampling.NEAREST))
    assert read_dataset(make(**{"raw/0.png": plain, "drawn/0.png": band(8, 24, 2)})).task == "segment"


def test_run_lengths_are_not_taken_for_classes(make):
    table = "ImageId,ClassId,EncodedPixels\na.jpg,1,90 12 130 12\nb.jpg,2,95 3"
    root = make("train_images/a.jpg", "train_images/b.jpg", **{"train.csv": table})
    with pytest.raises(UsageError, match="run lengths"):
        read_dataset(root)
    assert read_dataset(root, "classify").labels == ("1", "2")


def painted(seed):
    """A flat shape on a flat ground, in colours of its own."""
    return np.where(band(8, 24)[..., None], *np.random.default_rng(seed).integers(0, 256, (2, 3), np.uint8))


@pytest.mark.parametrize("folder", ["mask", "circle"])
def test_pictures_in_colours_of_their_own_are_a_class(make, folder):
    root = make(*(f"glove/{n}.png" for n in range(3)), **{f"{folder}/{n}.png": painted(n) for n in range(3)})
    assert set(read_dataset(root).labels) == {"glove", folder}


@pytest.mark.parametrize("folder", ["gt", "painted"])
def test_pictures_in_colours_of_their_own_have_masks(make, folder):
    files = {f"frames/{n}.png": painted(n) for n in range(3)} | {f"{folder}/{n}.png": painted(9) for n in range(3)}
    assert [sample.mask.parent.name for sample in read_dataset(make(**files)).train] == [folder] * 3


@pytest.mark.parametrize(
    ("photo", "mask"), [("{}_x.png", "{}_y.png"), ("a{}.jpg", "m_a{}.png"), ("a{}.png", "a{}m.png")]
)
def test_masks_that_share_only_a_number_with_their_photos(make, photo, mask):
    root = make(*map(photo.format, "123"), **{mask.format(n): band(8, 24) for n in "123"})
    with pytest.raises(UsageError, match="could be masks or a class"):
        read_dataset(root)
    make(**{mask.format(n): band(8, 24, 2) for n in "123"})
    assert [sample.mask for sample in read_dataset(root).train] == [root / mask.format(n) for n in "123"]


def test_a_class_without_masks_is_still_a_class(make):
    root = make("good/0.jpg", "bad/1.jpg", **{"bad/1_gt.png": band(8, 24)})
    assert read_dataset(root).labels == ("bad", "good")


def test_masks_in_a_folder_of_any_name_with_names_of_their_own(make):
    root = make("a/s1.png", "a/s2.png", **{f"b/o{n}.png": band(8, 24, 2) for n in "12"})
    assert [sample.mask for sample in read_dataset(root).train] == [root / "b/o1.png", root / "b/o2.png"]


def test_two_folders_of_masks_for_different_photos_are_no_classes(make):
    root = make("images/a.jpg", "images/b.jpg", **{"gt_fine/a.png": band(8, 24), "gt_coarse/b.png": band(8, 24)})
    assert read_dataset(root).labels == ("background", "foreground")


def test_data_yaml_names_the_classes_of_masks(make):
    settings = "train: images/x\nval: images/y\nnames: {0: soil, 1: leaf}"
    masks = {"masks/x/a.png": band(8, 24, 1), "masks/y/b.png": band(8, 24, 1)}
    report = check(make("images/x/a.jpg", "images/y/b.jpg", **masks, **{"data.yaml": settings}))
    assert [report[key] for key in ("labels", "train", "val", "problems")] == [["soil", "leaf"], 1, 1, []]


def test_a_table_of_masks_and_classes_needs_a_task(make):
    table = "image,mask,label\na/0.png,b/7.png,cat\na/1.png,b/8.png,dog"
    root = make("a/0.png", "a/1.png", **{"b/7.png": band(8, 24), "b/8.png": band(8, 24), "data.csv": table})
    with pytest.raises(UsageError, match=r"--task classify.*--task segment"):
        read_dataset(root)
    assert read_dataset(root, "classify").labels == ("cat", "dog")


def test_a_table_pairs_plain_photos_with_their_masks(make):
    files = {"a/0.png": painted(0), "a/1.png": painted(1), "b/7.png": band(8, 24), "b/8.png": band(8, 24)}
    root = make(**files, **{"data.csv": "before,after\na/0.png,b/8.png\na/1.png,b/7.png"})
    assert [sample.mask for sample in read_dataset(root).train] == [root / "b/8.png", root / "b/7.png"]


def test_drawings_that_a_table_labels_are_no_masks(make):
    table = "file,label\n" + "".join(f"{name}_{n}.png,{name}\n" for name in ("bar", "cat") for n in "12")
    root = make("cat_1.png", "cat_2.png", **{"bar_1.png": band(8, 24), "bar_2.png": band(8, 24), "labels.csv": table})
    assert len(read_dataset(root).train) == 4
