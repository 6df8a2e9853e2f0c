import pytest

from tests.app.driver import Driver
from tests.support import drawn


def flee_and_think_again(hand):
    """Walk out of a foe's reach, take the blow, undo it all, and stay. Returns whether that could be done."""
    before = hand.situation.state
    if not hand.screen.tool.bands.cells:
        return False
    here, grid = hand.situation.active.cell, hand.situation.grid
    for cell in sorted(cell for cell in hand.screen.tool.bands.cells[0] if grid.distance(here, cell) == 2):
        hand.hover(cell)
        plans = hand.overlay.plans
        if len(plans) == 1 and plans[0].provocations:
            hand.click(cell)
            assert hand.screen.prompt.isVisible()
            hand.press("Opportunity attack")
            while hand.find("Decline"):
                hand.press("Decline")
            assert any(entry.text.startswith("Opportunity attack") for entry in hand.screen.log.entries)
            assert hand.situation.state != before
            hand.press("Undo")
            assert hand.situation.state == before
            return True
    return False


def take_turn(hand):
    actor = hand.situation.active
    for _ in range(3):
        situation = hand.situation
        foes = sorted(situation.foes_of(actor), key=lambda foe: situation.distance(hand.token(actor.id), foe))
        target = next((foe for foe in foes if hand.hover(foe.cell).chance is not None), None)
        if target is None:
            break
        hand.click(target.cell)
        while hand.find("Opportunity attack"):
            hand.press("Opportunity attack")
    for name in ("Fix weapon", "Reload", "Pick up", "Stand"):
        if hand.find(name) and hand.find(name).property("available"):
            hand.press(name)
            if hand.find("Confirm"):
                hand.press("Confirm")
    situation, actor = hand.situation, hand.token(actor.id)
    if actor.budget["standard"] and hand.screen.tool.bands.cells and (foes := situation.foes_of(actor)):
        advance(hand, actor, foes)


def advance(hand, actor, foes):
    situation = hand.situation
    doors = situation.state.doors
    through_doors = situation.loaded.geometry.space(frozenset(doors))
    routes = [route for foe in foes if (route := through_doors.route(actor.cell, (foe.cell,)))]
    route = min(routes, key=lambda route: route.cost)
    within = [cell for cell in route.cells[1:] if cell in hand.screen.tool.bands.cells[0]]
    if within:
        hand.click(within[-1])
        while hand.find("Decline"):
            hand.press("Decline")
    for wall in situation.space.layout.walls:
        if wall.kind == "door" and doors[wall.id].state == "closed":
            hand.click(tuple((a + b) / 2 for a, b in zip(*wall.points, strict=True)))


def fight_to_the_end(hand):
    has_fled = False
    for _ in range(200):
        actor = hand.situation.active
        if not has_fled and actor.cell in hand.screen.tool.bands.threatened:
            has_fled = flee_and_think_again(hand)
        take_turn(hand)
        if hand.screen.outcome.isVisible():
            break
        hand.press("End turn")
    assert has_fled
    (victors,) = hand.situation.victors
    assert hand.screen.outcome.title.text() == f"Victory: {victors.capitalize()}"
    assert all(token.status.hp == 0 for token in hand.situation.tokens if token.side != victors)


@pytest.mark.thumbnails
@pytest.mark.parametrize("name", ["tollhouse", "ford"])
def test_a_bundled_fight_from_the_start_screen_to_its_end(qtbot, window, name):
    hand = Driver(window)
    (card,) = [each for each in window.start.cards if each.path.stem == name]
    window.start.ensureWidgetVisible(card)
    qtbot.waitUntil(lambda: card.thumbnail is not None, timeout=30_000)
    hand.press(card.title)
    hand.press("Close")
    fight_to_the_end(hand)
    hand.press("Fight again")
    assert hand.situation.victors is None


def test_a_fight_on_flat_topped_hexes(play):
    fight_to_the_end(play(drawn("........ .A...c.. .B....d. ........", shape="hex-flat")))
