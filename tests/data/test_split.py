import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageEnhance
from support import noise_image, public_data

from vitrail.data import neighbours
from vitrail.data.copies import Copies, find_copies, with_similar_vectors
from vitrail.data.dataset import Dataset, Sample
from vitrail.data.split import split


def scene(seed):
    return Image.fromarray(noise_image(15, 20, seed)).resize((200, 150))


def noisy(image, seed, deviation=8):
    pixels = np.random.default_rng(seed).normal(np.asarray(image), deviation)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def groups_of(folder, pictures):
    """The group of each (label, image)."""
    samples = [Sample(folder / f"{number}.png", (label,)) for number, (label, _) in enumerate(pictures)]
    for sample, (_, image) in zip(samples, pictures, strict=True):
        image.save(sample.path, compress_level=1)
    groups = find_copies(samples).groups
    return [groups[sample.path] for sample in samples]


@given(st.lists(st.tuples(st.sets(st.integers(0, 5), max_size=3), st.integers(0, 30)), min_size=1), st.integers(0, 9))
def test_a_split_loses_nothing_parts_no_group_and_keeps_every_class_in_train(images, seed):
    samples = tuple(Sample(Path(f"{number}.jpg"), tuple(classes)) for number, (classes, _) in enumerate(images))
    groups = {sample.path: group for sample, (_, group) in zip(samples, images, strict=True)}
    learnt = [sample.path for sample in samples[::4]]
    divided = split(Dataset("classify", train=samples), groups, seed, learnt=learnt)
    train, val = divided.train, divided.val
    assert Counter(train + val) == Counter(samples)
    assert not {groups[sample.path] for sample in train} & {groups[sample.path] for sample in val}
    assert {sample.path for sample in train} >= set(learnt)
    assert {index for sample in train for index in sample.classes} == set().union(*(each for each, _ in images))


def test_a_split_is_stratified():
    classes = [0] * 200 + [1] * 20 + [2] * 2 + [3]
    dataset = Dataset("classify", train=tuple(Sample(Path(f"{i}.jpg"), (c,)) for i, c in enumerate(classes)))
    groups = {sample.path: number for number, sample in enumerate(dataset.train)}
    result = split(dataset, groups, 0)
    assert [sample.classes[0] for sample in result.val] == [0] * 30 + [1] * 3 + [2]
    assert result.val != split(dataset, groups, 1).val
    assert split(result, groups, 1) == result


@pytest.mark.parametrize("copy", ["bytes", "metadata", "format"])
def test_the_same_pixels_are_one_picture_whatever_their_labels(tmp_path, copy):
    samples = []
    for index in range(12):
        path, twin = tmp_path / f"{index}.jpg", tmp_path / f"twin{index}.{'png' if copy == 'format' else 'jpg'}"
        Image.fromarray(noise_image(seed=index)).save(path)
        if copy == "bytes":
            shutil.copy(path, twin)
        elif copy == "metadata":
            twin.write_bytes(path.read_bytes()[:2] + b"\xff\xfe\x00\x06note" + path.read_bytes()[2:])
        else:
            Image.open(path).save(twin)
        samples += [Sample(path, (0,)), Sample(twin, (1,))]
    groups = list(find_copies(samples).groups.values())
    assert groups[::2] == groups[1::2] and len(set(groups)) == 12


CHANGES = {
    "smaller": lambda image: image.resize((120, 90)),
    "tiny": lambda image: image.resize((60, 45)),
    "larger": lambda image: image.resize((900, 675)),
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "mirrored": lambda image: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    "noisy": lambda image: noisy(image, 0, 20),
    "darker": lambda image: ImageEnhance.Brightness(image).enhance(0.6),
    "cropped": lambda image: image.crop((6, 2, 198, 144)),
    "tilted": lambda image: image.rotate(2, Image.Resampling.BILINEAR),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_picture_is_a_near_copy(tmp_path, change):
    pairs = [(seed % 2, image) for seed in range(12) for image in (scene(seed), CHANGES[change](scene(seed)))]
    groups = groups_of(tmp_path, pairs)
    assert groups[::2] == groups[1::2] and len(set(groups)) == 12


def test_each_panning_video_is_one_picture_also_in_a_forest_of_small_leaves(tmp_path, monkeypatch):
    monkeypatch.setattr(neighbours, "_LEAF", 60)
    frames = [(seed % 3, scene(seed).crop((3 * x, 0, 3 * x + 110, 110))) for seed in range(8) for x in range(30)]
    groups = np.reshape(groups_of(tmp_path, frames), (8, 30))
    assert (groups == groups[:, :1]).all() and len(set(groups[:, 0])) == 8


def test_one_video_a_class_is_one_picture_a_class(tmp_path):
    assert len(set(groups_of(tmp_path, [(n % 2, noisy(scene(n % 2), n)) for n in range(40)]))) == 2


@pytest.mark.parametrize("radius", [0, 3, 12, 30])
@pytest.mark.parametrize("defective", [0, 3, 30, 60])
def test_pictures_from_a_fixed_camera_stay_apart(tmp_path, radius, defective):
    random, pictures = np.random.default_rng(0), []
    for number in range(60):
        image = scene(0)
        if number < defective:
            ImageDraw.Draw(image).circle(random.uniform(20, 130, 2).tolist(), radius, fill="black")
        pictures.append((int(number < defective), noisy(image, number, 3)))
    assert len(set(groups_of(tmp_path, pictures))) >= 50


def test_the_exposures_of_a_tile_are_one_picture_and_tiles_stay_apart():
    paths = sorted((public_data("tiles") / "test").rglob("*.jpg"))
    groups = find_copies([Sample(path, (len(path.parent.name),)) for path in paths]).groups
    sizes = Counter(groups.values())
    assert 100 < len(sizes) < len(paths) / 2 and max(sizes.values()) <= 8


def test_vectors_join_tight_clusters_but_not_whole_classes():
    random = np.random.default_rng(0)
    samples = [Sample(Path(f"{number}.jpg"), (number // 3 % 2,)) for number in range(60)]
    apart = Copies({sample.path: number for number, sample in enumerate(samples)}, {})
    for centres, expected in [(np.arange(60) // 3, 20), (np.arange(60) // 3 % 2, 60)]:
        vectors = random.normal(size=(20, 256))[centres] + 0.2 * random.normal(size=(60, 256))
        joined = with_similar_vectors(apart, dict(zip(samples, vectors, strict=True)))
        assert len(set(joined.groups.values())) == expected
