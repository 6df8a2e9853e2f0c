"""The scenery as a side knows it: a DC, a bar and hit points are secrets until they are learned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.fight.state.learned import Learned
from engine.fight.state.scenery import PieceKind, doors_at_hand, is_on_side, piece_key, pieces_of
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door
from engine.fight.state.toughness import Toughness
from engine.scenario.model import Compass
from engine.space import masks
from engine.space.explored_map import ExploredMap
from engine.space.units import Cell, level_of, plan_array


def door_as_known(real: Situation, side: str, id: str, seen: Door) -> Door:
    learned, odds = real.state.learned.get(side, Learned()), real.state.table_settings.odds
    truth = real.state.doors.get(id, seen)
    dc = truth.dc if odds == "all" else learned.dcs.get(id) if odds == "learned" else None
    door = replace(seen, dc=dc, toughness=toughness_as_known(real, side, "door", id))
    if seen.state == "open":
        return door
    return replace(door, state="locked" if id in learned.locked else "closed", barred=learned.bars.get(id))


def toughness_as_known(real: Situation, side: str, kind: PieceKind, id: str) -> Toughness:
    """As it was when the side last struck it. Even an open sheet tells nothing of damage done unseen."""
    key, odds = piece_key(kind, id), real.state.table_settings.odds
    learned = real.state.learned.get(side, Learned()).toughness.get(key)
    if odds == "all" and not learned and (piece := pieces_of(real).get(key)):
        return replace(piece.toughness, damage=0)
    return learned if learned and odds != "none" else Toughness()


def prop_damage_as_known(real: Situation, side: str) -> dict[str, int]:
    """As it was when the side last struck each."""
    learned = real.state.learned.get(side, Learned()).toughness
    struck = {key.removeprefix("prop:"): each for key, each in learned.items() if key.startswith("prop:")}
    is_shown = real.state.table_settings.odds != "none"
    return {id: each.damage for id, each in struck.items() if is_shown and each.hp_left}


def broken_props_known(
    situation: Situation, side: str, looks: Sequence[tuple[str, ExploredMap]]
) -> tuple[str, ...]:
    """The props that were broken when last seen. Each look is a level's id, and what is seen of it now."""
    knowledge, broken = situation.state.knowledge[side], situation.state.broken_props
    if knowledge.broken_props == broken:
        return broken

    def is_seen(cells: tuple[Cell, ...]) -> bool:
        level, table = level_of(cells[0]), plan_array(cells)
        clear = table[~masks.contains(knowledge.fog_on(level), table)]
        return any(look.knows(situation.grid, clear).any() for id, look in looks if id == level)

    believed = set(knowledge.broken_props)
    changed = filter(None, map(situation.loaded.breakable_props.get, believed.symmetric_difference(broken)))
    return tuple(sorted(believed ^ {each.id for each in changed if is_seen(each.cells)}))


def bars_known(situation: Situation, side: str, believed: Mapping[str, Compass]) -> dict[str, Compass]:
    """The bars that a side knows of, once its tokens have looked at the doors beside them."""
    doors = situation.state.doors
    bars = dict(believed)
    for token in situation.tokens:
        is_looking = token.side == side and not token.asleep and not situation.rules.is_down(token)
        for id in doors_at_hand(situation, token) if is_looking else ():
            if id in bars and is_on_side(situation, token, id, bars[id]):
                del bars[id]
            if (bar := doors[id].barred) and is_on_side(situation, token, id, bar):
                bars[id] = bar
    return bars
