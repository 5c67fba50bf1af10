"""AVIF photos of over 45 megapixels, which Pillow refuses from version 13 on."""

from typing import Any

from PIL.AvifImagePlugin import AvifImageFile

from vitrail.data.limits import MAX_PIXELS


class AvifFile(AvifImageFile):
    """Gives the decoder our pixel limit in place of Pillow's, which is a setting of the whole process."""

    def _open(self) -> None:
        super()._open()
        self._decoder = _Decoder(self._decoder)


class _Decoder:
    def __init__(self, decoder: Any) -> None:
        self.decoder = decoder

    def get_frame(self, frame: int, limit: int | None = None) -> Any:
        if limit is None:  # before Pillow 13
            return self.decoder.get_frame(frame)
        return self.decoder.get_frame(frame, MAX_PIXELS)
