"""Making walls, doors, lights, notes and terrain from a Tiled map's tiles and objects.

Tiled has no such things of its own. docs/importing.md describes the names and properties that mark them.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import shapely

from engine.files.importers.builder import ScenarioBuilder
from engine.files.importers.stamps import transform_points, translation
from engine.files.importers.tiled.cell_layout import CellLayout
from engine.files.importers.tiled.entries import ObjectEntry
from engine.files.importers.tiled.features import WALL_KINDS, Feature
from engine.files.importers.tiled.model import MOST_CORNERS, Layer, Map, Tile, in_batches
from engine.files.importers.tiled.pictures import TilePictures
from engine.files.importers.tiled.transforms import (
    object_transform,
    tile_object_transform,
)
from engine.space.units import Cell, Floats, Point

_ELLIPSE_SIDES = 24
_LEAST_FILL, _MOST_FILL = 0.95, 1.5
_DEFAULT_LIGHT_RADIUS = 4

_Shape = tuple[Feature, Floats]


class FeatureImporter:
    def __init__(
        self,
        builder: ScenarioBuilder,
        map: Map,
        layout: CellLayout,
        pictures: TilePictures,
        is_legible: Callable[[ObjectEntry], bool],
    ) -> None:
        self._is_legible = is_legible
        self._builder, self._map, self._layout, self._pictures = builder, map, layout, pictures
        self._solid: set[Cell] = set()
        self._wall_tiles: dict[Cell, Feature] = {}
        self._closed_shapes: dict[str, list[shapely.Geometry]] = defaultdict(list)
        self._corner_count = 0

    def add_all(self) -> None:
        builder = self._builder
        for layer in self._map.layers:
            self._add_tiles(layer)
            for obj in layer.objects:
                builder.source.progress(0.65, "Reading objects")
                self._add_object(obj, layer)
        builder.add_terrain(sorted(self._solid - set(self._wall_tiles)), kind="solid")
        for cell, feature in self._wall_tiles.items():
            self._add_wall(self._wall_for_cell(cell), feature)
        for kind, polygons in self._closed_shapes.items():
            builder.source.progress(0.68, "Joining collision shapes")
            whole = shapely.simplify(shapely.union_all(polygons), 1e-6)
            for ring in shapely.get_rings(shapely.get_parts(whole)):
                self._add_wall(shapely.get_coordinates(ring), Feature(kind, {}))
        builder.cut_openings()
        if Feature(None, self._map.entry.properties).flag("dark"):
            builder.document["dark"] = True

    def _add_tiles(self, layer: Layer) -> None:
        @cache
        def classify(gid: int) -> tuple[Feature, list[_Shape], bool] | None:
            """Return its feature, its collision shapes and whether it is solid; None if it is only art."""
            tile = self._map.tile(gid)
            feature = Feature.from_entries(*([tile.entry] if tile else []), *layer.entries)
            shapes = []
            if tile and tile.collision_shapes is not None and feature.kind in (None, "wall"):
                transform = self._layout.tile_transform(gid, tile.tileset, self._tile_size(tile))
                shapes = list(_collision_shapes(tile, transform))
            if self._fills_a_cell(shapes) or (feature.kind == "wall" and not shapes):
                return feature, [], True
            return (feature, shapes, False) if feature.kind or feature.terrain or shapes else None

        builder, (left, top) = self._builder, layer.offset
        for batch in in_batches(layer.placed_tiles(), 1000):
            builder.source.progress(0.62, "Reading tiles")
            for column, row, gid in batch:
                if (classified := classify(gid)) is None:
                    continue
                (feature, shapes, is_solid), (x, y) = classified, self._layout.centre(column, row)
                cell = builder.grid.cell_at(builder.mapping.convert_point((x + left, y + top)))
                if is_solid or feature.kind == "solid":
                    self._solid.add(cell)
                elif feature.kind in WALL_KINDS and not shapes:
                    self._wall_tiles[cell] = feature
                elif feature.kind in ("light", "note"):
                    self._add_shape(feature, np.array([(x + left, y + top)]))
                if feature.kind != "solid" and (terrain := feature.terrain):
                    builder.add_terrain([cell], **terrain)
                for shape_feature, points in shapes:
                    self._add_collision(
                        shape_feature, points + self._layout.corner(column, row) + layer.offset
                    )

    def _add_object(self, obj: ObjectEntry, layer: Layer) -> None:
        builder, to_map = self._builder, translation(*layer.offset)
        tile = self._map.tile(obj.gid) if obj.gid else None
        feature = Feature.from_entries(obj, *([tile.entry] if tile else []), *layer.entries)
        points = transform_points(_outline(obj), to_map @ object_transform(obj))
        if tile:
            picture = self._pictures.of_tile(tile)
            size = picture.size if picture else self._map.tile_size
            to_map = to_map @ tile_object_transform(obj, tile.tileset, size)
            points = transform_points(_rectangle(*size), to_map)
            shapes = list(_collision_shapes(tile, to_map)) if feature.kind in (None, "wall") else []
            for shape in shapes:
                self._add_collision(*shape)
            if shapes or not (feature.kind or feature.terrain):
                return
        if obj.text and not obj.gid:
            if self._is_legible(obj) and feature.kind != "note":
                builder.add_label(
                    _middle(points), obj.text.text, obj.text.pixelsize / builder.mapping.unit[1]
                )
            else:
                builder.add_note(_middle(points), obj.name, obj.text.text)
        elif feature.kind or feature.terrain:
            if obj.is_box and _is_closed(points) and feature.kind in ("door", "window"):
                box = (
                    points
                    if tile
                    else transform_points(_rectangle(obj.width, obj.height), to_map @ object_transform(obj))
                )
                points = _long_axis(box)
            self._add_shape(feature, points, obj.name)
        elif obj.name:
            builder.add_note(_middle(points), obj.name)
            builder.warn_count("notes", "named objects of no kind that we know became notes")
        else:
            builder.warn_count("", "objects of no kind that we know were dropped")

    def _add_shape(self, feature: Feature, points: Floats, name: str = "") -> None:
        builder = self._builder
        if feature.kind in WALL_KINDS:
            self._add_wall(points, feature)
        elif feature.kind == "note":
            builder.add_note(_middle(points), name, str(feature.properties.get("text", "")))
        elif feature.kind == "light":
            radius = float((np.ptp(points, axis=0) / builder.mapping.unit).max()) / 2
            bright, dim = feature.number("bright"), feature.number("dim")
            if bright is None:
                bright = (dim or radius) / 2 or _DEFAULT_LIGHT_RADIUS
            builder.add_light(_middle(points), bright, 2 * bright if dim is None else dim)
        elif terrain := feature.terrain:
            builder.add_terrain(self._cells_under(points), **terrain)

    def _add_collision(self, feature: Feature, points: Floats) -> None:
        """Closed shapes are collected and merged later, so that adjacent tiles have no wall between them."""
        kind = feature.kind or "wall"
        self._corner_count += len(points)
        self._builder.source.check_limit(
            self._corner_count, MOST_CORNERS, "or more corners of collision shapes"
        )
        if kind in WALL_KINDS and kind != "door" and _is_closed(points):
            self._closed_shapes[kind].append(
                shapely.make_valid(shapely.Polygon(points.round(4)), method="structure")
            )
        else:
            self._add_shape(Feature(kind, feature.properties), points)

    def _add_wall(self, points: Floats, feature: Feature) -> None:
        line = [(x, y) for x, y in points.tolist()]
        self._builder.add_wall(line, feature.kind or "wall", feature.door_state, feature.flag("secret"))

    def _tile_size(self, tile: Tile) -> Point:
        picture = self._pictures.of_tile(tile)
        return picture.size if picture else (tile.tileset.tilewidth or 1, tile.tileset.tileheight or 1)

    def _fills_a_cell(self, shapes: list[_Shape]) -> bool:
        walls = [
            points for feature, points in shapes if feature.kind in (None, "wall") and _is_closed(points)
        ]
        if not walls:
            return False
        middle = np.subtract(self._layout.centre(0, 0), self._layout.corner(0, 0))
        cell = shapely.Polygon(self._builder.grid.corner_offsets * self._builder.mapping.unit + middle)
        whole = shapely.union_all([shapely.make_valid(shapely.Polygon(points)) for points in walls])
        return bool(
            whole.intersection(cell).area >= _LEAST_FILL * cell.area and whole.area < _MOST_FILL * cell.area
        )

    def _cells_under(self, points: Floats) -> list[Cell]:
        grid, mapping = self._builder.grid, self._builder.mapping
        outline = (points - mapping.origin) / mapping.unit
        if len(outline) == 1:
            return [grid.cell_at(_middle(outline))]
        cells = grid.cells_near((*outline.min(axis=0), *outline.max(axis=0)))
        shape = shapely.Polygon(outline) if _is_closed(outline) else shapely.LineString(outline).buffer(0.499)
        inside = cells[shapely.intersects_xy(shapely.make_valid(shape), *grid.centres(cells).T)]
        return [(column, row) for column, row in inside.tolist()] or [grid.cell_at(_middle(outline))]

    def _wall_for_cell(self, cell: Cell) -> Floats:
        """Return the line for a door or similar tile: one side if it is between two walls, else all sides."""
        grid, mapping = self._builder.grid, self._builder.mapping
        corners: Floats = grid.outlines(np.array([cell]))[0] * mapping.unit + mapping.origin
        in_wall = [
            each in self._solid or each in self._wall_tiles for each in grid.neighbours(cell)[: len(corners)]
        ]
        if in_wall == [True, False, True, False]:
            return corners[[3, 0]]
        return corners[[2, 3]] if in_wall == [False, True, False, True] else np.vstack([corners, corners[:1]])


def _collision_shapes(tile: Tile, transform: Floats) -> Iterator[_Shape]:
    for obj in tile.collision_shapes or ():
        feature = Feature.from_entries(obj)
        points = transform_points(_outline(obj), transform @ object_transform(obj))
        if len(points) > 1 or feature.kind:
            yield feature, points


def _outline(obj: ObjectEntry) -> list[Point]:
    """Return the object's points in its own coordinates. A closed outline repeats its first point."""
    width, height = obj.width, obj.height
    if obj.polygon:
        return [vertex.point for vertex in (*obj.polygon, obj.polygon[0])]
    if obj.polyline:
        return [vertex.point for vertex in obj.polyline]
    if not (width and height):
        return [(0, 0), (width, height)] if width or height else [(0, 0)]
    if obj.ellipse:
        angles = (math.tau * (step % _ELLIPSE_SIDES) / _ELLIPSE_SIDES for step in range(_ELLIPSE_SIDES + 1))
        return [((1 + math.cos(angle)) * width / 2, (1 + math.sin(angle)) * height / 2) for angle in angles]
    return _capsule(width, height) if obj.capsule else _rectangle(width, height)


def _capsule(width: float, height: float) -> list[Point]:
    """Return the outline of a rectangle with semicircular ends."""
    radius, steps = min(width, height) / 2, _ELLIPSE_SIDES // 4
    right, bottom = width - radius, height - radius
    points = [
        (x + radius * math.cos(angle), y + radius * math.sin(angle))
        for quarter, (x, y) in enumerate(
            ((right, bottom), (radius, bottom), (radius, radius), (right, radius))
        )
        for angle in np.linspace(quarter, quarter + 1, steps + 1) * math.pi / 2
    ]
    return [*points, points[0]]


def _rectangle(width: float, height: float) -> list[Point]:
    return [(0, 0), (width, 0), (width, height), (0, height), (0, 0)]


def _long_axis(corners: Floats) -> Floats:
    """Return the line along the middle of a rectangle. A square has no long axis, so return its outline."""
    width, height = math.dist(corners[0], corners[1]), math.dist(corners[1], corners[2])
    if math.isclose(width, height, rel_tol=0.1):
        return corners
    return (
        (corners[[0, 1]] + corners[[3, 2]]) / 2 if width > height else (corners[[0, 3]] + corners[[1, 2]]) / 2
    )


def _is_closed(points: Floats) -> bool:
    return len(points) > 3 and bool((points[0] == points[-1]).all())


def _middle(points: Floats) -> Point:
    x, y = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
    return x, y
