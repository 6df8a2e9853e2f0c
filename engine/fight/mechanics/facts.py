"""The facts that triggers, reinforcements, traps and held actions wait for."""

from collections.abc import Collection, Iterable

from engine.fight.state.events import Entered
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.scenario.triggers import WhenSpec
from engine.space.units import Cell

Facts = dict[str, str | None]
"""A name for each fact that holds, with the token that it is about."""


def is_on(situation: Situation, token: Token, cells: Collection[Cell], at: Cell | None = None) -> bool:
    return any(cell in cells for cell in situation.cells(token, at))


def has_set_foot_in(situation: Situation, step: Entered, cells: Collection[Cell]) -> bool:
    """Whether the step came on to the floor of the cells, by walking or landing. A flier passes over."""
    token, zone = situation.token(step.token), set(cells)
    before, after = (situation.cells_underfoot(token, at) for at in (step.origin, step.to))
    return zone.isdisjoint(before) and not zone.isdisjoint(after)


def facts_of(
    situation: Situation,
    when: WhenSpec,
    walkers: Iterable[Token],
    lookouts: Iterable[Token],
    sought: Collection[Token] = (),
) -> Facts:
    """Those of its facts that hold. `enters` heeds `walkers`. `lookouts` look for `sought`, or for foes."""
    state, is_down, cells = situation.state, situation.rules.is_down, set(when.enters)
    facts: Facts = {f"enters {each.id}": each.id for each in walkers if is_on(situation, each, cells)}
    if when.round and state.combat and state.combat.round >= when.round:
        facts[f"round {state.combat.round}"] = None
    if when.door in state.doors and state.doors[when.door or ""].state == "open":
        facts["door"] = None
    watched = [each for each in situation.tokens if each.answers_to(when.down)] if when.down else []
    if watched and all(map(is_down, watched)):
        facts["down"] = watched[-1].id
    if when.goal and any(situation.scenario.goals[number].id == when.goal for number in state.goals_met):
        facts["goal"] = None
    if (device := state.devices.get(when.compromised or "")) and device.compromised_by:
        facts["compromised"] = device.compromised_by
    if (camera := state.devices.get(when.alarm or "")) and camera.has_alarmed:
        facts["alarm"] = None
    if when.flag in state.flags:
        facts["flag"] = None
    seen = (
        foe
        for each in lookouts
        if not is_down(each)
        for foe in sought or situation.foes_of(each)
        if situation.knows_of(each, foe) and situation.sees(each, foe)
    )
    if foe := next(seen, None):
        facts["sight"] = foe.id
    return facts
