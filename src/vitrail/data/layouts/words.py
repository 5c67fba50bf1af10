"""What the words in the name of a folder or a file say about it."""

import re
from collections.abc import Collection
from functools import lru_cache

PARTS = ("train", "val", "test")

IMAGE_WORDS = frozenset(
    {"image", "images", "img", "imgs", "jpegimages", "pngimages", "jpg", "jpeg", "photo", "photos", "pictures", "input"}
)
MASK_WORDS = frozenset(
    {"mask", "masks", "label", "labels", "annotation", "annotations", "annot", "ann", "gt", "groundtruth", "truth"}
    | {"seg", "segmentation", "segmentations", "trimap", "trimaps", "manual", "groundtruths", "truths", "targets"}
)
_FILLER_WORDS = frozenset(
    {"data", "dataset", "set", "split", "subset", "part", "dir", "folder", "files", "final", "v", "ground"}
    | {"png", "xml", "xmls", "json", "jsons", "txt", "list"}
)
_GENERIC_WORDS = IMAGE_WORDS | MASK_WORDS | _FILLER_WORDS
_PART_WORDS = {
    "train": "train",
    "training": "train",
    "trainval": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "test": "test",
    "testing": "test",
}
_SHORT_PART_WORDS = {"tr": "train", "te": "test", "ts": "test"}
_HELD_OUT_WORDS = frozenset({"eval", "evaluation", "dev", "holdout"})  # parts only where they lie beside "train"

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_JOINED_PART = re.compile(f"({'|'.join(_PART_WORDS)})({'|'.join(_GENERIC_WORDS)})")
_KIND_ENDING = re.compile(rf"(?<=\w)[\W_]+({'|'.join(IMAGE_WORDS | MASK_WORDS)})$")
_BATCH_WORDS = (
    "batch|day|week|session|patient|subject|case|video|vid|clip|seq|sequence|scan|study|series|slide|cam|camera|site"
    "|tile|set|part|run|fold|folder|shard|task|job|images?|imgs?|photos?"
)
_BATCH = re.compile(
    rf"(?:.*[\W_])?(?:{_BATCH_WORDS})[\W_]*(?:\d+[a-z]?|[a-z])"  # batch_3, siteA
    r"|(?:19|20)\d\d|.*(?<!\d)(?:19|20)\d\d[\W_]?[01]\d(?:[\W_]?[0-3]\d)?(?:\D.*)?"  # a year, or a date
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|\d{3}(?:apple|canon|nikon|media|gopro)",
    re.IGNORECASE,
)


@lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    """("train", "images", "2") for train_images_2, TrainImages2 and trainimages2."""
    found: list[str] = []
    for word in _WORD.findall(re.sub("(?i)train[_ -]val(id)?(?![a-z])", "trainval", name)):
        joined = _JOINED_PART.fullmatch(word.lower())
        found += joined.groups() if joined else [word.lower()]
    return tuple(found)


def is_generic(name: str) -> bool:
    """Whether a name such as images_part_1 or Annotations tells only what kind of file a folder holds."""
    letters = [word for word in words(name) if not word.isdigit()]
    return bool(letters) and _GENERIC_WORDS.issuperset(letters)


def without_kind(name: str) -> str:
    """Remove a last word that means images or masks: "trout gt" and "trout_images" both give "trout"."""
    return _KIND_ENDING.sub("", name)


def is_telling(word: str) -> bool:
    """Whether a word may name a class, unlike "masks", "train" and "2"."""
    return not (word in _GENERIC_WORDS or word in _PART_WORDS or word.isdigit())


def is_batch(name: str) -> bool:
    """Whether a name such as 2024-05-01 or patient_07 tells when or where pictures were taken, not what they show."""
    return bool(_BATCH.fullmatch(name))


def split_name(name: str) -> tuple[str | None, tuple[str, ...]]:
    """The part that a name mentions, and its other words: ("train", ("seg",)) for seg_train."""
    found = words(re.sub(r"^[a-z][.)] ", "", name))  # b. Testing Set
    for place, word in enumerate(found):
        if word in _PART_WORDS:
            return _PART_WORDS[word], found[:place] + found[place + 1 :]
    return None, found


def part_named(name: str) -> str | None:
    """The part, if the name says nothing else: val, train2017 and "Test Set" do, and "test tube" does not."""
    part, others = split_name(name)
    return part if all(word in _GENERIC_WORDS or word.isdigit() for word in others) else None


def parts_among(names: Collection[str]) -> dict[str, str]:
    """Which of one folder's subfolders are parts. cars_train is one if it lies beside cars_test."""
    mentions = {name: split_name(name) for name in names}
    mentioned = set(mentions.values())
    parts = {}
    for name, (part, others) in mentions.items():
        if part and (part_named(name) or any((other, others) in mentioned for other in PARTS if other != part)):
            parts[name] = part
    last_words = {name: words(name)[-1] for name in names if len(words(name)) > 1}
    abbreviated = {name: _SHORT_PART_WORDS[word] for name, word in last_words.items() if word in _SHORT_PART_WORDS}
    if len(abbreviated) == len(names) > 1 and "train" in abbreviated.values():  # DUTS-TR and DUTS-TE
        parts |= abbreviated
    if any(name.lower().startswith("invalid") for name in names):
        parts = {name: part for name, part in parts.items() if not name.lower().startswith("valid")}
    if "train" in parts.values():
        held_out = "test" if "val" in parts.values() else "val"
        parts |= {name: held_out for name in names if name.lower() in _HELD_OUT_WORDS}
    return parts
