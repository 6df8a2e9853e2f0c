"""Pictures of a small dungeon in three styles, with its true walls and doors."""

import io
import math
import random
from typing import Literal

import shapely
from PIL import Image, ImageDraw

from engine.files.scenarios.raw_scenario import RawScenario

Style = Literal["stone", "ink", "blue"]

SIZE = 18, 11
_PIXELS = 48
_ROOMS = shapely.union_all(
    [
        shapely.box(1, 1, 10, 7),
        shapely.box(10, 3, 13, 5),
        shapely.Point(14.5, 4).buffer(2.5),
        shapely.Polygon([(3, 7), (9, 7), (9, 8), (7, 10), (3, 10)]),
    ]
)
_PARTITIONS = shapely.MultiLineString([[(6, 1), (6, 7)], [(3, 7), (9, 7)]])
DOORS = [shapely.LineString(ends) for ends in ([(6, 3), (6, 4)], [(4, 7), (5, 7)])]
WALLS = shapely.line_merge(shapely.union(_ROOMS.boundary, _PARTITIONS).difference(shapely.union_all(DOORS)))
_COLOURS = {
    "stone": ("#5d7a45", "#a08560", "#8a7050", "#77777c"),
    "ink": ("#f4efe2", "#fbf8f0", "#b5b0a5", "#151210"),
    "blue": ("#3b78b8", "#ffffff", "#8db4dc", "#3b78b8"),
}
"""The outside, the floor, its grid and the walls."""


def painted_map(style: Style) -> RawScenario:
    """Stone has outlined walls, ink has hatching behind its lines, and blue has only solid rock and floor."""
    outside, floor, grid, wall = _COLOURS[style]
    image, chance = Image.new("RGB", (SIZE[0] * _PIXELS, SIZE[1] * _PIXELS), outside), random.Random(0)
    canvas = ImageDraw.Draw(image)

    def pixels(shape: shapely.Geometry) -> list[float]:
        return [*(shapely.get_coordinates(shape) * _PIXELS).ravel()]

    def stroke(lines: shapely.Geometry, colour: str, width: float) -> None:
        for line in shapely.get_parts(lines):
            canvas.line(pixels(line), colour, round(width * _PIXELS), "curve")

    for _ in range(1500 * (style == "ink")):
        x, y = _ROOMS.boundary.interpolate(chance.random(), normalized=True).coords[0]
        x, y, turn = x + chance.uniform(-0.4, 0.4), y + chance.uniform(-0.4, 0.4), chance.uniform(0, math.tau)
        stroke(shapely.LineString([(x, y), (x + math.cos(turn) / 4, y + math.sin(turn) / 4)]), wall, 0.02)
    canvas.polygon(pixels(_ROOMS), floor)
    for n in range(max(SIZE)):
        lines = shapely.MultiLineString([[(n, 0), (n, SIZE[1])], [(0, n), (SIZE[0], n)]])
        for line in shapely.get_parts(lines.intersection(_ROOMS)):
            stroke(line, grid, 0.03)
    for thing in (shapely.box(2.2, 2.3, 4.4, 3.3), shapely.Point(14.5, 4).buffer(0.5)):
        canvas.polygon(pixels(thing), "#6e3f2a" if style == "stone" else floor, wall, 2)
    if style == "stone":
        stroke(WALLS, "#101010", 0.3)
    stroke(
        _PARTITIONS.intersection(WALLS) if style == "blue" else WALLS, wall, 0.13 if style == "ink" else 0.2
    )
    for door in DOORS:
        leaf = door.buffer(0.1, cap_style="flat")
        canvas.polygon(pixels(leaf), "#7a4a1e" if style == "stone" else floor, wall, 1)
    file = io.BytesIO()
    image.save(file, "JPEG", quality=80)
    walls = [{"points": shapely.get_coordinates(line).tolist()} for line in shapely.get_parts(WALLS)]
    doors = [{"kind": "door", "points": shapely.get_coordinates(line).tolist()} for line in DOORS]
    document = {
        "format": "enfilade-scenario",
        "version": 1,
        "name": style,
        "grid": {"shape": "square", "columns": SIZE[0], "rows": SIZE[1]},
        "picture": {"file": "map.jpg", "origin": [0, 0], "size": [*SIZE]},
        "walls": walls + doors,
    }
    return RawScenario(document, {"map.jpg": file.getvalue()})
