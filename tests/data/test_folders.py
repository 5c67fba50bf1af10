import pytest
from support import public_data

from vitrail.data.labels import match_labels
from vitrail.data.read import read_dataset
from vitrail.errors import VitrailError


def names(dataset):
    return [" ".join(dataset.labels[sample.classes[0]] for sample in part) for part in (dataset.train, dataset.val)]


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
    bare = read_dataset(root, "mae")
    assert (bare.task, bare.labels, len(bare.train)) == ("unlabelled", (), 2)
    assert read_dataset(root / "a").task == "unlabelled"
    with pytest.raises(VitrailError, match=r"captions\.csv"):
        read_dataset(root, "clip")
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
