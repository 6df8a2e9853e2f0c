"""A cave with a very large picture under it, and a hundred tokens in it."""

import json
from itertools import cycle
from pathlib import Path

import numpy as np
import shapely
from PIL import Image

from benchmarks.caves import Cave
from engine.scenario.prop_catalogue import catalogue
from engine.space.units import Ints

PICTURE = "cave.jpg"
_PICTURE_SIDE = 8000
_PARTY, _NEAR_FOES, _TOKENS = 6, 34, 100
_NEAR = 16
"""So many cells from the party, they are on the screen with it."""


def write_scenario(folder: Path, cave: Cave, prop_count: int = 0) -> Path:
    """A d20 fight. The party stands together in open ground, with a third of the foes round about it."""
    document, random = json.loads(cave.path.read_text("utf-8")), np.random.default_rng(2)
    side = document["grid"]["columns"]
    cells = np.indices((side, side)).reshape(2, -1).T
    cells = cells[shapely.contains_xy(shapely.buffer(cave.floor, -0.45), *(cells + 0.5).T)]
    inland = [cell for cell in cave.viewpoints if side / 5 < min(cell) and max(cell) < side * 4 / 5]
    situation = max(inland, key=lambda cell: (abs(cells - cell).max(axis=1) <= 6).sum())
    distances = abs(cells - situation).max(axis=1)
    places = [
        *random.permutation(cells[distances <= 3])[:_PARTY],
        *random.permutation(cells[(distances > 7) & (distances <= _NEAR)])[:_NEAR_FOES],
        *random.permutation(cells[distances > _NEAR]),
    ][:_TOKENS]
    sheet = {"hp": 30, "speed": 30, "weapons": [{"name": "sword", "kind": "melee", "damage": "1d8"}]}
    document["rules"] = "d20"
    document["picture"] = {"file": PICTURE, "size": [side, side]}
    document["tokens"] = [
        {
            "id": f"token-{number}",
            "name": f"{'Hero' if number < _PARTY else 'Goblin'} {number + 1}",
            "side": "players" if number < _PARTY else "foes",
            "icon": ("sword", "bow-arrow", "axe", "shield", "spider")[number % 5],
            "cell": cell.tolist(),
            "sheet": sheet,
        }
        for number, cell in enumerate(places)
    ]
    if not (folder / PICTURE).exists():
        _picture(random).save(folder / PICTURE, quality=80)
    document["props"] = _props(cells, distances, np.array(places), prop_count)
    path = folder / f"crowded-{prop_count}.json"
    path.write_text(json.dumps(document), "utf-8")
    return path


def _props(cells: Ints, distances: Ints, tokens: Ints, count: int) -> list[dict[str, object]]:
    """Every kind in turn, turned and scaled. A tenth are round the party, and none is in a token's way."""
    random = np.random.default_rng(3)
    room = abs(cells[:, None] - tokens).max(axis=2).min(axis=1)
    near = random.permutation(cells[(room > 1) & (distances <= _NEAR * 1.5)])[: count // 10]
    spots = [*near, *random.permutation(cells[(room > 3) & (distances > _NEAR * 1.5)])][:count]
    props: list[dict[str, object]] = []
    for spot, (id, kind) in zip(spots, cycle(catalogue().items())):
        is_close = abs(tokens - spot).max(axis=1).min() <= 3
        scale = min(random.uniform(0.8, 1.2), 2 / max(kind.footprint) if is_close else 2)
        pose = {"rotation": int(random.integers(360)), "scale": round(scale, 2)}
        props.append({"kind": id, "point": (spot + 0.5).tolist(), **pose})
    return props


def _picture(random: np.random.Generator) -> Image.Image:
    patches = random.integers(50, 130, (250, 250, 1)) + random.integers(0, 25, (250, 250, 3))
    coarse = Image.fromarray(patches.astype(np.uint8)).resize((2000, 2000), Image.Resampling.BICUBIC)
    grainy = np.asarray(coarse) + random.integers(0, 24, (2000, 2000, 1), np.uint8)
    return Image.fromarray(grainy).resize((_PICTURE_SIDE, _PICTURE_SIDE), Image.Resampling.BILINEAR)
