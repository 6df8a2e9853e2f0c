from dataclasses import replace

import pytest

from benchmarks.brute import Brute
from engine.fight.actions.context import Context
from engine.fight.mechanics.goals import winners
from engine.fight.session.resolution import plan_of
from engine.fight.state.commands import Command
from engine.fight.state.questions import Choice, Option, Scripted
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door, MapObject
from engine.fight.state.token import Seat
from engine.rules.common.inventory import with_item
from engine.tactics.computer.capabilities import CapabilityCache
from engine.tactics.computer.memory import Memory
from engine.tactics.computer.player import Computer
from engine.tactics.simulation.play_out import PlayerBySide, play_out
from tests.support import RIFLE, SWORD, Table, wall
from tests.twins import STAGES, told, twins

FIGHTER = {
    "d20": {},
    "chronicle": {"base": "line trooper", "weapons": ["shock baton"], "gear": []},
    "sr5": {"base": "blade dancer", "weapons": ["ceramic sabre"]},
    "uesrpg": {"base": "shield bearer"},
    "freeform": {"base": "knight"},
}
SHOOTER = {
    "d20": {"weapons": [RIFLE]},
    "chronicle": {"base": "line trooper", "weapons": ["coil carbine"]},
    "sr5": {"base": "contract guard"},
    "uesrpg": {"base": "bone archer"},
    "freeform": {"base": "archer"},
}
GAMES = ("d20", "chronicle", "sr5", "uesrpg")
each_game = pytest.mark.parametrize("game", GAMES)
each_rule_set = pytest.mark.parametrize("game", [*GAMES, "freeform"])


def turn(table, computer=None):
    """Has the computer play the present turn, and returns its commands."""
    computer, commands = computer or Computer(), []
    while not commands or commands[-1].action != "end-turn":
        commands.append(computer.command(table.situation))
        table.fight.perform(commands[-1], computer)
    return commands[:-1]


def turns(table, count):
    """As `turn`, for A in so many rounds, while the others do nothing."""
    computer, commands = Computer(), []
    for _ in range(count):
        while table.turn != "A":
            table.fight.perform(Command("end-turn", table.turn), computer)
        commands += turn(table, computer)
        if winners(table.situation) is not None:
            break
    return commands


def actions(commands):
    return [command.action for command in commands]


def change(table, token):
    state = table.situation.state.with_token(token)
    table.fight.records[-1] = replace(table.fight.record, state=state)


def hurt(table, id, amount):
    context = Context(table.fight.loaded, table.situation.state, Scripted())
    context.rules.hurt(context, id, amount)
    change(table, context.token(id))


@each_rule_set
def test_it_closes_and_strikes(game):
    table = Table("A...........b", rules=game, A=FIGHTER[game], b=FIGHTER[game])
    assert {"attack", "ram"} & set(actions(turns(table, 3)))


@each_rule_set
def test_a_shooter_keeps_its_range(game):
    table = Table("........A...b", rules=game, A=SHOOTER[game], b=FIGHTER[game])
    assert "attack" in actions(turn(table))
    assert table["A"].cell[0] <= 8


@pytest.mark.parametrize("game", ["d20", "chronicle", "uesrpg"])
def test_it_takes_cover(game):
    field = ".._......  .._......  .._......  .A_.....b  .._......"
    # Where a hit would matter little, a Full Attack from the open is worth more, or no step is worth taking.
    own = {**SHOOTER[game], "hp": 6} if game == "uesrpg" else SHOOTER[game]
    foe = {"weapons": [{**RIFLE, "damage": "6d10"}]} if game == "d20" else SHOOTER[game]
    table = Table(field, wall("barricade", (2, 0), (2, 2)), rules=game, A=own, b=foe)
    assert table.situation.cover(table["b"], table["A"]).level == "none"
    table.do("reveal-sheet", targets=["b"])
    turns(table, 1)
    assert table.situation.cover(table["b"], table["A"]).level != "none"


def test_it_uses_a_spare_action_to_be_harder_to_hit():
    table = Table("A.......b", wall("low", (1, 0), (1, 1)), rules="sr5", A=SHOOTER["sr5"], b=SHOOTER["sr5"])
    change(table, replace(table["A"], budget={"points": 1, "free": 1}))
    assert "take-cover" in actions(turn(table))


@each_rule_set
def test_it_opens_doors_in_search_of_foes(game):
    walls = wall("wall", (3, 0), (3, 1)), wall("door", (3, 1), (3, 2), id="d"), wall("wall", (3, 2), (3, 3))
    table = Table("A.....  ......  .....b", *walls, rules=game, A=FIGHTER[game], b=FIGHTER[game])
    table.do("reveal-sheet", targets=["b"])
    done = actions(turns(table, 4))
    assert done.index("open-door") < done.index("attack")


def test_it_goes_to_where_a_foe_was_last_seen():
    table = Table(".........A...b.  .#############.  ...............")
    computer = Computer()
    computer.suggest(table.situation)
    change(table, replace(table["b"], cell=(12, 2)))
    suggestion = computer.suggest(table.situation)
    assert "last seen" in suggestion.reason
    assert suggestion.command.arguments["to"][0] > 9


def test_it_looks_for_a_foe_that_hides():
    table = Table("A...b", terrain=[{"kind": "obscured", "cells": [[4, 0]]}])
    change(table, table["b"].gaining("hidden"))
    assert "search" in actions(turns(table, 3))


@pytest.mark.parametrize(
    ("game", "sheet", "remedy"),
    [
        ("d20", {"weapons": [{**RIFLE, "ammo": 1}]}, "reload"),
        ("uesrpg", SHOOTER["uesrpg"], "reload"),
    ],
)
@pytest.mark.parametrize("player", [Computer, Brute])
def test_it_reloads(game, sheet, remedy, player):
    table = Table("A_____b", rules=game, A=sheet, b={**FIGHTER[game], "hp": 200})
    first = actions(turn(table, player()))
    table.end_turns()
    done = first + actions(turn(table, player()))
    assert "attack" in done[done.index(remedy) :]


def test_it_fills_an_empty_gun():
    table = Table("A_____b", rules="sr5", A=SHOOTER["sr5"], b=FIGHTER["sr5"])
    inventory = table["A"].status.inventory
    change(table, with_item(table["A"], replace(inventory.wielded, rounds=0)))
    done = actions(turns(table, 3))
    assert {"reload", "insert-clip"} & set(done[: done.index("attack")])


def test_it_draws_the_weapon_that_reaches_and_does_not_throw_its_sword():
    table = Table("A_____b", A={"weapons": [SWORD, RIFLE]})
    assert actions(turn(table))[:2] == ["draw", "attack"]
    assert "attack" not in actions(turns(Table("A__b"), 2))


@each_game
def test_it_gets_up(game):
    table = Table("A.....b", rules=game, A=FIGHTER[game], b=FIGHTER[game])
    change(table, table["A"].gaining("prone"))
    turn(table)
    assert "prone" not in table.conditions("A")


def test_it_does_not_walk_out_of_reach_for_a_slightly_better_target():
    table = Table("bA...c", b={"weapons": [{**SWORD, "damage": "3d8"}]}, c={"ac": 13})
    assert set(actions(turn(table))) <= {"attack", "full-attack"}


def test_it_walks_round_a_trap_that_it_knows_of():
    table = Table(".......  A.....b  .......")
    trap = MapObject("t", "pit", "alert", (3, 1), danger=((3, 0), (3, 1)), known_to=("players",))
    situation = Situation(table.fight.loaded, replace(table.situation.state, map_objects={"t": trap}))
    route = plan_of(situation, Computer().command(situation)).route
    assert (3, 2) in route.cells


@pytest.mark.parametrize(
    ("game", "sheet"),
    [("d20", {"weapons": [SWORD, "stick grenade"]}), ("uesrpg", {"base": "hedge witch"})],
)
def test_it_lays_an_area_on_a_crowd_but_not_on_a_friend(game, sheet):
    def areas(drawing):
        sheets = {mark: FIGHTER[game] for mark in drawing if mark.isalpha()}
        table, computer, plans = Table(drawing, rules=game, **{**sheets, "A": sheet}), Computer(), []
        while table.turn == "A":
            command = computer.command(table.situation)
            plans.append(table.fight.plan(command))
            table.fight.perform(command, computer)
        return [{aim.target for aim in plan.aims} for plan in plans if plan.area]

    assert len(areas("______bc  A_____de")[0]) >= 3
    assert all("F" not in caught for caught in areas("_____bcd  A____eFg"))


@each_game
def test_it_takes_its_reactions(game):
    table = Table("Ab.....", rules=game, A=FIGHTER[game], b=FIGHTER[game])
    table.end_turns()
    table.fight.perform(Command("move", "b", {"to": (5, 0)}), Computer())
    assert any(each.answer for each in table.fight.record.answers if not each.roll)


def test_it_answers_by_merit():
    situation = Table("Ab").situation
    poor, fair, good = (Option(str(merit), "", merit=merit) for merit in (-1, 0.1, 0.3))
    answer = Computer().answer
    assert answer(situation, Choice("A", "", (poor, good, fair))) == good.id
    assert answer(situation, Choice("A", "", (poor,))) is None
    assert answer(situation, Choice("A", "", (poor,), optional=False)) == poor.id


def test_it_tends_a_fallen_friend():
    table = Table("A..B______c", A={"base": "field medic", "weapons": [SWORD]})
    hurt(table, "B", 30)
    assert "heal" in actions(turn(table))
    assert table.hp("B") > 0


@each_game
def test_it_makes_for_a_goal(game):
    goals = [{"kind": "reach", "cells": [[0, 0]]}]
    table = Table(".........A_b", rules=game, goals=goals, A=FIGHTER[game], b=FIGHTER[game])
    turns(table, 3)
    assert winners(table.situation) == ("players",)


def test_it_goes_for_the_foe_that_a_goal_names():
    for quarry in "bc":
        table = Table("bAc", goals=[{"kind": "defeat", "targets": [quarry]}])
        attacks = [command for command in turn(table) if command.action == "attack"]
        assert attacks[0].arguments["targets"] == (quarry,)


def test_one_that_must_survive_keeps_away():
    table = Table("........A.....b", goals=[{"kind": "survive", "rounds": 5}])
    table.do("reveal-sheet", targets=["b"])
    turn(table)
    assert table["A"].cell[0] < 8


def test_it_walks_to_a_device_that_a_goal_names_and_hacks_it():
    fields = {
        "devices": [{"id": "core", "cell": [0, 0], "ds": 1}],
        "goals": [{"kind": "compromise", "targets": ["core"]}],
    }
    table = Table(
        "..............A_b", rules="chronicle", A={"base": "interfacer"}, b=FIGHTER["chronicle"], **fields
    )
    assert "pervade" in actions(turns(table, 6))
    assert winners(table.situation) == ("players",)


def test_it_hacks_a_lock_that_is_in_its_way():
    door = wall("door", (3, 0), (3, 1), id="d", state="locked")
    devices = [{"id": "lock", "cell": [2, 0], "ds": 1, "door": "d"}]
    table = Table(
        "A....b", door, rules="chronicle", devices=devices, A={"base": "interfacer"}, b=FIGHTER["chronicle"]
    )
    turns(table, 5)
    assert table.situation.state.doors["d"].state == "open"


def test_a_vehicle_drives_into_range():
    table = Table(
        "A" + "." * 40 + "b " + ("." * 42 + " ") * 3,
        rules="chronicle",
        A={"base": "dune skiff"},
        b=FIGHTER["chronicle"],
    )
    assert {"attack", "ram"} & set(actions(turns(table, 4)))


@each_game
def test_what_its_side_does_not_know_changes_nothing(game):
    walls = wall("wall", (6, 0), (6, 3)), wall("door", (8, 0), (8, 1), id="d")
    field = "A....b....  ..........  .......c.."
    table = Table(field, *walls, rules=game, A=FIGHTER[game], b=FIGHTER[game], c=FIGHTER[game])
    state, unseen = table.situation.state, table["c"]
    trap = MapObject("t", "pit", "alert", (3, 0), danger=((3, 0), (3, 1), (4, 0), (4, 1)), known_to=("foes",))
    variants = [
        state,
        replace(state, seed=99, dice_rolled=7),
        state.with_token(replace(unseen, cell=(9, 0))),
        state.with_token(replace(unseen, cell=(0, 2), hidden=True)),
        state.with_token(replace(unseen, cell=(0, 2)).gaining("hidden")),
        replace(state, map_objects={"t": trap}),
        replace(state, doors={"d": Door("open")}),
    ]
    suggestions = [Computer().suggest(Situation(table.fight.loaded, each)) for each in variants]
    assert suggestions[0].command.action != "end-turn"
    assert all(each == suggestions[0] for each in suggestions)


@each_rule_set
def test_it_uses_no_foes_exact_health_or_unlearned_sheet(game):
    thoughts = []
    for fight in twins(game, 0):
        thoughts.append([])
        for line in STAGES[:-1]:
            told(fight, line)
            known = Memory("players").known_situation(fight.situation)
            thoughts[-1].append([known.token(id) for id in "cefg"])
        # The computer sees through the GM's fog, and reads masked names.
        seen = {id: token for id, token in fight.situation.state.tokens.items() if id in "ABcefg"}
        combat = replace(fight.situation.state.combat, initiative=dict.fromkeys(seen, 0))
        state = replace(fight.situation.state, tokens=seen, combat=combat, devices={})
        thoughts[-1].append(Computer().suggest(Situation(fight.loaded, state)))
    assert thoughts[0] == thoughts[1] and thoughts[0][-1].command.action != "end-turn"


@pytest.mark.parametrize(
    ("game", "skills"), [("sr5", ({"melee": 1}, {"melee": 9})), ("uesrpg", ({"combat": 20}, {"combat": 95}))]
)
def test_it_weighs_a_defence_by_the_attackers_skill_only_if_it_knows_that(game, skills):
    def merits(skill, is_known):
        asked = []

        class Listening(Computer):
            def answer(self, situation, choice):
                asked.append([option.merit for option in choice.options])

        table = Table("Ab", rules=game, A=FIGHTER[game], b={**FIGHTER[game], "skills": skill})
        if is_known:
            table.do("reveal-sheet", targets=["b"])
        table.fight.perform(Command("end-turn", "A"), Computer())
        table.fight.perform(Command("attack", "b", {"targets": ["A"]}), Listening())
        return asked[0]

    assert merits(skills[0], False) == merits(skills[1], False)
    assert merits(skills[0], True) != merits(skills[1], True)


def test_it_knows_a_devices_ds_only_once_it_is_linked_to_it():
    def believed(ds, networks):
        devices = [{"id": "lock", "cell": [0, 0], "ds": ds, "range": 3, "networks": ["base"]}]
        own = {"base": "net warden", "networks": networks}
        table = Table(".A.b", rules="chronicle", devices=devices, A=own, b=FIGHTER["chronicle"])
        return Memory("players").known_situation(table.situation).state.devices["lock"].ds

    assert believed(1, []) == believed(6, [])
    assert (believed(1, ["base"]), believed(6, ["base"])) == (1, 6)


def test_it_knows_a_devices_networks_only_once_it_has_stood_beside_it():
    def believed(drawing, network, reach):
        devices = [{"id": "lock", "cell": [0, 0], "range": reach, "networks": [network]}]
        table = Table(drawing, rules="chronicle", devices=devices, b=FIGHTER["chronicle"])
        device = Memory("players").known_situation(table.situation).state.devices["lock"]
        return device.networks, device.range

    assert believed("...A.b", "base", 3) == believed("...A.b", "dock", 9)
    assert believed(".A...b", "base", 3) == (("base",), 3)


def test_it_does_not_hack_a_device_that_it_has_not_found():
    def first_command(**more):
        door = wall("door", (1, 0), (1, 1), id="d", state="locked")
        devices = [{"id": "lock", "cell": [0, 0], "ds": 1, "door": "d", **more}]
        sheets = {"A": {"base": "interfacer"}, "b": FIGHTER["chronicle"]}
        table = Table("A.b", door, rules="chronicle", devices=devices, **sheets)
        assert Computer().command(table.situation).action == "open-door", "it cannot see the lock"
        table.do("open-door", "A", door="d")
        return Computer().command(table.situation)

    assert first_command().action == "pervade"
    assert first_command(hidden=True).action != "pervade"


def test_asking_twice_or_undoing_changes_nothing():
    table, computer = Table("A....b"), Computer()
    first = computer.command(table.situation)
    assert computer.command(table.situation) == first
    table.fight.perform(first, computer)
    computer.command(table.situation)
    table.fight.undo()
    assert computer.command(table.situation) == first


def test_in_freeform_it_attacks_once_a_turn():
    table = Table("Ab", rules="freeform", A=FIGHTER["freeform"], b={**FIGHTER["freeform"], "hp": 200})
    assert actions(turn(table)).count("attack") == 1


@each_rule_set
def test_a_fight_ends_and_goes_the_same_way_whatever_has_been_learnt(game):
    def log():
        sheets = {"A": FIGHTER[game], "B": SHOOTER[game], "c": FIGHTER[game], "d": SHOOTER[game]}
        table = Table("A..#...c  B......d", rules=game, **sheets)
        assert play_out(table.fight, PlayerBySide({"players": Computer()}, Brute())) == "decided"
        return [entry.text for entry in table.fight.log]

    learned = log()
    CapabilityCache.clear_all()
    assert log() == learned


def test_it_spends_stamina_on_another_action_but_never_to_fatigue():
    table = Table("Ab", rules="uesrpg", A=FIGHTER["uesrpg"], b=FIGHTER["uesrpg"])
    change(table, replace(table["A"], budget={"ap": 0}))
    assert actions(turn(table))[:2] == ["regain-ap", "attack"]
    table.end_turns()
    change(table, replace(table["A"], budget={"ap": 0}).with_status(stamina=0))
    assert "regain-ap" not in actions(turn(table))


def test_a_passenger_gets_out_to_fight():
    field = "B.....  ......  ......  A....c"
    sheets = {"A": FIGHTER["chronicle"], "B": {"base": "mule carrier"}, "c": FIGHTER["chronicle"]}
    table = Table(field, rules="chronicle", **sheets)
    change(table, replace(table["A"], cell=(1, 0), seat=Seat("B", 1, is_inside=True)))
    assert actions(turn(table))[0] == "disembark"


def test_it_goes_on_if_its_sheet_is_changed_between_a_move_and_the_attack():
    table, computer = Table("A....b"), Computer()
    table.fight.perform(computer.command(table.situation), computer)
    sheet = Table("Ab", A={"weapons": [RIFLE]})["A"].sheet
    change(table, table.situation.rules.muster(replace(table["A"], sheet=sheet)))
    assert "attack" in actions(turn(table, computer))


@pytest.mark.parametrize(
    ("own_networks", "goals"),
    [(["base"], []), ([], [{"kind": "compromise", "targets": ["server"], "side": "foes"}])],
)
def test_it_leaves_alone_the_locks_that_its_side_holds_or_must_defend(own_networks, goals):
    door = wall("door", (3, 0), (3, 1), id="d", state="locked")
    devices = [
        {"id": "lock", "cell": [2, 0], "ds": 1, "door": "d", "range": 3, "networks": ["base"]},
        {"id": "server", "cell": [0, 0], "ds": 1, "range": 3, "networks": ["base"]},
    ]
    sheets = {"A": {"base": "net warden", "networks": own_networks}, "b": FIGHTER["chronicle"]}
    table = Table(".A...b", door, rules="chronicle", devices=devices, goals=goals, **sheets)
    assert not {"pervade", "exploit", "boot"} & set(actions(turns(table, 3)))
    assert table.situation.state.doors["d"].state == "locked"
