"""Pascal VOC: an XML file for each image."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vitrail.data.dataset import DataTask
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.reading import Reading
from vitrail.data.layouts.shapes import Annotated, Shape, one_file_readings, stated_size
from vitrail.data.layouts.text import has_tag, number, read_xml
from vitrail.data.layouts.tree import spread, stem_of
from vitrail.errors import VitrailError

_FILES_SAMPLED = 20


def propose(lookup: Lookup, task: DataTask | None) -> Iterator[Reading]:
    tree = lookup.tree
    files = [] if tree.chosen else tree.files(".xml")
    if not any(has_tag(tree.path(file), "annotation") for file in spread(files, _FILES_SAMPLED)):
        return
    paired = lookup.companions(files)
    taken = set(paired.values())
    for file in files:
        # The name inside is the second choice, since it goes stale when files are renamed.
        if file not in taken and (image := _image_named_in(file, lookup)):
            paired.setdefault(image, file)
    yield from one_file_readings(tree, task, paired, _annotated, "Pascal VOC XML")


def _image_named_in(file: str, lookup: Lookup) -> str | None:
    with suppress(VitrailError):  # the file is then reported as unused
        root = read_xml(lookup.tree.path(file))
        if root.tag == "annotation":
            return lookup.find_one(root.findtext("filename") or stem_of(file), file, "<filename>")
    return None


def _annotated(path: Path) -> Annotated:
    root = read_xml(path)
    if root.tag != "annotation":
        raise VitrailError(f"{path} is not Pascal VOC XML, which starts with <annotation>: move it out of the data set")
    shapes = []
    for count, element in enumerate(root.iter("object"), 1):
        place = f"{path}, object {count}"
        name = element.findtext("name", "").strip()
        if not name:
            raise VitrailError(f"{place}: <name> is missing")
        tags = ("xmin", "ymin", "xmax", "ymax")
        left, top, right, bottom = (number(element.findtext(f"bndbox/{tag}"), f"{place}, <{tag}>") for tag in tags)
        difficult = element.findtext("difficult", "").strip().lower() in ("1", "true")
        shapes.append(Shape(name, (left, top, right, bottom), difficult=difficult))
    return Annotated(shapes, stated_size(root.findtext, path, "size/height", "size/width"))
