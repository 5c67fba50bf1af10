"""Predictions as a data set, to be corrected in a labelling tool and trained on."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PIL import Image

from vitrail import outputs, seals
from vitrail.data.decode import image_size, open_image, opened
from vitrail.data.deep import deep_reader
from vitrail.data.masks import LOSSY_SUFFIXES
from vitrail.data.orientation import orientation
from vitrail.errors import UsageError, VitrailError
from vitrail.results.base import Annotation, Origin
from vitrail.results.files import common_folder, relative_name
from vitrail.results.formats import LAYOUTS, Layout
from vitrail.results.names import Names
from vitrail.spec import Preprocess

_COMMON_FORMATS = {"JPEG": ".jpg", "PNG": ".png"}
# An annotation file of such a name would be taken for a list of classes or of images.
_RESERVED_STEMS = ("classes", "labels", "labelmap", "data", "default", "instances_default")


class DatasetWriter:
    """Writes images and annotations below `root`. The layout is chosen at the first annotation, by its kind."""

    def __init__(
        self,
        root: Path,
        format: str | None,
        paths: Sequence[Path],
        preprocess: Preprocess,
        sources: set[Path],
        stack: ExitStack,
    ) -> None:
        self.count = 0
        self._root = root
        self._format = format
        self._input_folder = common_folder(paths)
        self._preprocess = preprocess
        self._sources = sources
        self._stack = stack
        self._stems = Names(_RESERVED_STEMS)
        self._layout: Layout | None = None

    def add(self, origin: Origin, source: Path | Image.Image, annotation: Annotation) -> None:
        assert origin.path
        self._layout = self._layout or self._choose_layout(annotation)
        size = image_size(source)
        folder = self._layout.image_folder(annotation)
        folder.mkdir(parents=True, exist_ok=True)
        image = _save_image(source, folder / self._stem(origin), self._preprocess)
        self._layout.add(image, size, annotation)
        self._sources.add(origin.path)
        self.count += 1

    def _choose_layout(self, annotation: Annotation) -> Layout:
        layouts = LAYOUTS[annotation.kind]
        format = self._format or next(iter(layouts))
        if format not in layouts:
            raise UsageError(f"this model gives {annotation.kind}, for which --format is {' or '.join(layouts)}")
        return layouts[format](self._root, annotation.labels, self._stack)

    def _stem(self, origin: Origin) -> str:
        """day/a.jpg gives day_a, since tools need all images in one folder, and would take some folders for parts."""
        assert origin.path
        stem = "_".join(relative_name(origin.path, self._input_folder).with_suffix("").parts)
        return self._stems.take(stem if origin.frame_index is None else f"{stem}_{origin.frame_index:06}")


@contextmanager
def dataset_folder(
    folder: Path, format: str | None, paths: Sequence[Path], preprocess: Preprocess
) -> Iterator[DatasetWriter]:
    """Yield a writer for the images that were found in `paths`. The data set is put in place if the block succeeds."""
    sources: set[Path] = set()
    with outputs.writing_dataset(folder, sources) as draft, ExitStack() as stack:
        writer = DatasetWriter(draft, format, paths, preprocess, sources, stack)
        yield writer
        if not writer.count:
            raise VitrailError(f"no input could be read, so nothing is written to {folder}")


def _save_image(source: Path | Image.Image, stem: Path, preprocess: Preprocess) -> Path:
    """Copy a file that every tool reads as vitrail does. Save any other as the upright picture that the model saw."""
    if isinstance(source, Path) and (suffix := _suffix_of_copy(source, preprocess)):
        return Path(shutil.copyfile(source, f"{stem}{suffix}"))
    image = open_image(source, preprocess=preprocess).image
    image.info = {}  # a colour profile or an orientation has been applied
    is_photo = isinstance(source, Path) and source.suffix.lower() in LOSSY_SUFFIXES
    path = Path(f"{stem}.jpg" if is_photo else f"{stem}.png")
    if is_photo:
        image.save(path, quality=95, subsampling=0)
    else:
        image.save(path, compress_level=1)
    return path


def _suffix_of_copy(path: Path, preprocess: Preprocess) -> str | None:
    """The suffix under which the file can be copied unchanged, or None if it must be converted."""
    with opened(path) as file:
        suffix = _COMMON_FORMATS.get(file.format or "")
        is_deep = deep_reader(file) is not None
        if not preprocess.is_rgb or (is_deep and preprocess.pixel_range):
            # This model has learnt from the values as they are stored, so the next one needs them too.
            return suffix or path.suffix.lower()
        is_plain = orientation(file) == 1 and file.mode != "CMYK" and not file.has_transparency_data
    return suffix if is_plain and not is_deep and not seals.is_drawing(path) else None
