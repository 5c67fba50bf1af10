"""One data set, written in every layout and with clutter, is always read as the same data set."""

import io
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support import noise_image

from vitrail.data.read import read_dataset

HEIGHT = 24
WIDTH = 32
COLOURS = [(0, 0, 0), (40, 120, 30), (170, 110, 30), (9, 9, 250)]
CLUTTER = {
    "README.txt": "Collected in 2024.\n0 1 2 3 4\n",
    "LICENSE": "CC BY 4.0",
    ".DS_Store": "",
    "Thumbs.db": "",
    "__MACOSX/train/._a.jpg": "",
    "scripts/train.py": "import this",
    "sample_submission.csv": "id,label\np0,0\n",
    "info.json": '{"year": 2024}',
    "environment.yml": "name: vision\ndependencies: [numpy]",
    "runs/results.csv": "epoch,loss\n1,0.5\n2,0.4",
}


class Item(NamedTuple):
    stem: str
    part: str
    index: int  # of its class, from 0
    name: str
    box: tuple[int, int, int, int]

    @property
    def filled(self):
        left, top, right, bottom = self.box
        mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        mask[top:bottom, left:right] = 1
        return mask

    @property
    def points(self):
        left, top, right, bottom = self.box
        return [[left, top], [right, top], [right, bottom], [left, bottom]]


def encoded(pixels, kind="PNG", palette=None):
    image = Image.fromarray(pixels)
    if palette:
        image.putpalette(np.ravel(palette).tolist())
    image.save(stream := io.BytesIO(), kind)
    return stream.getvalue()


PHOTO = encoded(noise_image(HEIGHT, WIDTH), "JPEG")


def rows(*lines):
    return "".join(f"{line}\n" for line in lines)


def by_part(items):
    return {part: [item for item in items if item.part == part] for part in dict.fromkeys(item.part for item in items)}


def class_folders(items, names):
    return {f"{i.part}/{i.name}/{i.stem}.jpg": PHOTO for i in items}


def doubled_folders(items, names):
    return {f"x_{i.part}/x_{i.part}/{i.name}/{i.stem}.jpg": PHOTO for i in items}


def lists(items, names):
    files = {f"meta/{part}.txt": rows(*(f"{i.name}/{i.stem}" for i in some)) for part, some in by_part(items).items()}
    return files | {f"images/{i.name}/{i.stem}.jpg": PHOTO for i in items}


def split_column(items, names):
    table = rows("image;split;class", *(f"{i.stem}.jpg;{i.part};{i.name}" for i in items))
    return {"sheet 1.csv": table} | {f"photos/{i.stem}.jpg": PHOTO for i in items}


def table_a_part(items, names):
    files = {
        f"{part}.csv": rows("id,kind", *(f"{i.stem},{i.name}" for i in some)) for part, some in by_part(items).items()
    }
    return files | {f"{i.part}_images/{i.stem}.jpg": PHOTO for i in items}


def one_hot(items, names):
    files = {f"{i.part}/{i.stem}.jpg": PHOTO for i in items}
    for part, some in by_part(items).items():
        ticks = [", ".join([f"{i.stem}.jpg", *(str(int(name == i.name)) for name in names)]) for i in some]
        files[f"{part}/_classes.csv"] = rows(", ".join(["filename", *names]), *ticks)
    return files


def coco(items, names):
    files = {f"{i.part}2017/{i.stem}.jpg": PHOTO for i in items}
    for part, some in by_part(items).items():
        document = {"categories": [{"id": n + 1, "name": name} for n, name in enumerate(names)]}
        document["images"] = [{"id": n, "file_name": f"{i.stem}.jpg"} for n, i in enumerate(some)]
        document["annotations"] = [
            {
                "image_id": n,
                "category_id": i.index + 1,
                "bbox": [i.box[0], i.box[1], i.box[2] - i.box[0], i.box[3] - i.box[1]],
                "segmentation": [np.ravel(i.points).tolist()],
            }
            for n, i in enumerate(some)
        ]
        files[f"annotations/instances_{part}2017.json"] = json.dumps(document)
    return files


def voc(items, names):
    files = {f"ImageSets/Main/{part}.txt": rows(*(i.stem for i in some)) for part, some in by_part(items).items()}
    for i in items:
        box = "".join(f"<{tag}>{x}</{tag}>" for tag, x in zip(("xmin", "ymin", "xmax", "ymax"), i.box, strict=True))
        xml = f"<annotation><object><name>{i.name}</name><bndbox>{box}</bndbox></object></annotation>"
        files |= {f"JPEGImages/{i.stem}.jpg": PHOTO, f"Annotations/{i.stem}.xml": xml}
    return files


def yolo(items, names):
    sites = {"train": "north", "val": "south", "test": "east"}
    paths = [f"{part}: {sites[part]}/images" for part in by_part(items)]
    files = {"data.yaml": rows("path: /content/gone", *paths, f"names: {json.dumps(names)}")}
    for i in items:
        outline = " ".join(map(str, (np.array(i.points) / (WIDTH, HEIGHT)).ravel()))
        files |= {
            f"{sites[i.part]}/images/{i.stem}.jpg": PHOTO,
            f"{sites[i.part]}/labels/{i.stem}.txt": f"{i.index} {outline}",
        }
    return files


def box_table(items, names):
    files = {f"{i.part}/{i.stem}.jpg": PHOTO for i in items}
    for part, some in by_part(items).items():
        boxes = [",".join(map(str, (f"{i.stem}.jpg", WIDTH, HEIGHT, i.name, *i.box))) for i in some]
        files[f"{part}/_annotations.csv"] = rows("filename,width,height,class,xmin,ymin,xmax,ymax", *boxes)
    return files


def retinanet(items, names):
    files = {f"{i.part}/{i.stem}.jpg": PHOTO for i in items}
    for part, some in by_part(items).items():
        files[f"{part}/_annotations.csv"] = rows(*(",".join(map(str, (f"{i.stem}.jpg", *i.box, i.name))) for i in some))
    return files


def labelme(kind):
    def write(items, names):
        files = {f"{i.part}/{i.stem}.jpg": PHOTO for i in items}
        for i in items:
            points = i.points if kind == "polygon" else [i.points[2], i.points[0]]
            document = {"shapes": [{"label": i.name, "points": points, "shape_type": kind}], "imageData": None}
            files[f"{i.part}/{i.stem}.json"] = json.dumps(document | {"imageHeight": HEIGHT, "imageWidth": WIDTH})
        return files

    return write


def cvat(kind):
    def write(items, names):
        images = []
        for i in items:
            place = {
                "box": 'xtl="{}" ytl="{}" xbr="{}" ybr="{}"'.format(*i.box),
                "polygon": 'points="{}"'.format(";".join(f"{x},{y}" for x, y in i.points)),
                "tag": "",
            }[kind]
            shape = f'<{kind} label="{i.name}" {place}/>'
            images.append(
                f'<image name="{i.stem}.jpg" subset="{i.part.title()}" width="32" height="24">{shape}</image>'
            )
        files = {"annotations.xml": f"<annotations><version>1.1</version>{''.join(images)}</annotations>"}
        return files | {f"images/{i.stem}.jpg": PHOTO for i in items}

    return write


def label_studio(kind):
    def write(items, names):
        tasks = []
        for i in items:
            points = np.array(i.points) * 100 / (WIDTH, HEIGHT)
            value = dict(zip(("x", "y", "width", "height"), [*points[0], *(points[2] - points[0])], strict=True))
            result = {"type": kind, "value": value | {"points": points.tolist(), kind: [i.name]}}
            tasks.append(
                {"annotations": [{"result": [result]}], "data": {"image": f"/data/upload/3/0a1b2c3d-{i.stem}.jpg"}}
            )
        return {"project-3.json": json.dumps(tasks)} | {f"{i.part}/{i.stem}.jpg": PHOTO for i in items}

    return write


def masks(photo, mask, pixels, names_file, line, header=""):
    def write(items, names):
        listed = [line(index, name) for index, name in enumerate(["background", *names])]
        files = {names_file: rows(header, *listed).lstrip()}
        for i in items:
            files |= {photo.format(i=i): PHOTO, mask.format(i=i): pixels(i.filled * (i.index + 1))}
        return files

    return write


def in_colour(values):
    return encoded(np.array(COLOURS, np.uint8)[values])


def with_own_palette(values):
    held, indices = np.unique(values, return_inverse=True)
    return encoded(indices.astype(np.uint8), palette=np.array(COLOURS)[held].tolist())


def rgb(index, separator=","):
    return separator.join(map(str, COLOURS[index]))


MASK_LAYOUTS = {
    "indices": masks(
        "{i.part}/images/{i.stem}.jpg", "{i.part}/masks/{i.stem}.png", encoded, "classes.txt", lambda _, name: name
    ),
    "beside": masks(
        "{i.part}/{i.stem}.jpg",
        "{i.part}/{i.stem}_mask.png",
        encoded,
        "train/_classes.csv",
        "{}, {}".format,
        "Pixel Value, Class",
    ),
    "same name": masks(
        "{i.part}/{i.stem}.jpg", "{i.part}/{i.stem}.png", encoded, "class_names.txt", lambda _, name: name
    ),
    "prefixes": masks(
        "{i.part}/img_{i.stem}.jpg",
        "{i.part}/mask_{i.stem}.bmp",
        lambda values: encoded(values, "BMP"),
        "classes.txt",
        "{} {}".format,
    ),
    "grey levels": masks(
        "scans/{i.part}/{i.stem}.jpg",
        "drawn/{i.part}/{i.stem}.tif",
        lambda values: encoded(85 * values, "TIFF"),
        "classes.txt",
        lambda index, name: f"{85 * index} {name}",
    ),
    "from 1": masks(
        "{i.part}/{i.stem}.jpg",
        "{i.part}annot/{i.stem}.png",
        lambda values: encoded(values + 1),
        "classes.txt",
        lambda _, name: name,
    ),
    "label map": masks(
        "JPEGImages/{i.part}/{i.stem}.jpg",
        "SegmentationClass/{i.part}/{i.stem}.png",
        in_colour,
        "labelmap.txt",
        lambda index, name: f"{name}:{rgb(index)}::",
        "# label:color_rgb:parts:actions",
    ),
    "class_dict": masks(
        "{i.part}/{i.stem}.jpg",
        "{i.part}_labels/{i.stem}_L.png",
        in_colour,
        "class_dict.csv",
        lambda index, name: f"{name},{rgb(index, ', ')}",
        "name,r,g,b",
    ),
    "palettes": masks(
        "{i.part}/{i.stem}_sat.jpg",
        "{i.part}/{i.stem}_mask.png",
        with_own_palette,
        "label_colors.txt",
        lambda index, name: f"{rgb(index, ' ')} {name}",
    ),
}
LAYOUTS = [
    *(
        ("classify", None, write)
        for write in (class_folders, doubled_folders, lists, split_column, table_a_part, one_hot)
    ),
    *(("classify", None, write) for write in (cvat("tag"), label_studio("choices"))),
    *(("detect", None, write) for write in (coco, voc, yolo, box_table, retinanet)),
    *(("detect", None, write) for write in (labelme("rectangle"), cvat("box"), label_studio("rectanglelabels"))),
    *(("segment", None, write) for write in (labelme("polygon"), cvat("polygon"), label_studio("polygonlabels"))),
    *(("segment", None, write) for write in MASK_LAYOUTS.values()),
    ("segment", "segment", coco),
    ("segment", "segment", yolo),
    ("detect", "detect", labelme("polygon")),
]

box = st.tuples(st.integers(0, 10), st.integers(0, 8), st.integers(16, WIDTH - 1), st.integers(12, HEIGHT))


@st.composite
def data_sets(draw):
    words = st.sampled_from(["cat", "train", "test tube", "mask", "Été", "golden retriever", "no", "x-ray", "label"])
    names = draw(st.lists(words, min_size=2, max_size=3, unique=True))
    indices = st.integers(0, len(names) - 1)
    placed = [("train", index) for index in range(len(names))]
    placed += draw(st.lists(st.tuples(st.sampled_from(["train", "val", "test"]), indices), min_size=1, max_size=4))
    return [Item(f"p{n}", part, index, names[index], draw(box)) for n, (part, index) in enumerate(placed)], names


@pytest.mark.parametrize(("task", "option", "write"), LAYOUTS, ids=lambda value: getattr(value, "__qualname__", value))
@settings(max_examples=5, deadline=None, derandomize=True)
@given(data_sets(), st.sets(st.sampled_from(sorted(CLUTTER))), st.sampled_from(["", "archive/", "Mask Data v2/"]))
def test_every_layout_gives_the_same_data_set(task, option, write, data, clutter, wrapper):
    items, names = data
    with tempfile.TemporaryDirectory() as root:
        for name, content in (write(items, names) | {name: CLUTTER[name] for name in clutter}).items():
            path = Path(root, wrapper + name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        dataset = read_dataset(root, option)

        assert (dataset.task, dataset.multi_label) == (task, False)
        assert set(dataset.labels) == {*names, *["background"] * (task == "segment")}
        assert len(dataset.train + dataset.val + dataset.test) == len(items)
        for item in items:
            (sample,) = (sample for sample in getattr(dataset, item.part) if item.stem in sample.path.name)
            index = dataset.labels.index(item.name)
            if task == "segment":
                assert np.array_equal(dataset.read_mask(sample), item.filled * index)
            else:
                assert sample.classes == (index,)
            if task == "detect":
                assert np.allclose(sample.boxes.xyxy, [item.box], atol=1e-3)
