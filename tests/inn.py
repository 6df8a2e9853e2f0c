"""An inn with a balcony over its common room, a cellar under it and a hill outside."""

from itertools import product

from engine.space.grids import make_grid
from tests.support import drawn, wall

COLUMNS, ROWS = 18, 10
STAIRS, LANDING = (8, 7), (8, 8, "upper")
LADDER, LADDER_FOOT = (5, 2), (5, 2, "cellar")


def cells(columns, rows):
    return [list(cell) for cell in product(columns, rows)]


def inn(shape="square", rules="freeform", **places):
    """A keyword puts a token somewhere: a capital letter for a player's, and a small one for a foe's."""
    grid = make_grid(shape, COLUMNS, ROWS, "equal")
    left, right = 0.9, 10.1 if shape != "square" else 10
    top, bottom = (
        (1, 9) if shape == "square" else (grid.centre((0, 1))[1] - 0.45, grid.centre((0, 8))[1] + 0.45)
    )
    left = 1 if shape == "square" else left
    outline = [(right, 5), (right, bottom), (left, bottom), (left, top), (right, top), (right, 4)]
    rail = [(4, top), (4, bottom - 1), (right - 2, bottom - 1)]
    balcony = cells(range(1, 4), range(1, 9)) + cells(range(4, 10), [8])
    upper = {"id": "upper", "name": "Gallery", "elevation": 2, "cells": balcony, "ground": "planks"}
    upper["walls"] = [wall("wall", *outline, outline[0]), wall("low", *rail)]
    vault = [(2, top), (8, top), (8, 6), (2, 6), (2, top)]
    cellar = {
        "id": "cellar",
        "elevation": -2,
        "cells": cells(range(2, 8), range(1, 6)),
        "ground": "flagstones",
    }
    cellar |= {"dark": True, "walls": [wall("wall", *vault)], "lights": [{"point": [4.5, 3.5], "bright": 2}]}
    tokens = [
        {"id": id, "name": id, "cell": list(cell), "initiative": 50 - rank}
        | {"side": "players" if id.isupper() else "foes"}
        for rank, (id, cell) in enumerate(places.items())
    ]
    return drawn(
        " ".join(["." * COLUMNS] * ROWS),
        wall("wall", *outline),
        wall("door", (right, 4), (right, 5), id="front", state="open"),
        rules=rules,
        shape=shape,
        ground="grass",
        floors=[{"look": "flagstones", "points": [list(point) for point in outline]}],
        terrain=[
            {"elevation": 0.5, "cells": cells([12], range(5, 9))},
            {"elevation": 1, "cells": cells(range(13, 17), range(2, 9))},
            {"elevation": 3, "cells": cells(range(15, 17), range(3, 6))},
        ],
        levels=[upper, cellar],
        stairs=[
            {"from": list(STAIRS), "to": list(LANDING)},
            {"from": list(LADDER), "to": list(LADDER_FOOT), "kind": "ladder"},
        ],
        tokens=tokens,
    )
