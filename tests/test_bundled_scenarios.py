"""What the bundled maps promise can be done on them."""

import pytest

import enfilade


@pytest.mark.parametrize(
    ("name", "actor", "beside", "lever", "door"),
    [
        ("tollhouse", "ranger", [19, 5], "winch", "toll-gate"),
        ("cellars", "gunner", [11, 5, "gallery"], "lever", "portcullis"),
    ],
)
def test_a_lever_opens_its_gate(name, actor, beside, lever, door):
    with enfilade.Game(name) as game:
        if name == "tollhouse":
            game.do("give-turn", targets=[actor])
        assert game.do("place", targets=[actor], to=beside)["doors"][door] == "locked"
        assert game.do("interact", actor, thing=lever)["doors"][door] == "open"


def test_the_causeway_can_be_waded_under():
    with enfilade.Game("causeway") as game:
        game.do("give-turn", targets=["knight"])
        game.do("place", targets=["knight"], to=[9, 5])
        assert game.do("move", "knight", to=[10, 7, "dyke"])["tokens"]["knight"]["cell"] == [10, 7, "dyke"]
