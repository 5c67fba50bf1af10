"""Lists of the images of each part, such as train.txt and val.txt, or a table with a column of parts."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from vitrail.data.labels import natural_order
from vitrail.data.layouts.table import Table, listed_part
from vitrail.data.layouts.text import lines_of
from vitrail.data.layouts.tree import Tree, folder_of, name_of, stem_of
from vitrail.data.layouts.words import split_name, words


@dataclass
class Split:
    files: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)  # the part of each image


def listed_split(tree: Tree, tables: list[Table], images: Collection[str]) -> Split:
    """The set of lists that fits `images` best. Of several folds, such as train1.txt and train2.txt, the first."""
    families = defaultdict(list)
    splits = []
    for table in sorted(tables, key=lambda table: (len(name_of(table.file)), natural_order(table.file))):
        if table.stated_parts:
            splits.append(Split([table.file], table.stated_parts))
        elif name_of(table.file) == "images.txt":
            splits.append(_by_number(tree, table))
        elif listed_part(table.file):
            _, other_words = split_name(name_of(table.file).rpartition(".")[0])
            families[folder_of(table.file), other_words].append(table)
    splits += map(_joined, families.values())

    def overlap(split: Split) -> float:
        shared = sum(image in images for image in split.parts)
        return shared / (len(split.parts) + len(images) - shared)

    holding_out = [split for split in splits if set(split.parts.values()) - {"train"}]
    best = max(holding_out, key=overlap, default=Split())
    # A list of all the images, or of the training images where no other part has one, adds nothing.
    for table in tables:
        is_alone = not best.files and listed_part(table.file) == "train"
        if not table.columns and (is_alone or len(table.rows) >= len(images)):
            best.files.append(table.file)
    return best


def _by_number(tree: Tree, table: Table) -> Split:
    """As in CUB-200 and NABirds: images.txt numbers the images, and another file marks with 1 those to train on."""
    file = table.file.removesuffix("images.txt") + "train_test_split.txt"
    if file not in tree.files(".txt"):
        return Split()
    marks = {line.split()[0]: line.split()[-1] for _, line in lines_of(tree.path(file))}
    parts = {row.image: "test" if marks.get(row.cells[0]) == "0" else "train" for row in table.rows}
    return Split([table.file, file], parts)


def _joined(tables: list[Table]) -> Split:
    split = Split([table.file for table in tables])
    # The later list counts, so an image that is listed for training is never held out.
    for part in ("trainval", "test", "val", "train"):
        for table in tables:
            if part == ("trainval" if "trainval" in words(stem_of(table.file)) else listed_part(table.file)):
                split.parts |= {row.image: part.replace("trainval", "train") for row in table.rows}
    return split
