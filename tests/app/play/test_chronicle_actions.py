"""Every chronicle action can be taken with the generic command tool."""

import pytest
import qtawesome

from engine.rules.chronicle import Chronicle
from tests.app.driver import FLIGHT
from tests.app.play.test_scenery import ON_SCENERY
from tests.engine.rules.chronicle.field import BLADE, GUN, being, device, vehicle, with_sheets
from tests.support import drawn, wall

ROOM = "....... ....... .CAb... ....... ......1"
FOE, CAR, FREE, MAST, DOOR = (3, 2), (1, 2), (2, 3), (5, 0), (2.5, 2.0)
# Every die scores, so the larger pool wins.
SURE = {"successes": [1] * 6, "slots": {"tactical": 2}}


def room(*conditions, foe=(), deck=(), **sheet):
    hero = {
        "grit": 3,
        "technique": 3,
        "wounds": 1,
        "skills": {"athletics": 1, "interfacing": 3, "detect": 2},
        "weapons": [GUN, BLADE],
        "gear": ["interface", "scanner", {"name": "rope", "stowed": True}],
        "abilities": [{"name": "rally"}],
    }
    fields = {
        "settings": SURE,
        "terrain": [{"kind": "obscured", "cells": [[2, 2]]}],
        "items": [{"cell": [2, 2], "gear": "jack"}],
        "devices": [
            device("deck", "A", *deck, range=1),
            device("mast", MAST, "net", range=3),
            device("radio", "b"),
        ],
        "A": being(*conditions, **{**hero, **sheet}),
        "b": being(
            *foe, max_wounds=90, vigour=0, technique=9, gear=["jack"], weapons=[{**GUN, "damage": 0, "dd": 6}]
        ),
        "C": vehicle(size=1),
    }
    return drawn(ROOM, wall("door", (2.2, 2), (2.8, 2), id="door"), **with_sheets(ROOM, fields))


def decline_all(hand):
    while hand.question:
        hand.answer("Decline")


def suffer(hand, action, answer="Decline"):
    """The foe acts against A, and the turn comes round again."""
    hand.end_turn()
    hand.take(action, (2, 2))
    while hand.question:
        hand.answer(answer if any(each.label == answer for each in hand.question.options) else "Decline")
    hand.end_turn()
    hand.end_turn()


# By action: the click that finishes it, and what must have happened first.
CLICKS = {
    **dict.fromkeys(("attack", "grapple", "pervade", "ram", "trample", "suppress", "exploit"), FOE),
    **dict.fromkeys(("move", "dash", "disengage", "vault", "jump-down", "disembark"), FREE),
    **dict.fromkeys(("assist", "board", "hand-over"), CAR),
    **dict.fromkeys(("break-in", "boot"), MAST),
    **dict.fromkeys(("open-door", "close-door"), DOOR),
    "toss": (5, 2),
}
ROOMS = {
    "stand": room("prone"),
    "escape": room("restrained"),
    "takedown": room("hidden"),
    "trample": room(foe=["prone"]),
    "exploit": room(foe=["compromised"]),
    "boot": room(deck=["net"]),
    "disembark": room(rides="C"),
}
FIRST = {
    **dict.fromkeys(("pin", "toss", "takedown", "release"), lambda hand: hand.take("grapple", FOE)),
    "reboot": lambda hand: suffer(hand, "pervade"),
    "compose": lambda hand: suffer(hand, "attack", "Fortitude"),
    "close-door": lambda hand: (hand.click(DOOR), *(hand.end_turn() for _ in range(3))),
}


def take(play, action):
    hand = play(ROOMS.get(action) or room())
    FIRST.get(action, lambda hand: None)(hand)
    hand.take(action, *([CLICKS[action]] if action in CLICKS else []))


@pytest.mark.parametrize(
    "action",
    [
        action.id
        for action in Chronicle.actions
        if action.intent != "pass" and action.id not in (*ON_SCENERY, *FLIGHT)
    ],
)
def test_it_can_be_taken(play_without_widgets, action):
    take(play_without_widgets, action)


def road(**fields):
    drawing = "..A.......b"
    return drawn(drawing, **with_sheets(drawing, fields))


def test_a_far_plain_click_dashes_and_moves(play_without_widgets):
    hand = play_without_widgets(road(A={"speed": 2}))
    hand.click((6, 0))
    assert hand.token("A").cell == (6, 0)
    assert hand.token("A").budget == {"tactical": 0, "manoeuvre": 0, "brief": 1, "reflex": 1}


def test_a_route_warns_of_overwatch_which_is_then_offered(play):
    hand = play(road(A=being("marked")))
    assert "Provokes b" not in dict(hand.hover((3, 0)).rows)
    assert dict(hand.hover((5, 0)).rows)["Provokes b"] == "Overwatch"
    hand.click((5, 0))
    hand.press("Overwatch")
    decline_all(hand)
    assert not hand.token("A").has("marked")


def test_a_route_warns_of_a_dropped_link(play_without_widgets):
    hand = play_without_widgets(
        road(devices=[device("deck", "A", "net", range=1), device("mast", (0, 0), "net", range=3)])
    )
    assert "Drops the link to net" not in dict(hand.hover((3, 0)).rows)
    assert dict(hand.hover((4, 0)).rows)["Drops the link to net"] == "A's deck"


def test_an_inspection_asks_which_statistic(play):
    hand = play(room())
    hand.choose("scan")
    hand.select("Mode", "Inspect")
    hand.click(FOE)
    hand.press("IDef")
    assert hand.token("b").status.learned == (("players", "idef"),)


def test_every_icon_exists(qapp):
    library = Chronicle.library()
    names = [each.icon for each in (*Chronicle.actions, *Chronicle.reactions, *Chronicle.conditions)]
    names += [gear["icon"] for gear in library["gear"].values()]
    for creature in library["creatures"].values():
        names += [creature["token"]["icon"], *(each["icon"] for each in creature["sheet"].get("devices", ()))]
    for name in names:
        assert not qtawesome.icon(f"mdi6.{name}").isNull()
