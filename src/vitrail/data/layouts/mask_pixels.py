"""What the pixels of a few files say about whether they are masks."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vitrail.data.decode import opened
from vitrail.data.layouts.tree import Tree, spread
from vitrail.errors import UnreadableImage

_FILES_SAMPLED = 5
_FEW_COLOURS = 32


class PixelStats(NamedTuple):
    size: tuple[int, int]
    channels: int
    colours: set[float]
    flat: float  # the share of pixels that equal their neighbour
    plain: float  # the share of pixels in the commonest few coarse colours
    has_small_values: bool  # as a mask must, whatever its depth
    holds_indices: bool  # values such as 0, 1 and 2, which no drawing has because they all look black
    is_binary: bool
    is_on_white: bool

    def is_mask(self, is_named: bool) -> bool:
        """`is_named`: its name says so, and then smoothed edges and JPEG may have added many values."""
        has_few_colours = len(self.colours) <= _FEW_COLOURS
        if is_named:
            return has_few_colours or (self.flat > 0.5 and self.plain > 0.8) or self.flat > 0.8
        return has_few_colours and self.flat > 0.7 and self.has_small_values


def _stats_of(tree: Tree, file: str) -> PixelStats | None:
    """The statistics of a file's pixels, from about 64 of its rows. None if it cannot be read."""
    try:
        with opened(tree.path(file)) as image:
            size = image.size
            has_levels = image.mode not in ("P", "1")
            pixels = np.atleast_3d(np.asarray(image))[:: image.height // 64 + 1]
    except UnreadableImage:
        return None
    step = 32.0
    if pixels.dtype != np.uint8:
        pixels = np.nan_to_num(pixels.astype(np.float64), posinf=0, neginf=0)
        step = np.ptp(pixels) / 8 or 1
    weights = 256.0 ** np.arange(pixels.shape[2])
    values = pixels @ weights
    colours = set(np.unique(values).tolist())
    _, coarse_counts = np.unique((pixels // step) @ weights, return_counts=True)
    is_blurred_white = len(colours) > 8 and pixels.max() >= 224 and ((pixels < 32) | (pixels >= 224)).mean() > 0.9
    is_grey = has_levels and bool((pixels[..., :3] == pixels[..., :1]).all())
    return PixelStats(
        size=size,
        channels=pixels.shape[2],
        colours=colours,
        flat=float((values[:, 1:] == values[:, :-1]).mean()) if size[0] > 1 else 1,
        plain=np.sort(coarse_counts)[-4:].sum() / values.size,
        has_small_values=pixels.dtype == np.uint8 or bool(np.isin(pixels, [*range(-1, 256), 65535]).all()),
        holds_indices=is_grey and 0 < pixels[pixels != 255].max(initial=0) < 16,
        is_binary=len(colours - {0}) < 2 or bool(is_blurred_white),
        is_on_white=bool((pixels[:, [0, -1]] >= 224).all(2).mean() > 0.5),
    )


def sample_stats(tree: Tree, files: Sequence[str]) -> list[PixelStats]:
    """The statistics of a few of the files, without those that cannot be read."""
    return [stats for file in spread(files, _FILES_SAMPLED) if (stats := _stats_of(tree, file))]


def look_like_masks(tree: Tree, files: Sequence[str], is_named: bool) -> bool:
    """Where a name says so, most of a sample must look like masks or be unreadable. Otherwise all must look so."""
    sample = spread(files, _FILES_SAMPLED)
    against = 0
    has_shapes = False
    for file in sample:
        stats = _stats_of(tree, file)
        against += not (stats.is_mask(is_named) if stats else is_named)
        has_shapes |= bool(stats and len(stats.colours) > 1)
        if against > (len(sample) // 2 if is_named else 0):
            return False
    return is_named or has_shapes


def share_colours(sample: Sequence[PixelStats]) -> bool:
    """Masks use the same values again, and generated pictures may each have colours of their own."""
    uses = Counter(colour for stats in sample for colour in stats.colours)
    return len(sample) < 2 or max(uses.values()) > 1 or any(stats.holds_indices for stats in sample)


def are_masks_of(tree: Tree, pairs: dict[str, list[str]]) -> bool:
    """A mask has the size of its photo, and the photo is no such picture itself."""
    both = [(_stats_of(tree, file), _stats_of(tree, pairs[file][0])) for file in spread(list(pairs), _FILES_SAMPLED)]
    readable = [(photo, mask) for photo, mask in both if photo and mask]
    if not share_colours([mask for _, mask in readable]):
        return False
    photos_may_be_masks = share_colours([photo for photo, _ in readable])
    for photo, mask in readable:
        is_clean = len(mask.colours) <= _FEW_COLOURS or mask.plain > 0.95  # unlike a photo on a white background
        if (
            not is_clean
            or sorted(photo.size) != sorted(mask.size)
            or (photos_may_be_masks and _is_as_plain(photo, mask))
        ):
            return False
    return True


def _is_as_plain(photo: PixelStats, mask: PixelStats) -> bool:
    if photo.channels > mask.channels or (mask.holds_indices and not photo.holds_indices):
        return False
    return photo.is_mask(is_named=True) and len(photo.colours) < 8 * max(len(mask.colours), 4)
