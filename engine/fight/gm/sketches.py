"""Lines that the GM draws on the map. They stop nothing."""

import shapely

from engine.fight.actions import Directive, Plan
from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.gm.base import note, options
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.fight.state import Sketch
from engine.scenario.wording import counted

COLOURS = ("white", "black", "red", "blue", "green")
_RUBBER = 0.35


class Draw(Directive):
    id, label, icon = "sketch", "Sketch", "draw"
    help = "Draw a line on the map. It stops nothing."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        return (
            Need("points", "points", "The line"),
            Need("colour", "option", "Colour", optional=True, options=options(COLOURS)),
            Need("secret", "flag", "Only I see it", optional=True),
        )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        sketch = Sketch(arguments["points"], arguments["colour"], arguments.get("secret", False))
        context.change(sketches=(*context.state.sketches, sketch))
        note(context, "The GM sketches")


class Erase(Directive):
    id, label, icon = "erase-sketch", "Erase", "eraser"
    help = "Rub out the sketches that a line touches, or else all."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        return (Need("points", "points", "The line", optional=True),)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        before, rubber = context.state.sketches, arguments.get("points")
        kept = tuple(
            each
            for each in before
            if rubber
            and not shapely.dwithin(shapely.LineString(each.points), shapely.LineString(rubber), _RUBBER)
        )
        if kept == before:
            raise Refusal("There is no sketch to erase there")
        context.change(sketches=kept)
        note(context, f"The GM erases {counted(len(before) - len(kept), 'line')}")
