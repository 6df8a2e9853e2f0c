"""Spending Stamina, the Regain AP action, and fatigue."""

from engine.fight.actions.context import Context
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.words import if_own, say
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.rules.uesrpg.action_costs import ap_of, with_ap
from engine.rules.uesrpg.damage import kill, knock_out
from engine.rules.uesrpg.status import Fighter, fatigue_of

_FAINTS_AT = 4
_DIES_AT = 5


def stamina_parameter(label: str, most: int) -> Parameter:
    return Parameter("stamina", "whole", label, optional=True, bounds=(0, most), if_absent="none")


def stamina_obstacle(fighter: Fighter) -> str | None:
    return f"{fighter.name} has already spent Stamina this turn" if fighter.status.has_exerted else None


def stamina_offered(fighter: Fighter, arguments: Arguments) -> int:
    points: int = arguments.get("stamina", 0)
    if points and (reason := stamina_obstacle(fighter)):
        raise Refusal(reason)
    return points


def spend_stamina(context: Context, fighter: Fighter, points: int) -> None:
    if points:
        lose_stamina(context, fighter.with_status(has_exerted=True), points, "spends")


def lose_stamina(context: Context, fighter: Fighter, points: int, verb: str = "loses") -> None:
    fighter = fighter.with_status(stamina=fighter.status.stamina - points)
    fatigue = fatigue_of(fighter)
    level = f"fatigue level {fatigue}"
    put_and_log(
        context,
        fighter,
        say("{} {}Stamina", verb, if_own(fighter, f"{points} ", "")),
        level if fatigue else f"{fighter.status.stamina} left",
    )
    if fatigue >= _DIES_AT:
        kill(context, fighter, level)
    else:
        faint_if_exhausted(context, fighter)


def would_faint(fighter: Fighter, points: int) -> bool:
    return bool(points - fighter.status.stamina >= _FAINTS_AT)


def faint_if_exhausted(context: Context, fighter: Fighter) -> None:
    if fatigue_of(fighter) >= _FAINTS_AT:
        knock_out(context, fighter, f"fatigue level {fatigue_of(fighter)}")


class RegainAP(SimpleAction):
    id, label, icon, slot, intent = "regain-ap", "Regain AP", "lightning-bolt", "free", "prepare"
    help = "Spend 1 Stamina to regain an Action Point, on anyone's turn."
    at_any_time = True

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return f"{actor.name} has spent no AP" if ap_of(actor) >= actor.sheet.ap else stamina_obstacle(actor)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(context, with_ap(actor, ap_of(actor) + 1), "regains 1 AP")
        spend_stamina(context, context.token(actor.id), 1)
