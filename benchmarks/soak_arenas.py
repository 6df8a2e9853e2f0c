"""Small crowded maps, stocked at random from a game's library, on which every action gets its chance."""

from itertools import permutations
from random import Random
from typing import Any

from engine.fight.actions.ruleset import rule_set_of
from engine.fight.state.situation import Situation
from engine.fight.state.state import State
from engine.fight.state.token import Condition
from engine.files.scenarios.raw_scenario import Document
from engine.rules import rule_set
from engine.rules.common.actions.grappling import GRAPPLED
from engine.scenario.model import FORMAT, PLAYERS, VERSION
from engine.space.grids import make_grid
from engine.space.units import Cell

_COLUMNS, _ROWS = 9, 7
_WALL = 6
"""It runs down the left of this column, with a door and a window."""
_ABILITIES = [
    {"name": "rally", "heals": "1d4", "modifiers": [{"bonus": "1"}]},
    {"name": "curse", "range": 30, "damage": "2d6", "damage_per_turn": "1", "rounds": 2},
    {"name": "blast", "range": 30, "damage": "2d6", "area": {"size": 5}},
]
_WOUNDS: dict[str, dict[str, Any]] = {
    "d20": {"hp": 4},
    "uesrpg": {"hp": 5},
    "freeform": {"hp": 4},
    "sr5": {"physical": 7},
    "chronicle": {"max_wounds": 2},
}
_SPECIALISTS: dict[str, list[dict[str, Any]]] = {
    "d20": [
        {"weapons": ["trench sweeper"]},
        {"weapons": ["windlass crossbow"]},
        {"hp": 1},
        {"gear": ["healer's kit"], "hp": 40},
    ],
    "chronicle": [
        {"weapons": ["coil carbine"], "devices": [], "technique": 7, "vigour": 9},
        {"weapons": [], "devices": [], "grit": 8, "skills": {"stealth": 9, "athletics": 4}},
    ],
    "sr5": [{"weapons": ["ceramic sabre"]}, {"weapons": ["duelling revolver"]}],
    "uesrpg": [
        {"weapons": [each], "skills": {"combat": 95}, "ap": 6} for each in ("seax", "windlass crossbow")
    ],
}
"""Changes to a sheet that bring the rarest actions within reach."""
_AILMENTS = {
    "d20": ("prone", "burning", "restrained", "jammed"),
    "uesrpg": ("prone",),
    "sr5": ("prone", "jammed"),
    "chronicle": ("prone",),
}


def arena(game: str, shape: str, chance: Random) -> Document:
    """Two against two, and at times a mount or a vehicle. Some start hurt or hampered."""
    rules, grid = rule_set(game), make_grid(shape, _COLUMNS, _ROWS)  # type: ignore[arg-type]
    library = rules.library()
    sizes = {name: each.get("token", {}).get("size", 1) for name, each in library["creatures"].items()}
    small, large = [name for name in sizes if sizes[name] == 1], [name for name in sizes if sizes[name] == 2]
    tokens: list[dict[str, Any]] = []
    free: list[Cell] = [(column, row) for column in range(2, _WALL) for row in range(1, _ROWS - 1)]
    if large and chance.random() < 0.4:
        tokens.append(
            {"id": "large", "side": PLAYERS, "cell": (2, 2), "sheet": {"base": chance.choice(large)}}
        )
        free = [cell for cell in free if cell not in grid.footprint((2, 2), 2)]
    chance.shuffle(free)
    if chance.random() < 0.5:
        free.sort(key=lambda cell: -grid.distance(cell, (4, 3)))
    for number in range(4):
        token: dict[str, Any] = {
            "id": f"t{number}",
            "side": "foes" if number % 2 else PLAYERS,
            "cell": free.pop(),
        }
        token["sheet"] = _sheet(game, chance.choice(small), library, chance)
        if game in _AILMENTS and chance.random() < 0.25:
            token["conditions"] = [chance.choice(_AILMENTS[game])]
        elif "stealth" in token["sheet"].get("skills", {}):
            token |= {"conditions": ["hidden"], "initiative": 99}
        tokens.append(token)
    seats = getattr(rules.sheet_model.model_validate(tokens[0]["sheet"]), "seats", 0)
    if tokens[0]["id"] == "large" and seats and chance.random() < 0.5:
        tokens[1]["rides"] = "large"
    ground = [token["cell"] for token in tokens[-4:]] + free[:2]
    return {
        "format": FORMAT,
        "version": VERSION,
        "rules": game,
        "grid": {"shape": shape, "columns": _COLUMNS, "rows": _ROWS},
        "walls": _walls(grid.centre((_WALL - 1, 3))[0] + 0.45, grid.extent[1], chance),
        "terrain": [
            {"kind": "obscured", "cells": chance.sample(ground, 2)},
            {"kind": "difficult", "cells": chance.sample(ground, 1)},
            {"kind": "solid", "cells": [free.pop()]},
            {"kind": "impassable", "cells": [(0, 6), (1, 6)]},
            {"elevation": chance.choice([1, 1, 3]), "cells": [*chance.sample(ground, 1), (4, 0), (5, 0)]},
        ],
        "tokens": tokens,
        **_furnishings(game, library, ground, free, chance),
    }


def with_a_grip(situation: Situation, chance: Random) -> State:
    """At times a token starts out holding a neighbour, which no scenario can say; always, if it hides."""
    afoot = [token for token in situation.tokens if token.size == 1 and not token.seat]
    can_grapple = any(action.id == "grapple" for action in rule_set_of(situation).actions)
    is_any = chance.random() < 0.3
    for holder, victim in permutations(sorted(afoot, key=lambda token: not token.has("hidden")), 2):
        if (
            can_grapple
            and (is_any or holder.has("hidden"))
            and situation.reaches(holder, situation.cells(victim), 1)
        ):
            return situation.state.with_token(victim.gaining(Condition(GRAPPLED, holder.id)))
    return situation.state


def _sheet(game: str, creature: str, library: Any, chance: Random) -> dict[str, Any]:
    """A creature's own kit, with more from the library, which may come first and so start in hand."""
    own = library["creatures"][creature]["sheet"]
    sheet: dict[str, Any] = {"base": creature, **(_WOUNDS.get(game, {}) if chance.random() < 0.5 else {})}
    for shelf, count in (("weapons", 2), ("gear", 3), ("spells", 1)):
        if shelf in library:
            held = own.get(shelf, [])
            names = [each if isinstance(each, str) else each.get("name", each.get("base")) for each in held]
            stock = [
                name for name in library[shelf] if name not in names and not _is_trap(library[shelf][name])
            ]
            sheet[shelf] = chance.sample([*held, *chance.sample(stock, count)], len(held) + count)
    if game == "chronicle":
        sheet["networks"] = ["site"] * chance.randint(0, 1)
    if game == "d20":
        sheet["gear"] += [
            name for name in _traps(library) if chance.random() < 0.1 and name not in sheet["gear"]
        ]
    sheet["abilities"] = [*own.get("abilities", []), *chance.sample(_ABILITIES, chance.randint(0, 1))]
    return sheet | (
        chance.choice(_SPECIALISTS[game]) if game in _SPECIALISTS and chance.random() < 0.4 else {}
    )


def _walls(x: float, height: float, chance: Random) -> list[dict[str, Any]]:
    return [
        {"kind": "wall", "points": [(x, 0), (x, 2)]},
        {
            "kind": "door",
            "id": "door",
            "state": chance.choice(["open", "closed"]),
            "points": [(x, 2), (x, 4)],
        },
        {"kind": "low", "points": [(x - 2, 4), (x - 2, height)]},
        {"kind": "low", "points": [(x - 1, 0), (x - 1, 2)]},
        {"kind": "window", "points": [(x, 4), (x, 5)]},
        {"kind": "low", "points": [(x, 5), (x, height)]},
    ]


def _is_trap(entry: dict[str, Any]) -> bool:
    return "trap" in entry


def _traps(library: Any) -> list[str]:
    return [name for name, entry in library["gear"].items() if _is_trap(entry)]


def _furnishings(game: str, library: Any, ground: list[Cell], free: list[Cell], chance: Random) -> Document:
    rules, found = rule_set(game), dict[str, Any]()
    if "items" in rules.placements:
        found["items"] = [{"cell": chance.choice(ground), "weapon": chance.choice(list(library["weapons"]))}]
    if game == "d20":
        found["items"] += [
            {"cell": free.pop(), "holds": {"gear": ["poultice"]}},
            {"cell": free.pop(), "name": "barrel", "weight": 40},
        ]
        found["traps"] = [
            {"base": chance.choice(["jaw trap", "tin mine"]), "cell": free.pop(), "side": "foes"}
        ]
    if rules.has_networks:
        found["devices"] = [
            {"id": "relay", "cell": chance.choice(ground), "range": 8, "ds": 1, "networks": ["site"]},
            {"id": "lock", "cell": (_WALL - 1, 3), "ds": 1, "door": "door", "networks": ["site"]},
        ]
        found["cables"] = [("relay", "lock")]
    return found
