"""Tables that name a photo and its mask in each row."""

import re

from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.mask_files import Masks
from vitrail.data.layouts.mask_pixels import are_masks_of, look_like_masks
from vitrail.data.layouts.table import TABLE_SUFFIXES, Table, has_image_suffix, read_rows, sniff
from vitrail.data.layouts.text import read_start
from vitrail.data.layouts.words import MASK_WORDS, words
from vitrail.data.scan import IMAGE_SUFFIXES
from vitrail.errors import VitrailError

_IMAGE = "|".join(map(re.escape, IMAGE_SUFFIXES))
_TWO_IMAGES = re.compile(rf"({_IMAGE})\b.+({_IMAGE})\b", re.IGNORECASE)


def listed_masks(lookup: Lookup) -> Masks:
    """`lookup` has the photos and the masks."""
    tree = lookup.tree
    masks = Masks()
    for file in tree.collections(*TABLE_SUFFIXES):
        if not _TWO_IMAGES.search(read_start(tree.path(file))):
            continue
        try:
            pairs = _pairs(sniff(file, lookup), lookup)
        except VitrailError:  # it is reported when the tables are read for their labels
            continue
        for photo, mask in pairs:
            if mask not in masks.of_photo.setdefault(photo, []):
                masks.of_photo[photo].append(mask)
            masks.files.add(mask)
        if pairs:
            masks.tables.append(file)
    return masks


def _pairs(table: Table, lookup: Lookup) -> list[tuple[str, str]]:
    """The photo and the mask of each row that has both."""
    read_rows(table, lookup)
    columns = {table.file_column: {row.line: row.image for row in table.rows}}
    for column in table.columns:
        names = {row.line: name for row in table.rows if has_image_suffix(name := table.cell(row, column))}
        found = {line: lookup.find_one(name, table.file, f"line {line}") for line, name in names.items()}
        if any(found.values()):
            columns[column] = {line: image for line, image in found.items() if image}
    headed = [column for column, heading in enumerate(table.header) if MASK_WORDS.intersection(words(heading))]
    suspects = [column for column in headed if column in columns] or list(columns)
    mask_columns = [each for each in suspects if look_like_masks(lookup.tree, list(columns[each].values()), True)]
    photo_columns = [column for column in columns if column not in mask_columns]
    photos = columns[photo_columns[0] if photo_columns else mask_columns.pop(0)]
    pairs = [(photos[line], mask) for each in mask_columns for line, mask in columns[each].items() if line in photos]
    # Generated photos may look like masks too.
    return pairs if photo_columns or are_masks_of(lookup.tree, {photo: [mask] for photo, mask in pairs}) else []
