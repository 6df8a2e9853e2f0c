"""Forecasts against the real resolution, played out for every throw of the dice that can differ."""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product

import pytest

from engine.fight.actions.context import Context
from engine.fight.dice.formula_parser import parse_formula
from engine.fight.dice.odds import formula_odds
from engine.fight.dice.rolls import Modifier
from engine.fight.session.forecasts import forecast_of
from engine.fight.session.previews import preview_of
from engine.fight.session.resolution import plan_of, resolve
from engine.fight.state.commands import Command
from engine.fight.state.questions import Answerer
from engine.fight.state.rulings import Boost, Ruling
from engine.fight.visibility.view import View
from engine.rules.common.dice_pools import DicePool
from tests.engine.rules.chronicle.field import GRENADE, GUN, Field
from tests.engine.rules.sr5.street import PISTOL, Street
from tests.engine.rules.uesrpg.table import Arena
from tests.support import RIFLE, SWORD, Table, armed, wall

AT_B = {"targets": ["b"]}
ADVANTAGE = Ruling((Boost("Luck", "attack", edge=1),))
POWER = Ruling((Boost("Power", "damage", parse_formula("1d2")),))


def throws(roll, context):
    """One throw for each set that no rule tells apart, with how many throws that set has."""
    if any(word in roll.purpose for word in ("table", "shock", "condition")):
        return {(50,) if roll.dice == (100,) else (2,): 1}
    kinds = defaultdict(list)
    for faces in product(*(range(1, sides + 1) for sides in roll.dice)):
        if roll.worth:
            kind = (
                sum(roll.worth[face - 1] for face in faces),
                faces[0] == 6 and roll.purpose in ("Small arms", "Melee"),
            )
        elif roll.dice == (100,):
            digit = faces[0] % 10 if roll.token == "A" else 0
            kind = context.tests[-1].score(faces).rank, digit if digit in (0, 6, 7, 8, 9) else 1
            kind = kind if kind[0] else None
        else:
            kind = max(faces) if roll.dice == (20, 20) else sum(faces)
        kinds[kind].append(faces)
    return {alike[-1]: len(alike) for alike in kinds.values()}


class Explorer(Answerer):
    """Follows some throws, and notes the others that it could have made after them."""

    def __init__(self, given, chance, takes, known):
        self.left, self.made, self.chance, self.others = list(given), (), chance, []
        self.takes, self.known = takes, known

    def faces(self, roll):
        if self.left:
            faces = self.left.pop(0)
        else:
            if roll not in self.known:
                self.known[roll] = throws(roll, self.context)
            ways = self.known[roll]
            (faces, own), *others = [(each, self.chance * n / sum(ways.values())) for each, n in ways.items()]
            self.others += [((*self.made, each), chance) for each, chance in others]
            self.chance = own
        self.made += (faces,)
        return faces

    def choose(self, choice):
        taken = [option.id for option in choice.options if option.id in self.takes]
        return taken[0] if taken else None if choice.optional else choice.options[0].id


def health(token):
    status, sheet = token.status, token.sheet
    if hasattr(status, "stun"):
        return -status.stun - min(status.physical, sheet.physical_boxes)
    return -status.wounds if hasattr(status, "wounds") else status.hp


def played_out(situation, command, takes):
    figures, waiting, known = Counter(), [((), 1.0)], {}
    while waiting:
        source = Explorer(*waiting.pop(), takes, known)
        context = source.context = Context(situation.loaded, replace(situation.state, knowledge={}), source)
        resolve(context, command)
        waiting += source.others
        log = "\n".join(map(str, context.entries))
        figures["hit"] += source.chance * ("hits b" in log or ": a hit" in log)
        is_lucky = re.search(r"a hit\b.*?d100 [^:]*: passes by \d+ degrees?(, critically)?", log, re.DOTALL)
        is_lucky = bool(is_lucky and is_lucky[1])
        figures["critical"] += source.chance * ("critically hits" in log or is_lucky)
        for token in context.tokens:
            figures[token.id, "damage"] += source.chance * (health(situation.token(token.id)) - health(token))
            figures[token.id, "drop"] += source.chance * context.rules.is_down(token)
    return figures


def hold(table, action, arguments, takes=(), ruling=None, harmed="b"):
    command = Command(action, "A", arguments, ruling or Ruling())
    plan = plan_of(table.situation, command)
    forecasts, real = forecast_of(table.situation, command, plan), played_out(table.situation, command, takes)
    assert sorted(each.target for each in forecasts) == sorted(harmed)
    for each in forecasts:
        assert (each.drop, each.damage) == pytest.approx(
            (real[each.target, "drop"], real[each.target, "damage"])
        )
        assert each.damage > 0
    assert any(0 < each.drop < 1 for each in forecasts)
    if action == "attack" and not plan.area:
        assert (forecasts[0].hit, forecasts[0].critical) == pytest.approx((real["hit"], real["critical"]))
    return forecasts[0]


@pytest.mark.parametrize(
    ("target", "ruling"),
    [({"hp": 7, "ac": 10}, ADVANTAGE), ({"hp": 3, "resistant": ["slashing"]}, POWER)],
)
def test_a_d20_attack(target, ruling):
    hold(armed("Ab", {**SWORD, "damage": "1d4"}, b=target), "attack", AT_B, ruling=ruling)


def test_a_d20_blast_with_a_friend_in_it():
    bomb = {"name": "bomb", "kind": "explosive", "damage": "1d2", "type": "fire", "radius": 5, "range": 30}
    table = armed("A..b", bomb, b={"hp": 4, "vulnerable": ["fire"]})
    hold(table, "throw-explosive", {"to": [3, 0]})
    friendly = armed("A..bC", bomb)
    plan = friendly.plan("throw-explosive", "A", to=[3, 0])
    command = Command("throw-explosive", "A", {"to": [3, 0]})
    assert [each.target for each in forecast_of(friendly.situation, command, plan)] == ["b", "C"]


FRAIL = {"body": 1, "willpower": 1, "armour": 2, "reaction": 1, "intuition": 1}


@pytest.mark.parametrize(("damage", "ap"), [("8P", -1), ("7S", 0)])
def test_an_sr5_attack(damage, ap):
    street = Street("A.b", A={"agility": 2, "weapons": [{**PISTOL, "damage": damage, "ap": ap}]}, b=FRAIL)
    hold(street, "attack", AT_B, ruling=POWER)


def test_an_sr5_shot_that_is_called_for_damage():
    street = Street("A.b", A={"weapons": [{**PISTOL, "damage": "6P"}]}, b=FRAIL)
    street.do("call-shot", "A")
    hold(street, "attack", AT_B)


@pytest.mark.parametrize("more", [{}, {"stun": True, "ap": -1}, {"skill": "hurling"}])
def test_an_sr5_ability(more):
    dart = {"name": "dart", "damage": "1d2+8", "range": 5, **more}
    street = Street("A.b", A={"agility": 3, "abilities": [dart]}, b={**FRAIL, "reaction": 2})
    hold(street, "ability", AT_B)


def test_an_sr5_attack_that_armour_may_turn_to_stun():
    street = Street(
        "A.b", A={"agility": 2, "weapons": [{**PISTOL, "damage": "2P"}]}, b={**FRAIL, "armour": 4}
    )
    street.do("damage", targets=["b"], amount=7, kind="stun")
    hold(street, "attack", AT_B)


@pytest.mark.parametrize("shape", ["square", "hex-pointy"])
def test_an_sr5_grenade_wherever_it_scatters(shape):
    grenade = {"name": "frag", "kind": "grenade", "skill": "throwing", "damage": "10P", "falloff": 3}
    thrower = {"agility": 1, "weapons": [{**grenade, "ranges": [20, 30, 40, 50]}]}
    drawing = "............. A..........b. ..........#.. ............."
    street = Street(drawing, shape=shape, A=thrower, b={**FRAIL, "armour": 0})
    hold(street, "throw-grenade", {"to": [11, 1]})


def test_a_chronicle_attack_on_one_who_hunkers_down_and_rolls_fortitude():
    field = Field(
        "A..b",
        wall("low", (3, -1), (3, 2)),
        A={"weapons": [{**GUN, "damage": 9}]},
        b={"max_wounds": 4, "vigour": 2},
    )
    forecast = hold(field, "attack", AT_B, ["hunker-down", "fortitude"])
    assert forecast.defence == "Hunker down and Fortitude"


def test_a_chronicle_blast_that_is_evaded():
    field = Field("A....b", A={"weapons": [{**GRENADE, "damage": 8, "radius": 1}]}, b={"max_wounds": 3})
    hold(field, "attack", AT_B, ["evade", "fortitude"])


def test_a_ram_hurts_both():
    weak = {"max_wounds": 2, "resilience": 1, "vigour": 0}
    hold(Field("A..b", A=weak, b=weak), "ram", AT_B, ["evade"], harmed="Ab")


@pytest.mark.parametrize("edge", [1, -1])
def test_the_first_die_of_a_pool_that_is_rolled_twice(edge):
    pool = DicePool("A", "", (Modifier("Dice", 2),), worth=(0, 0, 0, 1, 1, 2)).boosted(
        replace(Field("A")["A"], ruling=Ruling((Boost("Luck", edge=edge),)))
    )
    tallies = [pool.score(faces) for faces in product(range(1, 7), repeat=4)]
    sixes = sum(tally.successes >= 3 and tally.faces[0] == 6 for tally in tallies)
    assert pool.chance_with_first(6, 3) == pytest.approx(sixes / len(tallies))


AXE = {"name": "axe", "damage": "1d2+3", "reach": 2, "qualities": ["splitting"]}


@pytest.mark.parametrize("more", [{}, {"skill": "combat"}])
def test_a_uesrpg_ability_that_is_evaded(more):
    dart = {"name": "dart", "damage": "1d2+7", "range": 5, **more}
    hold(Arena("A.b", A={"abilities": [dart]}, b={"hp": 7}), "ability", AT_B, ["evade"])


def test_a_uesrpg_attack_by_where_it_lands():
    arena = Arena(
        "Ab", A={"weapons": [AXE]}, b={"hp": 7, "ap": 1, "armour": {"head": 0, "body": 4, "left-leg": 1}}
    )
    arena.do("set-reaction", targets=["b"], reaction="all", habit="never")
    assert hold(arena, "attack", AT_B).defence == ""


@pytest.mark.parametrize(
    ("defence", "sheet"),
    [
        ("evade", {"skills": {"combat": 10, "evade": 20}}),
        ("block", {"skills": {"combat": 19, "evade": 5}, "shield": 4}),
    ],
)
def test_a_uesrpg_attack_on_the_best_defence(defence, sheet):
    arena = Arena("Ab", A={"weapons": [AXE], "skills": {"combat": 25}}, b={"hp": 7, **sheet})
    arena.do("set-reaction", targets=["b"], reaction="parry", habit="never")
    arena.do("set-reaction", targets=["b"], reaction="counter-attack", habit="never")
    assert hold(arena, "attack", AT_B, [defence]).defence.lower() == defence


def test_a_freeform_attack_that_is_judged_by_defence():
    weapon = {"roll": "2d4kh1+1", "damage": "1d4"}
    table = Table("Ab", rules="freeform", A={"weapons": [weapon]}, b={"hp": 3, "defence": 5})
    (forecast,) = forecast_of(table.situation, Command("attack", "A"), table.plan("attack", "A", **AT_B))
    assert (forecast.hit, forecast.drop, forecast.damage) == pytest.approx((7 / 16, 7 / 32, 7 / 16 * 9 / 4))


def test_a_formula_has_the_odds_of_its_own_score():
    formula = parse_formula("3d4kh2-2d3kl1+1")
    totals = Counter(
        formula.score(faces).total for faces in product(*(range(1, n + 1) for n in formula.to_roll))
    )
    assert formula_odds(formula).chances == pytest.approx({total: n / 576 for total, n in totals.items()})


def test_too_many_dice_get_no_forecast_but_keep_their_chance():
    table = armed("A.b", {**RIFLE, "damage": "100d1000"})
    plan = table.plan("attack", "A", **AT_B)
    assert plan.chance == 0.5
    assert forecast_of(table.situation, Command("attack", "A"), plan) == ()


def test_the_players_forecast_rests_only_on_what_they_may_know():
    def forecasts(wound, shown):
        table = armed("A.b", RIFLE, b={"hp": 20})
        table.do("damage", targets=["b"], amount=wound)
        table.do("show-odds", shown=shown)
        view, command = View(table.situation, "players"), Command("attack", "A", AT_B)
        return preview_of(view, command, plan_of(view, command)).forecasts

    assert forecasts(11, True) == forecasts(13, True) != forecasts(1, True)
    assert forecasts(11, False) == ()


@pytest.mark.parametrize(("mover", "reactor", "is_told"), [("A", "b", True), ("a", "B", False)])
def test_a_prompt_has_the_chance_to_drop_unless_that_would_give_away_a_foes_health(mover, reactor, is_told):
    table = Table(f"..{mover}{reactor}", **{mover: {"hp": 4}})
    table.fight.perform(Command("move", mover, {"to": [0, 0]}))
    assert ("% drop" in table.fight.question.options[0].note) == is_told


def test_loading_the_rules_does_not_load_icepool():
    code = "import sys, engine.rules.d20, engine.rules.sr5; sys.exit('icepool' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


_SLY = {"passive": True, "if": [{"who": "other", "within": 20}], "modifiers": [{"to": "damage", "bonus": 1}]}
PERKS = {"abilities": [{"name": "sly", **_SLY}, {"when": "misses", "do": [{"do": "reroll"}]}]}
HIDE = {"abilities": [{"when": "would-be-damaged", "do": [{"do": "reduce-damage", "amount": 1}]}]}


def test_a_reroll_a_passive_bonus_and_reduced_damage():
    hold(armed("Ab", {**SWORD, "damage": "1d2"}, A=PERKS, b={"hp": 4, **HIDE}), "attack", AT_B)
    field = Field(
        "A..b", A={"weapons": [{**GUN, "damage": 7}], **PERKS}, b={"max_wounds": 3, "vigour": 0, **HIDE}
    )
    hold(field, "attack", AT_B)
    hold(Arena("Ab", A={"weapons": [AXE], **PERKS}, b={"hp": 4, "ap": 0, **HIDE}), "attack", AT_B)
