"""Drawings of a video's frames, as an H.264 video."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

from PIL import Image, ImageOps

from vitrail.data.video import VideoFrame, import_av
from vitrail.errors import VitrailError
from vitrail.outputs import writing

_TIME_BASE = Fraction(1, 90_000)
_BT709 = 1  # FFmpeg's number for these colours


@contextmanager
def drawn_video(path: Path, first: VideoFrame) -> Iterator[Callable[[Image.Image, VideoFrame], None]]:
    """Yield a function that adds the drawing of a frame, at that frame's time. The first drawing sets the size."""
    av = import_av()
    last_tick = -1

    def add(drawing: Image.Image, frame: VideoFrame) -> None:
        nonlocal last_tick
        if last_tick < 0:
            encoder.width = drawing.width + drawing.width % 2  # H.264 needs even sides
            encoder.height = drawing.height + drawing.height % 2
        canvas = Image.new("RGB", (encoder.width, encoder.height), "white")
        canvas.paste(drawing if frame.image.size == first.image.size else ImageOps.contain(drawing, canvas.size))
        converted = av.VideoFrame.from_image(canvas).reformat(
            format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
        )
        last_tick = max(round(frame.time / _TIME_BASE), last_tick + 1)
        converted.pts = last_tick
        converted.time_base = _TIME_BASE
        container.mux(stream.encode(converted))

    try:
        with writing(path) as draft, draft.open("wb") as file, av.open(file, "w", format="mp4") as container:
            rate = first.rate.limit_denominator(10_000)
            stream = container.add_stream("h264", rate, {"preset": "veryfast", "crf": "20"})
            encoder = stream.codec_context
            encoder.pix_fmt = "yuv420p"
            encoder.time_base = _TIME_BASE
            encoder.colorspace = _BT709
            yield add
            container.mux(stream.encode(None))
    except av.FFmpegError as error:
        raise VitrailError(f"cannot write {path}: {error.strerror}") from error
