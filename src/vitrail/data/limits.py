"""How large an image may be. Each limit is checked from the header, before any pixel is decoded."""

MAX_PIXELS = 260_000_000
MAX_CHANNELS = 16
MAX_BYTES = 2_100_000_000  # of decoded values, or of a file that is read into memory


def check_pixels(height: int, width: int) -> None:
    if not 0 < height * width <= MAX_PIXELS:
        raise ValueError(f"it has {height}x{width} pixels, and the limit is 1 to {MAX_PIXELS:,} in all")


def check_channels(count: int) -> None:
    if count > MAX_CHANNELS:
        raise ValueError(f"it has {count} channels, and the limit is {MAX_CHANNELS}: save only those that matter")


def wrong_channels(count: int, wanted: int) -> ValueError:
    return ValueError(
        f"it has {count} channel{'s' * (count != 1)}, and the model reads {wanted}: "
        "give it images like those that it was trained on, or train a model on these"
    )


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise ValueError(f"it takes more than the limit of {MAX_BYTES // 10**6:,} MB: cut it into smaller images")
