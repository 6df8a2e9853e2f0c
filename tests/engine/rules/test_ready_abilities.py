from dataclasses import replace

import pytest

from engine.editing.spreadsheets.creatures import CreatureFormat
from engine.fight.actions.context import Context
from engine.fight.automation.passives import in_attack
from engine.fight.session.resolution import resolve, resolve_change
from engine.fight.state import events
from engine.fight.state.commands import Command
from engine.fight.state.events import Cause
from engine.fight.state.questions import Scripted
from engine.fight.state.sentences import Wording
from engine.rules import rule_set
from tests.engine.gm.games import in_every_game, table_of

MINE, THEIRS, ON_ALLY = (Cause(*each, "fist", True) for each in ("Ab", "bA", "bC"))
EVENTS = {
    "combat-starts": events.CombatStarted(),
    "turn-starts": events.TurnStarted("A"),
    "is-attacked": events.Attacking("b", "A", THEIRS),
    "misses": events.Missing(MINE),
    "is-missed": events.AttackResolved(THEIRS, False),
    "would-be-damaged": events.Harming("A", 6),
    "hits": events.AttackResolved(MINE, True),
    "criticals": events.AttackResolved(MINE, True, True),
    "is-hit": events.AttackResolved(THEIRS, True),
    "is-damaged": events.Damaged("A", 1),
    "ally-is-hit": events.AttackResolved(ON_ALLY, True),
    "enemy-uses-ability": events.UsingAbility("b", "hex"),
    "enemy-enters-reach": events.Entered("b", (9, 0), (2, 0)),
    "enemy-leaves-reach": events.Leaving("b", (2, 0), (9, 0)),
}
FALLS = {"downs": "Ab", "is-downed": "bA"}


def wounded_fight(game):
    """A has every ready ability, with uses that show when it has fired. C flanks b."""
    abilities = [{"base": name, "uses": 9} for name in rule_set(game).library()["abilities"]]
    table = table_of(
        game, ".Ab....... ..C.......", A={"abilities": abilities, "weapons": []}, b={"weapons": []}
    )
    context = Context(table.fight.loaded, table.situation.state, Scripted())
    for id in "Ab":
        while context.health(context.token(id)).share >= 0.5:
            context.rules.hurt(context, id, 1)
    return context


def set_off(context, ability):
    if ability.when in FALLS:
        doer, victim = FALLS[ability.when]
        with context.caused_by(Cause(doer)):
            context.rules.kill(context, victim)
            context.notify(events.EffectApplied())
    else:
        with context.caused_by(THEIRS if ability.when == "would-be-damaged" else None):
            context.notify(EVENTS[ability.when])


@in_every_game
def test_every_ready_ability_fires(game):
    start = wounded_fight(game)
    bearer = start.token("A")
    assert len(bearer.sheet.abilities) >= 40
    for ability in bearer.sheet.abilities:
        alone = replace(bearer, sheet=bearer.sheet.model_copy(update={"abilities": (ability,)}), used={})
        alone = replace(alone, conditions=())
        context = Context(start.loaded, start.state.with_token(alone), Scripted(react={"A": [ability.name]}))
        assert not set(Wording(start.rules).sentence(ability)) & set("{$…"), ability.name
        if ability.passive:
            attacks = (in_attack(context, alone, replace(MINE, is_melee=each)) for each in (True, False))
            assert any(each.condition(ability.name) for each in attacks), ability.name
            continue
        if ability.when:
            resolve_change(context, lambda context, ability=ability: set_off(context, ability))
        else:
            aims = {"targets": ["b"], "to": [2, 0], "direction": 0}
            arguments = {each.key: aims[each.key] for each in ability.target_parameters}
            if ability.name == "hook":
                context.put(replace(context.token("b"), cell=(4, 0)))
            resolve(context, Command("ability", "A", {"ability": ability.name, **arguments}))
        log = "\n".join(map(str, context.entries))
        assert f"uses {ability.name}" in log and "skipped" not in log, (ability.name, log)


def test_lengths_suit_a_scenarios_own_unit():
    table = table_of(
        "freeform", A={"abilities": ["repel", "ward"]}, settings={"unit": "m", "units_per_cell": 2}
    )
    repel, ward = table["A"].sheet.abilities
    assert (
        Wording(table.situation.rules).sentence(repel)
        == "When I am hit, if they are within 2 m, I may push them 2 m."
    )
    assert ward.range == 12


@pytest.mark.parametrize("game", ["d20", "freeform"])
def test_a_spreadsheet_names_them_and_keeps_counters(game, tmp_path):
    path, format = tmp_path / "party.csv", CreatureFormat(rule_set(game), {})
    path.write_text('name,abilities,counters,notes\nAnn,"Lucky, mend (uses: 3)","luck: 2, oil: 0",Tall\n')
    creature = format.read(path).rows[0].fields
    sheet = rule_set(game).sheet_model.model_validate(creature["sheet"])
    assert [(each.name, each.uses) for each in sheet.abilities] == [("lucky", 1), ("mend", 3)]
    assert (sheet.counters, sheet.notes) == ({"luck": 2, "oil": 0}, "Tall")
    creature["sheet"]["abilities"] = list(rule_set(game).library()["abilities"])
    format.write(path, {"Ann": creature})
    assert format.values_of(format.read(path).rows[0].fields) == format.values_of(creature)
