"""Whatever a game's library or the editor offers can be put in a fight, saved and read back."""

import pytest

from engine.editing.library import placement_presets
from engine.files.fights.fight_file import FightFile, read_fight
from engine.rules import installed_ids, rule_set
from tests.engine.gm.games import in_every_game
from tests.support import Table, wall

SPACING = 5


def placed(entries):
    """Give each entry a cell of its own, with room for a large token."""
    return [
        {**entry, "cell": [SPACING * (number % 10), SPACING * (number // 10 + 1)]}
        for number, entry in enumerate(entries)
    ]


def saved_state(folder, game, **fields):
    """Save a fight on an open map, and check that it reads back unchanged."""
    rows = SPACING * (max(map(len, fields.values())) // 10 + 2)
    grid = {"shape": "square", "columns": SPACING * 10, "rows": rows}
    fight = Table("A.b", rules=game, grid=grid, **fields).fight
    FightFile.create(folder / "all.fight", fight).close()
    assert read_fight(folder / "all.fight").record.state == fight.record.state
    return fight.record.state


@in_every_game
def test_every_library_entry_on_a_sheet_is_saved(tmp_path, game):
    library = rule_set(game).library()
    sheets = [{"base": name} for name in library["creatures"]]
    sheets += [{"armour": name} for name in library.get("armour", ())]
    sheets += [
        {key: list(library[key])} for key in ("weapons", "gear", "spells", "abilities") if key in library
    ]
    placed_only = set(library) - {"creatures", "armour", "weapons", "gear", "spells", "abilities"}
    assert all(set(library[key]) <= set(placement_presets(rule_set(game), "items")) for key in placed_only)
    tokens = placed(
        {"id": f"token-{number}", "side": "foes" if number else "players", "sheet": sheet}
        for number, sheet in enumerate(sheets)
    )
    assert len(saved_state(tmp_path, game, tokens=tokens).tokens) == len(sheets)


@pytest.mark.parametrize("game", [id for id in installed_ids() if "items" in rule_set(id).placements])
def test_every_item_that_the_editor_offers_is_saved(tmp_path, game):
    items = placed(placement_presets(rule_set(game), "items").values())
    assert len(saved_state(tmp_path, game, items=items).map_objects) == len(items) > 0


@pytest.mark.parametrize("game", [id for id in installed_ids() if "traps" in rule_set(id).placements])
def test_every_trap_that_the_editor_offers_is_saved(tmp_path, game):
    traps = placed(placement_presets(rule_set(game), "traps").values())
    for trap in traps:
        trigger = getattr(rule_set(game).placements["traps"].model_validate(trap), "trigger", None)
        if trigger in ("door", "container"):
            trap[trigger] = trigger
    chest = {"id": "container", "holds": {}, "cell": [1, 0]}
    door = wall("door", (1, 0), (1, 1), id="door")
    state = saved_state(tmp_path, game, traps=traps, items=[chest], walls=[door])
    assert len(state.map_objects) == len(traps) + 1 > 1
