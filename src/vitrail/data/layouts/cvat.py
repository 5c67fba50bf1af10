"""CVAT's own XML ("CVAT for images"): one file with the shapes of all images."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from vitrail.data.dataset import DataTask
from vitrail.data.labels import some
from vitrail.data.layouts import shapes
from vitrail.data.layouts.lookup import Lookup
from vitrail.data.layouts.reading import Reading
from vitrail.data.layouts.shapes import Annotated, Shape
from vitrail.data.layouts.text import has_tag, number, read_xml
from vitrail.data.layouts.words import part_named
from vitrail.errors import VitrailError


def propose(lookup: Lookup, task: DataTask | None) -> Iterator[Reading]:
    tree = lookup.tree
    files = [file for file in tree.collections(".xml") if has_tag(tree.path(file), "annotations")]
    elements = {}
    stated_parts = {}
    missing = []
    for file in files:
        for element in read_xml(tree.path(file)).iter("image"):
            name = element.get("name", "")
            part = part_named(element.get("subset", ""))
            if image := lookup.find_one(name, file, f"image {name}", part):
                elements[image] = element, f"{tree.path(file)}, image {name}"
                if part:
                    stated_parts[image] = part
            else:
                missing.append(name)
    yield from shapes.shape_readings(
        tree,
        task,
        elements,
        lambda image: _annotated(*elements[image]),
        problems=shapes.not_there(missing),
        source=f"CVAT XML ({some(files, 2)})",
        files=files,
        stated_parts=stated_parts,
        lacking="not listed in the XML",
    )


def _annotated(element: Element, place: str) -> Annotated:
    children = sorted(element, key=lambda child: number(child.get("z_order", 0), place))
    found = [_shape(child, f"{place}, <{child.tag}>") for child in children]
    return Annotated(found, shapes.stated_size(element.get, place))


def _shape(element: Element, place: str) -> Shape | str:
    """A shape that has no area, such as a point, gives the name of its kind, to be reported as left out."""
    name = element.get("label", "").strip()
    if not name:
        raise VitrailError(f"{place}: the label is missing")

    def value(attribute: str) -> float:
        return number(element.get(attribute), f"{place}, {attribute}")

    degrees = value("rotation") if element.get("rotation") else 0
    if element.tag == "tag":
        return Shape(name)
    if element.tag == "box":
        points = shapes.corner_points((value("xtl"), value("ytl"), value("xbr"), value("ybr")))
        if degrees:
            points = shapes.rotated(points, degrees, tuple(np.mean(points, 0)))
        return Shape(name, shapes.bounds([points]))
    if element.tag == "polygon":
        return shapes.polygon(name, shapes.points_of(re.split("[,;]", element.get("points", "")), place))
    if element.tag == "ellipse":
        return shapes.ellipse(name, value("cx"), value("cy"), value("rx"), value("ry"), degrees)
    if element.tag == "mask":
        raise VitrailError(f'{place}: masks in this format are not read: export "Segmentation mask" or "COCO" instead')
    return element.tag
