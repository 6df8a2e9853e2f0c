"""The odds, sheets, locks and devices that the players are shown, as they learn them."""

from dataclasses import replace

import pytest

from engine.fight.session.fight import Fight
from engine.fight.session.previews import Band, preview_of
from engine.fight.session.records import Record
from engine.fight.session.resolution import plan_of
from engine.fight.state.commands import Command
from engine.fight.state.questions import Refusal, Scripted
from engine.fight.state.rulings import Ruling
from engine.fight.visibility.view import View
from engine.files.parties.party import party_from, party_of
from engine.files.parties.party_placement import with_party
from engine.files.saves.chosen_odds import with_odds_as_chosen
from engine.files.scenarios.loading import set_up
from engine.scenario.problems import BadFile
from tests.support import RIFLE, SWORD, Table, drawn, wall
from tests.twins import CREATURES, told

SCANNER = {"base": "spotter"}


def view_of(table):
    return View(table.situation, "players")


def preview(table, target="b", action="attack", situation=None, **arguments):
    situation = situation or view_of(table)
    command = Command(action, "A", arguments or {"targets": (target,)})
    return preview_of(situation, command, plan_of(situation, command))


def miss(table, target="b"):
    """A keeps its actions."""
    ruling, attacker = Ruling(waives=True, outcome="miss"), table["A"]
    table.fight.perform(Command("attack", "A", {"targets": (target,)}, ruling), Scripted())
    table.fight.change(lambda context: context.put(attacker))


def named(name, **sheet):
    return {**sheet, "token": {"name": name}}


def found_out(table, id="b"):
    return dict(view_of(table).found_out("players", table[id]))


@pytest.mark.parametrize("rules", CREATURES)
def test_no_chance_then_a_band_round_the_truth_then_the_exact_odds(rules):
    own, _, *foes = CREATURES[rules]
    for foe in foes:
        table = Table("Ab", rules=rules, A={"base": own}, b={"base": foe})
        first = preview(table)
        assert (first.chance, first.forecasts) == (None, ()) and "%" not in str(first.rows)
        miss(table)
        (truth,), (rough,) = preview(table, situation=table.situation).forecasts, preview(table).forecasts
        assert (rough.drop, rough.damage) == (None, None)
        assert rough.hit.low <= round(100 * truth.hit, 6) <= rough.hit.high <= rough.hit.low + 40
        table.do("reveal-sheet", targets=["b"])
        assert preview(table) == preview(table, situation=table.situation)
        assert view_of(table).summary(view_of(table).token("b")) == table.situation.summary(table["b"])
        table.fight.undo()
        assert preview(table).forecasts == (rough,)


def test_a_first_preview_gives_their_own_numbers_the_cover_and_the_range():
    table = Table("A..b", wall("low", (3, 0), (3, 1)), A={"weapons": [RIFLE]}, b={"resistant": ["piercing"]})
    rows, truth = dict(preview(table).rows), dict(table.plan("attack", "A", targets=["b"]).rows)
    assert rows.pop("Odds") == "unknown until you attack one"
    assert (truth.pop("b"), truth["Armour Class"]) == ("resists piercing", "14")
    assert rows == truth | {"Armour Class": "?"} and {"Distance", "Damage"} < set(rows)


def test_no_number_of_previews_tells_apart_two_defences_in_one_bracket():
    def bands(ac):
        table, seen = Table("A..b", A={"weapons": [RIFLE]}, b={"ac": ac}), []
        miss(table)
        for perception in range(6):
            table.do("edit-sheet", targets=["A"], sheet={"perception": perception + 4})
            seen.append(preview(table))
        return seen

    assert bands(12) == bands(15) != bands(16)
    assert bands(12)[0].chance == Band(50, 70)


def test_a_kind_is_what_looks_alike_and_one_that_is_not_shows_it_only_when_attacked():
    foes = {"b": named("Guard 1"), "c": named("Guard #2", ac=20), "d": named("Gate guard"), "e": named("Rat")}
    table = Table("Abcde", A={"weapons": [RIFLE]}, **foes)
    miss(table, "b")
    assert isinstance(preview(table, "c").chance, Band) and preview(table, "e").chance is None
    assert preview(table, "c").chance == preview(table, "d").chance
    table.do("reveal-sheet", targets=["b"])
    assert dict(preview(table, "c").rows)["Armour Class"] == "14"
    assert not table.situation.knows_sheet("players", table["c"])
    miss(table, "c")
    assert preview(table, "c").chance.high <= 40 and table.situation.knows_sheet("players", table["b"])
    table.do("conceal-sheet", targets=["b"])
    assert [preview(table, id).chance for id in "bc"] == [None, None]


def test_a_mask_makes_another_kind_and_the_unseen_teach_nothing():
    masked = {"token": {"name": "Guard 2", "alias": "Pilgrim"}}
    table = Table("Abcd", A={"weapons": [RIFLE]}, b=named("Guard 1"), c=masked, d={"token": {"hidden": True}})
    miss(table, "b")
    miss(table, "d")
    table.do("reveal-token", targets=["d"])
    assert [preview(table, id).chance for id in "cd"] == [None, None]


def test_they_remember_a_resistance_that_blunted_a_hit_and_a_weapon_used_on_them():
    table = Table("Ab", b={"resistant": ["slashing", "fire"], "weapons": [SWORD, RIFLE]})
    table.attack("A", "b", 15, 4)
    table.end_turns()
    table.attack("b", "A", 2)
    table.end_turns()
    assert found_out(table) == {"Defences": "roughly", "Resistant": "slashing", "Weapons": "sword"}
    assert ("b", "resists slashing") in preview(table).rows


def test_an_attack_that_is_taken_back_before_its_roll_teaches_nothing():
    table = Table("Ab")
    table.do("set-dice", side="players")
    table.fight.perform(Command("attack", "A", {"targets": ("b",)}, side="players"))
    assert table.fight.question and table.fight.can_be_undone_by("players") and not found_out(table)


def test_a_scan_makes_exact_what_it_tells():
    table = Table("A.b", rules="chronicle", A=SCANNER, b={"base": "breacher"})
    table.do("scan", "A", mode="inspect", targets=["b"], react={"A": ["learn:defense", "learn:speed"]})
    assert preview(table).chance == table.plan("attack", "A", targets=["b"]).chance
    assert "Resilience ?" in str(preview(table).rows) and preview(table).forecasts[0].drop is None
    table = Table("Ab", b={"dr": "2/s"})
    table.do("use-skill", "A", skill="insight", targets=["b"], dice={"A": [19]})
    table.end_turns(2)
    assert preview(table) == preview(table, situation=table.situation)


def test_show_odds_opens_or_closes_everything():
    table = Table("Ab", rules="freeform", b={"defence": 13, "notes": "A traitor"})
    table.do("show-odds")
    assert preview(table).chance == 0.4 and "traitor" not in str(
        view_of(table).summary(view_of(table).token("b"))
    )
    miss(table)
    table.do("show-odds", shown=False)
    assert preview(table).chance is None
    table.do("show-odds", learned=True)
    assert preview(table).chance == Band(30, 50)


def test_an_older_fight_shows_all_the_odds_only_from_where_its_gm_asked_for_them():
    state = Table("Ab").situation.state
    closed = replace(state, table_settings=replace(state.table_settings, shows_odds=False))
    on, off = (Command("show-odds", None, {"shown": shown}) for shown in (True, False))
    records = [Record(state), Record(closed, command=off), Record(state, command=on), Record(state)]
    odds = [each.state.table_settings.odds for each in with_odds_as_chosen(records)]
    assert odds == ["learned", "none", "all", "all"]


def test_what_is_known_of_a_kind_goes_with_the_party():
    table = Table("Abc", A={"weapons": [RIFLE]}, b=named("Guard 1"), c=named("Rat"))
    miss(table)
    table.do("reveal-sheet", targets=["c"])
    party = party_of(table.situation)
    document = drawn("A.bcd", b=named("Cook"), c=named("Guard 7"), d=named("Rat 2"))
    setup = with_party(set_up(document, 0), party_from(party.raw))
    table.fight = Fight(setup.loaded, setup.state, Scripted())
    table.do("give-turn", targets=["A"])
    assert [type(preview(table, id).chance) for id in "bcd"] == [type(None), Band, float]
    assert table.situation.state.table_settings.odds == "learned" and "table" not in party.raw.document
    with pytest.raises(BadFile, match=r"learned.*Delete it"):
        party_from(replace(party.raw, document=party.raw.document | {"learned": "everything"}))


def test_trying_a_locked_door_costs_what_opening_does_and_is_remembered_until_it_is_seen_open():
    table = Table("A.b", wall("door", (1, 0), (1, 1), id="gate", state="locked"), rules="sr5")
    opening = Command("open-door", "A", {"door": "gate"}, side="players")
    assert plan_of(view_of(table), opening).title == "Open door"
    points = table["A"].budget["points"]
    assert "finds it locked" in table.fight.perform(opening)[0].text
    assert table["A"].budget["points"] == points - 1 and not table.fight.can_be_undone_by("players")
    table.do("set-door", door="gate", state="closed")
    assert view_of(table).state.doors["gate"].state == "locked"
    table.fight.perform(opening)
    table.do("set-door", door="gate", state="closed")
    assert view_of(table).state.doors["gate"].state == "closed"


def test_an_action_that_only_seemed_possible_is_spent_and_its_reason_is_not_told():
    table = Table("Ab", rules="uesrpg", A={"base": "shield bearer"})
    (attempt, reason) = table.fight.perform(Command("disarm", "A", {"targets": ("b",)}, side="players"))
    assert attempt.for_players and "holds no weapon" in reason.text and not reason.for_players
    assert table["A"].budget["ap"] == 2
    with pytest.raises(Refusal, match="own target"):
        table.fight.perform(Command("attack", "A", {"targets": ("A",)}, side="players"))


def test_a_device_shows_its_networks_from_beside_it_and_its_ds_after_a_sweep():
    camera = {"id": "camera", "cell": [4, 0], "ds": 5, "range": 6, "networks": ["station"]}
    table = Table("A.....b", rules="chronicle", A={"base": "interfacer"}, devices=[camera])

    def known():
        device = (view := view_of(table)).state.devices["camera"]
        return device.networks, view.knows_ds_of(device) and device.ds

    assert known() == ((), False)
    table.fight.perform(Command("switch-device", "A", side="players"))
    assert table.fight.can_be_undone_by("players"), "their own device is no discovery"
    table.fight.undo()
    with pytest.raises(Refusal, match="Sweep for it"):
        preview(table, action="break-in", device="camera")
    table.do("place", targets=["A"], to=[3, 0])
    assert known() == (("station",), False)
    assert preview(table, action="pervade", device="camera").chance is None
    table.do("scan", "A", mode="sweep")
    table.do("place", targets=["A"], to=[0, 0])
    assert known() == (("station",), 5)


@pytest.mark.parametrize("is_seen", [True, False])
def test_a_device_is_remembered_and_a_hack_is_known_only_if_it_was_seen(is_seen):
    door, lock = (
        wall("door", (2, 0), (2, 1), id="gate", state="open"),
        {"id": "lock", "cell": [4, 0], "ds": 0},
    )
    table = Table("B....a", door, rules="chronicle", a={"base": "net warden"}, devices=[lock])
    if not is_seen:
        table.do("set-door", door="gate", state="closed")
    table.fight.perform(Command("pervade", "a", {"device": "lock"}), Scripted())
    assert table.situation.state.devices["lock"].compromised_by == "a"
    if not is_seen:
        table.do("set-door", door="gate", state="open")
    assert view_of(table).state.devices["lock"].compromised_by == ("a" if is_seen else None)


def test_a_secret_door_in_rock_is_rock_until_it_is_found():
    table = Table("A#b ... .#.", wall("door", (1, 1), (1, 2), id="panel", secret=True))
    assert view_of(table).space.layout.ground((1, 1)).solid and not view_of(table).space.layout.walls
    table.do("set-door", door="panel", secret=False)
    assert not view_of(table).space.layout.ground((1, 1)).solid and "panel" in view_of(table).state.doors


def test_fog_painted_after_the_party_has_explored_takes_nothing_else_from_its_map():
    table = Table("A.#.. .....")
    table.do("move", "A", to=[4, 0])
    table.do("paint-fog", cells=[[2, 1]])
    assert view_of(table).map.knows((0, 0)) and not view_of(table).map.knows((2, 1))


def test_a_script_line_for_the_players_is_refused_without_a_secret():
    table = Table("aB.c", a={"token": {"hidden": True, "name": "Lurker"}})
    assert told(table.fight, {"ask": "state"})["turn"] == "B"
    assert told(table.fight, {"do": "end-turn", "actor": "B"})["reason"] == "That cannot be done now"
    for line in (
        {"do": "attack", "actor": "a", "targets": ["B"], "preview": True},
        {"do": "attack", "actor": "a", "targets": ["B"], "dice": {}},
        {"do": "attack", "actor": "B", "targets": ["a"], "preview": True},
        {"do": "end-turn", "actor": "c"},
    ):
        reply = told(table.fight, line)
        assert not reply["ok"] and "Lurker" not in reply["reason"] and "a must" not in reply["reason"]
    assert set(told(table.fight, {"do": "end-turn", "actor": "a"})["tokens"]) == {"B", "c"}
