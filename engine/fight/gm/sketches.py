"""Lines that the GM draws on the map. They stop nothing."""

from collections.abc import Sequence

import shapely

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import level_from, log_for_gm, options
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.state import Sketch
from engine.scenario.wording import counted
from engine.space.units import Point

COLOURS = ("white", "black", "red", "blue", "green")
_ERASER_RADIUS = 0.35
_LEVEL = Parameter("level", "text", "Level", optional=True)


class Draw(GmCommand):
    id, label, icon = "sketch", "Sketch", "draw"
    help = "Draw a line on the map. It stops nothing."
    parameters = (
        Parameter("points", "points", "The line"),
        Parameter("colour", "option", "Colour", optional=True, options=options(COLOURS)),
        Parameter("secret", "flag", "Only I see it", optional=True),
        _LEVEL,
    )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        level = level_from(context, arguments)
        sketch = Sketch(arguments["points"], arguments["colour"], arguments.get("secret", False), level)
        context.change(sketches=(*context.state.sketches, sketch))
        log_for_gm(context, "The GM sketches")


def _touches(sketch: Sketch, points: Sequence[Point]) -> bool:
    return shapely.LineString(sketch.points).dwithin(shapely.LineString(points), _ERASER_RADIUS)


class Erase(GmCommand):
    id, label, icon = "erase-sketch", "Erase", "eraser"
    help = "Rub out the sketches that a line touches, or else all."
    parameters = (Parameter("points", "points", "The line", optional=True), _LEVEL)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        before, points = context.state.sketches, arguments.get("points")
        levels = (
            [level_from(context, arguments)] if points or "level" in arguments else context.layout.level_ids
        )
        kept = tuple(
            each for each in before if each.level not in levels or (points and not _touches(each, points))
        )
        if kept == before:
            raise Refusal("There is no sketch to erase there")
        context.change(sketches=kept)
        log_for_gm(context, f"The GM erases {counted(len(before) - len(kept), 'line')}")
