"""Every d20 action can be taken with the generic command tool."""

import pytest
from PySide6.QtCore import Qt

from engine.rules.d20 import D20
from tests.app.driver import FLIGHT
from tests.app.play.test_scenery import ON_SCENERY
from tests.support import RIFLE, SWORD, drawn, wall

GEAR = [
    *("poultice", "restoring tonic", "shield", "lantern", "poisoner's kit", "nettle oil", "brass scope"),
    *("jaw trap", {"name": "rope", "stowed": True}),
]
WEAPONS = [{**RIFLE, "fire_rate": "full-auto", "ammo": 30}, SWORD, "boot knife", "stick grenade"]
FANGS = {"name": "fangs", "properties": ["natural"], "poison": {"dc": 15, "damage": "2d4"}}
FOE, FREE, FRIEND, HORSE, DOOR = (3, 2), (2, 3), (1, 2), (1, 1), (2.5, 2.0)


def room(conditions=(), friend="stable", **sheet):
    return drawn(
        ".D..... ....... .CAb... ....... ......1",
        wall("door", (2.2, 2), (2.8, 2), id="door"),
        terrain=[{"kind": "obscured", "cells": [[2, 2]]}],
        items=[
            {"cell": [2, 2], "gear": "poultice"},
            {"cell": [1, 3], "weight": 50},
            {"cell": [3, 3], "holds": {}},
        ],
        A={
            "physique": 25,
            "weapons": WEAPONS,
            "gear": GEAR,
            "token": {"conditions": list(conditions)},
            **sheet,
        },
        b={"hp": 900},
        C={"hp": 1, "weapons": [FANGS], "token": {"conditions": [friend]}},
        D={"token": {"size": 2}},
    )


def pointing(action, place):
    return lambda hand: (hand.choose(action), hand.click(place))


# By action: the clicks that finish it, and what must have happened first.
CLICKS = {
    **dict.fromkeys(("attack", "shove", "grapple", "burst-fire", "throw-explosive"), FOE),
    **dict.fromkeys(("move", "run", "disengage", "climb", "jump-down", "move-object", "place-trap"), FREE),
    **dict.fromkeys(("heal", "stabilize"), FRIEND),
    **dict.fromkeys(("open-door", "close-door"), DOOR),
    "mount": HORSE,
}
CONDITIONS = {
    "escape": "restrained",
    "extinguish": "burning",
    "stand": "prone",
    "fix-weapon": "jammed",
    "drop-shield": "shielded",
}
SHEETS = {
    "full-attack": {"weapons": [SWORD]},
    "ability": {"abilities": [{"name": "rally"}]},
    "stabilize": {"friend": "burning"},
}
FIRST = {
    "reload": pointing("attack", FOE),
    "release": pointing("grapple", FOE),
    "dismount": lambda hand: (hand.take("mount", HORSE), hand.answer("Decline")),
    "douse-lantern": lambda hand: hand.choose("light-lantern"),
    "close-door": lambda hand: (hand.click(DOOR), *(hand.end_turn() for _ in range(3))),
    "stabilize": lambda hand: [hand.end_turn() for _ in range(3)],
}


def take(play, action):
    hand = play(room([CONDITIONS[action]] if action in CONDITIONS else [], **SHEETS.get(action, {})))
    FIRST.get(action, lambda hand: None)(hand)
    hand.take(action, *([CLICKS[action]] if action in CLICKS else []))


@pytest.mark.parametrize(
    "action",
    [
        action.id
        for action in D20.actions
        if action.intent != "pass" and action.id not in (*ON_SCENERY, *FLIGHT)
    ],
)
def test_it_can_be_taken(play_without_widgets, action):
    take(play_without_widgets, action)


def test_previews_fit_the_action(play):
    hand = play(room())
    hand.choose("burst-fire")
    card = hand.hover((6, 2))
    assert (hand.overlay.plans[0].area.shape, dict(card.rows)["b"]) == ("cone", "40% to save")
    hand.press("Cancel")
    hand.choose("throw-explosive")
    assert "A (no enemy)" in dict(hand.hover(FOE).rows)
    hand.press("Cancel")
    hand.choose("shove")
    hand.hover(FOE)
    assert hand.overlay.plans[0].route.end == (4, 2)


def test_a_shot_is_readied_on_cells_and_offered_when_a_foe_steps_in(play):
    hand = play(drawn("A.....b", A={"weapons": [RIFLE]}))
    hand.choose("ready")
    hand.select("When", "Someone enters the marked cells")
    hand.click((3, 0))
    hand.click((4, 0))
    hand.press("Confirm")
    hand.press("End turn")
    assert {(3, 0), (4, 0)} <= hand.screen.tool.bands.threatened
    assert ("Provokes A", "Readied action") in hand.hover((2, 0)).rows
    hand.click((2, 0))
    assert hand.token("b").cell == (4, 0)
    hand.press("Readied action")
    assert any("with the rifle" in entry.text for entry in hand.screen.log.entries)


def test_the_gm_fires_a_typed_trigger_and_a_token_speaks_out_of_turn(play):
    hand = play(drawn("A.....b", A={"weapons": [RIFLE]}))
    hand.choose("ready")
    hand.select("When", "The GM says so")
    hand.type_into("The signal", "a bell")
    hand.press("Confirm")
    hand.click((6, 0), button=Qt.MouseButton.RightButton)
    hand.pick("Speak: b")
    hand.type_into("Words", "ring 1")
    hand.key(Qt.Key.Key_Return)
    assert hand.screen.log.entries[-1].text == "b: “ring 1”"
    hand.click((0, 0), button=Qt.MouseButton.RightButton)
    hand.pick("Fire the trigger")
    assert hand.find("Readied action")
