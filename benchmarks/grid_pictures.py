"""Pictures whose grid is known, made from real maps by cropping, rescaling, drawing on and recompressing."""

import io
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageOps

from engine.files.importers import import_scenario
from engine.files.importers.drawn_grid.lattice import Lattice
from engine.space.grids import Shape

_GRIDDED = ("uvtt/dd_azheim_no_walls.dd2vtt", "uvtt/dd_blue_tower_crop.dd2vtt", "uvtt/dd_litch_tomb.dd2vtt")
_BARE = ("foundry/v10_fallen_tower_inn.json", "foundry/v10_legacy_hex_forest_road.json")
_TILED = ("hexagonal/finite_flat_top_even.tmx", "orthogonal/infinite.tmx")
_HELD_GRIDDED = ("uvtt/dd_hobblestone.dd2vtt", "uvtt/dd_oganm_test.dd2vtt")
_HELD_BARE = ("foundry/da_inn_02.json",)
_HELD_TILED = ("hexagonal/infinite_flat_top_odd.tmx", "orthogonal/multiple_layers_with_colliders.tmx")
_TILED_FOLDER = "tiled/bevy/assets/maps"

_STYLES: dict[str, tuple[str, float, float, tuple[tuple[float, float], ...]]] = {
    "dark": ("black", 0.5, 1.5, ((0, 1),)),
    "light": ("white", 0.35, 1.5, ((0, 1),)),
    "faint": ("black", 0.18, 1, ((0, 1),)),
    "faint light": ("white", 0.1, 1, ((0, 1),)),
    "thick": ("black", 0.7, 5, ((0, 1),)),
    "dashed": ("black", 0.6, 1.5, ((0.06, 0.19), (0.31, 0.44), (0.56, 0.69), (0.81, 0.94))),
    "corners": ("white", 0.6, 2, ((0, 0.12), (0.88, 1))),
    "dots": ("black", 0.9, 4, ((0, 0.03), (0.97, 1))),
}
"""The colour, opacity and width of the lines, and the stretches of each side that are drawn."""
_FLOORS = ("", "", "", "half tiles", "third tiles", "odd tiles", "planks", "bricks")
_LONGEST = 2200


@dataclass(frozen=True)
class Map:
    name: str
    image: Image.Image
    truth: Lattice


@dataclass(frozen=True)
class Case:
    kind: str
    name: str
    data: bytes
    truth: Lattice
    """For a picture with no grid, the one that its art was drawn to."""
    pixels: tuple[int, int]


def cases(samples: Path, is_held_out: bool, seed: int) -> Iterator[Case]:
    """The held-out set also has five maps that the other lacks."""
    chance = random.Random(seed)
    for name in _GRIDDED + _HELD_GRIDDED * is_held_out:
        map, case = _read(samples / name, "own grid")
        yield case
        yield from (_saved("own grid", _cut(map, chance), chance) for _ in range(5))
    for name in _TILED + _HELD_TILED * is_held_out:
        map, case = _read(samples / _TILED_FOLDER / name, "tiles")
        yield case
        yield _saved("tiles", _cut(map, chance), chance)
    for name in _BARE + _HELD_BARE * is_held_out:
        map, case = _read(samples / name, "no grid")
        yield case
        for floor in _FLOORS:
            art = _cut(map, chance)
            yield _saved("no grid", _floored(art, floor, chance), chance)
        for style in _STYLES:
            art = _cut(map, chance)
            for shape in ("square", chance.choice(get_args(Shape)[1:])):
                drawn = _floored(_with_new_truth(art, shape, chance), chance.choice(_FLOORS), chance)
                yield _saved("squares" if shape == "square" else "hexes", _gridded(drawn, style), chance)


def _read(path: Path, kind: str) -> tuple[Map, Case]:
    raw = import_scenario(path)
    picture = raw.document["picture"]
    image = Image.open(io.BytesIO(data := raw.pictures[picture["file"]]))
    truth = Lattice.of(raw.document["grid"]["shape"]).on_pixels(
        picture["origin"], picture["size"], image.size
    )
    return Map(path.stem, image.convert("RGBA"), truth), Case(kind, path.stem, data, truth, image.size)


def _cut(map: Map, chance: random.Random) -> Map:
    """Crop up to a fifth from each side, and rescale."""
    width, height = map.image.size
    left, top, right, bottom = (round(side * chance.uniform(0, 0.2)) for side in map.image.size * 2)
    part = map.image.crop((left, top, width - right, height - bottom))
    most = min(_LONGEST / max(part.size), 1.4)
    factor = chance.uniform(min(max(24 / map.truth.unit[0], 0.45 * most), most), most)
    image = part.resize((round(part.width * factor), round(part.height * factor)), Image.Resampling.BICUBIC)
    scale = image.width / part.width, image.height / part.height
    return Map(map.name, image, map.truth.transformed((1, 1), (-left, -top)).transformed(scale))


def _with_new_truth(map: Map, shape: Shape, chance: random.Random) -> Map:
    unit = max(max(map.image.size) / chance.uniform(14, 45), 26)
    squash = 1 if shape == "square" or chance.random() < 0.6 else chance.uniform(0.78, 1.2)
    truth = Lattice(shape, (unit, unit * squash), (chance.uniform(0, unit), chance.uniform(0, unit)))
    return replace(map, name=f"{map.name}, {shape}{', squashed' * (squash != 1)}", truth=truth)


def _floored(map: Map, floor: str, chance: random.Random) -> Map:
    """Draw a floor with bold joints over 15% to 40% of the picture, in line with the grid."""
    if not floor:
        return map
    cells = {"half": (1 / 2, 1 / 2), "third": (1 / 3, 1 / 3), "odd": (0.41, 0.41), "planks": (1 / 4, 3)}
    across, down = np.multiply(cells.get(floor.split()[0], (1 / 2, 0.4)), map.truth.unit[0])
    width, height = (round(side * chance.uniform(0.39, 0.63)) for side in map.image.size)
    left, top = chance.randrange(map.image.width - width), chance.randrange(map.image.height - height)
    corner = np.subtract(map.truth.centre, np.divide(map.truth.unit, 2))
    x, y = np.arange(width) + 0.5 + left - corner[0], np.arange(height)[:, None] + 0.5 + top - corner[1]
    x = x + (y // down % 2 * across / 2 if floor == "bricks" else 0)
    joints = ((x + 0.75) % across < 1.5) | ((y + 0.75) % down < 1.5)
    image = map.image.copy()
    image.paste("#9a8f7c", (left, top), Image.new("L", (width, height), 190))
    image.paste("#302820", (left, top), Image.fromarray(joints))
    return replace(map, name=f"{map.name}, {floor}", image=image)


def _gridded(map: Map, style: str) -> Map:
    colour, opacity, width, stretches = _STYLES[style]
    mapping = map.truth.covering((-200, -200, map.image.width + 200, map.image.height + 200))
    sides = mapping.grid.outlines(mapping.grid.cells_near((0, 0, *mapping.grid.extent)))
    starts = (sides * mapping.unit + mapping.origin) * 2
    steps = np.roll(starts, -1, axis=1) - starts
    mask = Image.new("L", (map.image.width * 2, map.image.height * 2))
    pen = ImageDraw.Draw(mask)
    for low, high in stretches:
        for line in np.concatenate([starts + steps * low, starts + steps * high], 2).reshape(-1, 4).tolist():
            pen.line(line, round(255 * opacity), round(2 * width))
    image = map.image.copy()
    image.paste(colour, mask=mask.reduce(2))
    return replace(map, name=f"{map.name}, {style}", image=image)


def _saved(kind: str, map: Map, chance: random.Random) -> Case:
    name, image, truth, file = map.name, map.image, map.truth, io.BytesIO()
    if chance.random() < 0.25:
        margin = chance.randrange(15, 120)
        image = ImageOps.expand(ImageOps.expand(image, 3, "black"), margin, chance.choice(("white", "tan")))
        name, truth = f"{name}, border", truth.transformed((1, 1), (margin + 3, margin + 3))
    form, quality = chance.choice(("JPEG", "JPEG", "turned JPEG", "WEBP", "PNG")), chance.randrange(35, 90)
    if form == "turned JPEG":
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = 6
        image.convert("RGB").transpose(Image.Transpose.ROTATE_90).save(
            file, "JPEG", quality=quality, exif=exif
        )
    elif form == "PNG":
        image.save(file, form, compress_level=0)
    else:
        image.convert("RGB").save(file, form, quality=quality, method=0)
    return Case(kind, f"{name}, {form}{f' {quality}' * (form != 'PNG')}", file.getvalue(), truth, image.size)
