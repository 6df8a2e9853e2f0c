"""Every sr5 action can be taken with the generic command tool."""

import pytest
import qtawesome

from engine.rules.sr5 import SR5
from tests.app.driver import FLIGHT
from tests.app.play.test_scenery import ON_SCENERY
from tests.support import drawn, wall

FOE, OTHER_FOE, FREE, DOOR = (5, 2), (5, 3), (2, 3), (2.5, 2.0)


def roof(*conditions, door="closed"):
    sturdy = {"body": 50, "armour": 50}
    return drawn(
        "....... ....... ..A..b. .....c. ......1",
        wall("door", (2.2, 2), (2.8, 2), id="door", state=door),
        wall("low", (2, 2), (2, 3)),
        rules="sr5",
        items=[{"cell": [2, 2], "gear": "helmet"}],
        A={
            "base": "wired gunhand",
            "weapons": ["linked smg", "boot blade", "concussion grenade"],
            "abilities": [{"name": "taunt"}],
            "token": {"conditions": list(conditions)},
        },
        b=sturdy,
        c=sturdy,
    )


CLICKS = {
    **{action: [FOE] for action in ("attack", "throw-grenade")},
    **{action: [FREE] for action in ("move", "climb", "jump-down")},
    **{action: [DOOR] for action in ("open-door", "close-door")},
    "carnival": [FOE, OTHER_FOE],
}
CONDITIONS = {"stand": ["prone"], "clear-jam": ["jammed"]}
FIRST = {
    "insert-clip": lambda hand: hand.take("eject-clip"),
    "reload": lambda hand: (hand.click(FOE), hand.answer("Decline")),
}


def take(play, action):
    hand = play(roof(*CONDITIONS.get(action, ()), door="open" if action == "close-door" else "closed"))
    FIRST.get(action, lambda hand: None)(hand)
    hand.take(action, *CLICKS.get(action, ()))


@pytest.mark.parametrize(
    "action",
    [
        action.id
        for action in SR5.actions
        if action.intent != "pass" and action.id not in (*ON_SCENERY, *FLIGHT)
    ],
)
def test_it_can_be_taken(play_without_widgets, action):
    take(play_without_widgets, action)


def test_the_window_asks_for_the_bullets_and_offers_an_interrupt(play):
    hand = play(roof())
    for _ in range(3):
        hand.press("End turn")
    assert "Smartlink +2" in dict(hand.hover(FOE).rows)["Dice"]
    hand.click(FOE)
    hand.press("6 bullets in all")
    hand.press("Full defence")
    log = "\n".join(map(str, hand.screen.log.entries))
    assert "Recoil (6 bullets, 4 absorbed) −2" in log
    assert "Full defence +3" in log


def test_a_split_attack_gathers_its_targets(play):
    hand = play(roof())
    hand.take("split-attack")
    hand.choose("attack")
    hand.press("Several targets")
    hand.click(FOE)
    assert "Split 2 ways" in dict(hand.hover(OTHER_FOE).rows)["Dice"]


def test_first_aid_and_a_lock_are_picked_on_the_map(play):
    scenario = roof(door="locked")
    scenario["tokens"][0]["sheet"] |= {"physical": 1, "augmentation": 2, "agility": 50, "logic": 50}
    hand = play(scenario)
    for skill, place in (("Locksmith", DOOR), ("First aid", (2, 2))):
        hand.choose("use-skill")
        hand.select("Skill", skill)
        hand.click(place)
    assert (hand.situation.state.doors["door"].state, hand.token("A").status.physical) == ("closed", 0)


def test_every_icon_exists(qapp):
    icons = [each.icon for each in (*SR5.actions, *SR5.reactions, *SR5.conditions)]
    icons += [creature["token"]["icon"] for creature in SR5.library()["creatures"].values()]
    assert not any(qtawesome.icon(f"mdi6.{name}").isNull() for name in icons)
