import math
from dataclasses import replace
from itertools import product

import pytest

from engine.fight.actions.context import Context
from engine.fight.dice.rolls import Modifier
from engine.fight.session.resolution import resolve
from engine.fight.state.commands import Command
from engine.fight.state.log import Strike
from engine.fight.state.questions import Refusal, Scripted, Unanswered
from engine.fight.state.rulings import Ruling
from tests.engine.gm.games import boost, harm, in_every_game, play, shot, table_of
from tests.engine.rules.sr5.street import SMG, WIRED
from tests.support import Table, wall

WAIVER = Ruling(waives=True)


def changed(name, value):
    return Ruling(changes=(Modifier(name, value),))


class Planned(Scripted):
    """Gives these faces to the first rolls, and stops at any other of the first `deciding`."""

    def __init__(self, rolls, deciding):
        super().__init__()
        self._rolls, self._left = list(rolls), deciding

    def faces(self, roll):
        self._left -= 1
        if self._left >= 0 and not self._rolls:
            raise Unanswered(roll)
        return self._rolls.pop(0) if self._rolls else None


def kinds_of_face(roll, sides):
    """One face for each lot that count alike, with its chance."""
    if roll.worth:
        last = {worth: face for face, worth in enumerate(roll.worth, 1)}
        return [(face, roll.worth.count(worth) / 6) for worth, face in last.items()]
    faces = range(5, 100, 10) if roll.dice.count(100) > 1 else range(1, sides + 1)
    return [(face, 1 / len(faces)) for face in faces]


def share_of_hits(table, command, deciding, rolls=()):
    unwatched = replace(table.situation.state, knowledge={})
    context = Context(table.fight.loaded, unwatched, Planned(rolls, deciding))
    try:
        resolve(context, command)
    except Unanswered as stop:
        throws = product(*(kinds_of_face(stop.question, sides) for sides in stop.question.dice))
        return sum(
            math.prod(chances) * share_of_hits(table, command, deciding, (*rolls, faces))
            for faces, chances in (zip(*throw, strict=True) for throw in throws)
        )
    return next(cue.hit for entry in context.entries for cue in entry.cues if isinstance(cue, Strike))


@pytest.mark.parametrize(
    ("game", "ruling", "helps"),
    [
        ("d20", boost(2), True),
        ("d20", boost("-1d4", "attack"), False),
        ("d20", boost(edge=1), True),
        ("d20", boost("1d2+1", "defence"), False),
        ("d20", changed("Armour Class", 9), True),
        ("chronicle", boost(1), True),
        ("chronicle", boost("1d6", "attack"), True),
        ("chronicle", boost(edge=-1), False),
        ("chronicle", boost(1, "defence"), False),
        ("chronicle", changed("Defense", 2), False),
        ("sr5", boost("1d6+1", "attack"), True),
        ("sr5", boost(edge=1), True),
        ("sr5", boost(1, "defence"), False),
        ("sr5", changed("A: Agility", 3), True),
        ("uesrpg", boost(-10), False),
        ("uesrpg", boost("1d2"), True),
        ("uesrpg", boost(edge=1), True),
        ("uesrpg", changed("Combat", 80), True),
    ],
)
def test_the_previews_chance_is_the_share_of_all_rolls_that_hit(game, ruling, helps):
    table = table_of(game)
    plain, ruled = (table.fight.plan(shot(each)).chance for each in (None, ruling))
    assert ruled > plain if helps else ruled < plain
    assert share_of_hits(table, shot(ruling), 2 if game == "sr5" else 1) == pytest.approx(ruled)


@in_every_game
def test_a_ruling_is_logged_for_the_gm_and_lasts_one_command(game):
    table = table_of(game)
    assert "The GM rules on A's Attack (Luck: +1 to attack)" in play(table, shot(boost(1, "attack")))
    assert not any(entry.for_players for entry in table.fight.log if "GM" in entry.text)
    assert not any(token.ruling for token in table.situation.tokens)


def test_a_changed_modifier_can_be_one_tokens_alone():
    def targets(name):
        arena = table_of("uesrpg", "Ab", A={"weapons": ["seax"]}, b={"weapons": ["seax"]})
        log = play(arena, shot(changed(name, 70)), {"A": [99], "b": [99]}, {"b": ["parry"]})
        return log.count("against Combat 70"), log.count("against Combat 60")

    assert (targets("Combat"), targets("A: Combat")) == ((2, 0), (1, 1))


class Fortunate(Scripted):
    """A rolls well, but short of a critical, and everyone else badly."""

    def faces(self, roll):
        good = {100: 35, 20: 15, 6: 5}
        return tuple(good.get(sides, 2) if roll.token == "A" else 2 for sides in roll.dice)


@in_every_game
def test_a_bonus_to_damage_adds_to_a_hit(game):
    def harm_done(ruling):
        table = table_of(game, b={"body": 8} if game == "sr5" else {})
        table.fight.perform(shot(ruling), Fortunate())
        return harm(table, "b")

    assert harm_done(boost("1d4-1", "damage")) == harm_done(None) + 1


@in_every_game
@pytest.mark.parametrize(("outcome", "words", "lost"), [(3, "A hits b for 3", 3), ("miss", "A misses b", 0)])
def test_a_declared_outcome_rolls_nothing_and_costs_what_the_attack_does(game, outcome, words, lost):
    declared, rolled = table_of(game), table_of(game)
    assert declared.fight.plan(shot(Ruling(outcome=outcome))).chance is None
    assert words in play(declared, shot(Ruling(outcome=outcome)), dice={})
    rolled.fight.perform(shot(), Fortunate())
    assert harm(declared, "b") == lost
    assert (declared["A"].budget, declared["A"].status) == (rolled["A"].budget, rolled["A"].status)


def test_a_declared_carnival_spends_its_bullets_and_a_declared_spell_its_magicka():
    street, arena = table_of("sr5", "b.A.c", A={**WIRED, "weapons": [SMG]}), table_of("uesrpg")
    play(street, Command("carnival", "A", {"targets": ("b", "c")}, Ruling(outcome=2)), dice={})
    assert (street.values("A", "ammo"), harm(street, "b"), harm(street, "c")) == (24, 2, 2)
    rolled, bolt = table_of("uesrpg"), {"spell": "bolt", "targets": ("b",)}
    play(arena, Command("cast", "A", bolt, Ruling(outcome=2)), dice={})
    rolled.fight.perform(Command("cast", "A", bolt), Fortunate())
    assert arena["A"].status == rolled["A"].status != table_of("uesrpg")["A"].status


def test_healing_cannot_be_declared_a_hit():
    arena = table_of("uesrpg", "AB.c", A={"abilities": [{"name": "salve", "heals": 2, "range": 5}]})
    for action, arguments in (("ability", {}), ("cast", {"spell": "healing"})):
        with pytest.raises(Refusal, match="can only be declared"):
            play(arena, Command(action, "A", {**arguments, "targets": ("B",)}, Ruling(outcome=2)))


def test_only_an_action_with_a_target_can_be_declared():
    with pytest.raises(Refusal, match="has a target"):
        play(Table("A.b"), Command("move", "A", {"to": (1, 0)}, Ruling(outcome=2)))


@pytest.mark.parametrize("game", ["d20", "chronicle", "sr5", "uesrpg"])
@pytest.mark.parametrize(
    ("drawing", "command"),
    [
        ("A#b", ("attack", "A", {"targets": ("b",)})),
        ("A..b", ("attack", "b", {"targets": ("A",)})),
        ("bA" + "." * 40, ("move", "A", {"to": (41, 0)})),
    ],
)
def test_a_waiver_allows_what_the_rules_refuse_and_says_what_that_was(game, drawing, command):
    table = table_of(game, drawing)
    with pytest.raises(Refusal) as refusal:
        table.fight.plan(Command(*command))
    assert table.fight.plan(Command(*command, WAIVER)).rows[0] == ("Waived", str(refusal.value))
    assert f"waived: {refusal.value}" in play(table, Command(*command, WAIVER))
    assert table["A"].cell == command[2].get("to", table["A"].cell)


def test_a_waiver_opens_a_locked_door_but_walks_through_no_wall():
    table = Table("A.#.b", wall("door", (1, 0), (1, 1), id="gate", state="locked"))
    play(table, Command("open-door", "A", {"door": "gate"}, WAIVER))
    assert table.situation.state.doors["gate"].state == "open"
    with pytest.raises(Refusal, match="no way"):
        play(table, Command("move", "A", {"to": (3, 0)}, WAIVER))
