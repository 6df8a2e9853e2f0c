"""Areas that the GM lays on the map: markers, smoke and fire."""

from dataclasses import replace
from typing import get_args

from engine.fight.actions import Aim, Directive, Plan
from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.log import Entry, Flash
from engine.fight.questions import Option, Refusal
from engine.fight.situation import Situation
from engine.fight.state import Duration, Effect, Template
from engine.scenario.wording import counted, sentence
from engine.space.areas import Area, AreaShape

_LONGEST = 100_000


def area_plan(situation: Situation, area: Area) -> Plan:
    """The cells and tokens that an area catches, with each token's cover against it."""
    cells, space = situation.space.cells_in(area), situation.space
    caught = [token for token in situation.tokens_on(cells) if not situation.rules.is_gone(token)]
    covers = [
        space.cover_against(area, situation.cells(token), situation.rules.is_low(token)) for token in caught
    ]
    return Plan(
        title=f"{sentence(area.shape)} {situation.rules.length(area.length)} · {counted(len(cells), 'cell')}",
        rows=tuple((token.name, cover.describe()) for token, cover in zip(caught, covers, strict=True)),
        aims=tuple(Aim(token.id, cover) for token, cover in zip(caught, covers, strict=True)),
        area=area,
        cells=cells,
    )


def lay_template(context: Context, area: Area, effect: Effect, rounds: int) -> None:
    """It lasts until the present turn has come round so many times; with 0 rounds, until it is removed."""
    plan, active = area_plan(context, area), context.active
    duration = Duration(active.id, turns=rounds) if rounds and active else None
    template = Template(context.new_id("template"), area, plan.cells, effect, duration)
    context.change(templates={**context.state.templates, template.id: template})
    lasting = f" for {counted(rounds, 'round')}" if duration else ""
    text = f"{sentence(effect)} covers {counted(len(plan.cells), 'cell')}{lasting}"
    details = (plan.title.partition(" · ")[0], *(f"{name}: {cover.lower()}" for name, cover in plan.rows))
    context.log(Entry(text, details, about=tuple(aim.target for aim in plan.aims), cues=(Flash(plan.cells),)))


def lift_template(context: Context, template: Template) -> None:
    context.change(templates={id: kept for id, kept in context.state.templates.items() if id != template.id})
    endings = {"marker": "A marker is removed", "smoke": "The smoke clears", "fire": "The fire goes out"}
    context.log(Entry(endings[template.effect]))


def run_down_templates(context: Context, turn_of: str) -> None:
    for template in context.state.templates.values():
        if template.duration and template.duration.token == turn_of:
            if shorter := template.duration.shortened():
                context.change(
                    templates={**context.state.templates, template.id: replace(template, duration=shorter)}
                )
            else:
                lift_template(context, template)


def _options(words: tuple[str, ...]) -> tuple[Option, ...]:
    return tuple(Option(word, sentence(word)) for word in words)


class PlaceTemplate(Directive):
    id, label, icon = "place-template", "Place a template", "circle-double"
    help = "Leave a burst, cone or line on the map, as a marker, smoke or fire."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        return (
            Need("shape", "option", "Shape", options=_options(get_args(AreaShape))),
            Need("from", "cell", "The cell that it starts at", optional=True),
            Need("corner", "point", "The corner of the grid that it starts at", optional=True),
            Need("length", "number", "Length in cells", bounds=(0, _LONGEST)),
            Need("direction", "direction", "Direction", optional=True),
            Need("angle", "number", "Angle", optional=True, bounds=(0, 360)),
            Need("width", "number", "Width in cells", optional=True, bounds=(0, _LONGEST)),
            Need("effect", "option", "Leave as", optional=True, options=_options(get_args(Effect))),
            Need("rounds", "whole", "Rounds", optional=True, bounds=(0, 999), if_absent="no end"),
        )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if ("from" in arguments) == ("corner" in arguments):
            raise Refusal('A template starts either "from" a cell or at a "corner"')
        if arguments["shape"] != "burst" and "direction" not in arguments:
            raise Refusal(f'A {arguments["shape"]} needs a "direction"')
        grid = situation.grid
        origin = (
            grid.centre(arguments["from"]) if "from" in arguments else grid.corner_near(arguments["corner"])
        )
        aim = {key: arguments[key] for key in ("direction", "angle", "width") if key in arguments}
        plan = area_plan(situation, Area(arguments["shape"], origin, arguments["length"], **aim))
        if not plan.cells:
            raise Refusal("It would cover no cell")
        return plan

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        assert plan.area
        lay_template(context, plan.area, arguments.get("effect", "marker"), arguments.get("rounds", 0))


class RemoveTemplate(Directive):
    id, label, icon = "remove-template", "Remove", "eraser"
    help = "Take a template off the map."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        options = tuple(Option(id, id) for id in situation.state.templates)
        return (Need("template", "option", "The template", options=options),)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        lift_template(context, context.state.templates[arguments["template"]])
