"""Published data sets in miniature: their folders, file names and headings, with generated pictures and labels."""

import json

import numpy as np
import pytest

from vitrail.data.read import read_dataset
from vitrail.errors import VitrailError


def blob(value=255, background=0, left=8):
    mask = np.full((48, 64), background, np.uint8)
    mask[8:40, left : left + 24] = value
    return mask


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def reading(root, task=None):
    dataset = read_dataset(root, task)
    return dataset.task, " ".join(dataset.labels), len(dataset.train), len(dataset.val), len(dataset.test)


def test_tiny_imagenet(make):
    ids = ("n01443537", "n01629819")
    files = {f"train/{i}/{i}_boxes.txt": lines(*(f"{i}_{n}.JPEG\t0\t10\t63\t47" for n in range(3))) for i in ids}
    files["val/val_annotations.txt"] = lines(*(f"val_{n}.JPEG\t{ids[n % 2]}\t0\t32\t44\t42" for n in range(4)))
    files |= {"wnids.txt": lines(*ids), "words.txt": lines(f"{ids[0]}\tgoldfish", f"{ids[1]}\tfire salamander")}
    root = make(
        *(f"train/{i}/images/{i}_{n}.JPEG" for i in ids for n in range(3)),
        *(f"{part}/images/{part}_{n}.JPEG" for part in ("val", "test") for n in range(4)),
        **files,
    )
    assert reading(root) == ("classify", " ".join(ids), 6, 4, 0)
    assert [sample.classes for sample in read_dataset(root).val] == [(0,), (1,), (0,), (1,)]


def test_cub_200(make):
    birds = ("001.Black_footed_Albatross", "002.Laysan_Albatross")
    images = [f"{bird}/{bird[4:]}_000{n}_796111.jpg" for bird in birds for n in range(3)]
    numbers = range(1, 7)
    files = {
        "images.txt": lines(*(f"{n} {images[n - 1]}" for n in numbers)),
        "classes.txt": lines(f"1 {birds[0]}", f"2 {birds[1]}"),
        "image_class_labels.txt": lines(*(f"{n} {(n + 2) // 3}" for n in numbers)),
        "train_test_split.txt": lines(*(f"{n} {int(n % 3 > 0)}" for n in numbers)),
        "bounding_boxes.txt": lines(*(f"{n} 6.0 7.0 32.0 30.0" for n in numbers)),
        "README": "",
    }
    files = {f"CUB_200_2011/{name}": text for name, text in files.items()}
    root = make(*(f"CUB_200_2011/images/{image}" for image in images), **files)
    assert reading(root) == ("classify", " ".join(birds), 4, 0, 2)


def test_ade20k(make):
    names = [f"training/ADE_train_0000000{n}" for n in range(3)] + ["validation/ADE_val_00000001"]
    files = {f"annotations/{name}.png": blob(2 + n % 2, 1) * (blob(0, 1, 36)) for n, name in enumerate(names)}
    files["objectInfo150.txt"] = lines(
        "Idx\tRatio\tTrain\tVal\tName",
        "1\t0.1576\t11664\t1172\twall",
        "2\t0.1072\t6046\t612\tbuilding, edifice",
        "3\t0.0878\t8265\t796\tsky",
    )
    files["sceneCategories.txt"] = lines(*(f"{name.partition('/')[2]} airport_terminal" for name in names))
    root = make(*(f"images/{name}.jpg" for name in names), **files)
    assert reading(root) == ("segment", "0 1 2 3", 3, 1, 0)


def test_kvasir_seg(make):
    names = ("cju0qkwl35piu0993l0dewei2", "cju0qoxqj9q6s0835b43399p4", "cju0qx73cjw570799j4n5cjze")
    disc = 255 * (np.hypot(*np.ogrid[-24:24, -32:32]) < 15).astype(np.uint8)
    files = {f"Kvasir-SEG/masks/{name}.jpg": np.dstack([disc] * 3) for name in names}
    box = {"height": 48, "width": 64, "bbox": [{"label": "polyp", "xmin": 17, "ymin": 9, "xmax": 47, "ymax": 39}]}
    files["Kvasir-SEG/kavsir_bboxes.json"] = json.dumps(dict.fromkeys(names, box))
    root = make(*(f"Kvasir-SEG/images/{name}.jpg" for name in names), **files)
    assert reading(root) == ("segment", "background foreground", 3, 0, 0)


def test_ham10000(make):
    rows = [f"HAM_000011{n},ISIC_002741{n},{('bkl', 'nv', 'mel')[n % 3]},histo,80.0,male,scalp" for n in range(6)]
    root = make(
        *(f"HAM10000_images_part_{1 + n // 3}/ISIC_002741{n}.jpg" for n in range(6)),
        **{"HAM10000_metadata.csv": lines("lesion_id,image_id,dx,dx_type,age,sex,localization", *rows)},
        **{"hmnist_8_8_L.csv": lines("pixel0000,pixel0001,label", "172,182,2")},
    )
    assert reading(root) == ("classify", "bkl mel nv", 6, 0, 0)


def test_lgg_mri(make):
    patients = ("TCGA_CS_4941_19960909", "TCGA_DU_6404_19991206")
    slices = [f"kaggle_3m/{patient}/{patient}_{n}" for patient in patients for n in (1, 2, 11)]
    files = {f"{name}_mask.tif": blob(255 * (n % 2)) for n, name in enumerate(slices)}
    files["kaggle_3m/data.csv"] = lines("Patient,RNASeqCluster,death01", "TCGA_CS_4941,,1", "TCGA_DU_6404,1,0")
    assert reading(make(*(f"{name}.tif" for name in slices), **files)) == ("segment", "background foreground", 6, 0, 0)


def test_penn_fudan(make, caplog):
    """Its masks number the people in each picture."""
    names = [f"FudanPed0000{n}" for n in range(1, 9)]
    people = np.tile(np.arange(64, dtype=np.uint8) // 7, (48, 1))
    files = {f"PedMasks/{name}_mask.png": people * (people <= n) for n, name in enumerate(names, 1)}
    box = 'Bounding box for object 1 "PASpersonWalking" (Xmin, Ymin) - (Xmax, Ymax) : (8, 8) - (32, 40)'
    files |= {f"Annotation/{name}.txt": lines("# Compatible with PASCAL Annotation", box) for name in names}
    with pytest.raises(VitrailError, match="classes or the numbers of objects"):
        read_dataset(make(*(f"PNGImages/{name}.png" for name in names), **files))
    assert reading(make(**{"classes.txt": "person"})) == ("segment", "background person", 8, 0, 0)
    assert "Annotation/FudanPed00001.txt" in caplog.text


def test_gtsrb(make):
    header = "Width,Height,Roi.X1,Roi.Y1,Roi.X2,Roi.Y2,ClassId,Path"
    train = {f"Train/{c}/{c:05}_00000_{n:05}.png": c for c in (0, 1, 20) for n in range(3)}
    test = {f"Test/{n:05}.png": c for n, c in enumerate((20, 1, 0))}
    files = {
        name: lines(header, *(f"64,48,5,5,22,20,{c},{image}" for image, c in images.items()))
        for name, images in (("Train.csv", train), ("Test.csv", test))
    }
    files["Meta.csv"] = lines(
        "Path,ClassId,ShapeId,ColorId,SignId", *(f"Meta/{c}.png,{c},1,0,3.29" for c in (0, 1, 20))
    )
    root = make(*train, *test, "Meta/0.png", "Meta/1.png", "Meta/20.png", **files)
    assert reading(root) == ("classify", "0 1 20", 9, 0, 3)


def test_drive(make):
    """It has vessels and the camera's field of view, both as masks."""
    files = {f"training/1st_manual/{n}_manual1.gif": blob() for n in (21, 22)}
    files |= {f"training/mask/{n}_training_mask.gif": blob(left=20) for n in (21, 22)}
    files |= {"test/mask/01_test_mask.gif": blob(left=20)}
    root = make(
        "training/images/21_training.tif", "training/images/22_training.tif", "test/images/01_test.tif", **files
    )
    with pytest.raises(VitrailError, match=r"could be .*1st_manual.* or .*training_mask"):
        read_dataset(root)


def test_oxford_pets(make):
    names = [f"{breed}_{n}" for breed in ("Abyssinian", "beagle") for n in range(1, 5)]
    rows = [f"{name} {1 + n // 4} {1 + n // 4} 1" for n, name in enumerate(names)]
    trimap = blob(3, 2)
    trimap[12:36, 12:28] = 1
    head = (
        "<object><name>cat</name><bndbox><xmin>8</xmin><ymin>8</ymin><xmax>20</xmax><ymax>20</ymax></bndbox></object>"
    )
    files = {f"annotations/trimaps/{name}.png": trimap for name in names}
    files |= {f"annotations/xmls/{name}.xml": f"<annotation>{head}</annotation>" for name in names[::2]}
    files["annotations/list.txt"] = lines("#Image CLASS-ID SPECIES BREED ID", "#ID: 1:37 Class ids", *rows)
    files |= {"annotations/trainval.txt": lines(*rows[::2]), "annotations/test.txt": lines(*rows[1::2])}
    root = make(*(f"images/{name}.jpg" for name in names), **files)
    assert reading(root, "segment") == ("segment", "1 2 3", 4, 0, 4)
    assert reading(root, "classify") == ("classify", "1 2", 4, 0, 4)
    assert reading(root, "detect") == ("detect", "cat", 4, 0, 0)
    with pytest.raises(VitrailError, match=r"--task classify.*--task segment"):
        read_dataset(root)


def test_cityscapes(make):
    frames = [
        "train/aachen/aachen_000000_000019",
        "train/bochum/bochum_000000_000313",
        "val/lindau/lindau_000000_000019",
    ]
    files = {}
    for frame in frames:
        files[f"gtFine/{frame}_gtFine_labelIds.png"] = blob(26, 7)
        files[f"gtFine/{frame}_gtFine_instanceIds.png"] = np.where(blob(), 26000, 7).astype(np.uint16)
        files[f"gtFine/{frame}_gtFine_color.png"] = np.dstack([blob(0, 128), blob(0, 64), blob(142, 128)])
        files[f"gtFine/{frame}_gtFine_polygons.json"] = '{"imgHeight": 48, "imgWidth": 64, "objects": []}'
    root = make(*(f"leftImg8bit/{frame}_leftImg8bit.png" for frame in frames), **files)
    assert reading(root) == ("segment", "7 26", 2, 1, 0)


def test_food_101(make):
    dishes = ("apple_pie", "baklava")
    parts = {"train": ("1005649", "1014775"), "test": ("1011328",)}
    files = {"meta/classes.txt": lines(*dishes), "meta/labels.txt": lines("Apple pie", "Baklava")}
    for part, numbers in parts.items():
        listed = {dish: [f"{dish}/{number}" for number in numbers] for dish in dishes}
        files[f"meta/{part}.txt"] = lines(*(name for names in listed.values() for name in names))
        files[f"meta/{part}.json"] = json.dumps(listed)
    root = make(*(f"images/{dish}/{n}.jpg" for dish in dishes for numbers in parts.values() for n in numbers), **files)
    assert reading(root) == ("classify", "apple_pie baklava", 4, 0, 2)
