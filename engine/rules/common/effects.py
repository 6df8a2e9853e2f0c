"""An ability's effect: modifiers, damage and healing, for one token or over an area."""

import cmath
import math
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from engine.fight.actions.action import Aim, Plan
from engine.fight.actions.context import Context
from engine.fight.dice.formulas import Formula
from engine.fight.mechanics.conditions import describe_effects, is_in_audience, log_condition
from engine.fight.mechanics.templates import area_on, area_plan
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.rulings import EDGES, Aspect, Boost
from engine.fight.state.situation import Situation
from engine.fight.state.token import Audience, Aura, Condition, Duration, Token
from engine.rules.common.dice_fields import FormulaField
from engine.rules.common.targets import check_range
from engine.saved import saved
from engine.scenario.fields import Count, Keyword, Length, Model, Name
from engine.scenario.wording import sentence
from engine.space.areas import AreaShape
from engine.space.grids import Grid
from engine.space.units import Footprint, Point


@saved("modifier_spec")
class ModifierSpec(Model):
    to: Keyword[Aspect] = "rolls"
    bonus: FormulaField = Formula()
    edge: Keyword[Literal["none", "advantage", "disadvantage"]] = "none"

    def boost(self, name: str) -> Boost:
        return Boost(sentence(name), self.to, self.bonus, EDGES[self.edge])

    @model_validator(mode="after")
    def _is_a_boost(self) -> Self:
        try:
            self.boost("")
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None
        return self


@saved("area_spec")
class AreaSpec(Model):
    shape: Keyword[AreaShape] = "burst"
    size: Length = 1
    angle: Annotated[Length, Field(le=360)] = 60


class Effect(Model):
    """Lengths are in the game's unit."""

    name: Name = "ability"
    modifiers: tuple[ModifierSpec, ...] = ()
    damage: FormulaField | None = None
    heals: FormulaField | None = None
    damage_per_turn: FormulaField | None = None
    range: Length = 0
    area: AreaSpec | None = None
    affects: Keyword[Audience] = "all"
    rounds: Annotated[Count, Field(le=999)] = 1
    passive: bool = False

    def condition(self, units_per_cell: float) -> Condition:
        """The condition that the effect gives. A passive effect's area becomes an aura."""
        aura = Aura(self.area.size / units_per_cell, self.affects) if self.passive and self.area else None
        boosts = tuple(each.boost(self.name) for each in self.modifiers)
        damage = self.damage_per_turn or Formula()
        damage_type = self.damage_type() if self.is_attack else None
        return Condition(self.name.lower(), boosts=boosts, damage=damage, aura=aura, damage_type=damage_type)

    def damage_type(self) -> str | None:
        """The game's word for an attack's damage per turn. With None, armour does not lessen the damage."""
        return None

    @property
    def gives_condition(self) -> bool:
        return bool(self.modifiers or self.damage_per_turn)

    @property
    def affects_tokens(self) -> bool:
        return bool(self.gives_condition or self.damage or self.heals)

    @property
    def spares_its_user(self) -> bool:
        """An area that starts at its user does not damage the user."""
        return bool(self.damage) and not self.range

    @property
    def is_attack(self) -> bool:
        """Whether the effect can damage anyone but its user."""
        return bool((self.damage or self.damage_per_turn) and (self.range or self.area))

    @property
    def target_parameters(self) -> tuple[Parameter, ...]:
        if self.area and self.area.shape != "burst":
            return (Parameter("direction", "direction", "Which way"),)
        return () if not self.range else (Parameter("to", "cell", "Its centre"),) if self.area else (TARGET,)


def plan_effect(situation: Situation, actor: Token, effect: Effect, arguments: Arguments) -> Plan:
    affects_tokens = effect.affects_tokens
    if not (affects_tokens or effect.target_parameters):
        return Plan(title=effect.name)
    per_cell = situation.rules.units_per_cell
    target = situation.token(arguments.get("targets", (actor.id,))[0])
    own = situation.cells(actor)
    aimed_at = situation.aimed_at(actor, arguments["to"]) if "to" in arguments else situation.cells(target)
    options = situation.cover_options(aimed_at, None if "to" in arguments else target)
    cover = situation.space.cover(own, aimed_at, options)
    check_range(situation, actor, situation.gap_with_height(own, aimed_at), effect.range / per_cell, "That")
    if not cover.sees:
        actor.ruling.refuse_unless_waived(f"A {cover.cause} is in the way")
    plan = Plan(title=effect.name, aims=(Aim(target.id, cover),) * affects_tokens)
    if spec := effect.area:
        start, direction = aimed_at if "to" in arguments else own, arguments.get("direction", 0)
        origin, margin = _origin_of(situation.grid, start, None if spec.shape == "burst" else direction)
        length = spec.size / per_cell + margin
        area = area_on(situation, spec.shape, start, length, origin, direction=direction, angle=spec.angle)
        caught = area_plan(situation, area)
        victims = (
            aim
            for aim in caught.aims
            if is_in_audience(situation, effect.affects, situation.token(aim.target), actor)
        )
        aims = tuple(aim for aim in victims if aim.target != actor.id or not effect.spares_its_user)
        plan = replace(caught, title=effect.name, aims=aims)
    condition = _timed_condition(situation, actor, effect)
    gives = describe_effects(situation, condition) if effect.gives_condition else ()
    rows = (
        ("Damage", str(effect.damage or "")),
        ("Heals", str(effect.heals or "")),
        ("Gives", ", ".join(gives)),
        ("To", ", ".join(situation.token(aim.target).name for aim in plan.aims)),
    )
    return replace(plan, rows=tuple(row for row in rows if row[1]))


def _origin_of(grid: Grid, cells: Footprint, direction: float | None) -> tuple[Point, float]:
    """Where an area starts, and how much longer it is for that, so that it reaches out from a body's edge.

    A burst starts at the body's middle. A cone or a line starts at its foremost cell.
    """
    centres = [complex(*grid.centre(cell)) for cell in cells]
    middle = sum(centres) / len(centres)
    if direction is None:
        origin = middle.real, middle.imag
        return origin, max(max(abs((each - middle).real), abs((each - middle).imag)) for each in centres)
    turned = {each: (each - middle) / cmath.rect(1, math.radians(direction)) for each in centres}
    foremost = max(centres, key=lambda each: turned[each].real - abs(turned[each].imag) / 2)
    return (foremost.real, foremost.imag), 0


def give_condition(context: Context, actor: Token, effect: Effect, target: str) -> None:
    """Give the target the effect's modifiers and damage per turn, if the effect has any."""
    if effect.gives_condition and not context.rules.is_gone(context.token(target)):
        context.put(context.token(target).gaining(given := _timed_condition(context, actor, effect)))
        log_condition(context, context.token(target), given)


def _timed_condition(situation: Situation, actor: Token, effect: Effect) -> Condition:
    duration = Duration(actor.id, turns=effect.rounds) if effect.rounds else None
    return replace(effect.condition(situation.rules.units_per_cell), duration=duration)
