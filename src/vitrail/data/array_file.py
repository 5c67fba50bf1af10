"""Files whose pixels are read as arrays, behind the interface of a Pillow file."""

import numpy as np
from PIL import Image, ImageFile

from vitrail.data.levels import DeepImage


class ArrayFile(ImageFile.ImageFile):
    """As a PIL image, which is how masks are read, it has its values unscaled if they are grey."""

    def read_values(self) -> DeepImage:
        """The picture, upright."""
        raise NotImplementedError

    def set_header(self, height: int, width: int, channels: int, dtype: np.dtype) -> None:
        self.channels = channels
        self._size = (width, height)
        self._mode = "RGB" if channels > 2 else "F" if dtype.kind == "f" else "I"

    def load(self) -> "Image.core.PixelAccess | None":
        if self._im is None:
            values = self.read_values().values
            if values.shape[2] > 3:
                raise ValueError(f"it has {values.shape[2]} channels, and a mask has 1 or 3")
            if self.mode == "RGB":
                self.im = Image.fromarray(values.clip(0, 255).astype(np.uint8)).im
            else:
                self.im = Image.fromarray(values[..., 0].astype(np.float32 if self.mode == "F" else np.int32)).im
        return Image.Image.load(self)
