"""One folder a class."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from vitrail.data.dataset import Dataset, Sample
from vitrail.data.labels import match_labels, natural_order
from vitrail.data.layouts.reading import Evidence, Loaded, Notes, Reading
from vitrail.data.layouts.table import Table
from vitrail.data.layouts.text import read_json
from vitrail.data.layouts.tree import Tree
from vitrail.data.layouts.words import is_batch, is_generic, part_named, parts_among, split_name
from vitrail.data.scan import FOLDER_LABELS

_IMAGE_FOLDERS = frozenset({"images", "imgs", "img", "jpegimages"})

Names = tuple[str, ...]  # the path of a folder


class Place(NamedTuple):
    part: str | None
    classes: Names  # from the top folder to the leaf: ("Fruit", "Apple", "Pink-Lady")


def propose(tree: Tree, tables: list[Table], classes: str | None, model_labels: Sequence[str]) -> Iterator[Reading]:
    """The top folders as classes, or the leaves below them, or both where either could be meant."""
    folders = {tuple(folder.split("/")) for folder in tree.image_folders if folder}
    places = _without_inner_parts(_places(folders, 0, None))
    top = {folder: place.classes[0] for folder, place in places.items()}
    leaf = _leaf_names(places)
    levels = [classes] if classes else _sensible_levels(places, model_labels)
    for level in levels if places else ():
        labels = top if level == "top" else leaf
        source = "class folders" if top == leaf else f"the {level} folders"
        meanings = {folder: (places[folder].part, labels[folder]) for folder in places}
        yield _reading(tree, tables, meanings, source, level)
    if model_labels and not _matches({*top.values(), *leaf.values()}, model_labels):
        known = _matches({name for folder in folders for name in folder if not name.isdigit()}, model_labels)
        named = {folder: (None, name) for folder in folders for name in folder if name in known}
        if named:  # such as train/ by itself, for a model of vehicles
            yield _reading(tree, tables, named, "class folders", "")


def _reading(
    tree: Tree, tables: list[Table], meanings: Mapping[Names, tuple[str | None, str]], source: str, level: str
) -> Reading:
    """`meanings` has the part and the class of each folder."""
    exact = {parent: _exact_labels(tree, parent) for parent in {folder[:-1] for folder in meanings}}
    by_folder = {
        "/".join(folder): (part, exact[folder[:-1]].get(label, label)) for folder, (part, label) in meanings.items()
    }
    names = sorted({label for _, label in by_folder.values()}, key=natural_order)
    found = {image: by_folder[folder] for image in tree.images if (folder := image.rpartition("/")[0]) in by_folder}
    files = []
    for table in tables:
        if labelled := _labels_for_others(tree, table, found, set(names)):
            found |= {image: (tree.part(image), label) for image, label in labelled.items()}
            files.append(table.file)

    def load(images: Sequence[str], notes: Notes) -> Loaded:
        classes = {name: (index,) for index, name in enumerate(names)}
        samples = [(image, Sample(tree.path(image), classes[found[image][1]])) for image in images]
        return Loaded(Dataset("classify", tuple(names)), samples)

    are_classes = len(names) > 1 and not _are_batches(names) and not all(map(is_generic, names))
    return Reading(
        task="classify",
        source=source,
        evidence=Evidence.CLASS_FOLDERS if are_classes else Evidence.BATCH_FOLDERS,
        images={image: part for image, (part, _) in found.items()},
        load=load,
        files=files,
        lacking="in no class's folder",
        option=f"--classes {level}" if level else "",
        labels=names,
    )


def _exact_labels(tree: Tree, parent: Names) -> dict[str, str]:
    """The labels that `predict --dataset` could not make the names of folders, by the names that it gave those."""
    path = tree.root.joinpath(*parent, FOLDER_LABELS)
    labels = read_json(path) if path.is_file() else None
    return {name: str(label) for name, label in labels.items()} if isinstance(labels, dict) else {}


def _labels_for_others(tree: Tree, table: Table, found: Collection[str], names: set[str]) -> dict[str, str]:
    """Where train/ has class folders and val/ has none, a table may give the validation images those classes."""
    if tree.part(table.rows[0].image) not in ("val", "test") or any(row.image in found for row in table.rows):
        return {}
    for column in table.columns:
        labels = {row.image: row.cells[column] if column < len(row.cells) else "" for row in table.rows}
        used = set(labels.values())
        if len(used) > 1 and used <= names:
            return labels
    return {}


def _places(folders: Collection[Names], depth: int, part: str | None) -> dict[Names, Place]:
    """The part and the classes of each folder that holds images, reading its names from `depth` on."""
    below = _by_name(folders, depth)
    with_images = {folder[depth] for folder in folders if len(folder) == depth + 1}
    parts = parts_among(below) if part is None else {}

    if _is_split(below, parts, with_images):
        places: dict[Names, Place] = {}
        if "train" not in parts.values():  # the classes lie beside val/ or test/
            beside = [folder for name in below if name not in parts for folder in below[name]]
            places = _places(beside, depth, "train")
        for name in parts:
            places |= _places(below[name], depth + 1, parts[name])
        return places

    if wrapper := _wrapper(below, depth, part, with_images):
        return _places(below[wrapper], depth + 1, part)

    tests = [name for name in parts if parts[name] == "test"]
    return {
        folder: Place(part, _class_names(folder[depth:]))
        for name, inside in below.items()
        if tests != [name]  # one test/ among class folders holds images without labels
        for folder in inside
    }


def _by_name(folders: Collection[Names], depth: int) -> dict[str, list[Names]]:
    below = defaultdict(list)
    for folder in folders:
        if len(folder) > depth:
            below[folder[depth]].append(folder)
    return below


def _is_split(names: Collection[str], parts: dict[str, str], with_images: set[str]) -> bool:
    """Whether the folders named like parts are parts. "train" may be a vehicle, and test_1 and test_2 two classes."""
    others = set(names) - parts.keys()
    kinds = set(parts.values())
    nested = {part for name, part in parts.items() if name not in with_images}
    if not parts or (len(parts) > 1 and len(kinds) == 1 and not nested):
        return False
    if not others or {"train", "val"} <= kinds or len(nested) > 1:
        return True
    return bool(nested) and (others <= with_images or "train" not in kinds)


def _wrapper(below: dict[str, list[Names]], depth: int, part: str | None, with_images: set[str]) -> str | None:
    """The one folder that holds the data set, such as the one that an archive unpacks to. It is no class."""
    named_images = [name for name in below if name.lower() in _IMAGE_FOLDERS]
    if len(named_images) == 1:
        return named_images[0]
    if len(below) == 1:
        (name,) = below
        repeats_parent = depth > 0 and name == below[name][0][depth - 1]
        is_named_so = is_generic(name) or (part and split_name(name)[0] == part)
        if name in with_images:
            return name if is_generic(name) or (is_named_so and repeats_parent) else None
        return name if part is None or is_named_so else None
    with_split = [name for name in below if len(set(parts_among(_by_name(below[name], depth + 1)).values())) > 1]
    return with_split[0] if len(with_split) == 1 and part is None else None


def _class_names(names: Names) -> Names:
    """("cat",) for cat/images and cat/cat."""
    kept = [names[0]]
    for name in names[1:]:
        if name != kept[-1] and name.lower() not in _IMAGE_FOLDERS:
            kept.append(name)
    return tuple(kept)


def _without_inner_parts(places: dict[Names, Place]) -> dict[Names, Place]:
    """Read cat/train and cat/val as train/cat and val/cat."""
    inner = [part_named(place.classes[1]) if len(place.classes) > 1 else None for place in places.values()]
    if None in inner or len(set(inner)) < 2:
        return places
    return {
        folder: Place(place.part or part, place.classes[:1] + place.classes[2:])
        for (folder, place), part in zip(places.items(), inner, strict=True)
    }


def _leaf_names(places: dict[Names, Place]) -> dict[Names, str]:
    """farm/cat and town/cat are one class if most names repeat like that. Otherwise each is named by its path."""
    paths = {place.classes for place in places.values()}
    uses = Counter(path[-1] for path in paths)
    repeated = {name for name, count in uses.items() if count > 1}
    if 2 * len(repeated) > len(uses):
        repeated = set()
    return {folder: "/".join(path) if path[-1] in repeated else path[-1] for folder, (_, path) in places.items()}


def _sensible_levels(places: dict[Names, Place], model_labels: Sequence[str]) -> list[str]:
    paths = {place.classes for place in places.values()}
    if all(len(path) == 1 for path in paths):
        return ["top"]
    if model_labels:
        return ["top", "leaf"]
    sizes = Counter(path[0] for path in paths)
    # A group holds several folders and no images of its own.
    groups = {name for name, size in sizes.items() if size > 1 and (name,) not in paths}
    leaves = {path[-1] for path in paths if path[0] in groups}
    if not groups or _are_batches(leaves) or _parts_share_no_leaf(places):
        return ["top"]
    if len(sizes) == 1 or _are_batches(sizes):
        return ["leaf"]
    return ["top", "leaf"]


def _parts_share_no_leaf(places: dict[Names, Place]) -> bool:
    """Whether no leaf folder is both in training and held out, as where each patient has a folder."""
    trained = {place.classes for place in places.values() if place.part in ("train", None)}
    held_out = {place.classes for place in places.values() if place.part in ("val", "test")}
    return bool(trained and held_out) and trained.isdisjoint(held_out)


def _are_batches(names: Collection[str]) -> bool:
    return 2 * sum(map(is_batch, names)) > len(names)


def _matches(names: Collection[str], labels: Sequence[str]) -> set[str]:
    listed = list(names)
    return {name for name, index in zip(listed, match_labels(listed, labels), strict=True) if index is not None}
