"""Every uesrpg action can be taken with the generic command tool."""

import pytest
import qtawesome
from PySide6.QtCore import Qt

from engine.rules.uesrpg import UESRPG
from tests.app.driver import FLIGHT
from tests.app.play.test_scenery import ON_SCENERY
from tests.engine.rules.uesrpg.table import BOW, KNIFE, being, with_sheets
from tests.support import drawn, wall

ROOM = "....... ....... ..Ab... ....... ......1"
FOE, FREE, DOOR = (3, 2), (2, 3), (2.5, 2.0)
ALWAYS_LUCKY = list(range(1, 101))


def room(*conditions, foe=None, **sheet):
    hero = {
        "weapons": [KNIFE],
        "gear": ["starwater"],
        "abilities": [{"name": "rally"}],
        "lucky": ALWAYS_LUCKY,
    }
    fields = {
        "terrain": [{"kind": "obscured", "cells": [[2, 2]]}],
        "items": [{"cell": [2, 2], "gear": "buckler"}],
        "A": being(*conditions, **{**hero, **sheet}),
        "b": {"hp": 900, "ap": 0, "lucky": [], **(foe or {})},
    }
    return drawn(ROOM, wall("door", (2.2, 2), (2.8, 2), id="door"), **with_sheets(ROOM, fields))


# By action: the click that finishes it, and what must have happened first.
CLICKS = {
    **dict.fromkeys(("attack", "grapple", "grapple-attack", "bash", "disarm", "trip", "cast"), FOE),
    **dict.fromkeys(("move", "dash", "climb", "jump-down", "grapple-move"), FREE),
    **dict.fromkeys(("open-door", "close-door"), DOOR),
}
ROOMS = {
    **dict.fromkeys(("stand", "arise"), room("prone")),
    "resist": room("restrained"),
    "first-aid": room("wounded"),
    "reload": room(weapons=[{**BOW, "reload": 1}]),
}
FIRST = {
    **dict.fromkeys(
        ("grapple-attack", "grapple-takedown", "grapple-move", "release"),
        lambda hand: hand.take("grapple", FOE),
    ),
    "reload": lambda hand: hand.take("attack", FOE),
    "regain-ap": lambda hand: hand.take("aim"),
    "close-door": lambda hand: (hand.click(DOOR), hand.end_turn(), hand.end_turn()),
}


def take(play, action):
    hand = play(ROOMS.get(action) or room())
    FIRST.get(action, lambda hand: None)(hand)
    hand.take(action, *([CLICKS[action]] if action in CLICKS else []))


@pytest.mark.parametrize(
    "action",
    [
        action.id
        for action in UESRPG.actions
        if action.intent != "pass" and action.id not in (*ON_SCENERY, *FLIGHT)
    ],
)
def test_it_can_be_taken(play_without_widgets, action):
    take(play_without_widgets, action)


def test_a_plain_click_walks_before_it_dashes(play_without_widgets):
    hand = play_without_widgets(room(speed=1))
    hand.click(FREE)
    assert hand.token("A").budget["ap"] == 3
    hand.click((2, 4))
    assert (hand.token("A").cell, hand.token("A").budget["ap"]) == ((2, 4), 2)


def test_an_evasion_of_a_ball_steps_to_a_cell_picked_on_the_map(play):
    hand = play(room(foe={"ap": 1, "lucky": ALWAYS_LUCKY}, lucky=[], unlucky=[], skills={"destruction": 100}))
    hand.choose("cast")
    hand.select("Spell", "Ball")
    assert dict(hand.hover((5, 2)).rows)["b"] == "100%"
    hand.click((5, 2))
    hand.press("Decline")
    hand.press("Evade")
    hand.click((2, 3))
    assert (hand.token("b").cell, hand.token("b").status.hp) == ((2, 3), 900)


def test_a_drain_is_chosen_in_the_strip(play):
    hand = play(room(weapons=[]))
    hand.take("grapple", FOE)
    hand.choose("grapple-attack")
    hand.press("Drain Stamina")
    hand.press("Confirm")
    hand.press("Decline")
    assert hand.token("b").status.stamina == 3


def test_a_spell_on_oneself_is_confirmed_in_the_strip(play):
    hand = play(room(spells=["ember dart", "fen mist"]))
    hand.choose("cast")
    hand.press("Fen mist")
    hand.press("Confirm")
    assert hand.token("A").has("hidden")


def test_the_gm_allows_a_secondary_action_out_of_turn(play):
    hand = play(room(foe={"ap": 1}))
    hand.click(FOE, button=Qt.MouseButton.RightButton)
    hand.pick("Aim: b")
    assert hand.token("b").status.aims == 1


def test_a_dash_out_of_turn_is_aimed_on_the_map(play):
    hand = play(room(foe={"ap": 1}))
    hand.click(FOE, button=Qt.MouseButton.RightButton)
    hand.pick("Dash: b")
    hand.click((3, 1))
    assert (hand.token("b").cell, hand.token("b").budget["ap"]) == ((3, 1), 0)


def test_every_icon_exists(qapp):
    creatures = UESRPG.library()["creatures"].values()
    names = [each.icon for each in (*UESRPG.actions, *UESRPG.reactions, *UESRPG.conditions)]
    for name in names + [creature["token"]["icon"] for creature in creatures]:
        assert not qtawesome.icon(f"mdi6.{name}").isNull()
