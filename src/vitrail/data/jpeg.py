"""JPEG files whose header Pillow refuses: photos of 200 megapixels, and those of more than 8 bits."""

import io
import struct
from typing import IO

from PIL.JpegImagePlugin import JpegImageFile

_FRAME_MARKERS = {*range(0xC0, 0xD0)} - {0xC4, 0xC8, 0xCC}
_MARKERS_WITHOUT_DATA = {0x00, 0x01, 0xFF, *range(0xD0, 0xDA)}
_SCAN_MARKER = 0xDA
_FRAME = struct.Struct(">BHH")  # bits a sample, height, width


class JpegFile(JpegImageFile):
    """Pillow parses a copy of the header that states one 8-bit pixel, and then decodes the real file.

    Its pixel limit is a setting of the whole process, which a library must not change. The caller checks the size.
    """

    def _open(self) -> None:
        stream = self.fp
        assert stream is not None
        frame, end = _find_frame(stream)
        stream.seek(0)
        header = bytearray(stream.read(end))
        bits, height, width = _FRAME.unpack_from(header, frame)
        _FRAME.pack_into(header, frame, 8, 1, 1)
        self.fp = io.BytesIO(header)
        super()._open()
        self.fp = stream
        self.bits = bits
        self._size = (width, height)
        if self.tile[0].extents:  # Pillow 13 leaves them out
            self.tile = [self.tile[0]._replace(extents=(0, 0, width, height))]


def _find_frame(stream: IO[bytes]) -> tuple[int, int]:
    """Where the frame's depth and size are, and where the header ends. Stray bytes between segments are skipped."""
    frame = None
    previous = b""
    while byte := stream.read(1):
        marker = byte[0]
        starts_segment = previous == b"\xff" and marker not in _MARKERS_WITHOUT_DATA
        previous = byte
        if not starts_segment:
            continue
        (length,) = struct.unpack(">H", stream.read(2))
        if marker in _FRAME_MARKERS:
            frame = stream.tell()
        end = stream.seek(max(length - 2, 0), io.SEEK_CUR)
        if marker == _SCAN_MARKER and frame:
            return frame, end
    raise ValueError("it is truncated or damaged: its JPEG header is incomplete")
