"""A picture resampled to a fixed number of pixels a cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

from engine.editing.tracing.lines import Line
from engine.files.pictures import in_8_bits, open_picture
from engine.scenario.problems import bad_file
from engine.space.units import Box, Floats

PIXELS_A_CELL = 16
MOST_CELLS_A_SIDE = 200

Pixels = NDArray[Any]


@dataclass(frozen=True)
class Frame:
    """Where a picture lies on the map, and how its pixels are placed there."""

    box: Box

    @property
    def shape(self) -> tuple[int, int]:
        left, top, right, bottom = self.box
        return max(round((bottom - top) * PIXELS_A_CELL), 2), max(round((right - left) * PIXELS_A_CELL), 2)

    @property
    def _pixel(self) -> Floats:
        size: Floats = np.subtract(self.box[2:], self.box[:2], dtype=float)
        return size / self.shape[::-1]

    def to_pixels(self, points: Floats) -> Floats:
        """From points of the map to (x, y) in pixels, where a pixel's middle is a whole number."""
        return (points - self.box[:2]) / self._pixel - 0.5

    def to_map(self, pixels: Floats) -> Floats:
        return (pixels + 0.5) * self._pixel + self.box[:2]

    def holds(self, pixels: Floats, margin: float = 0) -> NDArray[np.bool_]:
        (rows, columns), x, y = self.shape, pixels[..., 0], pixels[..., 1]
        least = -0.5 - margin
        return (x >= least) & (y >= least) & (x <= columns - 1 - least) & (y <= rows - 1 - least)

    def values_at(self, image: Pixels, points: Floats) -> Pixels:
        """The nearest pixel to each point of the map."""
        x, y = np.rint(self.to_pixels(points)).astype(int).T
        values: Pixels = image[y.clip(0, len(image) - 1), x.clip(0, image.shape[1] - 1)]
        return values

    def drawn(self, lines: Sequence[Line], width: int) -> Pixels:
        """Which pixels the lines cover, if they are so many pixels wide."""
        image = Image.new("1", self.shape[::-1])
        for line in lines:
            pixels = np.rint(self.to_pixels(np.array(line.coords)))
            ImageDraw.Draw(image).line(pixels.ravel().tolist(), 1, width)
        return np.array(image, bool)


def read_picture(data: bytes, file: object, frame: Frame, zoom: int = 1) -> Image.Image:
    """The picture in RGBA, with `zoom` pixels each way to one of the frame's. Raises BadFile."""
    rows, columns = frame.shape
    if max(rows, columns) > MOST_CELLS_A_SIDE * PIXELS_A_CELL:
        raise bad_file(file, f"a picture that spans more than {MOST_CELLS_A_SIDE} cells cannot be traced")
    if min(rows, columns) < PIXELS_A_CELL:
        raise bad_file(file, "a picture that spans less than a cell cannot be traced")
    image = open_picture(data, file)
    try:
        image.draft(None, (max(rows, columns) * zoom,) * 2)
        image = in_8_bits(image)
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode != (mode := "RGBA" if image.has_transparency_data else "RGB"):
            image = image.convert(mode)
        size = columns * zoom, rows * zoom
        return image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2).convert("RGBA")
    except (OSError, ValueError, SyntaxError):
        raise bad_file(file, "the picture is damaged or cut short") from None


def on_black(image: Image.Image) -> Image.Image:
    """As the map shows a picture with clear parts, in RGB."""
    return Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert("RGB")
