"""Choosing the reading that explains a folder, or saying why none does."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from vitrail.data.labels import match_labels, some
from vitrail.data.layouts.reading import Evidence, Notes, Reading
from vitrail.data.layouts.tree import Tree
from vitrail.errors import UsageError
from vitrail.registry import task_for_data

_MIN_SHARE = 0.5  # the share of the images that a reading must explain
_EQUAL = 0.9  # a reading fits as well as the best if it explains this much of what the best does
_NOUNS = {"classify": "classes", "segment": "masks", "detect": "boxes", "match": "captions"}


def choose(
    tree: Tree,
    readings: list[Reading],
    listed_parts: Mapping[str, str],
    is_asked_for: bool,
    model_labels: Sequence[str],
) -> Reading | None:
    """`is_asked_for`: the user or the model has named the task, so that a reading of few images will do.

    Where readings tie and no option tells them apart, such as one set of boxes in two formats, the first is taken.
    """
    readings = _best_for_model(readings, model_labels)
    by_part = defaultdict(list)
    for images in tree.image_folders.values():
        folder_part = tree.part(images[0])
        for image in images:
            by_part[listed_parts.get(image, folder_part)].append(image)
    shares = {reading: _share(reading, by_part) for reading in readings}
    if any(reading.evidence == Evidence.ANNOTATIONS for reading in readings):
        readings = [reading for reading in readings if _may_overrule_annotations(reading, shares[reading])]
    fitting = [reading for reading in readings if shares[reading] >= _MIN_SHARE] or (readings if is_asked_for else [])
    if not fitting:
        _refuse_partial(tree, {each: shares[each] for each in readings if each.evidence > Evidence.BATCH_FOLDERS})
        return None

    best = max(fitting, key=lambda reading: (reading.evidence, shares[reading]))
    tied = [each for each in fitting if each.evidence == best.evidence and shares[each] >= _EQUAL * shares[best]]
    tied = [reading for reading in tied if reading.is_complete] or tied
    choices = _choices(tied)
    if len(choices) > 1:
        described = [f"{option} for {_describe(reading)}" for option, reading in choices.items()]
        raise UsageError(f"{tree.root} can be read in {len(choices)} ways: give {', or '.join(described)}")
    return next(iter(choices.values()))


def _may_overrule_annotations(reading: Reading, share: float) -> bool:
    if reading.evidence == Evidence.ANNOTATIONS:
        return True
    return reading.evidence > Evidence.BATCH_FOLDERS and share > _MIN_SHARE


def _refuse_partial(tree: Tree, shares: dict[Reading, float]) -> None:
    choices = []
    for reading, share in shares.items():
        reading.load(list(reading.images), Notes())  # an error in the annotations says more than the question below
        choices.append(f"{_describe(reading)} for {share:.0%} of them (--task {task_for_data(reading.task).option})")
    if choices:
        raise UsageError(
            f"no reading explains most of the images in {tree.root}: choose {', '.join(choices)}, "
            "or all of them without labels (--task mae)"
        )


def _share(reading: Reading, by_part: Mapping[str | None, Collection[str]]) -> float:
    """The share of the images that the reading explains. Test and validation images may come without labels."""
    counts = {part: (sum(map(reading.images.__contains__, images)), len(images)) for part, images in by_part.items()}
    needed = [count for part, count in counts.items() if part != "test" and (part != "val" or count[0])]
    if reading.is_complete or not needed:
        return 1
    explained, total = map(sum, zip(*needed, strict=True))
    return explained / total


def _best_for_model(readings: list[Reading], model_labels: Sequence[str]) -> list[Reading]:
    """Of the readings that differ in their labels, those whose labels the model knows best."""
    rivals = [reading for reading in readings if reading.labels]
    if not model_labels or len(rivals) < 2:
        return readings
    known = {each: sum(index is not None for index in match_labels(list(each.labels), model_labels)) for each in rivals}
    best = max(rivals, key=lambda reading: (known[reading] / len(reading.labels), known[reading]))
    if not known[best]:
        return readings
    return [reading for reading in readings if reading is best or not reading.labels]


def _choices(tied: list[Reading]) -> dict[str, Reading]:
    """The readings that an option can tell apart, by that option."""
    choices: dict[str, Reading] = {}
    for task in dict.fromkeys(reading.task for reading in tied):
        rivals = [reading for reading in tied if reading.task == task]
        if all(reading.option for reading in rivals):
            most_files = max(len(reading.files) for reading in rivals)  # train.csv and val.csv say more than all.csv
            rivals = [reading for reading in rivals if len(reading.files) == most_files]
        if len(rivals) > 1 and all(reading.option for reading in rivals):
            choices |= {reading.option: reading for reading in rivals}
        else:
            choices[f"--task {task_for_data(task).option}"] = rivals[0]
    return choices


def _describe(reading: Reading) -> str:
    if reading.labels:
        return f"{len(reading.labels)} classes ({some(reading.labels, 3)}) from {reading.source}"
    noun = _NOUNS.get(reading.task, reading.task)
    return noun if noun == reading.source else f"{noun} from {reading.source}"
