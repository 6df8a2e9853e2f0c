"""A snowball fight: a small rule set for Enfilade, in a package of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from pydantic import Field

from engine.rules import api

_D6 = api.parse_formula("1d6")
_NEEDED = {"none": 3, "half": 5, "three-quarters": 6}


@api.saved("snowballs.ability")
class Ability(api.Ability):
    pass


@api.saved("snowballs.sheet")
class Sheet(api.Model):
    warmth: int = Field(3, ge=1)
    speed: int = Field(4, ge=0)
    abilities: tuple[Ability, ...] = ()


@api.saved("snowballs.status")
@dataclass(frozen=True)
class Status:
    warmth: int


Child = api.Token[Sheet, Status]


class Run(api.Travel):
    id, label, icon, slot = "move", "Run", "run", "move"
    help = "Run up to your speed."
    is_plain = has_band = True

    def allowance(self, situation: api.Situation, actor: Child) -> float:
        return actor.sheet.speed - actor.pace.spent


@dataclass(frozen=True, kw_only=True)
class ThrowPlan(api.Plan):
    test: api.FormulaTest
    needed: int
    at_face: bool


class Throw(api.Action[ThrowPlan]):
    id, label, icon, slot, intent = "throw", "Throw", "snowflake", "throw", "attack"
    help = "Hit on a d6 of 3 or more. Cover makes it harder, and so does aiming at the face."

    def needs(self, situation: api.Situation, actor: Child) -> tuple[api.Parameter, ...]:
        return api.TARGET, api.Parameter("face", "flag", "At the face", optional=True)

    def plan(self, situation: api.Situation, actor: Child, arguments: api.Arguments) -> ThrowPlan:
        target, at_face = situation.token(arguments["targets"][0]), arguments.get("face", False)
        cover = situation.cover(actor, target)
        if not cover.sees:
            raise api.Refusal(f"{target.name} is out of sight")
        cause = api.Cause(actor.id, target.id, "snowball")
        actor, target = (api.in_attack(situation, each, cause) for each in (actor, target))
        penalty = (api.Modifier("Dazzled", -1),) if actor.has("dazzled") else ()
        test = api.FormulaTest.of(actor, "a throw", _D6, "attack", against=target, modifiers=penalty)
        needed = _NEEDED[cover.level] + at_face
        return ThrowPlan(
            title=f"Throw at {target.name}",
            rows=(*test.rows, ("Needs", str(needed))),
            chance=test.chance_of(needed),
            aims=(api.Aim(target.id, cover),),
            cause=cause,
            test=test,
            needed=needed,
            at_face=at_face,
        )

    def perform(self, context: api.Context, actor: Child, plan: ThrowPlan) -> None:
        id = plan.aims[0].target
        assert plan.cause
        context.announce(api.Attacking(actor.id, id))
        is_hit = self._roll(context, actor, plan)
        if not is_hit and api.is_rerolled(context, plan.cause):
            is_hit = self._roll(context, actor, plan)
        if is_hit:
            extra = sum(each.value for each in api.roll_extra_damage(context, actor.id))
            context.rules.hurt(context, id, max(1 + extra, 0))
            if plan.at_face and not context.rules.is_down(context.token(id)):
                _dazzle(context, context.token(id))
        api.report_attack(context, plan.cause, is_hit)

    def _roll(self, context: api.Context, actor: Child, plan: ThrowPlan) -> bool:
        target, result = context.token(plan.aims[0].target), context.attempt(plan.test)
        is_hit = result.total >= plan.needed
        outcome: api.Result = "hit" if is_hit else "miss"
        text = api.say("{} hits {}" if is_hit else "{} misses {}", actor, target)
        details = plan.test.explain(result)
        context.log(api.Entry(text, details, result.dice, (actor.id, target.id), outcome=outcome))
        return is_hit


class UseAbility(api.UseAbility):
    slot = "throw"


def _dazzle(context: api.Context, child: Child) -> None:
    wipe = api.Option("wipe", "Wipe it off", "Lose 1 more warmth", merit=-1)
    if context.choose(api.Choice(child.id, api.say("{} has a face full of snow.", child), (wipe,))):
        context.rules.hurt(context, child.id, 1)
    else:
        context.put(child.gaining(api.Condition("dazzled", duration=api.Duration(child.id, "end"))))
        context.log(api.Entry(api.say("{} is dazzled", child), about=(child.id,)))


class Snowballs(api.RuleSet):
    id, name, sheet_model = "snowballs", "Snowballs", Sheet
    slots = (api.Slot("move", "Move"), api.Slot("throw", "Throw", {"throw": 1}))
    actions = (
        Run(),
        Throw(),
        api.OpenDoor("move"),
        api.CloseDoor("move"),
        api.Interact("move"),
        UseAbility(),
        api.EndTurn(),
    )
    conditions = (api.ConditionInfo("dazzled", "eye-off", "−1 to throw, until its next turn ends."),)
    choices: ClassVar = {"wipe": "When hit in the face, lose 1 more warmth in place of being dazzled."}

    def muster(self, token: Child) -> Child:
        return api.with_passive_abilities(self, replace(token, status=Status(token.sheet.warmth)))

    def full_budget(self, token: Child) -> api.Budget:
        return {"throw": 1}

    def roll_initiative(self, context: api.Context, token: Child) -> float:
        return context.roll(token.id, "initiative", (6,))[0]

    def hurt(self, context: api.Context, id: str, amount: int, kind: str | None = None) -> None:
        amount = api.damage_to_take(context, id, amount)
        child: Child = context.token(id)
        context.put(child.with_status(warmth=min(max(child.status.warmth - amount, 0), child.sheet.warmth)))
        context.log(
            api.Entry(api.say("{} gets {}", child, "colder" if amount > 0 else "warmer"), about=(id,))
        )
        api.report_damage(context, id, amount)

    def mend(self, context: api.Context, id: str, amount: int, kind: str | None = None) -> None:
        self.hurt(context, id, -amount)

    def is_down(self, token: Child) -> bool:
        return token.status.warmth == 0

    def running_values(self, token: Child) -> Mapping[str, Any]:
        return {"warmth": token.status.warmth}

    def health(self, token: Child) -> api.Gauge:
        return api.Gauge("Warmth", token.status.warmth / token.sheet.warmth, str(token.status.warmth))

    def summary(self, token: Child) -> api.Summary:
        return api.Summary((self.health(token),), (("Speed", str(token.sheet.speed)),))
