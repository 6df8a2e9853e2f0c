"""One level of a situation as a flat map, to draw or edit. Rules must ask the whole."""

from dataclasses import replace

from engine.fight.state.situation import Situation
from engine.space.units import Cell, level_of, plan_of


def situation_on(situation: Situation, level: str) -> Situation:
    """What is on the level, with places that name none. The other tokens count as removed."""
    if not situation.layout.levels:
        return situation
    state = situation.state

    def here(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        return tuple(plan_of(cell) for cell in cells if level_of(cell) == level)

    tokens = {
        id: replace(each, cell=plan_of(each.cell)) for id, each in state.tokens.items() if here((each.cell,))
    }
    map_objects = {
        id: replace(each, cell=plan_of(each.cell), danger=here(each.danger))
        for id, each in state.map_objects.items()
        if here((each.cell,))
    }
    devices = {
        id: replace(each, cell=each.cell and plan_of(each.cell), began_at=here(each.began_at))
        for id, each in state.devices.items()
        if (here((each.cell,)) if each.cell else each.carrier in tokens)
    }
    templates = {
        id: replace(each, cells=cells) for id, each in state.templates.items() if (cells := here(each.cells))
    }
    elsewhere = {id: each for id, each in state.tokens.items() if id not in tokens}
    flat = replace(
        state,
        tokens=tokens,
        removed={**state.removed, **elsewhere},
        map_objects=map_objects,
        devices=devices,
        templates=templates,
        map_changes={},
    )
    return Situation(situation.loaded.on_level(level), flat)
