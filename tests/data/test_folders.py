import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import noise_image, public_data

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.labels import match_labels
from vitrail.data.read import read_dataset
from vitrail.data.split import split
from vitrail.errors import VitrailError


def names(dataset):
    return [" ".join(dataset.labels[sample.classes[0]] for sample in part) for part in dataset.parts]


@pytest.mark.parametrize(
    ("folders", "train", "val"),
    [
        ("10 2 1", "1 10 2", ""),
        ("Train/a Train/b VALID/b test/c", "a b", "b"),
        ("train/a train/b validation/a test extra", "a b", "a"),
        ("train/a train/b test/a", "a b", ""),
        ("a b test", "a b", ""),
        ("a b test/a", "a b", ""),
        ("a b val/a", "a b", "a"),
        ("val/a val/b", "a b", ""),
        ("bus train", "bus train", ""),
        ("train/bus train/train val/train", "bus train", "train"),
        ("invalid valid", "invalid valid", ""),
        ("archive/train/a archive/train/b archive/val/a", "a b", "a"),
        ("images/mask images/no_mask", "mask no_mask", ""),
        ("train/a/2020 train/a/2021 train/b val/a/2020", "a a b", "a"),
        ("a b . __MACOSX/a .ipynb_checkpoints", "a b", ""),
        ("train/cat train/dog val/Cat", "cat dog", "cat"),
        ("A a", "A a", ""),
    ],
)
def test_class_folders(make, folders, train, val):
    dataset = read_dataset(make(*(f"{folder}/x.jpg" for folder in folders.split())))
    assert names(dataset) == [train, val]
    assert set(dataset.labels) == set(train.split())


def test_numbers_are_in_order(make):
    assert read_dataset(make("10/x.jpg", "2/x.jpg", "1/x.jpg")).labels == ("1", "2", "10")


def test_labels_come_from_train(make, caplog):
    dataset = read_dataset(make("train/b/x.jpg", "train/c/x.jpg", "val/a/x.jpg", "val/c/x.jpg"))
    assert dataset.labels == ("b", "c")
    assert [sample.classes for sample in dataset.evaluation] == [(1,)]
    assert "only the validation images have: a" in caplog.text


def test_tasks(make):
    root = make("a/x.jpg", "b/x.jpg")
    bare = read_dataset(root, "unlabelled")
    assert (bare.task, bare.labels, len(bare.train)) == ("unlabelled", (), 2)
    assert read_dataset(root / "a").task == "unlabelled"
    with pytest.raises(VitrailError, match=r"captions\.csv"):
        read_dataset(root, "match")
    with pytest.raises(VitrailError, match="does not exist"):
        read_dataset(root / "c")


MODEL = ("tench, Tinca tinca", "crane", "crane", "tiger cat", "Cardigan, corgi", "cardigan")


@pytest.mark.parametrize(
    ("data", "labels", "expected"),
    [
        (["Tiger_Cat", "tench", "tinca tinca", "crane", "cardigan", "corgi"], MODEL, [3, 0, 0, None, 5, 4]),
        (["2", "1", "6"], MODEL, [2, 1, None]),
        (["10", "1", "0"], ("1", "2", "10"), [2, 0, None]),
    ],
)
def test_matching(data, labels, expected):
    assert match_labels(data, labels) == expected


def test_relabelled(make, caplog):
    dataset = read_dataset(make("cat/x.jpg", "dog/x.jpg", "emu/x.jpg"))
    assert [sample.classes for sample in dataset.relabelled(["ant", "Dog", "cat"]).train] == [(2,), (1,)]
    assert "emu" in caplog.text
    with pytest.raises(VitrailError, match=r"cat, dog, emu.*not among.*ant, bee"):
        dataset.relabelled(["ant", "bee"])


@given(st.lists(st.sets(st.integers(0, 5), max_size=3), min_size=1, max_size=60), st.integers(0, 9))
def test_a_split_loses_nothing_and_every_class_stays_in_train(tmp_path_factory, classes, seed):
    root = tmp_path_factory.getbasetemp()
    dataset = Dataset("classify", train=tuple(Sample(root / f"{i}.jpg", tuple(c)) for i, c in enumerate(classes)))
    result = split(dataset, seed)
    assert result == split(dataset, seed)
    assert sorted(s.path for s in result.train + result.val) == sorted(s.path for s in dataset.train)
    assert {index for sample in result.train for index in sample.classes} == set().union(*classes)


def test_a_split_is_stratified(tmp_path):
    classes = [0] * 200 + [1] * 20 + [2] * 2 + [3]
    dataset = Dataset("classify", train=tuple(Sample(tmp_path / f"{i}.jpg", (c,)) for i, c in enumerate(classes)))
    result = split(dataset, 0)
    assert [sample.classes[0] for sample in result.val] == [0] * 30 + [1] * 3 + [2]
    assert result.val != split(dataset, 1).val
    assert split(result, 1) is result


@pytest.mark.parametrize("copy", ["bytes", "metadata", "format"])
def test_copies_stay_on_one_side(make, copy):
    root = make(**{f"a/{index}.jpg": noise_image(seed=index) for index in range(12)})
    (root / "b").mkdir()
    for path in (root / "a").iterdir():
        twin, data = root / "b" / path.name, path.read_bytes()
        if copy == "bytes":
            shutil.copy(path, twin)
        elif copy == "metadata":
            twin.write_bytes(data[:2] + b"\xff\xfe\x00\x06note" + data[2:])
        else:
            Image.open(path).save(twin.with_suffix(".png"))
    train, val = ({sample.path.stem for sample in part} for part in split(read_dataset(root), 0, 0.5).parts)
    assert (len(train), len(val)) == (6, 6)
    assert not train & val


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image,
        lambda image: image.resize((150, 112)),
        lambda image: image.resize((60, 45)),
        lambda image: image.resize((900, 675)),
        lambda image: image.transpose(Image.Transpose.ROTATE_90),
        lambda image: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    ],
    ids=["compressed", "smaller", "tiny", "larger", "turned", "mirrored"],
)
def test_a_picture_saved_again_is_a_copy(tmp_path, change):
    for seed in range(12):
        image = Image.fromarray(noise_image(9, 12, seed)).resize((400, 300))
        image.save(tmp_path / f"{seed}.jpg", quality=95)
        change(image).save(tmp_path / f"{seed}.jpeg", quality=60)
    train, val = ({sample.path.stem for sample in part} for part in split(read_dataset(tmp_path), 0, 0.5).parts)
    assert (len(train), len(val), train & val) == (6, 6, set())


def test_pictures_from_a_fixed_camera_are_not_copies(tmp_path):
    scene = np.asarray(Image.fromarray(noise_image(9, 12)).resize((200, 150)))
    for index in range(40):
        pixels = scene.copy()
        pixels[70, 4 * index] ^= 128
        Image.fromarray(pixels).save(tmp_path / f"{index}.png")
    assert len(split(read_dataset(tmp_path), 0).val) == 6


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("trashnet", ("classify", 6, 1768, 328)),
        ("camvid/val", ("segment", 11, 101, 0)),
        ("bccd", ("detect", 3, 205, 87)),
        ("imagenet-val", ("classify", 456, 650, 0)),
    ],
)
def test_public_data(name, expected):
    dataset = read_dataset(public_data(name))
    assert (dataset.task, len(dataset.labels), len(dataset.train), len(dataset.val)) == expected
