"""The walls and doors of a Foundry scene."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from engine.files.importers.builder import ScenarioBuilder
from engine.files.importers.foundry.scene import Scene, Wall
from engine.files.importers.foundry.storeys import Storey, Storeys
from engine.files.importers.foundry.tiles import ScenePainter
from engine.files.importers.walls import WallOptions

_FREE, _PROXIMITY, _REVERSE_PROXIMITY = 0, 30, 40
_LIMITED = (2, 10)
_SECRET = 2
_STATES = {1: "open", 2: "locked"}
_KINDS = {(True, True): "wall", (True, False): "window", (False, True): "curtain"}
"""The kind of wall, by whether it stops movement and whether it stops sight."""
_PASSES_FROM_THE_RIGHT, _PASSES_FROM_THE_LEFT = 1, 2
"""As seen on the screen, from its first end to its second. Foundry names the side that is blocked."""


class _Standing(NamedTuple):
    """A wall as it is on one storey."""

    wall: Wall
    kind: str
    options: WallOptions
    starts_here: bool


def add_walls(
    scene: Scene,
    storeys: Storeys,
    builders: Mapping[Storey, ScenarioBuilder],
    painters: Mapping[Storey, ScenePainter],
) -> None:
    ground, standing = builders[storeys.ground], defaultdict[Storey, list[_Standing]](list)
    for wall in scene.walls:
        kind = "door" if wall.door else _KINDS.get((wall.move != _FREE, _stops(wall.sight)))
        if kind is None:
            ground.warn_count("walls", "walls that stop neither movement nor sight were dropped")
        elif spans := list(storeys.spans_of(wall)):
            _warn_of_changes(ground, wall)
            is_on_the_ground = any(storey is storeys.ground for storey, _, _ in spans)
            for storey, bottom, top in spans:
                starts_here = storey is (storeys.ground if is_on_the_ground else spans[0][0])
                standing[storey].append(_Standing(wall, kind, _options(wall, kind, bottom, top), starts_here))
        else:
            ground.warn_count("walls", "walls that stand on no level were dropped")
    for storey, walls in standing.items():
        builder, painter = builders[storey], painters[storey]
        # A door that does not stop movement is a shutter or a curtain, so it cuts no gap in other walls.
        for each in (each for each in walls if not _is_shutter(each.wall)):
            _add(builder, painter, each)
        builder.cut_openings(("door",))
        for each in (each for each in walls if _is_shutter(each.wall)):
            _add(builder, painter, each)


def _is_shutter(wall: Wall) -> bool:
    return bool(wall.door) and wall.move == _FREE


def _stops(sense: int) -> bool:
    return sense not in (_FREE, _PROXIMITY)


def _options(wall: Wall, kind: str, bottom: float | None, top: float | None) -> WallOptions:
    return WallOptions(
        bottom,
        top,
        one_way="both" if wall.dir in (_PASSES_FROM_THE_RIGHT, _PASSES_FROM_THE_LEFT) else None,
        terrain=wall.sight in _LIMITED and kind != "door",
        see_through=kind == "door" and wall.door != _SECRET and not _stops(wall.sight),
    )


def _warn_of_changes(builder: ScenarioBuilder, wall: Wall) -> None:
    is_secret = wall.door == _SECRET
    changes = {
        "walls that are seen through from close by are now seen through from anywhere": wall.sight
        == _PROXIMITY
        and not is_secret,
        "walls that are seen through from afar now stop sight": wall.sight == _REVERSE_PROXIMITY,
        "doors that let movement through now stop it": _is_shutter(wall),
        "doors that limit sight, or are secret and seen through, now stop sight": wall.door
        and (wall.sight in _LIMITED or (is_secret and not _stops(wall.sight))),
        "walls that treat light and sight differently now treat both as sight": wall.light is not None
        and _stops(wall.light) != _stops(wall.sight),
    }
    for cause, applies in changes.items():
        builder.warn_count("walls", cause, bool(applies))


def _add(builder: ScenarioBuilder, painter: ScenePainter, standing: _Standing) -> None:
    wall, kind, options, starts_here = standing
    x, y, to_x, to_y = wall.c
    ends = ((x, y), (to_x, to_y))[:: -1 if wall.dir == _PASSES_FROM_THE_RIGHT else 1]
    drawn = starts_here and painter.is_blank_along(*ends)
    builder.add_wall(ends, kind, _STATES.get(wall.ds, "closed"), wall.door == _SECRET, drawn, options)
