"""What one side can see right now."""

from dataclasses import dataclass

import shapely

from engine.fight.situation import Situation
from engine.fight.state import Thing, Token


@dataclass(frozen=True)
class Sighting:
    region: shapely.Geometry
    tokens: tuple[Token, ...]
    things: tuple[Thing, ...]


def vision_of(situation: Situation, token: Token) -> shapely.Geometry:
    return shapely.union_all(
        [situation.space.vision(situation.grid.centre(cell)) for cell in situation.cells(token)]
    )


def sighting_of(situation: Situation, side: str) -> Sighting:
    present = [token for token in situation.tokens if not token.hidden]
    eyes = [token for token in present if token.side == side and not situation.rules.is_down(token)]
    region = shapely.union_all([vision_of(situation, token) for token in eyes])
    return Sighting(
        region,
        tuple(
            token
            for token in present
            if token.side == side or any(situation.sees(eye, token) for eye in eyes)
        ),
        tuple(
            thing
            for thing in situation.state.things.values()
            if region.intersects(shapely.Point(situation.grid.centre(thing.cell)))
        ),
    )
