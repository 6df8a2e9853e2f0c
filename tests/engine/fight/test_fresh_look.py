"""What the players know once the map is edited."""

from engine.fight.session.snapshot import Snapshot
from engine.files.parties.party import party_of
from engine.files.parties.returning import bring_back
from tests.support import Table, wall

ROOMS = "A....... ......b. ........"
DIVIDE = wall("wall", (3, 0), (3, 3))
FAR_DOOR = wall("door", (7, 0), (7, 1), id="far")
ITEMS = [{"cell": [5, 2], "gear": {"name": "crown"}}]


def knows(table, cell):
    return Snapshot.of(table.fight).view.map.knows(cell)


def told(table):
    return [each.for_players for each in table.fight.log if each.for_players]


def test_walls_added_before_the_party_acts_leave_it_knowing_what_it_would_have_from_the_start():
    foe = {"token": {"initiative": 99}}
    late = Table(ROOMS, FAR_DOOR, items=ITEMS, b=foe)
    early = Table(ROOMS, FAR_DOOR, DIVIDE, items=ITEMS, b=foe)
    for table in (late, early):
        table.do("move", "b", to=(6, 2))
        table.end_turns()
    assert knows(late, (6, 1)) and any("b" in each.about for each in told(late))
    late.do("edit-map", map={"walls": [FAR_DOOR, DIVIDE]})
    assert (
        late.situation.state.knowledge["players"].explored
        == early.situation.state.knowledge["players"].explored
    )
    shown, wanted = Snapshot.of(late.fight), Snapshot.of(early.fight)
    assert (shown.view.state, shown.lines) == (wanted.view.state, wanted.lines)
    assert told(late) == told(early)
    late.fight.undo()
    assert knows(late, (6, 1)) and any("b" in each.about for each in told(late))


def test_what_the_gm_revealed_is_kept_through_every_edit():
    table = Table(ROOMS, items=ITEMS)
    table.do("clear-fog", cells=[(5, 2)])
    for walls in ([DIVIDE], [DIVIDE, FAR_DOOR]):
        table.do("edit-map", map={"walls": walls})
        assert knows(table, (5, 2)) and not knows(table, (6, 1))
        assert table.situation.state.knowledge["players"].map_objects


def test_a_marker_behind_the_new_wall_goes():
    screen = wall("wall", (7, 0), (7, 3))
    table = Table(ROOMS, screen, b={"token": {"initiative": 99}})
    table.do("move", "b", to=(6, 0))
    table.do("edit-map", map={"walls": [wall("wall", (7, 1), (7, 3)), wall("wall", (6, 2), (7, 2))]})
    table.do("move", "b", to=(7, 2))
    assert "b" in table.situation.state.knowledge["players"].last_seen
    table.do("edit-map", map={"walls": [DIVIDE]})
    assert not table.situation.state.knowledge["players"].last_seen


def test_a_party_that_has_acted_or_come_back_forgets_nothing():
    acted, returned = Table(ROOMS), Table(ROOMS)
    acted.do("move", "A", to=(1, 0))
    bring_back(returned.fight, party_of(returned.situation))
    for table in (acted, returned):
        table.do("edit-map", map={"walls": [DIVIDE]})
        assert knows(table, (6, 1))


def test_rooms_that_the_gm_led_the_party_through_are_kept_but_not_its_first_place_on_a_bare_map():
    led, set_up = Table(ROOMS, DIVIDE), Table(ROOMS)
    for table in (led, set_up):
        table.do("place", targets=["A"], to=(4, 0))
        table.do("edit-map", map={"walls": [DIVIDE, FAR_DOOR]})
    assert knows(led, (0, 0)) and not knows(set_up, (0, 0))
