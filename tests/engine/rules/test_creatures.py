from app.ui.icons import icon_names
from engine.files.parties.party import party_of
from engine.files.scenarios.loading import set_up
from engine.rules import rule_set
from tests.engine.gm.games import in_every_game
from tests.support import drawn

RANKS = {"Fodder", "Regular", "Elite", "Boss", "Hero"}


def one(game, base, token=None, **fields):
    entry = {"id": "it", "side": "players", "cell": [1, 1], "sheet": {"base": base}, **(token or {})}
    return set_up(drawn("..... " * 5, rules=game, tokens=[entry], **fields))


@in_every_game
def test_a_library_has_every_rank_and_each_creature_loads_cleanly(game):
    names, ranks, icons = rule_set(game).library()["creatures"], set(), set(icon_names())
    for name in names:
        setup = one(game, name)
        token = setup.state.tokens["it"]
        assert not setup.warnings and token.icon in icons, name
        ranks.add(token.sheet.notes.split()[0].rstrip("."))
    assert len(names) >= 25 and ranks - {"Mount"} == RANKS


def test_a_tokens_own_size_and_senses_win_over_its_creatures_even_in_a_party():
    for given, expected in (({}, (2, 8)), ({"size": 1, "darkvision": 0}, (1, 0))):
        situation = one("d20", "tunnel bear", given).situation
        for (token,) in (situation.tokens, party_of(situation).situation.tokens):
            assert (token.size, token.darkvision, token.sheet.base) == (*expected, "tunnel bear")


def test_a_freeform_creatures_speeds_suit_the_scenarios_unit():
    sheet = (
        one("freeform", "crag harrier", settings={"unit": "m", "units_per_cell": 2}).state.tokens["it"].sheet
    )
    assert (sheet.speed, sheet.fly_speed) == (4, 20)
