import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vitrail.data.layouts import text as text_files
from vitrail.data.read import read_dataset
from vitrail.errors import UsageError, VitrailError

IMAGES = ("pets/a.jpg", "b.jpg", "image.png")


def labelled(root):
    dataset = read_dataset(root)
    return [" ".join(dataset.labels[index] for index in sample.classes) for sample in dataset.train]


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffMy pets;\r\n;\r\nFile;Label\r\npets\\a.jpg;cat\r\n\r\nb.jpg;dog\r\nimage.png;cat\r\n;\r\n",
        "sep=,\nImages,2024\nlabel,notes,image\ncat,x,pets/a.jpg\ndog,y,b.jpg\ncat,z,image.png",
        "pets/a.jpg\tcat\rb.jpg\tdog\rimage.png\tcat",
        ",id,Class\n0,a,cat\n1,b,dog\n2,image,cat\n",
        'Datei, Tier\n"./PETS/A.JPG" , "cat" \n b.jpg , dog\nimage.png,Cat\n',
        "file,label\nC:\\Users\\me\\pets\\a.jpg,cat\n/home/me/b.jpg,dog\nfile,label\n# end\nimage.png,cat\nb.jpg,dog",
        "file,cat,dog,note\na.jpg,1,0,dark\nb.jpg,0.0,1.0,\nimage.png,TRUE,FALSE,\n",
        "file,label,,\na.jpg,cat,,\nb.jpg,dog,,\nimage.png,\x1b[32mcat\x1b[0m,,\n",
    ],
)
def test_tables_as_people_save_them(make, table):
    root = make(*IMAGES, **{"Labels.CSV": table})
    assert labelled(root) == ["cat", "dog", "cat"]
    assert not read_dataset(root).multi_label


@pytest.mark.parametrize(
    "table",
    [
        "file,label\na.jpg,cat\na.jpg,dog\nb.jpg,dog\nimage.png,\n",
        "a.jpg,cat;dog\nb.jpg,dog\nimage.png,\n",
        "file;tags\na.jpg;cat | dog\nb.jpg;dog\nimage.png;\n",
        "file,label\na.jpg,\"['cat', 'dog']\"\nb.jpg,['dog']\nimage.png,[]\n",
        "file,dog,cat\na.jpg,1,1\nb.jpg,1,0\nimage.png,0,0\n",
    ],
)
def test_multi_label(make, table):
    root = make(*IMAGES, **{"labels.csv": table})
    assert labelled(root) == ["cat dog", "dog", ""]
    assert read_dataset(root).multi_label


def test_commas_join_labels_only_where_the_pieces_are_labels(make):
    table = 'a.jpg,"cat, dog"\nb.jpg,dog\nimage.png,{}\n'
    assert labelled(make(*IMAGES, **{"labels.csv": table.format("cat")})) == ["cat dog", "dog", "cat"]
    assert labelled(make(**{"labels.csv": table.format("emu")})) == ["cat, dog", "dog", "emu"]


def test_indices_with_numbered_images(make):
    root = make("0.jpg", "1.jpg", "2.jpg", **{"labels.csv": ",id,label\n0,2,3.0\n1,0,10\n2,1,3\n"})
    dataset = read_dataset(root)
    assert dataset.labels == ("3", "10")
    samples = dataset.relabelled(["crane"] * 11).train
    assert [(sample.path.stem, *sample.classes) for sample in samples] == [("2", 3), ("0", 10), ("1", 3)]


@pytest.mark.parametrize(
    "tables",
    [
        {"train/labels.csv": "1.jpg,cat\n2.jpg,dog\n", "val/labels.csv": "1.jpg,dog\n2.jpg,cat\n"},
        {"labels.csv": "train/1.jpg,cat\ntrain/2.jpg,dog\nval/1.jpg,dog\n"},
        {"labels.csv": "file,label,split\n1.jpg,cat,train\n2.jpg,dog,train\n1.jpg,dog,valid\n"},
    ],
)
def test_parts(make, tables):
    root = make("train/1.jpg", "train/2.jpg", "val/1.jpg", **tables)
    dataset = read_dataset(root)
    assert [sample.classes for sample in dataset.train] == [(0,), (1,)]
    assert [(sample.path, sample.classes) for sample in dataset.val] == [(root / "val/1.jpg", (1,))]


def test_a_missing_image_is_named_and_never_taken_for_another(make, caplog):
    root = make(*IMAGES, **{"labels.csv": "file,label\nwild/a.jpg,emu\nb.jpg,dog\nimage.png,\n"})
    assert labelled(root) == ["dog"]
    assert "line 2 (wild/a.jpg)" in caplog.text
    assert "label is empty" in caplog.text


def test_a_table_of_any_name_with_absolute_paths(make, monkeypatch):
    root = make("train/a.jpg", "val/b.jpg")
    make(**{"sheet.csv": f"{root}/train/a.jpg,cat\n{root}/val/b.jpg,cat\n"})
    monkeypatch.chdir(root.parent)
    dataset = read_dataset("data/sheet.csv")
    assert (len(dataset.train), len(dataset.val)) == (1, 1)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file,label\nb.jpg,cat,dog\n", "line 2: there are more cells"),
        ("file,label,\nb.jpg,cat,dog\n", "line 2: there are more cells"),
        ('file,label\nb.jpg,dog\nimage.png,"cat\npets/a.jpg,dog\n', "line 3: check the quotes"),
        ("file,label\nb.jpg,café\n".encode("cp1252"), "line 2: the text is not UTF-8"),
        ("file,label\na.jpg,cat\n", "line 2: a.jpg could be"),
        ("file,colour,animal\nb.jpg,red,cat\n", "name its column label"),
        ("file,label,notes\nb.jpg,,dark\n", "the column label is empty"),
        ("file,cat,dog\nb.jpg,1,0\nimage.png,0,1\npets/a.jpg,0,2\n", "line 4: dog must be 0 or 1"),
        ("file,label\nz.jpg,cat\n", r"no such image.*line 2 \(z.jpg\)"),
        ("", "no row"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(make, table, message):
    with pytest.raises(VitrailError, match=rf"labels\.csv.*{message}"):
        read_dataset(make(*IMAGES, "wild/a.jpg", **{"labels.csv": table}))


def test_a_table_past_the_limit_is_refused(make):
    root = make("a.jpg", **{"labels.csv": ""})
    with (root / "labels.csv").open("wb") as stream:
        stream.truncate(text_files.MAX_MEGABYTES[".csv"] * 10**6 + 1)
    with pytest.raises(VitrailError, match="larger than 500 MB"):
        read_dataset(root)


def test_labels_stay_text(make):
    assert labelled(make(*IMAGES, **{"labels.csv": "a.jpg,=1+1\nb.jpg,[bold]$x$\nimage.png,../up\n"})) == [
        "=1+1",
        "[bold]$x$",
        "../up",
    ]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text("ab ,;|\t\n\"'=#é猫", min_size=1).filter(str.strip), min_size=3, max_size=3),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from([1, -1]),
    st.booleans(),
)
def test_any_captions_come_back(make, captions, delimiter, quoting, order, header):
    rows = [("File", "Caption")] * header + list(zip(IMAGES, captions, strict=True))
    csv.writer(stream := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(row[::order] for row in rows)
    dataset = read_dataset(make(*IMAGES, **{"captions.csv": stream.getvalue()}))
    assert dataset.task == "match"
    assert [sample.caption for sample in dataset.train] == [" ".join(caption.split()) for caption in captions]


@pytest.mark.parametrize(
    ("heading", "cells", "labels"),
    [
        ("label", "rust,scab,rust scab", "rust|scab"),
        ("Target", "16 0,7,7 1", "0|1|7|16"),
        (
            "tags",
            "haze primary,clear primary,clear primary water,clear primary road,cloudy",
            "clear|cloudy|haze|primary|road|water",
        ),
        ("label", "dog,hot dog,golden retriever", "dog|golden retriever|hot dog"),
        ("labels", "bear,polar bear,brown bear", "bear|brown bear|polar bear"),
        (
            "labels",
            "ace of clubs,ace of hearts,two of clubs,two of hearts,joker",
            "ace of clubs|ace of hearts|joker|two of clubs|two of hearts",
        ),
        ("label", "red apple,red pepper,green apple,green pepper", "green apple|green pepper|red apple|red pepper"),
    ],
)
def test_spaces_join_labels_only_where_the_column_shows_it(make, heading, cells, labels):
    rows = {f"p{n}.jpg": cell for n, cell in enumerate(cells.split(","))}
    table = "\n".join(map(",".join, [("file", heading), *rows.items()]))
    dataset = read_dataset(make(*rows, **{"labels.csv": table}))
    assert ("|".join(dataset.labels), dataset.multi_label) == (labels, " " not in labels)


@pytest.mark.parametrize("values", [("0", "0.3333333333333333", "1"), ("0", "0,33", "1")])
def test_fractions_may_be_classes_or_measurements(make, values):
    root = make(*IMAGES, **{"labels.csv": "\n".join(map(";".join, zip(IMAGES, values, strict=True)))})
    with pytest.raises(UsageError, match="--task classify takes them as classes, and --task regress is not available"):
        read_dataset(root)
    assert read_dataset(root, "classify").labels == values


def test_a_table_named_train_labels_its_sibling_folder(make):
    tables = {
        "train.csv": "id_code,grade\n1,0\n2,2\n",
        "test.csv": "id_code\n1\n",
        "sample_submission.csv": "id_code,grade\n1,0\n",
    }
    root = make("train_images/1.png", "train_images/2.png", "test_images/1.png", **tables)
    dataset = read_dataset(root)
    assert (dataset.labels, dataset.test) == (("0", "2"), ())
    assert [sample.path for sample in dataset.train] == [root / "train_images/1.png", root / "train_images/2.png"]


def test_a_table_in_a_folder_of_its_own(make):
    root = make("photos/a.jpg", "photos/b.jpg", **{"meta/sheet.csv": "a.jpg,cat\nb.jpg,dog"})
    assert labelled(root) == labelled(root / "meta/sheet.csv") == ["cat", "dog"]


def test_lists_with_a_label_after_each_name(make):
    dataset = read_dataset(
        make("img/a.jpg", "img/b.jpg", "img/c.jpg", **{"train.txt": "a.jpg 0\nb.jpg 1", "val.txt": "c.jpg 1"})
    )
    assert [[sample.classes for sample in part] for part in (dataset.train, dataset.val)] == [[(0,), (1,)], [(1,)]]


def test_labels_that_look_misspelt_are_named(make, caplog):
    read_dataset(make(*IMAGES, **{"labels.csv": "a.jpg,cat\nb.jpg,cat.\nimage.png,dog\n"}))
    assert "'cat' and 'cat.'" in caplog.text
