"""Checking where a scenario's tokens and lights stand."""

from collections.abc import Iterator

from engine.fight.mechanics.free_cells import altitude_with_room
from engine.fight.state.situation import Situation
from engine.scenario.checks import maps_by_place, why_no_place, why_off_map
from engine.scenario.model import LightSpec, PropSpec
from engine.scenario.problems import Problem
from engine.scenario.props import lamp_of
from engine.scenario.wording import quoted
from engine.space.moves import Mover
from engine.space.units import GROUND, TOUCH


def placement_problems(situation: Situation) -> Iterator[Problem]:
    grid, layout = situation.grid, situation.layout
    yield from _light_problems(situation)
    occupants = {each.cell: each.name for each in situation.state.map_objects.values() if each.blocks}
    for number, spec in enumerate(situation.scenario.tokens):
        place, name = f"tokens[{number}]", quoted(spec.id)
        token = situation.token(spec.id)
        if token.size > grid.largest_token:
            yield Problem(
                f"{place}.size", f"should be at most {grid.largest_token} on this grid, not {token.size}"
            )
            continue
        if spec.rides is not None:
            continue
        cells = layout.footprint(spec.cell, token.size)
        if cause := why_off_map(layout, spec.cell):
            yield Problem(f"{place}.cell", f"{name} at {cause}")
        elif token.altitude and (room := altitude_with_room(situation, token, spec.cell)) is not None:
            if room < token.altitude - TOUCH:
                yield Problem(f"{place}.altitude", f"{name} has room to be only {room:g} up", "warning")
        elif cause := next(filter(None, (why_no_place(layout, cell) for cell in cells)), None):
            yield Problem(f"{place}.cell", f"{name} cannot stand at {quoted(spec.cell)}: {cause}")
        elif not situation.space.moves(Mover(token.size)).can_stand(spec.cell):
            grounds = map(layout.ground, cells)
            prop = next((each.prop for each in grounds if each.prop and not each.can_be_entered), None)
            where = (
                f"on the prop {quoted(prop)}" if prop else "in a wall, or on ground that cannot be entered"
            )
            yield Problem(f"{place}.cell", f"{name} stands {where}")
        elif not situation.space.moves(Mover(token.size, climbs=True)).open_links(spec.cell):
            yield Problem(f"{place}.cell", f"{name} cannot take a step from {quoted(spec.cell)}", "warning")
        if not situation.rules.is_down(token):
            if other := next((occupants[cell] for cell in cells if cell in occupants), None):
                yield Problem(f"{place}.cell", f"{name} stands on {quoted(other)}")
            occupants.update(dict.fromkeys(cells, spec.id))


def _light_problems(situation: Situation) -> Iterator[Problem]:
    for within, map in maps_by_place(situation.scenario):
        sources: list[tuple[str, LightSpec | PropSpec]] = [
            *((f"lights[{number}]", light) for number, light in enumerate(map.lights)),
            *((f"props[{number}]", prop) for number, prop in enumerate(map.props) if lamp_of(prop)),
        ]
        for entry, light in sources:
            place, obstacles = f"{within}{entry}.point", situation.space.obstacles
            position = obstacles.position(situation.layout.eye_at(light.point, getattr(map, "id", GROUND)))
            if not situation.grid.encloses(light.point):
                yield Problem(place, f"{quoted(light.point)} is not inside the map", "warning")
            elif obstacles.is_in_rock(position) or obstacles.is_on_wall(position):
                yield Problem(place, "it is in a wall, and lights nothing", "warning")
