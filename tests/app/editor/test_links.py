from PySide6.QtCore import Qt

from app.editor.link_layer import anchor_of
from engine.editing.parts import Part
from tests.support import drawn, wall


def test_a_lever_and_an_ambush_are_built_and_played(edit):
    bandit = {"token": {"group": "bandits"}}
    gate = wall("door", (3, 1), (3, 2), id="gate", state="locked")
    walls = wall("wall", (3, 0), (3, 1)), gate, wall("wall", (3, 2), (3, 3))
    hero = {"abilities": ["catch breath"], "counters": {"luck": 3}}
    hand = edit(
        drawn("........b. .A........ ........c.", *walls, A=hero, b=bandit, c=bandit, begins="exploration")
    )
    hand.press("Fixture")
    hand.click((1, 0))
    hand.press("Link")
    hand.click((3.0, 1.5))
    hand.press("Ambush")
    hand.drag((5, 0), (5, 2))
    hand.click((8, 0))
    hand.press("Play-test")

    hand.press("One less: luck")
    assert hand.token("A").sheet.counters == {"luck": 2}
    hand.press("Catch breath")
    assert "no use" in hand.find("Catch breath").accessibleDescription()
    hand.window.menus.actions["short-rest"].trigger()
    assert hand.token("A").used == {}

    for state in ("open", "locked", "open"):
        hand.click((1, 0))
        assert hand.situation.state.doors["gate"].state == state
    hand.click((9, 1))
    assert hand.token("A").cell[0] == 5
    assert not any(each.hidden or each.asleep for each in hand.situation.tokens)
    assert hand.screen.outcome.title.text() == "Ambush!" and hand.find("Start a combat")


def test_a_door_that_is_cut_and_pasted_keeps_its_link_and_a_copy_gets_none(edit):
    pull = {"when": {"used": "lever"}, "do": [{"do": "set-door", "door": "gate", "state": "toggle"}]}
    gate, lever = wall("door", (3, 1), (3, 2), id="gate"), {"id": "lever", "cell": [1, 0]}
    hand = edit(drawn("A....... ........ ........", gate, fixtures=[lever], triggers=[pull]))
    hand.click((3.0, 1.5))
    hand.control(Qt.Key.Key_X)
    assert not hand.entries("triggers")
    for doors in (1, 2):
        hand.control(Qt.Key.Key_V)
        assert (len(hand.entries("walls")), hand.entries("triggers")) == (doors, [pull])


def test_the_token_tool_shows_numbers_and_a_library_horse_can_be_shrunk(edit):
    hand = edit(drawn("A....... ........ ........"))
    hand.press("Token")
    hand.screen.view.tool.set_argument("creature", "Dray horse")
    assert hand.screen.creature_card.isVisible()
    assert hand.screen.creature_card.accessibleName() == "Sheet of Dray horse"
    hand.click((4, 0))
    hand.press("Select")
    assert not hand.screen.creature_card.isVisible() and hand.token("dray-horse").size == 2
    hand.fill_in("Size", "1")
    assert hand.token("dray-horse").size == 1


def test_a_door_and_a_cable_are_joined_to_another_level(edit):
    loft = {"id": "loft", "elevation": 2, "lights": [{"point": [4.5, 0.5]}]}
    devices = [{"id": "box", "cell": [0, 1]}, {"id": "mast", "cell": [4, 1, "loft"]}]
    door = wall("door", (2, 0), (2, 1), id="gate")
    hand = edit(drawn("A.... .....", door, rules="chronicle", levels=[loft], devices=devices))
    for tool, here, there in (("Link", (2.0, 0.5), (4.5, 0.5)), ("Cable", (0, 1), (4, 1))):
        hand.press(tool)
        hand.click(here)
        hand.key(Qt.Key.Key_PageUp)
        hand.click(there)
        hand.key(Qt.Key.Key_PageDown)
    whole, [link] = hand.draft.whole, hand.draft.links
    assert whole["triggers"] == [
        {"when": {"door": "gate"}, "do": [{"do": "set-light", "light": "light", "on": False}]}
    ]
    assert whole["walls"] == [door] and "lights" not in whole and "walls" not in whole["levels"][0]
    assert [anchor_of(hand.draft, part) for part in link] == [((2, 0.5), ""), ((4.5, 0.5), "↑ Loft")]
    assert whole["cables"] == [["box", "mast"]] and Part("cables", 0) in hand.draft.shapes.by_part
