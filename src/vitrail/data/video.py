"""The frames of a video file, through PyAV."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from vitrail.data.limits import MAX_PIXELS, check_pixels
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.threads import cores

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".wmv", ".flv", ".ogv", ".mxf"}
    | {".mpg", ".mpeg", ".ts", ".mts", ".m2ts"}
)

# FFmpeg goes by a file's content, and some of its other formats are playlists that name more files or URLs.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,asf,flv,ogg,mxf,mpeg,mpegts,mpegvideo,h264,hevc",
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_PIXELS),
}
_DEFAULT_RATE = Fraction(25)
_MAX_THREADS = 8  # for decoding: each thread holds frames in memory
_DURATION_TOLERANCE = 0.1  # seconds, beside one frame, by which a whole video may be shorter than its header says

# EXIF's orientation for the rotating part of a display matrix.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}


@dataclass(frozen=True)
class VideoFrame:
    image: Image.Image  # as it is stored, with the video's rotation as its EXIF orientation
    index: int  # counted from 0
    time: float  # seconds since the first frame
    rate: Fraction  # frames a second, counting only those that are taken
    progress: float  # the share of the file that has been read


def is_video(source: object) -> bool:
    return isinstance(source, Path) and source.suffix.lower() in VIDEO_SUFFIXES


def import_av() -> ModuleType:
    try:
        import av
    except ImportError:
        raise VitrailError("reading a video needs PyAV: pip install 'vitrail[video]'") from None
    return av


def read_frames(path: Path, every: int = 1) -> Generator[VideoFrame, None, None]:
    """The frames 0, `every` and so on. A damaged video gives the frames that it has, and then raises."""
    av = import_av()
    with _naming_errors(path):
        size = path.stat().st_size
        if not path.is_file() or not size:
            raise ValueError("the file is empty" if path.is_file() else "it is not a file")
        with path.open("rb") as file, av.open(file, "r", options=_OPTIONS) as container:
            stream = container.streams.best("video")
            if stream is None or stream.disposition & av.stream.Disposition.attached_pic:
                raise ValueError("it holds no video")
            rate = stream.average_rate or stream.guessed_rate or _DEFAULT_RATE
            to_rgb = av.video.reformatter.VideoReformatter()
            start = None
            for index, frame in enumerate(_decoded(container, stream, rate)):
                time = index / float(rate) if frame.time is None else frame.time
                if start is None:
                    start = time
                    orientation = _orientation(frame)
                if index % every == 0:
                    check_pixels(frame.height, frame.width)
                    image = to_rgb.reformat(frame, format="rgb24", threads=1).to_image()
                    image.getexif()[ExifTags.Base.Orientation] = orientation
                    yield VideoFrame(image, index, round(time - start, 6), rate / every, file.tell() / size)
            if start is None:
                raise ValueError("it holds no frames")


def _decoded(container: Any, stream: Any, rate: Fraction) -> Iterator[Any]:
    """Every frame that can be decoded. If the video is damaged, an error follows the last."""
    av = import_av()
    if stream.codec_context is None:
        raise ValueError("PyAV has no decoder for it: convert it to H.264")
    stream.codec_context.thread_type = "AUTO"
    stream.codec_context.thread_count = min(cores(), _MAX_THREADS)
    is_damaged = False
    end = 0.0  # the time at which the last packet of any stream ends, since the stated duration may be the sound's

    def packets() -> Iterator[Any]:
        nonlocal is_damaged, end
        try:
            for packet in container.demux():
                if packet.pts is not None:
                    end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                if packet.stream_index != stream.index or not packet.size:
                    continue
                if packet.is_corrupt:  # decoding half a last packet would lose the frames that threads hold back
                    is_damaged = True
                else:
                    yield packet
        except av.FFmpegError:
            is_damaged = True
        yield None  # the decoder then gives the frames that it has held back

    for packet in packets():
        try:
            for frame in stream.decode(packet):
                is_damaged |= frame.is_corrupt
                yield frame
        except av.FFmpegError:
            is_damaged = True

    duration = float(stream.duration * stream.time_base) if stream.duration else (container.duration or 0) / 1e6
    if end + 1 / rate + _DURATION_TOLERANCE < duration:
        raise ValueError(f"it is cut off after {end:.1f} of its {duration:.1f} seconds")
    if is_damaged:
        raise ValueError("it is damaged, so some of its frames are missing or wrong")


def _orientation(frame: Any) -> int:
    """EXIF's code for the frame's display matrix, to the nearest quarter turn."""
    stored = frame.side_data.get("DISPLAYMATRIX")
    if stored is None:
        return 1
    a, b, _, c, d = np.frombuffer(stored, np.int32)[:5].tolist()
    rotation = (a, 0, 0, d) if abs(a) > abs(b) else (0, b, c, 0)
    return _ORIENTATIONS.get(tuple(np.sign(rotation).tolist()), 1)


@contextmanager
def _naming_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except import_av().FFmpegError as error:
        raise UnreadableImage(f"cannot read {path}: it is damaged, or not a video of a supported format") from error
    except (OSError, ValueError) as error:
        raise UnreadableImage(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
