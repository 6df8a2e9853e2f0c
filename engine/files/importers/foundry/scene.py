"""The model of a Foundry VTT scene. Versions store things under different keys, and it reads them all."""

import math
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field, model_validator

from engine.files.importers.grid_mapping import ROW_PITCH, GridMapping, hex_grid_over, square_grid_over
from engine.files.importers.source import XY, ExternalModel, Positive, Real
from engine.space.units import Box, Point

GRIDLESS, SQUARE, ODD_ROWS, EVEN_ROWS, ODD_COLUMNS, EVEN_COLUMNS = range(6)
_DEFAULT_DISTANCE = 5
_HIGHEST = 9000
"""People type 9999 for no limit."""


def _field_at(*places: str, default: Any) -> Any:
    """Declare a field that is read from the first of these dotted paths that exists."""
    return Field(default, validation_alias=AliasChoices(*(AliasPath(*place.split(".")) for place in places)))


def number_in(value: Any) -> float | None:
    """A module's flag may hold a number, its text, "Infinity" or anything else."""
    with suppress(TypeError, ValueError, OverflowError):
        if abs(number := float(value)) < _HIGHEST:
            return number
    return None


Height = Annotated[float | None, BeforeValidator(number_in)]
"""In the scene's own unit. None is no limit."""


class Placeable(XY):
    elevation: Height = None
    range_bottom: Height = _field_at("flags.levels.rangeBottom", default=None)
    """Its elevation by the Levels module, before version 12 had one."""
    range_top: Height = _field_at("flags.levels.rangeTop", default=None)
    levels: tuple[str, ...] = ()

    def height_or(self, default: float) -> float:
        heights = (self.elevation or None, self.range_bottom, self.elevation)
        return next((each for each in heights if each is not None), default)


class Wall(ExternalModel):
    c: list[Real] = Field(min_length=4, max_length=4)
    move: int = 20
    sight: int = _field_at("sight", "sense", default=20)
    light: int | None = None
    door: int = 0
    ds: int = 0
    dir: int = 0
    bottom: Height = _field_at("flags.wall-height.bottom", "flags.wallHeight.wallHeightBottom", default=None)
    top: Height = _field_at("flags.wall-height.top", "flags.wallHeight.wallHeightTop", default=None)
    levels: tuple[str, ...] = ()


class Light(Placeable):
    bright: Real | None = _field_at("config.bright", "bright", default=0)
    dim: Real | None = _field_at("config.dim", "dim", default=0)
    angle: Real | None = _field_at("config.angle", "angle", default=360)
    negative: bool | None = _field_at("config.negative", default=False)
    luminosity: Real | None = _field_at("config.luminosity", default=0)
    colour: str | None = _field_at("config.color", "tintColor", default=None)
    colour_strength: Real | None = _field_at("config.alpha", "tintAlpha", default=None)
    least_darkness: Real | None = _field_at("config.darkness.min", "darkness.min", default=None)
    most_darkness: Real | None = _field_at("config.darkness.max", "darkness.max", default=None)
    """It is on only while the scene's darkness is between these."""
    animation: Any = _field_at("config.animation.type", "lightAnimation.type", default=None)
    hidden: bool = False
    walls: bool = True


class Tile(Placeable):
    picture: str | None = _field_at("texture.src", "img", default=None)
    width: Real = 0
    height: Real = 0
    rotation: Real = 0
    scale_x: Real = _field_at("texture.scaleX", default=1)
    scale_y: Real = _field_at("texture.scaleY", default=1)
    anchor_x: Real = _field_at("texture.anchorX", default=0.5)
    anchor_y: Real = _field_at("texture.anchorY", default=0.5)
    fit: str = _field_at("texture.fit", default="fill")
    tint: str | None = _field_at("texture.tint", "tint", default=None)
    alpha: Real = 1
    hidden: bool = False
    sort: Real = _field_at("sort", "z", default=0)
    overhead: bool = False
    is_roof: bool = _field_at("roof", "restrictions.light", default=False)
    fades: Any = _field_at("occlusion.modes", "occlusion.mode", default=0)
    """Whether it turns clear when a token is under it."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls_in_texture(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(texture := data.get("texture"), dict):
            return data | {"texture": {key: value for key, value in texture.items() if value is not None}}
        return data


class Note(Placeable):
    text: str = ""


class Drawing(Placeable):
    text: str = ""
    hidden: bool = False
    width: Real | None = _field_at("shape.width", "width", default=0)
    height: Real | None = _field_at("shape.height", "height", default=0)
    font_size: Real = _field_at("fontSize", default=48)
    text_opacity: Real = _field_at("textAlpha", default=1)
    rotation: Real = 0
    points: Any = _field_at("shape.points", "points", default=None)
    mode: Height = _field_at("flags.levels.drawingMode", default=None)
    """What the Levels module uses it for."""
    is_locked: Any = _field_at("flags.levels.stairLocked", default=False)
    lift_stops: str | None = _field_at("flags.levels.elevatorFloors", default=None)


class Token(Placeable):
    x: Real = 0
    y: Real = 0
    name: str = ""
    width: Real = 1
    height: Real = 1
    hidden: bool = False
    disposition: int = -1
    has_own_sheet: bool = _field_at("actorLink", default=False)

    @model_validator(mode="before")
    @classmethod
    def _with_its_one_level(cls, data: Any) -> Any:
        return data | {"levels": [data["level"]]} if isinstance(data, dict) and data.get("level") else data


class Shape(ExternalModel):
    type: str = ""
    x: Real = 0
    y: Real = 0
    width: Real = 0
    height: Real = 0
    radius_x: Real = _field_at("radiusX", "radius", default=0)
    radius_y: Real = _field_at("radiusY", "radius", default=0)
    rotation: Real = 0
    points: Any = None
    hole: bool = False


class Behaviour(ExternalModel):
    type: str = ""
    script: str | None = _field_at("system.source", default=None)
    disabled: bool = False


class Region(ExternalModel):
    shapes: tuple[Shape, ...] = ()
    behaviors: tuple[Behaviour, ...] = ()
    bottom: Height = _field_at("elevation.bottom", default=None)
    top: Height = _field_at("elevation.top", default=None)
    levels: tuple[str, ...] = ()


class Level(ExternalModel):
    id: str = _field_at("_id", default="")
    name: str = ""
    picture: str | None = _field_at("background.src", default=None)
    bottom: Height = _field_at("elevation.bottom", default=None)
    top: Height = _field_at("elevation.top", default=None)


class Scene(ExternalModel):
    name: str = ""
    width: Positive
    height: Positive
    padding: Annotated[float, Field(ge=0, le=10)] = 0.25
    size: Positive = _field_at("grid.size", "grid", default=100)
    type: Annotated[int, Field(ge=GRIDLESS, le=EVEN_COLUMNS)] = _field_at(
        "grid.type", "gridType", default=SQUARE
    )
    distance: Real | None = _field_at("grid.distance", "gridDistance", default=None)
    units: str | None = _field_at("grid.units", "gridUnits", default=None)
    picture: str | None = _field_at("background.src", "img", default=None)
    shift_x: Real | None = _field_at("shiftX", "background.offsetX", default=0)
    shift_y: Real | None = _field_at("shiftY", "background.offsetY", default=0)
    darkness: Real | None = _field_at("environment.darknessLevel", "darkness", default=0)
    daylight: bool | None = _field_at("environment.globalLight.enabled", "globalLight", default=False)
    daylight_threshold: Real | None = _field_at(
        "environment.globalLight.darkness.max", "globalLightThreshold", default=None
    )
    token_vision: bool = _field_at("tokenVision", default=True)
    legacy_hex: bool | None = _field_at("flags.core.legacyHex", default=False)
    foreground_elevation: Real | None = _field_at("foregroundElevation", default=None)
    grid: Any = None
    first_level: str = _field_at("initialLevel", default="")
    levels: tuple[Level, ...] = ()
    walls: tuple[Wall, ...] = ()
    lights: tuple[Light, ...] = ()
    tiles: tuple[Tile, ...] = ()
    notes: tuple[Note, ...] = ()
    drawings: tuple[Drawing, ...] = ()
    tokens: tuple[Token, ...] = ()
    regions: tuple[Region, ...] = ()
    module_levels: Any = _field_at("flags.levels.sceneLevels", default=None)
    background_height: Height = _field_at("flags.levels.backgroundElevation", default=None)

    @property
    def ground_height(self) -> float:
        return self.background_height or 0

    @property
    def cell_length(self) -> float:
        """In the scene's own unit, which radii and elevations are in."""
        return max(abs(self.distance or _DEFAULT_DISTANCE), 0.001)

    def elevation_of(self, tile: Tile) -> float:
        """An overhead tile that is on no floor is infinitely high."""
        if tile.elevation is not None:
            return tile.elevation
        if not tile.overhead:
            own = (each.bottom or 0 for each in self.levels if each.id in tile.levels)
            return min(own, default=self.ground_height)
        is_roof = tile.is_roof and (tile.range_bottom or 0) <= self.ground_height
        return math.inf if tile.range_bottom is None or is_roof else tile.range_bottom

    @property
    def box(self) -> Box:
        """Where the picture lies on the padded canvas."""
        across, down = self._padding
        left, top = across - (self.shift_x or 0), down - (self.shift_y or 0)
        return left, top, left + self.width, top + self.height

    @property
    def mapping(self) -> GridMapping:
        if self.type in (GRIDLESS, SQUARE):
            return square_grid_over(self.box, (self.size, self.size))
        cell = self.size * (ROW_PITCH if self._is_legacy else 1)
        # An odd grid's first row starts with half a hex, and an even grid's with a whole one.
        centre = cell / 2 if self.type in (EVEN_ROWS, EVEN_COLUMNS) else 0, cell / math.sqrt(3)
        return hex_grid_over(self.box, (cell, cell), centre[::-1] if self._is_flat else centre, self._is_flat)

    @property
    def _is_legacy(self) -> bool:
        """Whether its hexes are measured from corner to corner."""
        return bool(self.legacy_hex) or not isinstance(self.grid, dict)

    @property
    def _is_flat(self) -> bool:
        return self.type in (ODD_COLUMNS, EVEN_COLUMNS)

    @property
    def _padding(self) -> Point:
        def steps(side: float, step: float) -> int:
            # Foundry multiplies by the reciprocal, which can round to another cell than dividing would.
            return math.ceil(self.padding * side * (1 / step))

        size = self.size
        if self.type in (GRIDLESS, SQUARE) or self._is_legacy:
            return steps(self.width, size) * size, steps(self.height, size) * size
        length, breadth = (self.height, self.width) if self._is_flat else (self.width, self.height)
        rows = steps(breadth, size * ROW_PITCH)
        along, across = (steps(length, size) + rows % 2 / 2) * size, rows * size * ROW_PITCH
        return (across, along) if self._is_flat else (along, across)
