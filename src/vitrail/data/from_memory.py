"""Images and labels that a program holds, as a data set.

The images become temporary files. Training then finds copies, holds images out and records them as it does for a
folder, and its worker processes need no copy of the data.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.decode import open_image
from vitrail.data.deep import unread_stream
from vitrail.data.labels import natural_order, tidy
from vitrail.data.memory import BYTES, as_array, contents, is_array, is_open_file
from vitrail.errors import UsageError


@contextmanager
def dataset_in_memory(images: Iterable[Any], labels: Iterable[Any]) -> Iterator[Dataset]:
    """`labels` has a name or a whole number for each image, or a list of them where an image may have several."""
    if is_array(labels) and np.ndim(labels) != 1:  # type: ignore[arg-type]
        raise UsageError("the labels are a table: give one label for each image, or a list of its labels")
    given = [_plain(label) for label in labels]
    multi_label = any(isinstance(label, list | tuple | set) for label in given)
    names = [label_names(label if isinstance(label, list | tuple | set) else [label]) for label in given]
    classes = tuple(sorted({name for each in names for name in each}, key=natural_order))
    index_of = {name: index for index, name in enumerate(classes)}
    with TemporaryDirectory(prefix="vitrail-") as folder:
        paths = [_as_file(image, Path(folder, f"image-{number}")) for number, image in enumerate(images)]
        if len(paths) != len(names) or not classes:
            raise UsageError(f"there are {len(paths)} images and {len(names)} labels: give a label for each image")
        samples = []
        for path, each in zip(paths, names, strict=True):
            samples.append(Sample(path, tuple(sorted({index_of[name] for name in each}))))
        if not multi_label:
            samples.sort(key=lambda sample: sample.classes)  # the order of class folders, which the split depends on
        yield Dataset("classify", classes, tuple(samples), multi_label=multi_label)


def label_names(labels: Iterable[Any]) -> list[str]:
    """Names and whole numbers, also from NumPy or PyTorch, as text."""
    names = []
    for label in map(_plain, labels):
        if isinstance(label, float) and label.is_integer():
            label = int(label)
        if not isinstance(label, str | int) or not tidy(str(label)):
            raise UsageError(f"a label is a name or a whole number, not {label!r:.40}")
        names.append(tidy(str(label)))
    return names


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _as_file(image: Any, path: Path) -> Path:
    """The image's own file, or else a new one at `path` that loses nothing of it."""
    if isinstance(image, str | os.PathLike):
        return Path(image)
    if isinstance(image, Image.Image) and (stream := unread_stream(image)):
        image = contents(stream)
    elif isinstance(image, Image.Image):
        image = np.asarray(image if image.mode.startswith(("I", "F")) else open_image(image).image)
    if is_array(image):
        path = path.with_suffix(".npy")
        np.save(path, as_array(image), allow_pickle=False)
    elif isinstance(image, BYTES) or is_open_file(image):
        path.write_bytes(image if isinstance(image, BYTES) else contents(image))
    else:
        kind = type(image).__name__
        raise UsageError(
            f"{path.name} is a {kind}: give a path, bytes, an open file, a PIL image, an array or a tensor"
        )
    return path
