"""An inn with a balcony and a cellar, played on both windows."""

import pytest
from PySide6.QtCore import QSize, Qt

from app.canvas.animation import Animation
from app.canvas.level_stack import cell_at, stack_of
from app.canvas.map_renderer import MapRenderer
from app.canvas.painting.camera import Camera
from app.canvas.without_secrets import in_daylight, without_secrets
from app.gm.tools.fog import FogTool
from app.gm.tools.place import PlaceTool
from app.gm.tools.ruler import RulerTool
from app.gm.tools.select import SelectTool
from app.gm.tools.sketch import SketchTool
from app.gm.tools.template import TemplateTool
from app.play.clicking.action_tool import ActionTool
from app.play.clicking.proposals import door_at, token_at
from app.table.session import TableSession
from engine.fight.state.log import Entry, Slide
from engine.fight.state.situation import Situation
from engine.files.scenarios.loading import set_up
from tests.app.table.conftest import both  # noqa: F401
from tests.inn import LADDER, LADDER_FOOT, LANDING, STAIRS, cells, inn
from tests.support import drawn, wall

SHAPES = pytest.mark.parametrize("shape", ["square", "hex-pointy"])


@SHAPES
def test_a_foe_below_or_above_is_clicked_where_it_is_drawn(play_without_widgets, shape):
    hand = play_without_widgets(inn(shape, A=(3, 4, "upper"), b=(7, 5), c=(3, 4), d=(4, 4, "cellar")))
    assert hand.situation.shown_level == "upper"
    assert hand.hover((7, 5)).title == "Attack → b"
    assert [each.id for each in hand.situation.tokens if stack_of(hand.situation).draws(each)] == ["A", "b"]
    hand.end_turn()
    situation = hand.situation
    marker = stack_of(situation).markers["A"]
    assert situation.shown_level == "ground" and marker.is_above
    assert hand.hover(marker.point).title == "Attack → A"
    assert token_at(situation, situation.grid.centre((3, 4))).id == "c"


@SHAPES
def test_a_click_takes_stairs_and_their_rim_is_for_standing_on(play_without_widgets, shape):
    hand = play_without_widgets({**inn(shape, A=(7, 6), b=(15, 9)), "begins": "exploration"})
    x, y = hand.situation.grid.centre(STAIRS)
    hand.click((x + 0.45, y))
    assert hand.token("A").cell == STAIRS
    assert ("Stairs", "up to Gallery") in hand.hover(STAIRS).rows
    hand.click(STAIRS)
    assert (hand.token("A").cell, hand.situation.shown_level) == (LANDING, "upper")


def test_one_click_takes_the_players_down_a_ladder_to_where_they_have_not_been(play_without_widgets):
    table = TableSession(play_without_widgets(inn(A=(6, 3), b=(15, 9))).session)
    tool = ActionTool(table)
    tool.click(table.situation.grid.centre(LADDER))
    assert (table.situation.token("A").cell, table.situation.shown_level) == (LADDER_FOOT, "cellar")


def test_the_gms_tools_work_on_the_level_that_is_shown(play_without_widgets):
    hand = play_without_widgets(inn(A=(7, 4), b=(3, 4), c=(3, 4, "upper")))
    session, centre = hand.session, hand.situation.grid.centre
    ruler, place, select = RulerTool(session), PlaceTool(session), SelectTool(session)
    ruler.click(centre((7, 4)))
    session.show_level("upper")
    ruler.hover(centre((2, 2)))
    assert ("Up", "10 ft") in ruler.overlay.card.rows
    select.start_drag(centre((1, 1)))
    select.click(centre((8, 6)))
    assert [each.id for each in select.selection] == ["A", "c"]
    place.click(centre((3, 4)))
    session.show_level("cellar")
    assert not door_at(hand.situation, (10, 4.5))
    place.click(centre((4, 4)))
    assert hand.token("c").cell == (4, 4, "cellar")
    ruler.click(centre((4, 4)))
    session.show_level("ground")
    ruler.hover(centre((7, 4)))
    assert ("Cover", "Full cover, a floor") in ruler.overlay.card.rows
    session.show_level("cellar")
    burst = TemplateTool(session, "burst")
    burst.set_argument("length", 5)
    for tool in (FogTool(session), SketchTool(session, lambda *_: None), burst):
        tool.click((3.0, 3.0))
    state = hand.situation.state
    assert [*state.knowledge["players"].fogged_levels] == [state.sketches[0].level] == ["cellar"]
    assert {cell[2] for each in state.templates.values() for cell in each.cells} == {"cellar"}


def test_what_is_below_shows_dimmed_through_an_opening_and_not_through_a_floor(qapp):
    def pixels(level, **changes):
        setup = set_up({**inn(), **changes}, 1)
        situation = Situation(setup.loaded, setup.state).showing(level)
        assert cell_at(situation, (6.5, 5.5)) == (6, 5)
        image = MapRenderer(situation).picture(QSize(160, 160), Camera(16))
        return [image.pixelColor(x * 16 + 8, 5 * 16 + 8) for x in (2, 6)]

    (_, room), (balcony, below), (same, other) = pixels("ground"), pixels("upper"), pixels("upper", floors=[])
    assert below.lightness() < room.lightness() * 0.8
    assert balcony == same and below != other


def test_a_clean_mat_shows_no_secret_of_the_level_below(qapp):
    def mat(**secrets):
        document = inn()
        document["terrain"].append({"kind": "hole", "cells": cells(range(3, 7), range(3, 5))})
        document["levels"][1] |= secrets
        setup = set_up(document, 1)
        clean = in_daylight(without_secrets(Situation(setup.loaded, setup.state)))
        return MapRenderer(clean).picture(QSize(160, 160), Camera(16))

    line = (4, 3), (4, 5)
    plain = mat(walls=[wall("wall", *line)])
    assert plain == mat(walls=[wall("door", *line, secret=True)], notes=[{"point": [5.5, 3.5]}])
    assert plain != mat(walls=[])


def test_a_move_on_a_floor_that_is_not_drawn_is_not_animated(play_without_widgets):
    situation, animation = play_without_widgets(inn(A=(7, 4), b=(4, 4, "cellar"))).situation, Animation(None)
    cue = Slide("b", ((4, 4, "cellar"), (4, 3, "cellar")))
    for level, moving in (("cellar", ["b"]), ("ground", [])):
        animation.play(situation, situation.showing(level), [Entry("", cues=(cue,))])
        assert [*animation.places()] == moving


def test_the_gm_changes_level_by_a_key_and_the_display_keeps_to_what_the_players_know(both, window):  # noqa: F811
    gm, finger = both(inn(A=(7, 4), b=(4, 4, "cellar")), (800, 480))
    window.activateWindow()
    gm.settle()
    gm.key(Qt.Key.Key_PageDown)
    assert (gm.situation.shown_level, finger.situation.shown_level) == ("cellar", "ground")
    assert gm.find("Cellar").accessibleDescription() == "b" and not finger.find("Cellar")
    window.table.ping((4.5, 4.5))
    assert finger.screen.view.pings.point is None
    gm.press("Gallery")
    window.table.ping((3.5, 4.5))
    assert finger.screen.view.pings.point and finger.situation.shown_level == "upper"


def test_a_map_with_one_level_has_no_switcher(play):
    assert not play(drawn("A.b")).screen.levels.isVisible()


def test_a_bridge_is_walked_on_to_from_its_ramp_without_changing_level(play_without_widgets):
    ramp = [{"elevation": step / 2, "cells": [[step, 0]]} for step in range(1, 5)]
    river = {"kind": "impassable", "look": "water", "cells": [[6, 0]]}
    bridge = {"id": "bridge", "elevation": 2, "cells": cells(range(5, 8), [0])}
    document = drawn("A.......", terrain=[*ramp, river], levels=[bridge], begins="exploration")
    hand = play_without_widgets(document)
    for clicked, reached, shown in (
        ((4, 0), (4, 0), "bridge"),
        ((5, 0), (5, 0, "bridge"), "bridge"),
        ((1, 0), (1, 0), "ground"),
        ((6, 0), (6, 0, "bridge"), "bridge"),
    ):
        hand.click(clicked)
        assert (hand.token("A").cell, hand.situation.shown_level) == (reached, shown)
