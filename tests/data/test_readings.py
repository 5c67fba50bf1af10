"""Which reading is chosen, when the user is asked, and what is said about the files that are left out."""

import json
import logging
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from support import cli, json_lines, noise_image, public_data

from vitrail.checking import check
from vitrail.data import read
from vitrail.data.read import read_dataset
from vitrail.errors import UsageError, VitrailError
from vitrail.spec import ClassifierSpec, CLIPSpec, SegmenterSpec, Spec, ViTSpec

BOX = "<annotation><object><name>bolt</name><bndbox><xmin>1</xmin><ymin>1</ymin><xmax>9</xmax><ymax>9</ymax></bndbox></object></annotation>"  # noqa: E501
MASK = np.pad(np.full((20, 20), 255, np.uint8), ((14, 14), (22, 22)))
GROCERY = ("fruit/apple/red", "fruit/apple/green", "fruit/kiwi", "dairy/milk", "dairy/yoghurt")


def photos(folders, count=2, suffix="jpg"):
    folders = folders.split() if isinstance(folders, str) else folders
    return [f"{folder}/{n}.{suffix}" for folder in folders for n in range(count)]


def model(head, *labels):
    return Spec(backbone=ViTSpec(), head=head, labels=labels)


def labels_by_part(dataset):
    parts = dataset.train, dataset.val, dataset.test
    return [" ".join(dataset.labels[sample.classes[0]] for sample in part) for part in parts]


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        ("seg_train/seg_train/a seg_train/seg_train/b seg_test/seg_test/a seg_pred/seg_pred", ["a b", "", "a"]),
        ("cars_train/a cars_train/b cars_val/b", ["a b", "b", ""]),
        ("TrainingSet/a TrainingSet/b test_data/b", ["a b", "", "b"]),
        ("training/a training/b validation/a evaluation/b", ["a b", "a", "b"]),
        ("a/train a/val b/train b/val", ["a b", "a b", ""]),
        ("data/train/a data/train/b data/val/a samples", ["a b", "a", ""]),
        ("images/a images/b figures", ["a b", "", ""]),
        ("a/images b/images", ["a b", "", ""]),
        ("a/a b/b", ["a b", "", ""]),
        ("train/a train/b test/unknown", ["a b", "", ""]),
        ("train/train train/test_tube test/train", ["test_tube train", "", "train"]),
        ("beaker test_tube train mask", ["beaker mask test_tube train", "", ""]),
        ("control test_1 test_2", ["control test_1 test_2", "", ""]),
        ("mask no_mask", ["mask no_mask", "", ""]),
        ("face mask", ["face mask", "", ""]),
        ("a/2020 a/2021 b/batch_1 b/batch_2", ["a a b b", "", ""]),
        ("a a/more b", ["a a b", "", ""]),
        ("train/a/ann train/a/bob train/b/cy val/a/di", ["a a b", "a", ""]),
        ("day1/a day1/b day2/a day2/b", ["a b a b", "", ""]),
    ],
)
@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_class_folders_with_one_sensible_reading(make, folders, expected, suffix):
    assert labels_by_part(read_dataset(make(*photos(folders, 1, suffix)))) == expected


def test_classes_under_groups_need_an_option_or_a_model(make):
    root = make(*photos(GROCERY))
    with pytest.raises(UsageError, match=r"--classes top for 2 classes.*--classes leaf for 5 classes"):
        read_dataset(root)
    assert read_dataset(root, classes="top").labels == ("dairy", "fruit")
    assert read_dataset(root, classes="leaf").labels == ("green", "kiwi", "milk", "red", "yoghurt")
    assert len(read_dataset(root, model=model(ClassifierSpec(), "Kiwi", "milk", "red", "emu")).labels) == 5
    assert len(read_dataset(root, model=model(ClassifierSpec(), "fruit", "dairy")).labels) == 2
    assert read_dataset(root, "mae").task == "unlabelled"
    with pytest.raises(UsageError, match="top or leaf"):
        read_dataset(root, classes="middle")


def test_leaves_of_one_name_in_two_groups_stay_apart(make):
    root = make(*photos("apple/healthy apple/scab corn/healthy corn/rust"))
    assert read_dataset(root, classes="leaf").labels == ("apple/healthy", "corn/healthy", "rust", "scab")


@pytest.mark.parametrize("folder", ["train", "val/train", "train/2024", "archive/train"])
def test_a_model_finds_its_one_class(make, folder):
    dataset = read_dataset(make(*photos(folder)), model=model(ClassifierSpec(), "bus", "train"))
    assert (dataset.labels, len(dataset.evaluation)) == (("train",), 2)


def test_a_model_is_measured_on_the_test_classes_that_train_lacks(make):
    root = make(*photos("train/a train/b test/b test/c"))
    assert len(read_dataset(root).evaluation) == 2
    evaluated = read_dataset(root, model=model(ClassifierSpec(), "a", "b", "c")).evaluation
    assert [sample.path.parent for sample in evaluated] == [root / "test/b"] * 2 + [root / "test/c"] * 2


def test_an_archive_that_holds_its_data_twice_is_read_once(make):
    files = {name: noise_image(seed=seed) for seed, name in enumerate(photos("rose tulip"))}
    report = check(make(**files, **{f"flowers/{name}": pixels for name, pixels in files.items()}))
    assert (report["labels"], report["train"], len(report["left_out"])) == (["rose", "tulip"], 4, 4)


@pytest.mark.parametrize(
    ("photo", "mask"), [("{}/x ({}).png", "{}/x ({})_mask.png"), ("{}/images/{}.png", "{}/masks/{}.png")]
)
def test_class_folders_win_over_the_masks_inside_them(make, photo, mask):
    names = [(folder, n) for folder in ("benign", "malignant") for n in range(2)]
    root = make(*(photo.format(*name) for name in names), **{mask.format(*name): MASK for name in names})
    assert labels_by_part(read_dataset(root)) == ["benign benign malignant malignant", "", ""]
    assert len(read_dataset(root, "mae").train) == 4
    for dataset in (read_dataset(root, "segment"), read_dataset(root, model=model(SegmenterSpec(), "a", "b"))):
        assert [sample.mask for sample in dataset.train] == [root / mask.format(*name) for name in names]


def test_masks_and_boxes_for_the_same_images_need_a_task(make):
    root = make("images/a.jpg", **{"masks/a.png": MASK, "annotations/a.xml": BOX})
    with pytest.raises(UsageError, match=r"--task segment for masks, or --task detect for boxes from Pascal VOC"):
        read_dataset(root)
    assert [read_dataset(root, task).task for task in ("segment", "detect")] == ["segment", "detect"]
    with pytest.raises(VitrailError, match="lacks the labels for this task"):
        read_dataset(root, "classify")


def test_a_clip_model_takes_captions_before_classes(make):
    root = make("a.jpg", "b.jpg", **{"labels.csv": "a.jpg,cat\nb.jpg,dog"})
    assert read_dataset(root, model=model(CLIPSpec())).task == "classify"
    make(**{"captions.csv": "a.jpg,a cat\nb.jpg,a dog"})
    assert read_dataset(root, model=model(CLIPSpec())).task == "match"


def test_annotations_of_few_images_do_not_pass_for_the_data_set(make):
    root = make(*photos("monday tuesday", 3), **{"monday/0.xml": BOX})
    with pytest.raises(UsageError, match=r"no reading explains most.*17% of them \(--task detect\).*--task mae"):
        read_dataset(root)
    report = check(root, task="detect")
    assert (report["train"], len(report["left_out"])) == (1, 5)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cat/0.xml", BOX),
        ("cat/0.json", '{"objects": []}'),
        ("boxes.mat", ""),
        ("metadata.csv", "file,photographer\ncat/0.jpg,A\ncat/1.jpg,B\ndog/0.jpg,A\ndog/1.jpg,B"),
        ("sizes.csv", "file,width,height\n0.jpg,64,48\n1.jpg,64,48"),
    ],
)
def test_annotations_that_are_not_used_are_named(make, caplog, name, content):
    root = make(*photos("cat dog"), **{name: content, "README.txt": "", "LICENSE": "", "train.py": ""})
    assert read_dataset(root).labels == ("cat", "dog")
    assert name in caplog.text
    assert [entry["path"] for entry in check(root)["left_out"]] == [str(root / name)]


def test_two_tables_for_the_same_images_need_a_choice(make):
    tables = {"first.csv": "file,label\na.jpg,cat\nb.jpg,dog", "second.csv": "file,label\na.jpg,emu\nb.jpg,dog"}
    root = make("a.jpg", "b.jpg", **tables)
    with pytest.raises(UsageError, match=r"first\.csv as DATA.*second\.csv as DATA"):
        read_dataset(root)
    assert read_dataset(root / "second.csv").labels == ("dog", "emu")


def test_the_reading_is_logged_once_and_first(make, caplog):
    caplog.set_level(logging.INFO)
    read_dataset(make(*photos("train/a train/b val/a test"), "stray.jpg"))
    assert caplog.messages[:2] == [
        "Classification from class folders: 2 classes (a, b); 4 train, 2 val images",
        "Left out 1 file (in no class's folder), 2 files (test images without labels)",
    ]


def test_check_prints_json(make):
    root = make(*photos("train/a train/b val/a test/b"), "stray.jpg")
    done = cli("check", root, "--quick", "--json")
    (report,) = json_lines(done)
    assert [report[key] for key in ("task", "labels", "train", "val", "test")] == ["classify", ["a", "b"], 4, 2, 2]
    assert report["left_out"] == [{"path": str(root / "stray.jpg"), "reason": "in no class's folder"}]
    assert "2 classes (a, b)" in done.stderr
    assert "stray.jpg" in cli("check", root).stdout


def test_check_asks_in_one_line(make):
    done = cli("check", make(*photos(GROCERY)), "--quick")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_check_draws_the_masks_without_torch_and_does_not_read_its_own_sheet(make):
    grey = np.full((48, 64, 3), 128, np.uint8)
    root = make(**{"images/a.png": grey, "masks/a.png": MASK})
    program = "import sys, vitrail.cli as c; status = c.run(sys.argv[1:]); sys.exit(status or 'torch' in sys.modules)"
    command = [sys.executable, "-c", program, "check", root, "--quick", "--json", "--output", root / "look"]
    first = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert check(root, output=root / "look") == first
    sheet = Image.open(root / "look/examples.png")
    background, foreground = (count for count, _ in sorted(sheet.getcolors(100_000), reverse=True)[1:3])
    assert foreground / (background + foreground) == pytest.approx((MASK > 0).mean(), abs=0.01)


def test_check_keeps_a_picture_that_it_did_not_draw(make, tmp_path):
    Image.fromarray(MASK).save(tmp_path / "examples.png")
    assert cli("check", make(*photos("a b")), "--output", tmp_path).returncode == 1
    assert np.array_equal(Image.open(tmp_path / "examples.png"), MASK)


def test_a_quick_check_counts_all_images_and_opens_a_sample(make, monkeypatch):
    monkeypatch.setitem(read._QUICK_IMAGES, "detect", 3)
    names = photos("train", 10) + photos("val", 2)
    root = make(*names, **{name.replace("jpg", "xml"): BOX for name in names})
    (root / "train/1.jpg").write_bytes(b"")
    quick = check(root, quick=True)
    assert (quick["train"], quick["val"], "without --quick" in quick["reading"][0]) == (10, 2, True)
    assert check(root)["train"] == 9


def test_grocery():
    root = public_data("grocery")
    with pytest.raises(UsageError, match=r"3 classes.*81 classes"):
        read_dataset(root)
    dataset = read_dataset(root, classes="leaf")
    assert (len(dataset.labels), len(dataset.train), len(dataset.val)) == (81, 909, 296)


def test_batches_beside_unknown_annotations_are_not_taken_for_classes(make):
    names = photos("monday tuesday")
    root = make(*names, **{f"{name}.json": '{"objects": []}' for name in names})
    with pytest.raises(UsageError, match=r"folders \(monday, tuesday\).*monday/0.jpg.json.*--task classify"):
        read_dataset(root)
    assert read_dataset(root, "classify").labels == ("monday", "tuesday")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("train_log.csv", "epoch,loss\n0,0.5\n1,0.4"),
        ("test_predictions.csv", "file,label\ncat/0.jpg,dog\ndog/0.jpg,dog"),
        ("labels.csv", "ClassId,Description\n7,a cat\n8,a dog"),
    ],
)
def test_tables_about_other_things_change_nothing(make, name, content):
    assert labels_by_part(read_dataset(make(*photos("cat dog"), **{name: content}))) == ["cat cat dog dog", "", ""]


def test_blank_pictures_are_a_class_and_no_masks(make):
    root = make(*photos("busy", suffix="png"), **dict.fromkeys(photos("blank", suffix="png"), 0 * MASK))
    assert read_dataset(root).labels == ("blank", "busy")


@pytest.mark.parametrize(
    ("photo", "mask", "others"),
    [
        ("Original/{}.tif", "Ground Truth/{}.tif", []),
        ("scans/{}.png", "lungs/{}.png", []),
        ("eye_{}L.jpg", "eye_{}L_1stHO.png", []),
        ("images/frame{}.jpg", "masks/outline{}.png", []),
        ("imagesTr/c_{}_0000.png", "labelsTr/c_{}.png", ["imagesTs/c_9_0000.png"]),
        ("train/{}_sat.jpg", "train/{}_mask.png", [f"valid/1{n}_sat.jpg" for n in range(5)]),
        ("JPEGImages/{}.jpg", "SegmentationClass/{}.png", [f"SegmentationClassVisualization/{n}.jpg" for n in "01"]),
    ],
)
def test_masks_are_told_by_their_pairing_and_their_pixels(make, photo, mask, others):
    scan = np.where(MASK, noise_image()[..., 0], 0).astype(np.uint8)  # mostly black, as a mask is
    root = make(*others, **{photo.format(n): scan for n in "01"}, **{mask.format(n): MASK for n in "01"})
    pairs = [(sample.path, sample.mask) for sample in read_dataset(root).train]
    assert pairs == [(root / photo.format(n), root / mask.format(n)) for n in "01"]


def test_a_dim_deep_picture_is_no_mask(make):
    bright = noise_image()[..., 0].astype(np.uint16) * 257
    root = make(**{"bright/0.tif": bright, "dim/0.tif": MASK.astype(np.uint16) * 15})
    assert read_dataset(root).labels == ("bright", "dim")


def test_images_that_are_listed_for_testing_need_no_labels(make):
    tables = {"train.csv": "id,label\na,cat\nb,dog", "test.csv": "id\nc\nd\ne"}
    assert labels_by_part(read_dataset(make(*(f"images/{n}.jpg" for n in "abcde"), **tables))) == ["cat dog", "", ""]


def test_class_folders_win_over_a_table_that_repeats_some_of_them(make):
    root = make(*photos("cat dog"), **{"checked.csv": "file,label\ncat/0.jpg,cat\ncat/1.jpg,cat\ndog/0.jpg,dog"})
    assert len(read_dataset(root).train) == 4


@pytest.mark.parametrize("name", ["{0}/{1}.jpg", "images/{0}/{1}.png", "{0}/{0}_{1}.png", "images/{0}/{0}{0}{1}.png"])
def test_photos_of_masks_on_a_white_background_are_a_class(make, name):
    on_white = np.where(MASK[..., None], noise_image(), 255).astype(np.uint8)
    root = make(*(name.format("glove", n) for n in "01"), **{name.format("mask", n): on_white for n in "01"})
    assert labels_by_part(read_dataset(root)) == ["glove glove mask mask", "", ""]


@pytest.mark.parametrize("name", ["train/{}.{}.jpg", "{}_{}.png", "day{1}/{0} ({1}).jpg", "images/{}{}.jpg"])
def test_classes_in_file_names(make, name):
    root = make(*(name.format(pet, n) for pet in ("cat", "dog") for n in range(2)), "test1/7.jpg")
    assert sorted(labels_by_part(read_dataset(root))[0].split()) == ["cat", "cat", "dog", "dog"]
    assert read_dataset(root, "mae").task == "unlabelled"


@pytest.mark.parametrize("starts", ["IMG_ DSC_", "train_ val_", "siteA_1_ siteB_1_", "a b", "cat. image"])
def test_file_names_that_are_no_classes(make, starts):
    assert read_dataset(make(*(f"{start}{n}.jpg" for start in starts.split() for n in range(3)))).task == "unlabelled"


@pytest.mark.parametrize(
    "files",
    [
        {"labels.json": '{"a.jpg": "cat", "b.jpg": "dog"}'},
        {"data.json": '[{"image": "a.jpg", "label": "cat"}, {"image": "b.jpg", "label": ["dog"]}]'},
        {"metadata.jsonl": '{"file_name": "a.jpg", "label": "cat"}\n{"file_name": "b.jpg", "label": "dog"}\n'},
        {"export.csv": "id,choice,image\n1,cat,/data/upload/1/ab12cd34-a.jpg\n2,dog,/data/upload/1/00ff00ff-b.jpg"},
    ],
)
def test_tables_as_tools_write_them(make, files):
    assert labels_by_part(read_dataset(make("images/a.jpg", "images/b.jpg", **files))) == ["cat dog", "", ""]


@pytest.mark.parametrize(
    "files",
    [
        {"splits.json": '{"train": ["a.xml", "b.xml"], "test": ["c.xml"]}'},
        {"train_val_list.txt": "a.jpg\nb.jpg", "test_list.txt": "c.jpg"},
        {"list_eval_partition.csv": "image_id,partition\na.jpg,0\nb.jpg,0\nc.jpg,2"},
    ],
)
def test_lists_of_parts(make, files):
    report = check(make(*(f"{n}.jpg" for n in "abc"), **{f"{n}.xml": BOX for n in "abc"}, **files))
    assert (report["train"], report["test"], report["left_out"]) == (2, 1, [])


def test_many_whole_numbers_with_gaps_need_a_task(make):
    table = "file,age\n" + "".join(f"{n}.jpg,{20 + 3 * n}\n" for n in range(24))
    with pytest.raises(UsageError, match="classes or values"):
        read_dataset(make(*photos("faces", 24), **{"people.csv": table}))


def test_lists_in_json(make):
    root = make("a.jpg", "b.jpg", **{"boxes.json": '{"a.jpg": [1, 2, 3, 4], "b.jpg": [2, 3, 4, 5]}'})
    assert read_dataset(root).task == "unlabelled"
    make(**{"captions.json": '{"a.jpg": ["a cat", "a pet"], "b.jpg": ["a dog"]}'})
    assert [sample.caption for sample in read_dataset(root).train] == ["a cat", "a pet", "a dog"]
