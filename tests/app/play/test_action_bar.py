"""The real widgets offer every action, and can ask for each kind of argument."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from tests.app.play import test_chronicle_actions as chronicle
from tests.app.play import test_d20_actions as d20
from tests.app.play import test_sr5_actions as sr5
from tests.app.play import test_uesrpg_actions as uesrpg

ROOMS = {"d20": d20.room, "sr5": sr5.roof, "uesrpg": uesrpg.room, "chronicle": chronicle.room}
KINDS = {
    "nothing": (sr5, "sprint"),
    "an option": (d20, "draw"),
    "a route": (d20, "run"),
    "a cell": (sr5, "throw-grenade"),
    "a direction": (d20, "burst-fire"),
    "a door": (uesrpg, "open-door"),
    "a device": (chronicle, "break-in"),
    "a token, flags and a number": (uesrpg, "attack"),
    "several tokens": (sr5, "carnival"),
    "an optional token": (d20, "heal"),
    "text": (chronicle, "speak"),
}


@pytest.mark.parametrize(("game", "action"), KINDS.values(), ids=KINDS)
def test_each_kind_of_argument_can_be_given(play, game, action):
    game.take(play, action)


@pytest.mark.parametrize("room", ROOMS.values(), ids=ROOMS)
def test_every_action_has_a_button_or_is_in_a_menu(play, room):
    hand = play(room())
    buttons = hand.screen.action_bar.findChildren(QAbstractButton)
    offered = {each.accessibleName() for each in buttons if each.isVisible()}
    for name in [name for name in offered if name.startswith("More ")]:
        hand.press(name)
        menu = QApplication.activePopupWidget()
        offered |= {item.text().partition("\t")[0] for item in menu.actions()}
        menu.close()
    assert {action.label for action in hand.situation.rules.actions} - offered == {
        "Ability",
        "Fly",
        "Fly up",
        "Fly down",
        "Land",
    }
