"""What one side can see right now."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from engine.fight.networking import found_devices, reachable_devices
from engine.fight.situation import Situation
from engine.fight.state import Device, Thing, Token

_UNDERFOOT = 0.55


@dataclass(frozen=True)
class Sighting:
    region: shapely.Geometry
    tokens: tuple[Token, ...]
    things: tuple[Thing, ...]
    devices: tuple[Device, ...]


def lit_region(situation: Situation, bright_only: bool = False) -> shapely.Geometry:
    """The ground that lights and fires light on a dark map."""
    radii = [(light.point, light.bright if bright_only else light.radius) for light in situation.lights]
    burning = np.array(sorted(situation.cells_under("fire")), dtype=np.intp).reshape(-1, 2)
    flames = map(shapely.Polygon, situation.grid.outlines(burning).round(9))
    return shapely.union_all(
        [*(situation.space.lit_by(point, radius) for point, radius in radii if radius), *flames]
    )


def vision_of(situation: Situation, tokens: Sequence[Token]) -> shapely.Geometry:
    """The ground that any of these tokens sees. In the dark, each knows at least its own cells."""
    space = situation.space
    eyes = [
        (situation.grid.centre(cell), token.darkvision) for token in tokens for cell in situation.cells(token)
    ]
    in_sight = shapely.union_all([space.vision(eye) for eye, _ in eyes])
    if not situation.stage.scenario.dark:
        return in_sight
    by_darkvision = [space.lit_by(eye, max(darkvision, _UNDERFOOT)) for eye, darkvision in eyes]
    return shapely.union_all([shapely.intersection(in_sight, lit_region(situation)), *by_darkvision])


def sighting_of(situation: Situation, side: str) -> Sighting:
    present = [token for token in situation.tokens if not token.hidden]
    eyes = [token for token in present if token.side == side and not situation.rules.is_down(token)]
    region = vision_of(situation, eyes)
    tokens = tuple(
        token
        for token in present
        if token.side == side
        or situation.is_revealed_to(token, side)
        or (not (token.seat and token.seat.is_inside) and any(situation.sees(eye, token) for eye in eyes))
    )
    return Sighting(
        region,
        tokens,
        tuple(
            thing
            for thing in situation.state.things.values()
            if thing.is_known_to(side)
            and shapely.intersects(region, shapely.Point(situation.grid.centre(thing.cell)))
        ),
        _placed_devices(situation, side, tokens),
    )


def _placed_devices(situation: Situation, side: str, seen: tuple[Token, ...]) -> tuple[Device, ...]:
    """A device that is carried has a known place only while its carrier is seen or on a shared network."""
    traced = [device.carrier for device in reachable_devices(situation, side) if device.carrier]
    located = {None, *(token.id for token in seen)}
    located.update(
        id for id in traced if not situation.token(id).hidden and not situation.token(id).has("hidden")
    )
    return tuple(device for device in found_devices(situation, side) if device.carrier in located)
