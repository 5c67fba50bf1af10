"""Telling masks from photos: by their names, by their pairing with a photo, and by their pixels."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vitrail.data.decode import opened
from vitrail.data.layouts.lookup import pair
from vitrail.data.layouts.tree import Tree, by_folder, folder_of, suffix_of
from vitrail.data.layouts.words import IMAGE_WORDS, MASK_WORDS, is_generic, split_name, words
from vitrail.data.masks import LOSSY_SUFFIXES
from vitrail.errors import UnreadableImage

_MASK_WORD = "masks?|labels?|seg|segmentation|gt|groundtruth|annotation|anno?t?|manual|trimap|gtfine|gtcoarse"
_PHOTO_WORD = "images?|img|photo|sat|rgb|raw|input|leftimg8bit|training|test|(?<=_)0000"
# A mask's name may go on after the word, as in x_mask_2 and x_gtFine_labelIds.
_MASK_AFFIX = re.compile(
    rf"(?:^|[\W_]|(?<=\d))(?:{_MASK_WORD})(?:(?<=[a-z])[\W_][a-z]+)?$|(?<=.)[\W_](?:{_MASK_WORD})[\W_]?\d$"
    rf"|^(?:{_MASK_WORD})(?:[\W_]|(?=\d))"
)
_PHOTO_AFFIX = re.compile(rf"(?:^|[\W_]|(?<=\d))(?:{_PHOTO_WORD})$|^(?:{_PHOTO_WORD})(?:[\W_]|(?=\d))")
_MENTIONS_MASK = re.compile("mask|label|seg|gt|truth|ann|manual|trimap")
_ANY_ENDING = re.compile(r"[\W_]\d*[a-z]+$")
_PREVIEW = re.compile(r"visuali[sz]|viz|overlay|preview|[\W_]vis\b")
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
    previews = {file for key, files in suspects.items() if key.is_named and _PREVIEW.search(str(key)) for file in files}
    suspects = {key: files for key, files in suspects.items() if _are_masks(tree, key, list(files))}
    if not suspects:
        return Masks()
    suspected = previews.union(*suspects.values())
    photos = {image: stem for image, stem in tree.stems.items() if image not in suspected}
    has_image_folder = any(map(_is_image_folder, by_folder(photos)))
    masks = Masks()
    for key, files in suspects.items():
        pairs = _pairs(tree, photos, files, key.is_named)
        if pairs and _belong_together(tree, key, pairs, len(files)):
            merged = masks.series.setdefault(key._replace(affix=re.sub(r"[\W_]?\d$", "", key.affix), suffix=""), {})
            for photo, mask in pairs.items():
                merged.setdefault(photo, []).append(mask)
            masks.files.update(files, previews)
        elif key.folder in ("mask", "masks") and has_image_folder and not pairs:
            masks.files.update(file for file in files if not _is_image_folder(folder_of(file)))  # not images/mask/
    return masks


def _pairs(tree: Tree, photos: dict[str, str], masks: dict[str, str], is_named: bool) -> dict[str, str]:
    """`masks` has the name of each without its affix. Each way to compare names gets what the earlier ones left."""
    ways: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
        (tree.stems.__getitem__, tree.stems.__getitem__),
        (tree.stems.__getitem__, masks.__getitem__),
        (lambda photo: _PHOTO_AFFIX.sub("", photos[photo], count=1), masks.__getitem__),
        (tree.stems.__getitem__, lambda mask: _ANY_ENDING.sub("", masks[mask])),
    ]
    pairs: dict[str, str] = {}
    left = list(masks)
    for photo_name, mask_name in ways:
        if left:
            photo_names = {photo: photo_name(photo) for photo in photos if photo not in pairs}
            pairs |= pair(tree, photo_names, {mask: mask_name(mask) for mask in left})
            taken = set(pairs.values())
            left = [mask for mask in left if mask not in taken]
    if pairs or not is_named:
        return pairs
    # Such as frame007.png and outline007.png, but only if that pairs every mask.
    pairs = pair(tree, _by_digits(photos), _by_digits(masks))
    return pairs if len(pairs) == len(set(pairs.values())) == len(masks) else {}


def _by_digits(names: dict[str, str]) -> dict[str, str]:
    return {file: " ".join(digits) for file, name in names.items() if (digits := re.findall(r"\d+", name))}


def _belong_together(tree: Tree, series: Series, pairs: dict[str, str], count: int) -> bool:
    """Unless the names leave no doubt, a mask has the size of its photo, and the photo is no such picture itself."""
    first = min(pairs)
    own_folders = set(folder_of(first).split("/")) - set(pairs[first].split("/"))
    is_beside = bool(series.affix) and tree.folder(first).subject == tree.folder(pairs[first]).subject
    if series.is_named and (is_beside or any(map(_is_image_folder, own_folders))):
        return True
    if 2 * len(pairs) < count:
        return False
    for file in _sampled(list(pairs)):
        photo = _looks(tree, file)
        mask = _looks(tree, pairs[file])
        if photo and mask:
            is_as_plain = photo.is_mask(is_named=True) and photo.colours < 8 * max(mask.colours, 4)
            is_clean = mask.colours <= 32 or mask.plain > 0.95  # unlike a photo on a white background
            if is_as_plain or not is_clean or sorted(photo.size) != sorted(mask.size):
                return False
    return True


def _is_image_folder(folder: str) -> bool:
    return any(is_generic(name) and IMAGE_WORDS.intersection(words(name)) for name in folder.split("/"))


class _Looks(NamedTuple):
    size: tuple[int, int]
    colours: int
    flat: float  # the share of pixels that equal their neighbour
    plain: float  # the share of pixels in the commonest few coarse colours
    has_small_values: bool  # as a mask must, whatever its depth

    def is_mask(self, is_named: bool) -> bool:
        if is_named:  # smoothed edges and JPEG add many values
            return self.colours <= 32 or (self.flat > 0.5 and self.plain > 0.8) or self.flat > 0.8
        return self.colours <= 32 and self.flat > 0.7 and self.has_small_values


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
    step = 32.0
    if pixels.dtype != np.uint8:
        pixels = np.nan_to_num(pixels.astype(np.float64), posinf=0, neginf=0)
        step = np.ptp(pixels) / 8 or 1
    weights = 256.0 ** np.arange(pixels.shape[2])
    values = pixels @ weights
    _, coarse_counts = np.unique((pixels // step) @ weights, return_counts=True)
    return _Looks(
        size=size,
        colours=len(np.unique(values)),
        flat=float((values[:, 1:] == values[:, :-1]).mean()) if size[0] > 1 else 1,
        plain=np.sort(coarse_counts)[-4:].sum() / values.size,
        has_small_values=pixels.dtype == np.uint8 or bool(np.isin(pixels, [*range(-1, 256), 65535]).all()),
    )
