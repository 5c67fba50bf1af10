"""Masks, each of which belongs to a photo."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.layouts.mask_classes import Survey, mask_classes, survey
from vitrail.data.layouts.mask_files import Masks, Series
from vitrail.data.layouts.names import names_files, read_names
from vitrail.data.layouts.reading import Evidence, Loaded, Notes, Reading
from vitrail.data.layouts.tree import Tree, folder_of, stem_of
from vitrail.data.prefetch import prefetch
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.progress import track

# Where a photo has several masks, these are passed over in turn.
_LESSER_MASKS = (
    re.compile("object|inst|panoptic|vis|viz|overlay|preview|edge|boundar"),
    re.compile("colou?r|rgb"),
    re.compile("2_?nd|trainids"),
)


def propose(tree: Tree, masks: Masks) -> Iterator[Reading]:
    """`tree` has only the photos."""
    if tree.chosen or not masks.files:
        return
    series = _class_masks(masks)
    pairs: dict[str, list[str]] = {}
    conflict = None
    for found in series.values():
        for photo, files in found.items():
            if photo in pairs:
                conflict = photo, *sorted([pairs[photo][0], files[0]])
            pairs[photo] = files
    names = names_files(tree)

    def load(images: Sequence[str], notes: Notes) -> Loaded:
        if not pairs:
            photo = tree.path(tree.images[0])
            mask = tree.path(min(masks.files))
            raise VitrailError(f"no mask has the name of an image, or several have: compare {photo} with {mask}")
        if conflict:
            photo, first, second = conflict
            raise VitrailError(f"the mask of {photo} could be {first} or {second}: move one kind out of {tree.root}")
        return _load(tree, {image: pairs[image] for image in images}, notes)

    images = {photo: tree.part(photo) or tree.part(pairs[photo][0]) for photo in tree.images if photo in pairs}
    yield Reading(
        task="segment",
        source="masks",
        evidence=Evidence.HINT if _lie_in_classes(tree, pairs, names) else Evidence.ANNOTATIONS,
        images=images or dict.fromkeys(tree.images),
        load=load,
        files=[*(file for files in pairs.values() for file in files), *names],
        lacking="no mask",
    )


def _class_masks(masks: Masks) -> dict[Series, dict[str, list[str]]]:
    series = masks.series
    for lesser in _LESSER_MASKS:
        series = {key: found for key, found in series.items() if not lesser.search(str(key))} or series
    return series


def _lie_in_classes(tree: Tree, pairs: dict[str, list[str]], names: list[str]) -> bool:
    """Whether each photo lies with its mask in one of several folders, which may then be classes."""
    folders = {(folder_of(photo), folder_of(files[0])) for photo, files in pairs.items()}
    shared = {posixpath.commonpath(both) for both in folders}
    subjects = {tree.folder(folder + "/").subject for folder in shared}
    is_folder_a_photo = len(subjects) == len(pairs) and len(set(map(stem_of, pairs))) == 1  # each is an image.png
    if len(subjects) < 2 or is_folder_a_photo:
        return False
    if not names:
        return True
    listed = {name.lower() for name in read_names(tree).by_value.values()}
    return any(listed.intersection(subject) for subject in subjects)


def _load(tree: Tree, pairs: dict[str, list[str]], notes: Notes) -> Loaded:
    paths = {photo: tuple(map(tree.path, files)) for photo, files in pairs.items()}
    results = prefetch(partial(_survey, tree), paths.items())
    surveys = {}
    for photo, result in zip(paths, track(results, "Checking masks", len(paths)), strict=True):
        if isinstance(result, UnreadableImage):
            notes.leave_out([photo], str(result))
        else:
            surveys[photo] = result
    if not surveys:
        return Loaded(Dataset("segment"), [])
    names = read_names(tree)
    dataset, held = mask_classes(
        list(surveys.values()), names, tree.path(names.files[0]) if names.files else None, notes
    )
    samples = []
    for photo, classes in zip(surveys, held, strict=True):
        mask = paths[photo][0] if len(paths[photo]) == 1 else paths[photo]
        samples.append((photo, Sample(tree.path(photo), classes, mask)))
    return Loaded(dataset, samples)


def _survey(tree: Tree, pair: tuple[str, tuple[Path, ...]]) -> Survey | UnreadableImage:
    photo, masks = pair
    try:
        return survey(masks, tree.path(photo))
    except UnreadableImage as error:
        return error
