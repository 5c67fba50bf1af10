"""The pictures that `predict` writes: drawings and masks, of images and of the frames of videos."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from PIL import Image

from vitrail.data.decode import open_to_show
from vitrail.data.video import VideoFrame, is_video, read_frames
from vitrail.errors import UnreadableImage, UsageError
from vitrail.results.base import Origin
from vitrail.results.figures import save_png
from vitrail.results.files import mirrored
from vitrail.results.video import drawn_video
from vitrail.spec import Preprocess


class Originals:
    """Gives the image that a result is for. A video is read a second time, so that no frame waits in memory."""

    def __init__(self, every: int) -> None:
        self._every = every
        self._frames: Iterator[VideoFrame] = iter(())
        self._last: tuple[Origin, VideoFrame] | None = None
        self._open = ExitStack()

    def frame(self, origin: Origin) -> VideoFrame:
        """Frames must be asked for in the order of their results."""
        assert origin.path and origin.frame_index is not None
        if self._last and self._last[0] is origin:
            return self._last[1]
        if not self._last or self._last[0].path != origin.path or self._last[1].index >= origin.frame_index:
            self.close()
            self._frames = self._open.enter_context(closing(read_frames(origin.path, self._every)))
        frame = next((frame for frame in self._frames if frame.index == origin.frame_index), None)
        if frame is None:
            raise UnreadableImage(f"cannot read {origin.path}: it changed while it was being read")
        self._last = origin, frame
        return frame

    def image(self, origin: Origin) -> Path | Image.Image:
        assert origin.path
        return origin.path if origin.frame_index is None else self.frame(origin).image

    def close(self) -> None:
        self._open.close()


class Pictures:
    """The drawings below `draw` and the masks below `masks`, for the `files` that were found in `paths`."""

    def __init__(self, paths: Sequence[Path], files: Sequence[Path], draw: Path | None, masks: Path | None) -> None:
        self._drawings = dict(zip(files, mirrored(paths, files, draw), strict=True)) if draw else {}
        self._masks = dict(zip(files, mirrored(paths, files, masks), strict=True)) if masks else {}
        if set(map(os.path.realpath, self._drawings.values())) & set(map(os.path.realpath, self._masks.values())):
            raise UsageError("--draw and --masks need a folder each, since their files have the same names")
        self.open_video = ExitStack()  # the caller enters it, so that the last video is completed or discarded
        self._drawn: Origin | None = None  # the last frame of the open video
        self._add_frame: Callable[[Image.Image, VideoFrame], None]

    def files(self) -> list[Path]:
        """Every file that the run may replace. The masks of a video go in a folder of its name, one a frame."""
        files = list(self._drawings.values())
        for source, mask in self._masks.items():
            files += {_frame_mask(mask, 0), *mask.glob("[0-9]*.png")} if is_video(source) else [mask]
        return files

    def add(self, origin: Origin, result: Any, originals: Originals, preprocess: Preprocess) -> None:
        assert origin.path
        if self._drawings:
            drawing = result.draw(open_to_show(originals.image(origin), preprocess=preprocess).image)
            if origin.frame_index is None:
                save_png(drawing, self._drawings[origin.path])
            else:
                self._draw_frame(origin, drawing, originals.frame(origin))
        if self._masks:
            mask = self._masks[origin.path]
            save_png(result.mask_image(), mask if origin.frame_index is None else _frame_mask(mask, origin.frame_index))

    def _draw_frame(self, origin: Origin, drawing: Image.Image, frame: VideoFrame) -> None:
        assert origin.path
        if not self._drawn or self._drawn.path != origin.path or frame.index == 0:
            self.open_video.close()
            self._add_frame = self.open_video.enter_context(drawn_video(self._drawings[origin.path], frame))
        self._add_frame(drawing, frame)
        self._drawn = origin


def _frame_mask(folder: Path, index: int) -> Path:
    return folder / f"{index:06}.png"
