"""The drawings and regions that take a token to another storey, and those that cut holes in floors."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import shapely
from shapely import affinity

from engine.files.importers.foundry.scene import Drawing, Region, Scene, Shape, number_in

HOLE, _STAIRS, _LIFT, _DOWN, _UP = 1, 2, 3, 21, 22
"""The Levels module's kinds of drawing."""
_SCRIPT = re.compile(r"RegionHandler\.(stair|stairUp|stairDown|elevator)\s*\(")
_LIFT_STOP = re.compile(r"""(?:^|["'`|])\s*(-?\d{1,9}(?:\.\d+)?)\s*,""")


class Stairway(NamedTuple):
    outline: shapely.Geometry
    """In the scene's pixels."""
    heights: tuple[float, ...] = ()
    """Those that it joins. With none, it joins `levels`."""
    levels: tuple[str, ...] = ()
    is_one_way: bool = False


def stair_heights(scene: Scene) -> set[float]:
    return {height for each in stairways_of(scene) for height in each.heights}


def stairways_of(scene: Scene) -> Iterator[Stairway]:
    for drawing in scene.drawings:
        bottom, top = drawing.height_or(0), drawing.range_top
        if drawing.mode == _LIFT and not drawing.is_locked:
            if stops := _stops_in(drawing.lift_stops or ""):
                yield Stairway(outline_of(drawing), stops)
        elif drawing.mode in (_STAIRS, _DOWN, _UP) and top is not None and not drawing.is_locked:
            # Its range ends one unit under the floor that it leads to.
            yield Stairway(outline_of(drawing), (bottom, top + 1), is_one_way=drawing.mode != _STAIRS)
    yield from filter(None, map(stairway_in, scene.regions))


def stairway_in(region: Region) -> Stairway | None:
    for behaviour in (each for each in region.behaviors if not each.disabled):
        if behaviour.type == "changeLevel":
            return Stairway(_area_of(region), levels=region.levels)
        if not (call := _SCRIPT.search(script := behaviour.script or "")):
            continue
        if call[1] == "elevator":
            if stops := _stops_in(script[call.end() :]):
                return Stairway(_area_of(region), stops)
        elif region.bottom is not None and region.top is not None:
            return Stairway(_area_of(region), (region.bottom, region.top), is_one_way=call[1] != "stair")
    return None


def outline_of(drawing: Drawing) -> shapely.Geometry:
    width, height = drawing.width or 0, drawing.height or 0
    outline = affinity.translate(_polygon(drawing.points) or shapely.box(0, 0, width, height), *drawing.point)
    return affinity.rotate(outline, drawing.rotation, (drawing.x + width / 2, drawing.y + height / 2))


def _stops_in(text: str) -> tuple[float, ...]:
    """Read a list such as "0,Hall|10,Gallery"."""
    return tuple(map(float, _LIFT_STOP.findall(text)))


def _area_of(region: Region) -> shapely.Geometry:
    solid, holes = (
        [_shape(each) for each in region.shapes if each.hole == is_hole] for is_hole in (False, True)
    )
    return shapely.difference(shapely.union_all(solid), shapely.union_all(holes))


def _shape(shape: Shape) -> shapely.Geometry:
    if polygon := _polygon(shape.points):
        return polygon
    x, y = shape.x, shape.y
    if shape.type == "rectangle":
        return affinity.rotate(shapely.box(x, y, x + shape.width, y + shape.height), shape.rotation)
    ellipse = affinity.scale(shapely.Point(x, y).buffer(1), shape.radius_x or 1, shape.radius_y or 1)
    return affinity.rotate(ellipse, shape.rotation)


def _polygon(points: object) -> shapely.Geometry | None:
    """Its corners are pairs up to version 9, and after that one flat list."""
    pairs = (
        each if isinstance(each, list) else [each] for each in (points if isinstance(points, list) else ())
    )
    numbers = [number_in(part) or 0 for pair in pairs for part in pair]
    corners = list(zip(numbers[::2], numbers[1::2], strict=False))
    return shapely.make_valid(shapely.Polygon(corners)).buffer(0) if len(corners) > 2 else None
