import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from support import public_data

from vitrail.data.decode import open_image
from vitrail.data.read import read_dataset
from vitrail.errors import VitrailError

NAMES = ("zebra", "no", "ant")
BOXES = [(0, 8, 6, 40, 30), (2, 0, 0, 16, 12)]
YAML = f"names: [{', '.join(NAMES)}]\n"


def coco(images, height=48, width=64, **extra):
    return json.dumps({
        "images": [{"id": 7 * i, "file_name": name, "height": height, "width": width} for i, name in enumerate(images)],
        "categories": [{"id": 10 * i + 1, "name": name} for i, name in enumerate(NAMES)],
        "annotations": [
            {"image_id": 7 * i, "category_id": 10 * c + 1, "bbox": [x0, y0, x1 - x0, y1 - y0], **extra}
            for i, boxes in enumerate(images.values())
            for c, x0, y0, x1, y1 in boxes
        ],
    })  # fmt: skip


def voc(boxes, extra=""):
    objects = "".join(
        f"<object><name>{NAMES[c]}</name>{extra}<bndbox><xmin>{x0}</xmin><ymin>{y0}</ymin>"
        f"<xmax>{x1}</xmax><ymax>{y1}</ymax></bndbox></object>"
        for c, x0, y0, x1, y1 in boxes
    )
    return f"<annotation><filename>stale.jpg</filename>{objects}</annotation>"


def yolo(boxes):
    rows = [(c, (x0 + x1) / 128, (y0 + y1) / 96, (x1 - x0) / 64, (y1 - y0) / 48) for c, x0, y0, x1, y1 in boxes]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def listed(dataset, sample):
    pairs = zip(sample.boxes.classes, sample.boxes.xyxy.round(3).tolist(), strict=True)
    return [(NAMES.index(dataset.labels[index]), *corners) for index, corners in pairs]


box = st.tuples(st.integers(0, 2), st.integers(0, 30), st.integers(0, 20), st.integers(31, 64), st.integers(21, 48))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(box, min_size=1, max_size=5), st.lists(box, max_size=2))
def test_the_three_formats_give_the_same_data_set(make, a, b):
    root = make(
        *(f"{layout}/{name}.jpg" for layout in ("coco", "voc", "yolo") for name in "ab"),
        **{"coco/annotations.json": coco({"b.jpg": b, "a.jpg": a}), "voc/a.xml": voc(a), "voc/b.xml": voc(b)},
        **{"yolo/a.txt": yolo(a), "yolo/b.txt": yolo(b), "yolo/classes.txt": "\n".join(NAMES)},
    )
    for layout in ("coco", "voc", "yolo"):
        dataset = read_dataset(root / layout)
        assert dataset.labels == tuple(sorted({NAMES[c] for c, *_ in a + b}))
        assert [listed(dataset, sample) for sample in dataset.train] == [a, b]
        assert np.allclose(dataset.train[0].boxes.area, [(x1 - x0) * (y1 - y0) for _, x0, y0, x1, y1 in a])


ARRANGEMENTS = {
    "coco": (
        ["train2017/a.jpg", "val2017/b.jpg", "test2017/c.jpg"],
        {
            "annotations/instances_train2017.json": coco({"a.jpg": BOXES}),
            "annotations/instances_val2017.json": coco({"b.jpg": BOXES}),
            "annotations/captions_val2017.json": '{"images": [], "annotations": [{"caption": "a"}]}',
        },
    ),
    "coco, one folder": (
        ["images/a.jpg", "images/b.jpg"],
        {"all.json": coco({"a.jpg": [], "b.jpg": []}), "train.json": coco({"a.jpg": BOXES})}
        | {"val.json": coco({"b.jpg": BOXES}).encode("utf-16"), "notes.json": "{oops"},
    ),
    "roboflow": (
        ["train/a.jpg", "valid/b.jpg", "test/c.jpg"],
        {
            f"{p}/_annotations.coco.json": coco({f"{n}.jpg": BOXES})
            for p, n in zip(("train", "valid", "test"), "abc", strict=True)
        },
    ),
    "voc": (
        ["JPEGImages/a.jpg", "JPEGImages/b.jpg", "JPEGImages/c.jpg"],
        {"Annotations/a.xml": voc(BOXES), "Annotations/b.xml": voc(BOXES)}
        | {"ImageSets/Main/train.txt": "a\r\n", "ImageSets/Main/val.txt": "b\r\n"},
    ),
    "yolo": (
        ["images/train/a.jpg", "images/val/b.jpg", "images/test/c.jpg"],
        {"labels/train/a.txt": yolo(BOXES), "labels/val/b.txt": yolo(BOXES), "data.yaml": YAML},
    ),
    "yolo, own folder names": (
        ["may/images/a.jpg", "june/images/b.jpg"],
        {"may/labels/a.txt": yolo(BOXES), "june/labels/b.txt": yolo(BOXES)}
        | {"zoo.yaml": "train: ../may/images\nval: D:\\zoo\\june\\images\nnames:\n  2: ant\n  0: zebra\n  1: no\n"},
    ),
}


@pytest.mark.parametrize("name", ARRANGEMENTS)
def test_arrangements(make, name):
    images, files = ARRANGEMENTS[name]
    dataset = read_dataset(make(*images, **files))
    found = [[(sample.path.stem, listed(dataset, sample)) for sample in part] for part in (dataset.train, dataset.val)]
    assert found == [[("a", BOXES)], [("b", BOXES)]]


@pytest.mark.parametrize(
    "line",
    [
        "\ufeff0\t0.25\t0.5\t0.5\t0.5\r\n\r\n",
        "0 0,25 0,5 0,5 0,5",
        "0.0,0.25,0.5,0.5,0.5",
        "0 .25 .5 .5 .5 0.9 # sure",
        "0 0 0.25 0.5 0.25 0.3 0.75",
    ],
)
def test_yolo_lines(make, line):
    dataset = read_dataset(make("a.jpg", "b.jpg", **{"a.txt": line, "data.yaml": YAML}))
    assert [listed(dataset, sample) for sample in dataset.train] == [[(0, 0, 12, 32, 36)], []]


def test_captions_beside_images_are_not_boxes(make):
    assert read_dataset(make("cat/a.jpg", "dog/a.jpg", **{"cat/a.txt": "2 cats asleep"})).task == "classify"


def test_bad_boxes_are_cut_or_dropped_and_counted(make, caplog):
    boxes = [(0, 5, 5, 5, 9), (0, 70, 0, 80, 9), (0, 9, 9, 3, 3), (0, -4, 40, 20, 60), (0, 1, 1, 9, 9)]
    dataset = read_dataset(make("a.jpg", **{"x.json": coco({"a.jpg": boxes, "gone.jpg": []}, iscrowd=1, area=30)}))
    (sample,) = dataset.train
    assert listed(dataset, sample) == [(0, 0, 40, 20, 48), (0, 1, 1, 9, 9)]
    assert (sample.boxes.crowd.tolist(), sample.boxes.area.tolist()) == ([True, True], [160, 30])
    assert all(message in caplog.text for message in ("Dropped 3 boxes", "Cut 1 boxes", "gone.jpg"))


def test_difficult_objects_are_ignored_and_marked(make):
    dataset = read_dataset(make("a.jpg", **{"a.xml": voc(BOXES, "<Difficult>1</Difficult>")}))
    boxes = dataset.train[0].boxes
    assert (boxes.crowd.tolist(), boxes.difficult.tolist()) == ([True, True], [True, True])


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_drawn_on_a_photo_lying_on_its_side(make, orientation):
    root = make(**{"annotations.json": coco({"a.png": BOXES[:1]})})
    stored = Image.new("L", (64, 48))
    stored.paste(255, BOXES[0][1:])
    stored.getexif()[274] = orientation
    stored.save(root / "a.png", exif=stored.getexif())
    assert read_dataset(root).train[0].boxes.xyxy.tolist() == [list(open_image(root / "a.png").image.getbbox())]


def test_boxes_follow_images_that_were_resized(make):
    dataset = read_dataset(make("a.jpg", **{"annotations.json": coco({"a.jpg": BOXES[:1]}, 96, 128)}))
    assert listed(dataset, dataset.train[0]) == [(0, 4, 3, 20, 15)]


def test_relabelled(make):
    dataset = read_dataset(make("a.jpg", **{"a.xml": voc(BOXES)})).relabelled(["N/A", "N/A", "Zebra"])
    boxes = dataset.train[0].boxes
    assert (boxes.classes.tolist(), boxes.xyxy.tolist()) == ([2], [[8, 6, 40, 30]])


GOOD = coco({"a.jpg": BOXES})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("annotations.json", GOOD[:-9], "line 1: this is not valid JSON"),
        ("annotations.json", "[" * 100_000, "not valid JSON"),
        ("annotations.json", GOOD.replace('"category_id": 21', '"category_id": 2'), r"\[1\]: the category_id 2 is not"),
        ("annotations.json", GOOD.replace("[8, ", "["), r"\[0\]: bbox must be four numbers"),
        ("annotations.json", GOOD.replace("[8,", "[NaN,"), "nan is no number"),
        ("annotations.json", GOOD.replace('"id": 11', '"id": 1'), "id 1 is used twice"),
        ("a.xml", voc(BOXES)[:-5], "cannot be read as XML.*line 1"),
        ("a.xml", voc(BOXES).replace("<xmax>16</xmax>", ""), "object 2, <xmax>: a number is missing"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><annotation>&b;</annotation>', "DOCTYPE"),
        ("a.txt", "0 .5 .5 .1 .1\n0 .5 .5 .1\n", "line 2: a box is five numbers"),
        ("a.txt", "0 32 24 10 10", "line 1: .*not pixels"),
        ("a.txt", "3 .5 .5 .1 .1", "line 1: there is no class 3"),
        ("data.yaml", "names:\n\t- a", "line 2: this is not valid YAML"),
        ("data.yaml", "nc: 2\n" + YAML, "nc is 2, but there are 3 names"),
        ("data.yaml", "names: [[a]]", "names must be a list"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_name_the_file_the_place_and_the_cause(make, name, content, message):
    with pytest.raises(VitrailError, match=f"{name}.*{message}"):
        read_dataset(make("a.jpg", **{"a.txt": yolo(BOXES), "data.yaml": YAML, name: content}))


def test_coco_equals_pycocotools():
    from pycocotools.coco import COCO

    root = public_data("coco-val50")
    reference, dataset = COCO(root / "annotations.json"), read_dataset(root)
    assert len(dataset.train) == len(reference.imgs)
    for sample in dataset.train:
        expected = reference.imgToAnns[int(sample.path.stem)]
        boxes, names = sample.boxes, [reference.cats[entry["category_id"]]["name"] for entry in expected]
        assert [dataset.labels[index] for index in boxes.classes] == names
        assert boxes.crowd.tolist() == [entry["iscrowd"] for entry in expected]
        assert np.allclose(boxes.area, [entry["area"] for entry in expected])
        xywh = np.hstack([boxes.xyxy[:, :2], boxes.xyxy[:, 2:] - boxes.xyxy[:, :2]])
        assert np.allclose(xywh.ravel(), np.ravel([entry["bbox"] for entry in expected]), atol=0.02)


SITES = "train: siteA/images\nval: siteB/images\n" + YAML


@pytest.mark.parametrize(
    ("yaml_file", "text", "given"),
    [
        ("zoo/data.yaml", SITES, "zoo"),
        ("zoo/data.yaml", "path: ../datasets/zoo\n" + SITES, "zoo"),
        ("data.yaml", "path: zoo\n" + SITES, "."),
        ("configs/zoo.yaml", "path: {root}/zoo\n" + SITES, "configs/zoo.yaml"),
        ("configs/data.yaml", "path: ../zoo\n" + SITES, "configs"),
        ("configs/zoo.yaml", "path: ../zoo\n" + SITES, "."),
        ("configs/zoo.yaml", "train: ../zoo/siteA/images\nval: [{root}/zoo/siteB]\ntest:\n" + YAML, "configs/zoo.yaml"),
        ("configs/zoo.yaml", "path: ../zoo\ntrain: a.txt\nval: b.txt\n" + YAML, "configs/zoo.yaml"),
    ],
)
def test_the_yaml_file_says_which_images_belong(make, yaml_file, text, given):
    names = ["siteA/images/1", "siteA/images/2", "siteB/images/1", "spare/images/1"]
    files = {f"zoo/{name.replace('images', 'labels')}.txt": yolo(BOXES) for name in names}
    files |= {"zoo/a.txt": "./siteA/images/1.jpg\n./siteA/images/2.jpg", "zoo/b.txt": "siteB/images/1.jpg"}
    root = make(*(f"zoo/{name}.jpg" for name in names), **files)
    dataset = read_dataset(make(**{yaml_file: text.format(root=root)}) / given)
    found = [[sample.path.resolve() for sample in part] for part in (dataset.train, dataset.val)]
    assert found == [[root / f"zoo/{name}.jpg" for name in some] for some in (names[:2], names[2:3])]
    assert listed(dataset, dataset.val[0]) == BOXES


def test_a_yaml_file_whose_images_are_missing_says_where_it_looked(make):
    with pytest.raises(VitrailError, match="images are not at site"):
        read_dataset(make(**{"data.yaml": SITES}) / "data.yaml")


@pytest.mark.parametrize(
    "table",
    [
        'image_id,width,height,bbox,source\na,64,48,"[8.0, 6.0, 32.0, 24.0]",farm\nb,64,48,,farm',
        "image;x;y;w;h\na.jpg;8,0;6;32;24\nb.jpg;;;;",
        "ImageID,XMin,XMax,YMin,YMax\na,0.125,0.625,0.125,0.625\nb,,,,",
    ],
)
def test_boxes_in_a_table(make, table):
    dataset = read_dataset(make("train/a.jpg", "train/b.jpg", **{"train.csv": table}))
    assert [sample.boxes.xyxy.tolist() for sample in dataset.train] == [[[8, 6, 40, 30]], []]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_coco_masks_equal_pycocotools():
    from pycocotools.coco import COCO

    root = public_data("coco-val50")
    reference = COCO(root / "annotations.json")
    dataset = read_dataset(root, "segment")
    for sample in dataset.train:
        mask = dataset.read_mask(sample)
        expected = np.zeros_like(mask)
        for entry in reference.imgToAnns[int(sample.path.stem)]:
            expected[reference.annToMask(entry) > 0] = dataset.labels.index(
                reference.cats[entry["category_id"]]["name"]
            )
        assert (mask == expected).mean() > 0.999


@pytest.mark.parametrize("counts", [[96, 96, 2880], "P3P3Pj2"])
def test_coco_run_lengths_are_masks(make, counts):
    document = coco({"a.jpg": BOXES[:1]}, segmentation={"size": [48, 64], "counts": counts})
    dataset = read_dataset(make("a.jpg", **{"annotations.json": document}), "segment")
    assert dataset.read_mask(dataset.train[0]).sum(0).tolist() == [0, 0, 48, 48] + [0] * 60
