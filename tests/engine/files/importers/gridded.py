"""Pictures with a grid drawn on mottled ground."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from engine.files.importers.drawn_grid.lattice import Lattice

SIZE = (560, 420)
SQUARES = Lattice.of("square", (37.3, 37.3), (11, 23))


def ground(size=SIZE):
    chance = np.random.default_rng(1)
    blots = Image.fromarray(chance.integers(90, 170, (size[1] // 20, size[0] // 20), np.uint8))
    levels = np.asarray(blots.resize(size, Image.Resampling.BICUBIC)) + chance.normal(0, 4, size[::-1])
    return Image.fromarray(levels.astype(np.uint8)).convert("RGBA")


def gridded(lattice=SQUARES, on=None, colour="black", opacity=0.5, stretches=((0, 1),), within=None):
    """Only the `stretches` of each side are drawn, and only `within` a box."""
    image = (on or ground()).copy()
    mapping = lattice.covering((-60, -60, image.width + 60, image.height + 60))
    corners = mapping.grid.outlines(mapping.grid.cells_near((0, 0, *mapping.grid.extent)))
    starts = (corners * mapping.unit + mapping.origin) * 2
    sides = np.roll(starts, -1, axis=1) - starts
    mask = Image.new("L", (image.width * 2, image.height * 2))
    pen = ImageDraw.Draw(mask)
    for low, high in stretches:
        for line in np.dstack([starts + sides * low, starts + sides * high]).reshape(-1, 4).tolist():
            pen.line(line, round(255 * opacity), 3)
    box = within or (0, 0, *image.size)
    image.paste(colour, box, mask.reduce(2).crop(box))
    return image


def saved(image, format="JPEG", **options):
    file = BytesIO()
    (image.convert("RGB") if format == "JPEG" else image).save(file, format, **options)
    return file.getvalue()


def assert_lies_on(picture, shape, lattice, pixels=SIZE):
    """That a scenario's grid lies on a lattice of its picture."""
    found = Lattice.of(shape).on_pixels(picture.get("origin", (0, 0)), picture["size"], pixels)
    assert shape == lattice.shape
    assert np.abs(np.divide(found.unit, lattice.unit) - 1).max() < 0.005
    assert lattice.cells_from_a_centre(found.centre) < 0.05
