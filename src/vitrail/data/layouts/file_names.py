"""Classes in the names of files, such as cat.1.jpg and dog.1.jpg."""

import re
from collections import Counter
from collections.abc import Sequence

from vitrail.data.layouts.class_labels import classified
from vitrail.data.layouts.reading import Evidence, Loaded, Notes, Reading
from vitrail.data.layouts.tree import Tree, folder_of, name_of
from vitrail.data.layouts.words import is_batch, is_telling, words

_NAME_AND_NUMBER = re.compile(r"(\D*[^\W\d_])[\W_]*\d{1,6}\)?\.\w+")
_DEVICE_NAMES = re.compile(r"_?(dsc|dji|gopr|pxl|pict?|screen ?shot|frame|capture|snap|untitled|file|sample).?|.", re.I)
_NEARLY_ALL = 0.9


def propose(tree: Tree) -> Reading | None:
    """Nearly all images but those for testing must be named so, and the classes must share their folder."""
    names = {image: match[1] for image in tree.images if (match := _NAME_AND_NUMBER.fullmatch(name_of(image)))}
    counts = Counter(names.values())
    classes = {name for name in counts if _may_be_class(name)}
    names = {image: name for image, name in names.items() if name in classes}
    expected = sum(tree.part(image) != "test" for image in tree.images)
    if len(classes) < 2 or len(names) < max(_NEARLY_ALL * expected, 2 * len(classes)):
        return None
    if len({(folder_of(image), name) for image, name in names.items()}) == len(set(map(folder_of, names))):
        return None

    def load(images: Sequence[str], notes: Notes) -> Loaded:
        notes.remarks.append("--task mae takes them without labels")
        return classified(tree, {image: [names[image]] for image in images}, notes)

    return Reading(
        task="classify",
        source="file names",
        evidence=Evidence.HINT,
        images={image: tree.part(image) for image in names},
        load=load,
        lacking="no class in its name",
    )


def _may_be_class(name: str) -> bool:
    return any(map(is_telling, words(name))) and not is_batch(name + "1") and not _DEVICE_NAMES.fullmatch(name)
