"""One level of a situation as a flat map, to draw or edit. Rules must ask the whole."""

from collections.abc import Iterable
from dataclasses import replace

from engine.fight.state.situation import Situation
from engine.fight.state.state import Knowledge, State
from engine.space.layout import Layout
from engine.space.units import GROUND, Cell, level_of, plan_of


class OneLevel(Situation):
    """It keeps the whole, since light and sight come from other levels too."""

    def __init__(self, whole: Situation, level: str) -> None:
        super().__init__(whole.loaded.on_level(level), state_on(whole.state, whole.layout, level))
        self.whole = whole.showing(level)

    @property
    def sides(self) -> tuple[str, ...]:
        return self.whole.sides

    @property
    def has_darkness(self) -> bool:
        return self.scenario.dark or bool(self.whole.loaded.darkness_sources)


def situation_on(situation: Situation, level: str) -> Situation:
    return OneLevel(situation, level) if situation.layout.levels else situation


def whole_of(situation: Situation) -> Situation:
    """The situation with all its levels, showing the one that it stands for."""
    return situation.whole if isinstance(situation, OneLevel) else situation


def cells_on(cells: Iterable[Cell], level: str) -> tuple[Cell, ...]:
    """Those of the places that are on a level, as cells of its flat map."""
    return tuple(plan_of(cell) for cell in cells if level_of(cell) == level)


def state_on(state: State, layout: Layout, level: str) -> State:
    """What is on the level, with places that name none. The other tokens count as removed."""
    tokens = {
        id: replace(each, cell=plan_of(each.cell))
        for id, each in state.tokens.items()
        if level_of(each.cell) == level
    }
    map_objects = {
        id: replace(each, cell=plan_of(each.cell), danger=cells_on(each.danger, level))
        for id, each in state.map_objects.items()
        if level_of(each.cell) == level
    }
    devices = {
        id: replace(each, cell=each.cell and plan_of(each.cell), began_at=cells_on(each.began_at, level))
        for id, each in state.devices.items()
        if (level_of(each.cell) == level if each.cell else each.carrier in tokens)
    }
    templates = {
        id: replace(each, cells=cells)
        for id, each in state.templates.items()
        if (cells := cells_on(each.cells, level))
    }
    elsewhere = {id: each for id, each in state.tokens.items() if id not in tokens}
    return replace(
        state,
        tokens=tokens,
        removed={**state.removed, **elsewhere},
        doors={id: each for id, each in state.doors.items() if layout.door_levels.get(id) == level},
        map_objects=map_objects,
        devices=devices,
        templates=templates,
        sketches=tuple(replace(each, level=GROUND) for each in state.sketches if each.level == level),
        knowledge={
            side: Knowledge(each.explored_on(level), fog=each.fog_on(level))
            for side, each in state.knowledge.items()
        },
        map_changes={},
        prop_damage={},
        broken_props=(),
    )
