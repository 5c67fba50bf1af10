"""Matching a data set's class names to a model's labels."""

import pytest
from timm.data import ImageNetInfo
from torchvision.datasets import Imagenette
from torchvision.models import ResNet18_Weights

from vitrail.data.labels import match_labels, match_positive_class
from vitrail.errors import VitrailError

IMAGENET = ResNet18_Weights.DEFAULT.meta["categories"]


def test_wordnet_ids_are_imagenet_classes_under_any_spelling_of_the_labels():
    info = ImageNetInfo()
    for labels in IMAGENET, info.label_descriptions(), info.label_names():
        assert match_labels(info.label_names(), labels) == list(range(1000))


def test_a_subset_of_wordnet_ids_keeps_its_classes():
    names = Imagenette._WNID_TO_CLASS
    assert [IMAGENET[index] for index in match_labels(list(names), IMAGENET)] == [each[0] for each in names.values()]
    assert match_labels(["n02085620-Chihuahua", "n00000001", "n014407640"], IMAGENET) == [151, None, None]


@pytest.mark.parametrize("labels", [sorted(IMAGENET), IMAGENET[1:], [str(index) for index in range(1000)]])
def test_wordnet_ids_mean_nothing_to_other_models(labels):
    assert match_labels(["n01440764"], labels) == [None]


@pytest.mark.parametrize(
    ("names", "label", "expected"),
    [
        (["Defect", "fine", "other"], "defect", [0, None, None]),
        (["0", "1"], "defect", [None, 0]),
        (["0", "1"], "0", [None, 0]),
    ],
)
def test_the_class_that_one_output_stands_for(names, label, expected):
    assert match_positive_class(names, label) == expected


def test_one_output_that_names_no_class_is_refused():
    with pytest.raises(VitrailError, match=r"one output, LABEL_0.*cat, dog"):
        match_positive_class(["cat", "dog"], "LABEL_0")
