"""Telling masks from photos: by their names, by their pairing with a photo, and by their pixels."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from vitrail.data.dataset import DataTask
from vitrail.data.layouts.lookup import pair
from vitrail.data.layouts.mask_pixels import are_masks_of, look_like_masks, sample_stats, share_colours
from vitrail.data.layouts.names import names_files
from vitrail.data.layouts.tree import Tree, by_folder, folder_of, name_of, suffix_of
from vitrail.data.layouts.words import IMAGE_WORDS, MASK_WORDS, PARTS, is_generic, split_name, words
from vitrail.data.masks import LOSSY_SUFFIXES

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
_PHOTO_FOLDER = re.compile("im(age|g)|photo|pic|scan|frame|slice|tile|raw|orig|source|input|rgb|jpe?g|png|data|xray")
_DIGITS = re.compile(r"\d+")
_NUMBER = "<number>"  # stands for the digits in a pattern of names
_COUNTER = re.compile(r"[a-z]*[\W_]*\d+")
_MAX_FOLDERS = 6  # photos and masks in three parts
_MAX_NAMESAKES = 4  # more files with one name are numbered photos in class folders


class Series(NamedTuple):
    """Files that are named alike, and so are all masks or all photos."""

    folder: str  # the name of a folder for masks, or else the whole path; empty where the affix says enough
    affix: str  # what their names have beside the name of a photo
    suffix: str
    is_named: bool  # the folder or the affix says "mask"


@dataclass
class Masks:
    files: set[str] = field(default_factory=set)  # all that are masks, with or without a photo
    of_photo: dict[str, list[str]] = field(default_factory=dict)
    tables: list[str] = field(default_factory=list)  # those that say which mask is whose
    is_named: bool = True  # a name says that they are masks
    doubtful: str = ""  # one of the masks, where they may as well be a class of drawings


def find_masks(tree: Tree, task: DataTask | None) -> Masks:
    """Masks that a name announces, or else those that only their pixels and their pairing tell."""
    for find_series in (_named_series, _unnamed_series, _numbered_series):
        masks = _confirmed(tree, find_series(tree), task)
        if masks.files:
            break
    may_be_class = task == "classify" and (masks.doubtful or not masks.is_named)
    if may_be_class and len({tree.folder(photo).subject for photo in masks.of_photo}) < 2:
        return Masks()  # the photos are one class, and these the other
    return masks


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
        elif 1 < namesakes[stem] <= _MAX_NAMESAKES:
            series[Series(folder_of(image), "", suffix_of(image), False)][image] = stem
    with_ending = {file for key, files in series.items() if key.affix for file in files}
    sizes = Counter(folder_of(image) for image in tree.images if image not in with_ending) if series else Counter()
    return {
        key: files
        for key, files in series.items()
        if key.suffix not in LOSSY_SUFFIXES and 3 * len(files) >= sizes[folder_of(min(files))]
    }


def _numbered_series(tree: Tree) -> dict[Series, dict[str, str]]:
    """Lossless files that share only a number with a photo: 1_x.png beside 1_y.png, or a/x1.png and b/y1.png."""
    series: dict[Series, dict[str, str]] = defaultdict(dict)
    for folder, images in tree.image_folders.items():
        patterns = {_DIGITS.sub(_NUMBER, tree.stems[image]) for image in images[:10] + images[-10:]}
        is_one_of_few = len(patterns) == 1 and 1 < len(tree.image_folders) <= _MAX_FOLDERS
        if len(patterns) == 2 or (is_one_of_few and look_like_masks(tree, images, is_named=False)):
            for image in images:
                pattern = _DIGITS.sub(_NUMBER, tree.stems[image])
                series[Series(folder, pattern, suffix_of(image), False)][image] = tree.stems[image]
    return {key: files for key, files in series.items() if key.suffix not in LOSSY_SUFFIXES and len(files) > 1}


def _confirmed(tree: Tree, suspects: dict[Series, dict[str, str]], task: DataTask | None) -> Masks:
    """The series among `suspects` that look like masks and belong to photos."""
    previews = {file for key, files in suspects.items() if _are_previews(key) for file in files}
    suspects = {key: files for key, files in suspects.items() if _are_masks(tree, key, list(files))}
    if not suspects:
        return Masks()
    if sum(map(len, suspects.values())) == len(tree.images):
        suspects = _plainest(tree, suspects)
    suspected = previews.union(*suspects.values())
    photos = {image: stem for image, stem in tree.stems.items() if image not in suspected}
    has_image_folder = any(map(_is_image_folder, by_folder(photos)))
    masks = Masks(is_named=any(key.is_named for key in suspects))
    for key, files in suspects.items():
        pairs = _pairs(tree, key, photos, files)
        if pairs and _belong_together(tree, key, pairs, len(files)):
            signs = 2 if task == "segment" else _signs_of_masks(tree, key, pairs)
            if signs == 0:
                continue
            if signs == 1:
                masks.doubtful = min(files)
            for photo, found in pairs.items():
                masks.of_photo.setdefault(photo, []).extend(found)
            masks.files.update(files, previews)
        elif key.folder in ("mask", "masks") and has_image_folder and not pairs:
            masks.files.update(file for file in files if not _is_image_folder(folder_of(file)))  # not images/mask/
    return masks


def _plainest(tree: Tree, suspects: dict[Series, dict[str, str]]) -> dict[Series, dict[str, str]]:
    """Generated photos are as plain as masks, but differ in their colours, their values or their channels."""
    ranks = {}
    for key, files in suspects.items():
        sample = sample_stats(tree, list(files))
        ranks[key] = [(share_colours(sample), stats.holds_indices, -stats.channels) for stats in sample[:1]]
    return {key: files for key, files in suspects.items() if ranks[key] == max(ranks.values())}


def _are_previews(series: Series) -> bool:
    return series.is_named and bool(_PREVIEW.search(f"{series.folder}/{series.affix}"))


def _are_masks(tree: Tree, series: Series, files: list[str]) -> bool:
    folder = folder_of(files[0])
    beside = re.sub(r"(?<![^/])masks(?![^/])", "images", folder)
    if beside != folder and beside in tree.image_folders and series.suffix == ".png":
        return True
    return look_like_masks(tree, files, series.is_named)


def _pairs(tree: Tree, series: Series, photos: dict[str, str], masks: dict[str, str]) -> dict[str, list[str]]:
    """The masks of each photo. `masks` has the name of each without its affix."""
    ways: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
        (tree.stems.__getitem__, tree.stems.__getitem__),
        (tree.stems.__getitem__, masks.__getitem__),
        (lambda photo: _PHOTO_AFFIX.sub("", photos[photo], count=1), masks.__getitem__),
    ]
    pairs: dict[str, str] = {}
    left = masks
    for photo_name, mask_name in ways:  # each gets what the earlier ones left
        if left:
            photo_names = {photo: photo_name(photo) for photo in photos if photo not in pairs}
            pairs |= pair(tree, photo_names, {mask: mask_name(mask) for mask in left})
            taken = set(pairs.values())
            left = {mask: name for mask, name in left.items() if mask not in taken}
    found = {photo: [mask] for photo, mask in pairs.items()}
    if series.is_named and left:
        for mask, photo in _owners(tree, photos, left).items():
            found.setdefault(photo, []).append(mask)
    if found or not (series.is_named or _NUMBER in series.affix):
        return found
    # Such as frame007.png and outline007.png, but only if that pairs every mask.
    pairs = pair(tree, _by_digits(photos), _by_digits(masks))
    is_complete = len(pairs) == len(set(pairs.values())) == len(masks)
    return {photo: [mask] for photo, mask in pairs.items()} if is_complete else {}


def _owners(tree: Tree, photos: dict[str, str], masks: dict[str, str]) -> dict[str, str]:
    """The photo of each mask, where a photo has several: masks/car/1.png, masks/1_car.png or 1/masks/car.png."""
    by_name: dict[tuple, list[str]] = defaultdict(list)  # under the name alone, and under the name with the subject
    by_subject = defaultdict(list)
    for photo, name in photos.items():
        part, subject = tree.folder(photo)
        by_name[name, part, None].append(photo)
        by_name[name, part, subject].append(photo)
        by_subject[subject].append(photo)
    owners = {}
    for mask, name in masks.items():
        part, subject = tree.folder(mask)
        scope = subject if subject and subject in by_subject else None  # masks/dog/1.png is not for cat/1.jpg
        keys = product((name, _ANY_ENDING.sub("", name)), (part, *(PARTS if part is None else [None])), [scope])
        found = next((by_name[key] for key in keys if key in by_name), [])
        if scope and len(by_subject) == len(photos):  # each photo has a folder of its own
            found = found or by_subject[scope]
        if len(found) == 1:
            owners[mask] = found[0]
    return owners


def _by_digits(names: dict[str, str]) -> dict[str, str]:
    return {file: " ".join(digits) for file, name in names.items() if (digits := _DIGITS.findall(name))}


def _belong_together(tree: Tree, series: Series, pairs: dict[str, list[str]], count: int) -> bool:
    """The pixels decide, unless the names leave no doubt. `count` is that of the files in the series."""
    first = min(pairs)
    own_folders = set(folder_of(first).split("/")) - set(pairs[first][0].split("/"))
    is_beside = bool(series.affix) and tree.folder(first).subject == tree.folder(pairs[first][0]).subject
    if series.is_named and (is_beside or any(map(_is_image_folder, own_folders))):
        return True
    return 2 * sum(map(len, pairs.values())) >= count and are_masks_of(tree, pairs)


def _signs_of_masks(tree: Tree, series: Series, pairs: dict[str, list[str]]) -> int:
    """For plain pictures that pair with photos: 2 or more for masks, 0 for a class of drawings, and 1 for either."""
    first = min(pairs)
    sample = sample_stats(tree, [masks[0] for masks in pairs.values()])
    if any(stats.holds_indices for stats in sample):
        return 2
    is_beside = folder_of(first) == folder_of(pairs[first][0])
    says_photos = bool(_PHOTO_FOLDER.search(name_of(folder_of(first)).lower()) or names_files(tree))
    if _NUMBER in series.affix:  # circle_1.png may be a class beside square_1.png
        return int(is_beside or says_photos)
    if series.affix or is_beside:
        return 2
    are_counted = all(_COUNTER.fullmatch(tree.stems[photo]) for photo in pairs)  # two classes share such names
    names_fit = says_photos or not are_counted
    return series.is_named + names_fit + (not all(stats.is_on_white for stats in sample))


def _is_image_folder(folder: str) -> bool:
    return any(is_generic(name) and IMAGE_WORDS.intersection(words(name)) for name in folder.split("/"))
