"""Where a photo has several masks: one for each class, one for each object, or the same mask in several forms."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from vitrail.data.layouts.mask_pixels import sample_stats
from vitrail.data.layouts.tree import Tree, folder_of, name_of, stem_of
from vitrail.data.layouts.words import is_batch, is_telling, words
from vitrail.data.masks import IGNORED, covered
from vitrail.errors import VitrailError

# These kinds are passed over in turn, as long as another remains.
_LESSER_KINDS = (
    re.compile(r"objects?\b|instance|panoptic|visuali|overlay|preview|boundar|\b(inst|vis|viz|edges?)\b"),
    re.compile("colou?r|rgb"),
    re.compile(r"\b2?nd(ho)?\b|trainids"),  # a second observer, as in 2nd_manual
)
_PIECE = re.compile(r"[^\W_]+")
_SAME_SHAPE = 0.7  # two masks that overlap by more are two people's outlines of one thing


class Kind(NamedTuple):
    """The words that the path of a mask has and that of its photo lacks."""

    folder: tuple[str, ...]
    name: tuple[str, ...]


Kinds = dict[str, dict[str, Kind]]  # for each photo, the kind of each of its masks


def best_masks(tree: Tree, of_photo: dict[str, list[str]]) -> Kinds:
    """Masks of classes are preferred to those of instances, and indices to colours."""
    kinds = {photo: {mask: _kind(tree, photo, mask) for mask in masks} for photo, masks in of_photo.items()}
    distinct = {kind for masks in kinds.values() for kind in masks.values()}
    kept = distinct
    for lesser in _LESSER_KINDS:
        kept = {kind for kind in kept if not lesser.search(" ".join(kind.folder + kind.name))} or kept
    if kept == distinct or not _recur(distinct, kinds):
        return kinds
    kinds = {photo: {mask: kind for mask, kind in masks.items() if kind in kept} for photo, masks in kinds.items()}
    return {photo: masks for photo, masks in kinds.items() if masks}


def class_of_each_mask(tree: Tree, kinds: Kinds) -> dict[str, str]:
    """Where each file shows one class, as masks/car/1.png or 1_car.png. Empty where it is the pixels that tell."""
    kind_of = {mask: kind for masks in kinds.values() for mask, kind in masks.items()}
    distinct = set(kind_of.values())
    several = {photo: masks for photo, masks in kinds.items() if len(masks) > 1}
    names = _class_names({kind: kind.folder for kind in distinct})
    if several and not names and _recur(distinct, kinds):
        names = _class_names({kind: kind.name for kind in distinct})
    if not several and not all(map(_may_name_class, set(map(folder_of, kind_of)))):
        names = {}
    examples = {names[kind]: mask for mask, kind in kind_of.items()} if names else {}
    are_binary = all(stats.is_binary for mask in examples.values() for stats in sample_stats(tree, [mask]))
    if names and are_binary and not (several and _repeat_each_other(tree, several)):
        return {mask: names[kind] for mask, kind in kind_of.items()}

    are_objects = not _recur(distinct, kinds)
    for photo, masks in several.items():
        first, *others = sorted(masks)
        for other in others:
            if folder_of(other) != folder_of(first) or (masks[other] != masks[first] and not are_objects):
                raise VitrailError(f"the mask of {photo} could be {first} or {other}: move one kind out of {tree.root}")
    return {}


def _kind(tree: Tree, photo: str, mask: str) -> Kind:
    stem = tree.stems[photo]
    mask_stem = stem_of(mask)
    # Without the photo's name few different endings remain, and those are cached.
    name = _added_name("", mask_stem.replace(stem, " ", 1)) if stem in mask_stem else _added_name(stem, mask_stem)
    return Kind(_added_words(folder_of(photo), folder_of(mask)), name)


@lru_cache(4096)
def _added_name(before: str, after: str) -> tuple[str, ...]:
    """The words that `after` adds to `before`. They are not cut at digits, so random names such as 7b38c differ."""
    known = _PIECE.findall(before)
    pieces = (piece.rstrip("0123456789") for piece in _PIECE.findall(after) if piece not in known)
    return tuple(filter(None, pieces))


@lru_cache(4096)
def _added_words(before: str, after: str) -> tuple[str, ...]:
    return tuple(word for word in words(after) if word not in words(before) and not word.isdigit())


def _recur(distinct: Collection[Kind], kinds: Kinds) -> bool:
    """Whether the photos share their kinds. The masks of single objects may each have a name of their own."""
    counts = list(map(len, kinds.values()))
    return len(distinct) <= max(*counts, sum(counts) / 2)


def _class_names(words_of: dict[Kind, tuple[str, ...]]) -> dict[Kind, str]:
    """From the words that tell the kinds apart. Empty unless each kind has some."""
    shared = set.intersection(*map(set, words_of.values()))
    own = {kind: [word for word in found if word not in shared] for kind, found in words_of.items()}
    names = {kind: " ".join(filter(is_telling, found)) for kind, found in own.items()}
    return names if all(names.values()) and 1 < len(set(names.values())) < IGNORED else {}


def _may_name_class(folder: str) -> bool:
    """As masks/car does, and neither masks/day1 nor gt_fine."""
    name = name_of(folder)
    return all(map(is_telling, words(name))) and not is_batch(name)


def _repeat_each_other(tree: Tree, several: Kinds) -> bool:
    photo, masks = next(iter(several.items()))
    first, second = (covered(tree.path(mask), tree.path(photo)) for mask in list(masks)[:2])
    return bool((first & second).sum() > _SAME_SHAPE * (first | second).sum())
