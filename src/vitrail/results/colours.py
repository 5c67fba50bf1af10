"""One colour a class, the same in every picture."""

import colorsys

_GOLDEN_TURN = 0.381966  # each hue falls in the widest gap that the earlier ones leave


def colour(index: int) -> tuple[int, int, int]:
    """The RGB colour of a class, bright enough for black text. Shades change every five classes, from blue on."""
    saturation, value = ((0.75, 1.0), (0.9, 0.8), (0.4, 0.95))[index // 5 % 3]
    red, green, blue = colorsys.hsv_to_rgb((0.58 + index * _GOLDEN_TURN) % 1, saturation, value)
    return round(255 * red), round(255 * green), round(255 * blue)
