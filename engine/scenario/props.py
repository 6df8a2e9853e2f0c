"""Where a prop lies, and the terrain and light that follow from it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from engine.scenario.model import (
    MOST_PROPS,
    CarriedLightSpec,
    LightSpec,
    MadeOf,
    Meaning,
    PropSpec,
    Scenario,
    TerrainSpec,
    WallSpec,
)
from engine.scenario.prop_catalogue import PropKind, catalogue
from engine.space.grids import Grid
from engine.space.layout import OPEN_GROUND, Ground, Layout, WallKind
from engine.space.segments import region_of
from engine.space.units import PlanCell, Point

_PLAIN = PropKind()
_ONE_CELL = 1.5
"""A prop that is shorter than this takes only the cell that its middle is in."""
_TIE_BREAK = (1.3e-6, 0.7e-6)
"""Of two centres on opposite edges of a footprint, this puts just one inside."""
_DIFFICULT = 2.0
_CIRCLE = np.exp(1j * np.linspace(0, math.tau, 24, endpoint=False)) / 2
_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2

MEANING_LABELS: dict[Meaning, str] = {
    "none": "no rule",
    "difficult": "difficult ground",
    "obscures": "obscures",
    "half-cover": "half cover",
    "three-quarters-cover": "¾ cover",
    "impassable": "impassable",
    "blocks-sight": "blocks sight",
}
"""From the weakest to the strongest."""
_STRENGTHS = {meaning: number for number, meaning in enumerate(MEANING_LABELS)}
_GROUND: dict[Meaning, dict[str, Any]] = {
    "difficult": {},
    "obscures": {"obscured": True},
    "half-cover": {"cover": "low"},
    "three-quarters-cover": {"cover": "barricade"},
    "impassable": {"impassable": True},
    "blocks-sight": {"solid": True},
}


def is_icon(prop: PropSpec) -> bool:
    return not (prop.kind or prop.picture)


def has_footprint(prop: PropSpec) -> bool:
    """An icon with no meaning is only at a point, however large it is drawn."""
    return not is_icon(prop) or prop.meaning not in (None, "none")


def kind_of(prop: PropSpec) -> PropKind:
    return catalogue().get(prop.kind or "", _PLAIN)


def name_of(prop: PropSpec) -> str:
    return prop.name or (prop.kind or "obstacle").replace("-", " ")


def meaning_of(prop: PropSpec) -> Meaning:
    """What gave cover or barred the way leaves difficult ground when it breaks."""
    meaning = prop.meaning or kind_of(prop).meaning
    if not prop.broken:
        return meaning
    return "difficult" if _STRENGTHS[meaning] >= _STRENGTHS["half-cover"] else "none"


def made_of(prop: PropSpec) -> MadeOf:
    return prop.made_of or kind_of(prop).made_of


def lamp_of(prop: PropSpec) -> CarriedLightSpec | None:
    """The light that it gives, if it is lit."""
    lamp = prop.light or kind_of(prop).light
    return lamp if lamp and lamp.lit and not prop.broken else None


def describe(prop: PropSpec) -> str:
    """What it does in play, such as "half cover, light"."""
    meaning, light = meaning_of(prop), ["light"] * bool(lamp_of(prop))
    return ", ".join(light if light and meaning == "none" else [MEANING_LABELS[meaning], *light])


def extent_of(prop: PropSpec) -> tuple[float, float]:
    """Its width and depth as it is drawn, before it is turned."""
    width, depth = (prop.size, prop.size) if is_icon(prop) else prop.footprint or kind_of(prop).footprint
    return width * prop.scale, depth * prop.scale


def core_of(prop: PropSpec) -> tuple[float, float]:
    """The width and depth of the part that has the meaning. Neither is less than a cell."""
    (width, depth), share = extent_of(prop), kind_of(prop).core
    return max(width * share, 1), max(depth * share, 1)


def point_on(prop: PropSpec, across: float, down: float) -> Point:
    """The point of the map that is this far from the prop's middle, along the prop's own axes."""
    offset = complex(across, down) * _turn_of(prop)
    return prop.point[0] + offset.real, prop.point[1] + offset.imag


def outline_of_prop(prop: PropSpec) -> shapely.Polygon:
    (width, depth), unit = extent_of(prop), _CIRCLE if kind_of(prop).is_round or is_icon(prop) else _SQUARE
    corners = (unit.real * width + 1j * unit.imag * depth) * _turn_of(prop) + complex(*prop.point)
    return shapely.Polygon(np.c_[corners.real, corners.imag])


@lru_cache(MOST_PROPS)
def cells_under(grid: Grid, prop: PropSpec) -> tuple[PlanCell, ...]:
    """The map's cells whose centres it covers, or else the one that its middle is in."""
    (width, depth), (x, y) = core_of(prop), prop.point
    if max(width, depth) >= _ONE_CELL and has_footprint(prop):
        reach = math.hypot(width, depth) / 2
        near = grid.cells_near((x - reach, y - reach, x + reach, y + reach))
        apart = grid.centres(near) - prop.point + _TIE_BREAK
        own = (apart[:, 0] + 1j * apart[:, 1]) / _turn_of(prop)
        measure = np.hypot if kind_of(prop).is_round else np.maximum
        if inside := near[measure(abs(own.real) / width, abs(own.imag) / depth) < 0.5].tolist():
            return tuple((column, row) for column, row in inside)
    return (cell,) if (cell := grid.cell_at(prop.point)) in grid else ()


def with_props(
    terrain: Mapping[PlanCell, Ground], grid: Grid, props: Iterable[PropSpec]
) -> dict[PlanCell, Ground]:
    """The terrain with the props' meanings added. A cell is named after the strongest prop on it."""
    result = dict(terrain)
    meaningful = (prop for prop in props if meaning_of(prop) != "none")
    for prop in sorted(meaningful, key=lambda prop: _STRENGTHS[meaning_of(prop)]):
        name = "broken " * prop.broken + name_of(prop)
        for cell in cells_under(grid, prop):
            result[cell] = _furnished(result.get(cell, OPEN_GROUND), meaning_of(prop), name)
    return result


def as_terrain_and_lights(scenario: Scenario, layout: Layout) -> Scenario:
    """A flat scenario with walls, terrain and lights in place of its props, for formats that have none."""
    patches: dict[str, list[PlanCell]] = defaultdict(list)
    covered: dict[WallKind, list[PlanCell]] = defaultdict(list)
    for cell, ground in layout.terrain.items():
        has = {"difficult": ground.cost == _DIFFICULT, "obscured": ground.obscured}
        has |= {"impassable": ground.impassable and not ground.is_chasm, "solid": ground.solid}
        for kind in filter(has.get, has) if ground.prop else ():
            patches[kind].append(cell)
        if ground.cover:
            covered[ground.cover].append(cell)
    terrain = (TerrainSpec(kind=kind, look="crates", cells=tuple(cells)) for kind, cells in patches.items())
    walls = (
        WallSpec(kind=kind, points=tuple(ring.coords))
        for kind, cells in covered.items()
        for ring in shapely.get_rings(shapely.get_parts(region_of(layout.grid, cells)))
    )
    changes = {"terrain": terrain, "walls": walls, "lights": lights_of(scenario.props)}
    added = {key: (*getattr(scenario, key), *more) for key, more in changes.items()}
    return scenario.model_copy(update={**added, "props": ()})


def lights_of(props: Iterable[PropSpec]) -> Iterator[LightSpec]:
    for prop in props:
        if lamp := lamp_of(prop):
            bright, dim = lamp.radii
            yield LightSpec(point=prop.point, bright=bright, dim=dim, colour=lamp.colour, darkness=False)


@lru_cache(1000)
def _furnished(ground: Ground, meaning: Meaning, name: str) -> Ground:
    if ground.solid and not ground.prop:
        return ground
    cost = max(ground.cost, _DIFFICULT) if meaning == "difficult" else ground.cost
    return replace(ground, **_GROUND[meaning], cost=cost, prop=name)


def _turn_of(prop: PropSpec) -> complex:
    angle = math.radians(prop.rotation)
    return complex(math.cos(angle), math.sin(angle))
