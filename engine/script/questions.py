"""The `ask` lines about the map. They are in cells, and ignore tokens but for the lights that they carry."""

from collections.abc import Callable
from typing import Any, get_args

import shapely

from engine.fight.actions.arguments import cell_from, number_from, whole_from
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.scenario.wording import listed, quoted, sentence, unknown
from engine.space.areas import Area, AreaShape
from engine.space.moves import Mover
from engine.space.units import Body, Cell, level_of

Reply = dict[str, Any]

_HIGHEST_ALTITUDE = 100_000


class Fields:
    """The fields of one line, each checked as it is read."""

    def __init__(self, situation: Situation, line: dict[str, Any], known: tuple[str, ...]) -> None:
        for key in line:
            if key not in ("ask", *known):
                raise Refusal(sentence(unknown("key", key, known)))
        self._layout, self._line = situation.layout, line

    def get(self, key: str, default: Any = None) -> Any:
        value = self._line.get(key)
        if value is None and default is None:
            raise Refusal(f"{quoted(key)} is missing")
        return default if value is None else value

    def cell(self, key: str) -> Cell:
        return cell_from(self._layout, key, self.get(key))

    def body(self, key: str) -> Body:
        """A small token at a place, as high above it as the key with "_altitude" says."""
        altitude = f"{key}_altitude"
        return Body((self.cell(key),), number_from(altitude, self.get(altitude, 0), 0, _HIGHEST_ALTITUDE))

    def waypoints(self) -> tuple[Cell, ...]:
        via = self.get("via", [])
        if not isinstance(via, list):
            raise Refusal(f'"via" should be a list of cells, not {quoted(via)}')
        return tuple(cell_from(self._layout, "via", cell) for cell in via)

    def length(self, key: str, default: float | None = None) -> float:
        return number_from(key, self.get(key, default), least=0)

    def mover(self) -> Mover:
        return Mover(whole_from("size", self.get("size", 1), 1, self._layout.grid.largest_token))


def _distance(situation: Situation, fields: Fields) -> Reply:
    return {"distance": situation.layout.gap(fields.body("from"), fields.body("to"))}


def _path(situation: Situation, fields: Fields) -> Reply:
    route = situation.space.route(
        fields.cell("from"), (*fields.waypoints(), fields.cell("to")), fields.mover()
    )
    return {"cost": round(route.cost, 10), "cells": route.cells} if route else {"cost": None, "cells": []}


def _reach(situation: Situation, fields: Fields) -> Reply:
    reach = situation.space.reach(fields.cell("from"), fields.length("budget"), fields.mover())
    return {"cells": sorted(reach.costs)}


def _cover(situation: Situation, fields: Fields) -> Reply:
    start, end = fields.body("from"), fields.body("to")
    cover = situation.space.cover(start, end, situation.cover_options(end.cells))
    return {"cover": cover.level, "sees": cover.sees}


def _visible(situation: Situation, fields: Fields) -> Reply:
    return {"cells": sorted(situation.space.visible(fields.body("from")))}


def _vision(situation: Situation, fields: Fields) -> Reply:
    (eye,) = situation.layout.eyes(fields.body("from"))
    region = situation.space.look_from(eye)
    return {"area": region.area, "polygon": shapely.get_coordinates(region)[:-1].tolist()}


def _area(situation: Situation, fields: Fields) -> Reply:
    shape = fields.get("shape")
    if shape not in get_args(AreaShape):
        raise Refusal(f'"shape" should be {listed(get_args(AreaShape), "or")}, not {quoted(shape)}')
    area = Area(
        shape,
        situation.grid.centre(fields.cell("from")),
        fields.length("length"),
        number_from("direction", fields.get("direction", 0 if shape == "burst" else None)),
        number_from("angle", fields.get("angle", Area.angle), 0, 360),
        fields.length("width", Area.width),
        level_of(fields.cell("from")),
    )
    return {"cells": situation.space.cells_in(area)}


def _light(situation: Situation, fields: Fields) -> Reply:
    return {"light": situation.brightness((fields.cell("at"),))}


QUESTIONS: dict[str, tuple[Callable[[Situation, Fields], Reply], tuple[str, ...]]] = {
    "distance": (_distance, ("from", "to", "from_altitude", "to_altitude")),
    "path": (_path, ("from", "to", "via", "size")),
    "reach": (_reach, ("from", "budget", "size")),
    "cover": (_cover, ("from", "to", "from_altitude", "to_altitude")),
    "visible": (_visible, ("from", "from_altitude")),
    "vision": (_vision, ("from", "from_altitude")),
    "light": (_light, ("at",)),
    "area": (_area, ("shape", "from", "length", "direction", "angle", "width")),
}
