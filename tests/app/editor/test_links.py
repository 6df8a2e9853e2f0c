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

    hand.click((1, 0))
    assert hand.situation.state.doors["gate"].state == "open"
    hand.click((9, 1))
    assert hand.token("A").cell[0] == 5
    assert not any(each.hidden or each.asleep for each in hand.situation.tokens)
    assert hand.screen.outcome.title.text() == "Ambush!" and hand.find("Start a combat")
