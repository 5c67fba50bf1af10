"""Pascal VOC: an XML file for each image."""

import logging
from pathlib import Path
from xml.etree import ElementTree

from vitrail.data.dataset import Dataset
from vitrail.data.labels import some
from vitrail.data.layouts.detection import Annotated, Box, detection_dataset
from vitrail.data.layouts.text import number, read_bytes
from vitrail.data.layouts.tree import Tree
from vitrail.errors import VitrailError

log = logging.getLogger(__name__)


def read(tree: Tree) -> Dataset | None:
    files = [] if tree.chosen else tree.files(".xml")
    if not files:
        return None
    by_key = {tree.key(image): image for image in tree.images}
    images, orphans = {}, []
    for file in files:
        image = by_key.get(tree.key(file))
        try:
            root = _parse(file)
        except VitrailError:
            if image:
                raise
            orphans.append(file)
            continue
        if root.tag != "annotation":
            continue
        # The name inside is the second choice, since it goes stale when files are renamed.
        if image := image or tree.find_one(root.findtext("filename") or file.stem, file, str(file)):
            if image not in images or tree.key(file) in by_key:
                images[image] = _annotated(image, root, file)
        else:
            orphans.append(file)
    if not images:
        return None
    if orphans:
        log.warning("Left out the XML files that belong to no image: %s", some(orphans, 3))
    tree.assign_listed([file for file in tree.files(".txt") if file.parent.name not in ("Layout", "Segmentation")])
    if bare := [image for image in tree.images if image not in images and tree.part(image) != "test"]:
        log.warning("Left out the images that have no XML file: %s", some(bare, 3))
    return detection_dataset(images.values())


class _WithoutEntities(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ElementTree.ParseError("a DOCTYPE can define text that grows without bound: delete it")


def _parse(file: Path) -> ElementTree.Element:
    try:
        root = ElementTree.fromstring(read_bytes(file).lstrip(), ElementTree.XMLParser(target=_WithoutEntities()))
    except VitrailError:
        raise
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise VitrailError(f"{file} cannot be read as XML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def _annotated(image: Path, root: ElementTree.Element, file: Path) -> Annotated:
    boxes = []
    for count, element in enumerate(root.iter("object"), 1):
        place = f"{file}, object {count}"
        name = element.findtext("name", "").strip()
        if not name:
            raise VitrailError(f"{place}: <name> is missing")
        tags = ("xmin", "ymin", "xmax", "ymax")
        x0, y0, x1, y1 = (number(element.findtext(f"bndbox/{tag}"), f"{place}, <{tag}>") for tag in tags)
        difficult = element.findtext("difficult", "").strip().lower() in ("1", "true")
        boxes.append(Box(name, (x0, y0, x1, y1), difficult=difficult))
    height, width = (
        number(root.findtext(f"size/{tag}", "").strip() or 0, f"{file}, <{tag}>") for tag in ("height", "width")
    )
    return Annotated(image, boxes, (height, width))
