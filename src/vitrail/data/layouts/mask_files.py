"""Telling masks from photos: by their names, by their pairing with a photo, and by their pixels."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vitrail.data.decode import opened
from vitrail.data.layouts.lookup import pair
from vitrail.data.layouts.tree import Tree, folder_of, suffix_of
from vitrail.data.layouts.words import IMAGE_WORDS, MASK_WORDS, is_generic, split_name, words
from vitrail.data.masks import LOSSY_SUFFIXES
from vitrail.errors import UnreadableImage

_MASK_WORD = "masks?|labels?|seg|segmentation|gt|groundtruth|annotation|anno?t?|manual|trimap|gtfine|gtcoarse"
_PHOTO_WORD = "images?|img|photo|sat|rgb|raw|input|leftimg8bit|training|test"
# A mask's name may go on after the word, as in x_mask_2 and x_gtFine_labelIds.
_MASK_AFFIX = re.compile(
    rf"(?:^|[\W_]|(?<=\d))(?:{_MASK_WORD})(?:(?<=[a-z])[\W_][a-z]+)?$|(?<=.)[\W_](?:{_MASK_WORD})[\W_]?\d$"
    rf"|^(?:{_MASK_WORD})(?:[\W_]|(?=\d))"
)
_PHOTO_AFFIX = re.compile(rf"(?:^|[\W_]|(?<=\d))(?:{_PHOTO_WORD})$|^(?:{_PHOTO_WORD})(?:[\W_]|(?=\d))")
_MENTIONS_MASK = re.compile("mask|label|seg|gt|truth|ann|manual|trimap")
_ANY_ENDING = re.compile(r"[\W_][a-z]+$")
_FILES_SAMPLED = 5
_MOST_NAMESAKES = 4  # more files with one name are numbered photos in class folders


class Series(NamedTuple):
    """Files that are named alike, and so are all masks or all photos."""

    folder: str  # the name of a folder for masks, or else the whole path; empty where the affix says enough
    affix: str  # what their names have beside the name of a photo
    suffix: str
    is_named: bool  # the folder or the affix says "mask"

    def __str__(self) -> str:
        return f"{self.folder}/*{self.affix}".removeprefix("/")


@dataclass
class Masks:
    files: set[str] = field(default_factory=set)  # all that are masks, with or without a photo
    series: dict[Series, dict[str, list[str]]] = field(default_factory=dict)  # in each, the masks of each photo


def find_masks(tree: Tree) -> Masks:
    """Masks that a name announces, or else those that only their pixels and their pairing tell."""
    named = _confirmed(tree, _named_series(tree))
    return named if named.files else _confirmed(tree, _unnamed_series(tree))


def _named_series(tree: Tree) -> dict[Series, dict[str, str]]:
    """Each series with its files, and for each file the name of the photo that it would belong to."""
    stems = tree.stems
    series: dict[Series, dict[str, str]] = defaultdict(dict)
    for folder, images in tree.image_folders.items():
        mask_folder = _mask_folder(folder)
        if not mask_folder and not _MENTIONS_MASK.search("\n".join(map(stems.__getitem__, images))):
            continue
        for image in images:
            stem = stems[image]
            match = _MASK_AFFIX.search(stem) if _MENTIONS_MASK.search(stem) else None
            if match or mask_folder:
                affix = match[0] if match else ""
                name = stem[: match.start()] + stem[match.end() :] if match else stem
                series[Series(mask_folder, affix, suffix_of(image), True)][image] = name
    return series


def _mask_folder(folder: str) -> str:
    """The innermost name that says "masks", without the part. It is empty if one that says "images" is further in."""
    for name in reversed(folder.split("/")):
        _, others = split_name(name)
        if MASK_WORDS.intersection(others):
            return "_".join(others)
        if IMAGE_WORDS.intersection(others):
            break
    return ""


def _unnamed_series(tree: Tree) -> dict[Series, dict[str, str]]:
    """Lossless files that have the name of another image, with or without an ending such as _L."""
    namesakes = Counter(tree.stems.values())
    series: dict[Series, dict[str, str]] = defaultdict(dict)
    for image, stem in tree.stems.items():
        ending = _ANY_ENDING.search(stem) if stem[-1:].isalpha() else None
        if ending and stem[: ending.start()] in namesakes:
            series[Series("", ending[0], suffix_of(image), False)][image] = stem[: ending.start()]
        elif 1 < namesakes[stem] <= _MOST_NAMESAKES:
            series[Series(folder_of(image), "", suffix_of(image), False)][image] = stem
    return {
        key: files
        for key, files in series.items()
        if key.suffix not in LOSSY_SUFFIXES and 3 * len(files) >= len(tree.image_folders[folder_of(min(files))])
    }


def _confirmed(tree: Tree, suspects: dict[Series, dict[str, str]]) -> Masks:
    """Those of the suspects that look like masks and belong to photos."""
    suspects = {key: files for key, files in suspects.items() if _are_masks(tree, key, list(files))}
    if not suspects:
        return Masks()
    suspected = {file for files in suspects.values() for file in files}
    photos = {image: stem for image, stem in tree.stems.items() if image not in suspected}
    photo_tree = tree.without(suspected)
    has_image_folder = any(map(_is_image_folder, photo_tree.image_folders))
    masks = Masks()
    for key, files in suspects.items():
        pairs = _pairs(photo_tree, photos, files, tree.stems)
        if pairs and _belong_together(tree, key, pairs, len(files)):
            merged = masks.series.setdefault(key._replace(affix=re.sub(r"[\W_]?\d$", "", key.affix), suffix=""), {})
            for photo, mask in pairs.items():
                merged.setdefault(photo, []).append(mask)
            masks.files.update(files)
        elif key.folder in ("mask", "masks") and has_image_folder and not pairs:
            masks.files.update(files)
    return masks


def _pairs(tree: Tree, photos: dict[str, str], masks: dict[str, str], stems: dict[str, str]) -> dict[str, str]:
    """By the names as they are, then without the mask's affix, then without the photo's or any ending too."""
    pairs: dict[str, str] = {}
    for attempt in range(4):
        if attempt == 0:
            known = set(photos.values())
            names = {mask: stems[mask] for mask in masks if stems[mask] in known}
        elif attempt == 3:
            names = {mask: _ANY_ENDING.sub("", name) for mask, name in masks.items()}
        else:
            names = masks
        photo_names = photos
        if attempt == 2:
            photo_names = {photo: _PHOTO_AFFIX.sub("", name, count=1) for photo, name in photos.items()}
        if names:
            pairs |= pair(tree, photo_names, names)
            taken = set(pairs.values())
            masks = {mask: name for mask, name in masks.items() if mask not in taken}
            photos = {photo: name for photo, name in photos.items() if photo not in pairs}
        if not masks:
            break
    return pairs


def _belong_together(tree: Tree, series: Series, pairs: dict[str, str], count: int) -> bool:
    """Unless the names leave no doubt, a mask has the size of its photo, which does not look like a mask itself."""
    photo = next(iter(pairs))
    if series.is_named and (series.affix or _is_image_folder(folder_of(photo))):
        return True
    if 2 * len(pairs) < count:
        return False
    for photo in _sampled(list(pairs)):
        looks = _looks(tree, photo), _looks(tree, pairs[photo])
        if (
            looks[0]
            and looks[1]
            and (looks[0].is_mask(is_named=True) or sorted(looks[0].size) != sorted(looks[1].size))
        ):
            return False
    return True


def _is_image_folder(folder: str) -> bool:
    return any(is_generic(name) and IMAGE_WORDS.intersection(words(name)) for name in folder.split("/"))


class _Looks(NamedTuple):
    size: tuple[int, int]
    colours: int
    flat: float  # the share of pixels that equal their neighbour
    plain: float  # the share of pixels in the commonest few coarse colours

    def is_mask(self, is_named: bool) -> bool:
        if is_named:  # smoothed edges and JPEG add many values
            return self.colours <= 32 or (self.flat > 0.5 and self.plain > 0.8) or self.flat > 0.8
        return self.colours <= 32 and self.flat > 0.7


def _are_masks(tree: Tree, series: Series, files: list[str]) -> bool:
    """Where a name says so, most of a sample must look like masks or be unreadable. Otherwise all must look so."""
    folder = folder_of(files[0])
    beside = re.sub(r"(?<![^/])masks(?![^/])", "images", folder)
    if beside != folder and beside in tree.image_folders and series.suffix == ".png":
        return True
    sample = _sampled(files)
    against = 0
    has_shapes = False
    for file in sample:
        looks = _looks(tree, file)
        against += not (looks.is_mask(series.is_named) if looks else series.is_named)
        has_shapes |= bool(looks and looks.colours > 1)
        if against > (len(sample) // 2 if series.is_named else 0):
            return False
    return series.is_named or has_shapes


def _sampled(files: list[str]) -> list[str]:
    return files[:: len(files) // _FILES_SAMPLED + 1]


def _looks(tree: Tree, file: str) -> _Looks | None:
    try:
        with opened(tree.path(file)) as image:
            size = image.size
            pixels = np.atleast_3d(np.asarray(image))[:: image.height // 64 + 1]
    except UnreadableImage:
        return None
    weights = 256.0 ** np.arange(pixels.shape[2])
    values = pixels @ weights
    _, coarse_counts = np.unique((pixels // 32) @ weights, return_counts=True)
    commonest = np.sort(coarse_counts)[-4:]
    flat = (values[:, 1:] == values[:, :-1]).mean() if size[0] > 1 else 1.0
    return _Looks(size, len(np.unique(values)), float(flat), commonest.sum() / values.size)
