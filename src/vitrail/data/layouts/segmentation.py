"""Masks, each of which belongs to a photo."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.mask_classes import mask_classes, survey
from vitrail.data.layouts.mask_files import Masks
from vitrail.data.layouts.mask_kinds import Kinds, best_masks, class_of_each_mask
from vitrail.data.layouts.names import Names, names_files, read_names
from vitrail.data.layouts.reading import Evidence, Loaded, Notes, Reading
from vitrail.data.layouts.shapes import with_background
from vitrail.data.layouts.tree import YAML_SUFFIXES, Tree, folder_of, name_of
from vitrail.data.layouts.yolo_settings import Settings, read_settings
from vitrail.data.masks import Layers, mask_values
from vitrail.data.prefetch import prefetch_images
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.progress import track

T = TypeVar("T")


def propose(tree: Tree, masks: Masks) -> Iterator[Reading]:
    """Read the folder as photos with `masks`. The images of `tree` are only the photos."""
    if (tree.chosen and not masks.tables) or not masks.files:
        return
    pairs = best_masks(tree, masks.of_photo)
    names = names_files(tree)
    settings = None if names else _settings(tree)

    def load(images: Sequence[str], notes: Notes) -> Loaded:
        if not pairs:
            photo = tree.path(tree.images[0])
            mask = tree.path(min(masks.files))
            raise VitrailError(f"no mask has the name of an image, or several have: compare {photo} with {mask}")
        wanted = {image: pairs[image] for image in images}
        if class_of := class_of_each_mask(tree, pairs):
            return _load_layers(tree, wanted, class_of, notes)
        return _load(tree, wanted, settings.names if settings else read_names(tree), notes)

    used = [*names, *masks.tables, *([settings.file] if settings else [])]
    images = {photo: tree.part(photo) or tree.part(min(pairs[photo])) for photo in tree.images if photo in pairs}
    yield Reading(
        task="segment",
        source="masks",
        evidence=_evidence(tree, pairs, names),
        images=images or dict.fromkeys(tree.images),
        load=load,
        files=[*(file for files in pairs.values() for file in files), *used],
        stated_parts=settings.parts if settings else {},
        lacking="no mask",
    )


def _settings(tree: Tree) -> Settings | None:
    """A data.yaml names the classes of the masks, unless it is that of YOLO's text files."""
    is_for_masks = tree.files(*YAML_SUFFIXES) and not any(map(tree.is_named_after_image, tree.files(".txt")))
    return read_settings(Lookup(tree)) if is_for_masks else None


def _evidence(tree: Tree, pairs: Kinds, names: list[str]) -> Evidence:
    """The evidence is weaker where photos lie with their masks in several folders, which may then be classes."""
    folders = {(folder_of(photo), folder_of(min(files))) for photo, files in pairs.items()}
    subjects = {tree.folder(posixpath.commonpath(both) + "/").subject for both in folders}
    if all(photos == masks for photos, masks in folders):  # a class such as good/ may have no masks
        others = (images[0] for folder, images in tree.image_folders.items() if "unlabel" not in folder.lower())
        subjects |= {tree.folder(image).subject for image in others if tree.part(image) != "test"} - {()}
    if len(subjects) < 2:
        return Evidence.ANNOTATIONS
    stems = {tree.stems[photo] for photo in pairs}
    if len(subjects) == len(pairs) and (len(stems) == 1 or stems == {name for *_, name in filter(None, subjects)}):
        return Evidence.ANNOTATIONS  # a folder for each photo: ann/image.png, or ann/images/ann.png
    listed = {name.lower() for name in read_names(tree).by_value.values()} if names else set()
    if names and not any(listed.intersection(subject) for subject in subjects):
        return Evidence.ANNOTATIONS
    if all(name_of(folder).lower() == "labels" for _, folder in folders):
        return Evidence.CLASS_FOLDERS  # beside tokyo/labels, tokyo may as well be a place
    return Evidence.HINT


def _load(tree: Tree, pairs: Kinds, names: Names, notes: Notes) -> Loaded:
    paths = {photo: tuple(map(tree.path, files)) for photo, files in pairs.items()}
    surveys = _read_each(list(pairs), lambda photo: survey(paths[photo], tree.path(photo)), notes)
    if not surveys:
        return Loaded(Dataset("segment"), [])
    dataset, held = mask_classes(list(surveys.values()), names, notes)
    samples = []
    for photo, classes in zip(surveys, held, strict=True):
        mask = paths[photo][0] if len(paths[photo]) == 1 else paths[photo]
        samples.append((photo, Sample(tree.path(photo), classes, mask)))
    return Loaded(dataset, samples)


def _load_layers(tree: Tree, pairs: Kinds, class_of: dict[str, str], notes: Notes) -> Loaded:
    labels, indices = with_background(set(class_of.values()))
    notes.remarks.append("each mask shows the class that its path names")

    def sample(photo: str) -> Sample:
        layers = Layers(tuple((indices[class_of[mask]], tree.path(mask)) for mask in pairs[photo]))
        counts = np.bincount(mask_values(layers, tree.path(photo)).ravel())
        return Sample(tree.path(photo), tuple(np.flatnonzero(counts).tolist()), layers)

    return Loaded(Dataset("segment", labels), list(_read_each(list(pairs), sample, notes).items()))


def _read_each(photos: list[str], read: Callable[[str], T], notes: Notes) -> dict[str, T]:
    """`read` for each photo, in several threads. A photo is left out if it or its mask is unreadable."""
    results = {}
    for photo, result in zip(photos, track(prefetch_images(read, photos), "Checking masks", len(photos)), strict=True):
        if isinstance(result, UnreadableImage):
            notes.leave_out([photo], str(result))
        else:
            results[photo] = result
    return results
