"""The model of a Foundry VTT scene. Versions store things under different keys, and it reads them all."""

import math
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, Field, model_validator

from engine.files.importers.grid_mapping import ROW_PITCH, GridMapping, hex_grid_over, square_grid_over
from engine.files.importers.source import LARGEST_COORDINATE, XY, ExternalModel, Positive, Real
from engine.space.units import Box, Point

GRIDLESS, SQUARE, ODD_ROWS, EVEN_ROWS, ODD_COLUMNS, EVEN_COLUMNS = range(6)
_DEFAULT_DISTANCE = 5


def _field_at(*places: str, default: Any) -> Any:
    """Declare a field that is read from the first of these dotted paths that exists."""
    return Field(default, validation_alias=AliasChoices(*(AliasPath(*place.split(".")) for place in places)))


class Wall(ExternalModel):
    c: list[Real] = Field(min_length=4, max_length=4)
    move: int = 20
    sight: int = _field_at("sight", "sense", default=20)
    light: int | None = None
    door: int = 0
    ds: int = 0
    dir: int = 0
    levels: tuple[str, ...] = ()


class Light(XY):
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
    levels: tuple[str, ...] = ()


class Tile(XY):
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
    elevation: Real | None = None
    storey: Any = _field_at("flags.levels.rangeBottom", default=None)
    """Its elevation by the Levels module, before version 12 had one. It need not be a number."""
    overhead: bool = False
    is_roof: bool = _field_at("roof", "restrictions.light", default=False)
    fades: Any = _field_at("occlusion.modes", "occlusion.mode", default=0)
    """Whether it turns clear when a token is under it."""
    levels: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _without_nulls_in_texture(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(texture := data.get("texture"), dict):
            return data | {"texture": {key: value for key, value in texture.items() if value is not None}}
        return data


class Note(XY):
    text: str = ""


class Drawing(XY):
    text: str = ""
    hidden: bool = False
    width: Real | None = _field_at("shape.width", "width", default=0)
    height: Real | None = _field_at("shape.height", "height", default=0)
    font_size: Real = _field_at("fontSize", default=48)
    text_opacity: Real = _field_at("textAlpha", default=1)
    levels: tuple[str, ...] = ()


class Level(ExternalModel):
    id: str = _field_at("_id", default="")
    picture: str | None = _field_at("background.src", default=None)
    base: Real | None = _field_at("elevation.bottom", default=0)
    top: Real | None = _field_at("elevation.top", default=None)

    @property
    def bottom(self) -> float:
        return self.base or 0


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

    @property
    def level(self) -> Level:
        chosen = (each for each in self.levels if each.id == self.first_level)
        return next(chosen, self.levels[0] if self.levels else Level())

    @property
    def cell_length(self) -> float:
        """In the scene's own unit, which radii and elevations are in."""
        return self.distance or _DEFAULT_DISTANCE

    @property
    def headroom(self) -> float | None:
        """The height above the ground at which tiles are overhead, if the scene says."""
        return self.foreground_elevation if self.level.top is None else self.level.top - self.level.bottom

    def elevation_of(self, tile: Tile) -> float:
        if tile.elevation is not None:
            return tile.elevation
        if not tile.overhead:
            return self.level.bottom
        is_floor = isinstance(tile.storey, int | float) and abs(tile.storey) < LARGEST_COORDINATE
        return float(tile.storey) if is_floor and not tile.is_roof else math.inf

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
