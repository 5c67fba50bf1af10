"""What the values in masks mean. This is decided for all masks of a data set at once."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vitrail.data.dataset import Dataset
from vitrail.data.labels import Numbering, some
from vitrail.data.layouts.names import Names
from vitrail.data.layouts.reading import Notes
from vitrail.data.masks import GREY, IGNORED, LOSSY_SUFFIXES, channels, nearest, read_pixels, runs_of
from vitrail.errors import VitrailError

_IGNORED_NAMES = ("void", "ignore", "ignored", "__ignore__", "unlabeled", "unlabelled", "unknown")
_MIN_GREY_LEVEL = 64  # masks whose values stay below this hold indices, however many are unused
_MIN_DISTANCE = 32  # between two classes in a mask that smoothing or JPEG has blurred
# Nested classes, such as an organ, its tumour and the tumour's core, count from 1 without a gap as objects do.
_MAX_NESTED_CLASSES = 4
_MIN_TO_TELL_OBJECTS = 8  # masks
_VOC_BORDER = 0xE0E0C0  # the colour of 255 in Pascal VOC's palette


@dataclass(frozen=True)
class Survey:
    """The pixels of one mask, counted."""

    path: Path
    values: Counter[int]  # grey levels or palette indices; empty for a mask in true colour
    colours: Counter[int]  # as 0xRRGGBB
    solid: set[int]  # the colours that fill an area, and do not only lie along an edge
    palette: dict[int, int]  # the colour of each index that it holds, if it has a palette


def survey(paths: Sequence[Path], image: Path) -> Survey:
    pixels, palette = read_pixels(paths, image)
    counts = _counts(pixels)
    corner = pixels[:-2, :-2]
    solid = set(_counts(corner[(corner == pixels[2:, :-2]) & (corner == pixels[:-2, 2:]) & (corner == pixels[2:, 2:])]))
    if pixels.dtype != np.uint8:
        return Survey(paths[0], Counter(), counts, solid, {})
    colour_of = {value: value * GREY if palette is None else int(palette[value]) for value in counts}
    colours: Counter[int] = Counter()
    for value, count in counts.items():
        colours[colour_of[value]] += count
    solid = {colour_of[value] for value in solid}
    return Survey(paths[0], counts, colours, solid, {} if palette is None else colour_of)


def _counts(pixels: np.ndarray) -> Counter[int]:
    run_values, lengths = runs_of(pixels)
    values, places = np.unique(run_values, return_inverse=True)
    counts = np.bincount(places, lengths).astype(np.int64)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def mask_classes(masks: list[Survey], names: Names, notes: Notes) -> tuple[Dataset, list[tuple[int, ...]]]:
    """A data set, without samples, that can read these masks, and the classes that each of them holds."""
    labels = Numbering()
    meaning: Mapping[int, str | None]
    if _are_in_colour(masks, names):
        by_colour = _name_colours(masks, names, notes)
        colours = tuple(by_colour)
        meaning = dict(enumerate(by_colour.values()))
        held = [nearest(np.array(list(_main_colours(mask, colours))), colours).tolist() for mask in masks]
    else:
        colours = ()
        meaning = _name_values(masks, names, notes)
        held = [list(mask.values) for mask in masks]
    table = [IGNORED if (name := meaning.get(value)) is None else labels[name] for value in range(256)]
    if len(labels) > IGNORED:
        raise VitrailError(f"the masks have {len(labels)} classes, and the limit is {IGNORED}")
    classes = [tuple(sorted({table[value] for value in values} - {IGNORED})) for values in held]
    present = set().union(*classes)
    if names.path and (absent := [name for name, index in labels.items() if index not in present]):
        notes.problems.append(f"{names.path} lists classes that no mask holds: {some(absent)}")
    return Dataset("segment", tuple(labels), mask_classes=tuple(table), mask_colours=colours), classes


def _main_colours(mask: Survey, known: Collection[int]) -> Collection[int]:
    return (mask.colours.keys() & known) | mask.solid or mask.colours


def _are_in_colour(masks: list[Survey], names: Names) -> bool:
    """Grey levels and palette indices are read as values, unless the colours say more."""
    if not all(mask.values for mask in masks):
        return True
    colours = {colour for mask in masks for colour in mask.colours}
    if names.by_colour and colours - {_VOC_BORDER} <= names.by_colour.keys():
        return True
    # Programs that shrink PNGs and GIFs give each file a palette of its own.
    uses = [Counter(mask.palette.values()) for mask in masks]
    repeated = {colour for counts in uses for colour, count in counts.items() if count > 1}  # within one file
    entries = {entry for mask in masks for entry in mask.palette.items()}
    indices = Counter(colour for _, colour in entries if colour not in repeated)
    return max(indices.values(), default=0) > 1


def _name_colours(masks: list[Survey], names: Names, notes: Notes) -> dict[int, str | None]:
    """The class of each colour, or None to ignore it. Any other colour is read as the nearest of these."""
    colours = _unblurred(masks) or sorted({colour for mask in masks for colour in mask.colours})
    if len(colours) > IGNORED:
        raise VitrailError(f"the masks hold {len(colours)} colours, as {masks[0].path} does: give each class one")
    named: dict[int, str | None] = dict(names.by_colour.items())
    voc = {_voc_colour(value): name for value, name in names.by_value.items()}
    if named:
        named |= _unlisted_colours(colours, names, notes)
    elif voc and set(colours) - {_VOC_BORDER} <= voc.keys():
        named = dict(voc.items())
    elif len(colours) == 2 and len(names.by_value) in (1, 2):
        named = dict(zip(colours, _two_names(names), strict=True))
    else:
        named = {colour: f"#{colour:06x}" if colour else "background" for colour in colours}
        notes.remarks.append("classes named by their colours: lines like road:128,64,128 in a labelmap.txt name them")
        if names.path:
            notes.problems.append(f"{names.path} is not used, since it does not say which colour each class has")
    if _VOC_BORDER in colours and _VOC_BORDER not in names.by_colour:
        named[_VOC_BORDER] = None
    if len(named) > 256:
        raise VitrailError(f"{names.path} lists {len(named)} classes, and a mask holds at most {IGNORED}")
    return named


def _unlisted_colours(colours: list[int], names: Names, notes: Notes) -> dict[int, str | None]:
    """Of the colours that are far from all in the label map, black is background and the others are ignored."""
    listed = list(names.by_colour)
    far = [colour for colour in colours if _distances(colour, listed).min() >= _MIN_DISTANCE]
    ignored = [colour for colour in far if colour not in (0, _VOC_BORDER)]
    spelt = some(f"#{colour:06x}" for colour in ignored)
    if ignored and set(colours) - {0} <= set(far):
        raise VitrailError(f"{names.path} lists none of the colours in the masks: {spelt}")
    if ignored:
        notes.problems.append(f"Ignored the pixels of {spelt}, which {names.path} does not list")
    return {colour: None if colour else "background" for colour in far}


def _voc_colour(index: int) -> int:
    """Pascal VOC's palette, which CVAT and LabelMe use too: the bits of the index go to red, green and blue in turn."""
    colour = 0
    for bit in range(8):
        if index >> bit & 1:
            colour |= 0x800000 >> (8 * (bit % 3) + bit // 3)
    return colour


def _unblurred(masks: list[Survey]) -> list[int]:
    """The colours of the classes, where JPEG or smoothed edges have added others. Empty for clean masks."""
    total = _total([mask.colours for mask in masks])
    solid = {colour for mask in masks for colour in mask.solid}
    edge_colours = total.keys() - solid
    on_edges = sum(total[colour] for colour in edge_colours)
    is_lossy = any(mask.path.suffix.lower() in LOSSY_SUFFIXES for mask in masks)
    if not is_lossy and not (len(edge_colours) > max(len(solid), 4) and on_edges < 0.3 * total.total()):
        return []
    main: list[int] = []
    for colour in sorted(solid, key=lambda colour: (-total[colour], colour)):
        if len(main) <= IGNORED and (not main or _distances(colour, main).min() >= _MIN_DISTANCE):
            main.append(colour)
    # JPEG turns black into nearly black.
    return sorted(0 if _distances(colour, [0])[0] < _MIN_DISTANCE / 4 else colour for colour in main)


def _distances(colour: int, others: Sequence[int]) -> np.ndarray:
    """The largest difference in a channel."""
    return np.abs(channels(np.array(others)) - channels(np.array(colour))).max(1)


def _total(counters: list[Counter[int]]) -> Counter[int]:
    total: Counter[int] = Counter()
    for counter in counters:
        total.update(counter)
    return total


def _name_values(masks: list[Survey], names: Names, notes: Notes) -> dict[int, str]:
    """The class of each grey level or palette index. Those that have none are ignored."""
    total = _total([mask.values for mask in masks])
    values = sorted(total)
    listed = names.in_order
    is_named = set(values) - {IGNORED} <= names.by_value.keys()
    may_be_blurred = not is_named and not any(mask.palette for mask in masks) and max(values) >= _MIN_GREY_LEVEL
    levels = [colour // GREY for colour in _unblurred(masks)] if may_be_blurred else []
    if len(levels) > 2 and _are_grey_levels(levels):
        named = _name_levels(levels, names)
        notes.remarks.append(f"blurred grey levels read as the nearest of {some(levels)}")
        return {value: named[min(levels, key=lambda level: abs(level - value))] for value in range(256)}

    if _is_black_and_white(total, is_blurred=bool(levels)) and not (names.is_numbered and len(listed) > 2):
        if len(listed) > 2:
            raise VitrailError(f"the masks are black and white, but {names.path} lists {len(listed)} classes")
        dark, light = _two_names(names)
        notes.remarks.append(f"255 is the class {light}")
        return {value: light if value > 127 else dark for value in range(256)}

    if values == [0, 1, IGNORED] and len(listed) < 3 and _white_stands_for_one(masks):
        dark, light = _two_names(names)
        notes.remarks.append(f"1 and 255 are both the class {light}, since no mask holds both")
        return {0: dark, 1: light, IGNORED: light}

    if len(listed) < 2 and _may_number_objects(masks):
        if listed:
            notes.remarks.append(f"each value but 0 is one {listed[0]}")
            return {value: listed[0] if value else "background" for value in range(IGNORED)}
        if len(set(values) - {0, IGNORED}) > _MAX_NESTED_CLASSES and len(masks) >= _MIN_TO_TELL_OBJECTS:
            raise VitrailError(
                f"the masks, such as {masks[0].path}, all count from 1 without a gap, so their values could be classes "
                "or the numbers of objects: write a classes.txt that names each class, or the one class of all objects"
            )

    named = _one_class_a_value(masks, values, names)
    if not listed:
        notes.remarks.append("classes named by their values: a classes.txt names them")
    if named.get(IGNORED, "").lower() in _IGNORED_NAMES:
        del named[IGNORED]
    if IGNORED in total:
        notes.remarks.append("255 is a class" if IGNORED in named else "255 is ignored")
    return named


def _one_class_a_value(masks: list[Survey], values: list[int], names: Names) -> dict[int, str]:
    indices = [value for value in values if value != IGNORED]
    is_named = set(indices) <= names.by_value.keys()
    are_two_levels = len(indices) == len(values) == 2 and len(names.by_value) in (1, 2)
    if not is_named and not names.is_numbered and (are_two_levels or _are_grey_levels(values)):
        return _name_levels(values, names)
    if names.by_value:
        named = _named_indices(values, names)
        _check_named(named, names, masks)
        return named
    has_few_gaps = indices[0] == 0 and indices[-1] < 2 * len(indices)
    return {value: str(value) for value in (range(indices[-1] + 1) if has_few_gaps else indices)}


def _two_names(names: Names) -> tuple[str, str]:
    """The class names for the dark and the light pixels of a binary mask."""
    *_, dark, light = "background", *(names.in_order or ["foreground"])
    return dark, light


def _may_number_objects(masks: list[Survey]) -> bool:
    """Whether each mask holds 1, 2, 3 and so on, and they end at several different numbers."""
    held = [mask.values.keys() - {0, IGNORED} for mask in masks]
    return all(max(values, default=0) == len(values) for values in held) and len(set(map(len, held)) - {0}) > 2


def _are_grey_levels(values: list[int]) -> bool:
    """Whether the values are spread out to be seen, as 0, 128 and 255 are, and the indices 0, 1 and 2 are not."""
    others = [value for value in values if value != IGNORED]
    return bool(others) and others[-1] >= _MIN_GREY_LEVEL and others[-1] >= 8 * len(others)


def _name_levels(levels: list[int], names: Names) -> dict[int, str]:
    """Names in order go to the levels from dark to light."""
    listed = names.in_order
    if not listed:
        return {level: str(level) for level in levels}
    if names.is_numbered:
        return {level: names.by_value[min(names.by_value, key=lambda value: abs(value - level))] for level in levels}
    if len(listed) == len(levels) - 1 and levels[0] == 0 and listed[0].lower() != "background":
        listed = ["background", *listed]
    if len(listed) != len(levels):
        raise VitrailError(
            f"the masks hold the grey levels {some(levels)}, but {names.path} lists {len(listed)} classes: "
            f"write each level before its name, like {levels[-1]} {listed[-1]}"
        )
    return dict(zip(levels, listed, strict=True))


def _named_indices(values: list[int], names: Names) -> dict[int, str]:
    named = dict(names.by_value)
    indices = [value for value in values if value != IGNORED]
    if not names.is_numbered:
        if len(named) > IGNORED:
            named.pop(IGNORED)
        if indices and indices[-1] == len(named) and indices[0] > 0:  # the values start at 1
            named = {value + 1: name for value, name in named.items()}
    if list(named) == [0]:  # the one class that is not background
        named = {1: named[0]}
    if 0 in values and 0 not in named:
        named = {0: "background"} | named
    return named


def _is_black_and_white(total: Counter[int], is_blurred: bool) -> bool:
    """Only 0 and 255, or nearly so where edges were smoothed or the masks saved as JPEG."""
    between = total.keys() - {0, IGNORED}
    light = [value for value in between if value > 127]
    middle = sum(count for value, count in total.items() if 32 <= value < 224)
    is_smoothed = len(light) > 2 and max(light) >= 224 and (is_blurred or middle < 0.1 * total.total())
    return is_smoothed or (IGNORED in total and not between)


def _white_stands_for_one(masks: list[Survey]) -> bool:
    """Whether some masks were saved as 0 and 1, and others as 0 and 255."""
    kinds = Counter((1 in mask.values, IGNORED in mask.values) for mask in masks)
    return not kinds[True, True] and min(kinds[True, False], kinds[False, True]) > 1


def _check_named(named: dict[int, str], names: Names, masks: list[Survey]) -> None:
    if max(named) > IGNORED:
        raise VitrailError(f"{names.path} lists {len(named)} classes, and a mask holds at most {IGNORED}")
    for mask in masks:
        if unknown := mask.values.keys() - named.keys() - {IGNORED}:
            raise VitrailError(
                f"{mask.path} holds the value {min(unknown)}, but {names.path} names only {min(named)} to "
                f"{max(named)}: add the class there, or use {IGNORED} for pixels to ignore"
            )
