"""Laying templates on the map, and taking them off."""

from dataclasses import replace
from typing import get_args

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import options
from engine.fight.gm.place_and_remove import level_options
from engine.fight.mechanics.movement.travel import ALTITUDE
from engine.fight.mechanics.templates import area_plan, lay_template, lift_template
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Effect
from engine.space.areas import Area, AreaShape
from engine.space.units import level_of

_LONGEST = 100_000


class PlaceTemplate(GmCommand):
    id, label, icon = "place-template", "Place a template", "circle-double"
    help = "Leave a burst, cone or line on the map, as a marker, smoke or fire."
    parameters = (
        Parameter("shape", "option", "Shape", options=options(get_args(AreaShape))),
        Parameter("from", "cell", "The cell that it starts at", optional=True),
        Parameter("corner", "point", "The corner of the grid that it starts at", optional=True),
        Parameter("length", "number", "Length in cells", bounds=(0, _LONGEST)),
        Parameter("direction", "direction", "Direction", optional=True),
        Parameter("angle", "number", "Angle", optional=True, bounds=(0, 360)),
        Parameter("width", "number", "Width in cells", optional=True, bounds=(0, _LONGEST)),
        Parameter("effect", "option", "Leave as", optional=True, options=options(get_args(Effect))),
        Parameter("rounds", "whole", "Rounds", optional=True, bounds=(0, 999), if_absent="no end"),
    )

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        level = Parameter(
            "level", "option", "The corner's level", optional=True, options=level_options(situation)
        )
        return *self.parameters, level, replace(ALTITUDE, if_absent="0")

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if ("from" in arguments) == ("corner" in arguments):
            raise Refusal('A template starts either "from" a cell or at a "corner"')
        if arguments["shape"] != "burst" and "direction" not in arguments:
            raise Refusal(f'A {arguments["shape"]} needs a "direction"')
        grid, start = situation.grid, arguments.get("from")
        origin = grid.centre(start) if start else grid.corner_near(arguments["corner"])
        aim = {key: arguments[key] for key in ("direction", "angle", "width") if key in arguments}
        level, altitude = level_of(start) if start else arguments["level"], arguments.get("altitude", 0.0)
        area = Area(arguments["shape"], origin, arguments["length"], **aim, level=level, altitude=altitude)
        plan = area_plan(situation, area)
        if not (plan.cells or altitude):
            raise Refusal("It would cover no cell")
        return plan

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        assert plan.area
        lay_template(context, plan.area, arguments.get("effect", "marker"), arguments.get("rounds", 0))


class RemoveTemplate(GmCommand):
    id, label, icon = "remove-template", "Remove", "eraser"
    help = "Take a template off the map."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        templates = tuple(Option(id, id) for id in situation.state.templates)
        return (Parameter("template", "option", "The template", options=templates),)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        lift_template(context, context.state.templates[arguments["template"]])
