"""Areas that are left on the map: markers, smoke and fire."""

from engine.fight.actions.action import Aim, Plan
from engine.fight.actions.context import Context
from engine.fight.state.events import SmokeCleared
from engine.fight.state.log import Entry, Flash
from engine.fight.state.situation import Situation
from engine.fight.state.state import Effect, Template
from engine.fight.state.token import Duration, Token
from engine.fight.state.words import gm_only, say
from engine.scenario.wording import counted, sentence
from engine.space.areas import Area, AreaShape
from engine.space.units import Cell, Footprint, Point, altitude_of, level_of


def area_on(
    situation: Situation,
    shape: AreaShape,
    cells: Footprint,
    length: float,
    origin: Point | None = None,
    **aim: float,
) -> Area:
    """An area that starts on the level and at the height of some cells. Every rule makes its areas with this.

    `origin` is the first cell's centre by default. `aim` is any of `direction`, `angle` and `width`.
    """
    layout, level = situation.layout, level_of(cells[0])
    origin = origin or situation.grid.centre(cells[0])
    altitude = max(layout.base(cells) - layout.surface_at(origin, level), 0.0) if altitude_of(cells) else 0.0
    direction, angle, width = (aim.get(key, getattr(Area, key)) for key in ("direction", "angle", "width"))
    return Area(shape, origin, length, direction, angle, width, level, altitude)


def tokens_in(situation: Situation, area: Area, cells: tuple[Cell, ...]) -> list[Token]:
    """Those that an area catches, given its cells. Fliers and tall tokens are tested at their own heights."""
    standing = {token.id for token in situation.tokens_on(cells)}
    is_level = situation.layout.is_flat and not area.altitude

    def is_caught(token: Token) -> bool:
        if token.altitude or not (token.size == 1 or is_level or token.id in standing):
            return situation.space.catches(area, situation.cells(token))
        return token.id in standing

    return list(filter(is_caught, situation.tokens))


def area_plan(situation: Situation, area: Area) -> Plan:
    """The cells and tokens that an area catches, with each token's cover against it."""
    cells, space = situation.space.cells_in(area), situation.space
    caught = [token for token in tokens_in(situation, area, cells) if not situation.rules.is_gone(token)]
    covers = [
        space.cover_against(area, own, situation.cover_options(own, token))
        for token, own in zip(caught, map(situation.cells, caught), strict=True)
    ]
    return Plan(
        title=f"{sentence(area.shape)} {situation.rules.length(area.length)} · {counted(len(cells), 'cell')}",
        rows=tuple((token.name, cover.describe()) for token, cover in zip(caught, covers, strict=True)),
        aims=tuple(Aim(token.id, cover) for token, cover in zip(caught, covers, strict=True)),
        area=area,
        cells=cells,
    )


def lay_template(context: Context, area: Area, effect: Effect, rounds: int) -> None:
    """Leave an area on the map for so many rounds. With 0 rounds it stays until it is removed."""
    plan, active = area_plan(context, area), context.active
    duration = Duration(active.id if active else None, turns=rounds) if rounds else None
    template = Template(context.new_id("template"), area, plan.cells, effect, duration)
    context.change(templates={**context.state.templates, template.id: template})
    lasting = f" for {counted(rounds, 'round')}" if duration else ""
    text = say(
        "{} covers {}{}", sentence(effect), gm_only(counted(len(plan.cells), "cell"), "an area"), lasting
    )
    details = (plan.title.partition(" · ")[0], *(f"{name}: {cover.lower()}" for name, cover in plan.rows))
    caught, flash = tuple(aim.target for aim in plan.aims), Flash(plan.cells)
    context.log(Entry(text, tuple(map(gm_only, details)), about=caught, cues=(flash,), targets=caught))


def lift_template(context: Context, template: Template) -> None:
    context.change(templates={id: kept for id, kept in context.state.templates.items() if id != template.id})
    endings = {"marker": "A marker is removed", "smoke": "The smoke clears", "fire": "The fire goes out"}
    context.log(Entry(endings[template.effect]))
    if template.effect == "smoke":
        context.announce(SmokeCleared())
