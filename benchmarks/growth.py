"""Routes, light and looking, at the usual size and at ten times it."""

import gc
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from statistics import median
from typing import Any

from benchmarks.results import Result
from engine.fight.actions.context import Context
from engine.fight.session.fight import Fight
from engine.fight.state.commands import Command
from engine.fight.state.questions import Answerer
from engine.fight.visibility.side_sight import lit_region
from engine.files.scenarios.loading import set_up
from engine.scenario.model import FORMAT, VERSION
from engine.space.grids import make_grid
from engine.space.layout import Layout
from engine.space.space import Geometry

_ROOM = 10
_PASSES = 7


def _seconds(call: Callable[..., object], *arguments: Any) -> float:
    gc.disable()
    start = time.process_time()
    call(*arguments)
    seconds = time.process_time() - start
    gc.enable()
    return seconds


def _ratio(name: str, limit: float, over: list[float], under: list[float]) -> Result:
    basis = f"{median(over) * 1000:.2f} ms / {median(under) * 1000:.2f} ms"
    return Result(name, median(over) / median(under), limit, basis)


def _routes() -> Iterator[Result]:
    """Each is the first on its map."""
    for name, grid, slope in (
        ("along a row", make_grid("square", 400, 400), 0.0),
        ("aslant", make_grid("square", 400, 400, "alternating"), 0.4),
        ("on hexes", make_grid("hex-pointy", 400, 400), 0.4),
    ):
        times = defaultdict(list)
        for _, length in product(range(_PASSES), (30, 300)):
            space, goal = Geometry(Layout(grid)).space(), (50 + length, 200 + round(slope * length))
            times[length].append(_seconds(space.route, (50, 200), (goal,)))
        yield _ratio(f"A route {name}, 300 cells / 30", 12, times[300], times[30])


def _lamplit_rooms(across: int, down: int) -> Fight:
    """Three lights to a room. In the first are a foe, and a hero with a lantern beside a door."""
    width, height = across * _ROOM, down * _ROOM
    lines = [[(x, 0), (x, height)] for x in range(2 * _ROOM, width, _ROOM)]
    lines += [[(0, y), (width, y)] for y in range(_ROOM, height, _ROOM)]
    lines += [[(_ROOM, 0), (_ROOM, 4)], [(_ROOM, 5), (_ROOM, height)]]
    door = {"kind": "door", "id": "door", "points": [(_ROOM, 4), (_ROOM, 5)]}
    rooms = product(range(0, width, _ROOM), range(0, height, _ROOM), (2.5, 5.5, 7.5))
    hero = {"id": "hero", "side": "players", "cell": (1, 1), "light": {"bright": 2}}
    setup = set_up(
        {
            "format": FORMAT,
            "version": VERSION,
            "dark": True,
            "begins": "exploration",
            "grid": {"shape": "square", "columns": width, "rows": height},
            "walls": [door, *({"kind": "wall", "points": each} for each in lines)],
            "lights": [{"point": (x + along, y + along), "bright": 2} for x, y, along in rooms],
            "tokens": [hero, {"id": "foe", "side": "foes", "cell": (8, 1)}],
        }
    )
    return Fight(setup.loaded, setup.state)


def _lights() -> Iterator[Result]:
    fights = {300: _lamplit_rooms(10, 10), 3000: _lamplit_rooms(40, 25)}
    times = defaultdict(list)
    for number, (count, fight) in product(range(_PASSES), fights.items()):
        commands = {
            "step": Command("move", "hero", {"to": (1, 2 + number)}),
            "door": Command("set-door", None, {"door": "door", "state": ("open", "closed")[number % 2]}),
            "flag": Command("set-flag", None, {"flag": str(number)}),
        }
        for name, command in commands.items():
            times[name, count].append(_seconds(fight.perform, command))
        times["look", count].append(_seconds(Context(fight.loaded, fight.record.state, Answerer()).look))
    for name, label in (("step", "A step"), ("door", "A door"), ("flag", "A command that changes no light")):
        yield _ratio(f"{label}, 3,000 lights / 300", 1.5, times[name, 3000], times[name, 300])
    for count in fights:
        label = f"A look when nothing has changed / a step, {count:,} lights"
        yield _ratio(label, 0.05, times["look", count], times["step", count])
    for count, fight in fights.items():
        first = _seconds(lit_region, fight.situation)
        fight.perform(Command("move", "hero", {"to": (1, 1)}))
        label = f"The whole lit region after a lantern's step / at first, {count:,} lights"
        yield _ratio(label, 0.25, [_seconds(lit_region, fight.situation)], [first])


def measure_growth() -> Iterator[Result]:
    yield from _routes()
    yield from _lights()
