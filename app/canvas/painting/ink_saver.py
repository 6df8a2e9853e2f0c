"""Turning a picture into line art on white, which takes little ink."""

import numpy as np
from PIL import Image, ImageFilter
from PySide6.QtGui import QImage

_LINE_WIDTH = 0.1
"""In cells. What is darker than its surroundings for no more than this counts as a line."""
_GRAIN = 4
"""Smaller differences in grey are texture, and are dropped."""
_LINE_STRENGTH = 3.5
_COLOUR_KEPT = 0.25


def margin_for(scale: float) -> int:
    """How many pixels around a spot decide how it is drawn."""
    return max(round(_LINE_WIDTH * scale), 1)


def line_art(image: QImage, scale: float) -> QImage:
    """Keep the dark lines and a wash of the colours. Any even grey, or black, turns white."""
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    blue, green, red = (pixels[..., channel].astype(np.float32) for channel in range(3))
    grey = 0.3 * red + 0.59 * green + 0.11 * blue
    around = Image.fromarray(grey.round().astype(np.uint8)).filter(ImageFilter.BoxBlur(margin_for(scale)))
    paper = 255 - _LINE_STRENGTH * (np.asarray(around) - grey - _GRAIN).clip(0)
    lightest = np.maximum(np.maximum(red, green), blue)
    result = np.full(pixels.shape, 255, np.uint8)
    for number, channel in enumerate((blue, green, red)):
        result[..., number] = (paper - _COLOUR_KEPT * (lightest - channel)).clip(0)
    return QImage(result.tobytes(), image.width(), image.height(), QImage.Format.Format_RGB32).copy()
