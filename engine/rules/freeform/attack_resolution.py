"""Rolling an attack, asking the table for its verdict, and dealing the damage."""

from engine.rules import api
from engine.rules.common.attacks import declare_planned
from engine.rules.common.checks import roll_extra_damage
from engine.rules.freeform.attack_plan import AttackPlan, plan_attack

VERDICTS = {
    "hit": "The attack deals its damage. A script that lists no verdict gets this one.",
    "miss": "It does nothing.",
    "critical": "It rolls all its damage dice twice.",
    "double": "It deals twice its damage.",
    "half": "It deals half its damage.",
}
_LABELS = {"critical": "Critical: dice twice", "double": "Double damage", "half": "Half damage"}


def resolve_attack(context: api.Context, planned: AttackPlan) -> None:
    cause, target = planned.cause, planned.aims[0].target
    assert cause
    plan = declare_planned(
        context, cause, planned, lambda now: plan_attack(context, now, context.token(target), planned.weapon)
    )
    if plan is None:
        return
    with context.caused_by(cause):
        verdict = _roll(context, plan)
        if verdict == "miss" and api.is_rerolled(context, cause):
            verdict = _roll(context, plan)
        if verdict != "miss":
            _deal_damage(context, plan, verdict)
        api.report_attack(context, cause, verdict != "miss", verdict == "critical")


def _roll(context: api.Context, plan: AttackPlan) -> str:
    """Returns the table's verdict."""
    attacker, target = context.token(plan.test.roller), context.token(plan.aims[0].target)
    context.note(api.Noticed(attacker.id, {"weapons": (plan.weapon,)}))
    result, about = context.attempt(plan.test), (attacker.id, target.id)
    own_total = result.total - sum(each.value for each in plan.test.modifiers if each.owner)
    score = api.if_known(attacker, api.if_known(target, f": {result.total}", f": {own_total}"))
    # The target's side judges the roll, and so hears its total.
    text = api.say(
        "{} attacks {}{}", attacker, target, api.if_own(target, f": {result.total}", api.openly(score, ""))
    )
    context.log(api.Entry(text, plan.test.explain(result), result.dice, about))
    verdict = _ask_verdict(context, plan, result)
    is_hit, is_critical = verdict != "miss", verdict == "critical"
    cues: tuple[api.Cue, ...] = (api.Strike(*about, is_hit), *[api.Callout(target.id, "Miss")] * (not is_hit))
    text = api.say("{} {} {}", attacker, "hits" if is_hit else "misses", target)
    details = (api.openly(_LABELS[verdict].lower()),) if verdict in _LABELS else ()
    outcome: api.Result = "critical" if is_critical else "hit" if is_hit else "miss"
    context.log(api.Entry(text, details, about=about, cues=cues, outcome=outcome))
    return verdict


def _deal_damage(context: api.Context, plan: AttackPlan, verdict: str) -> None:
    attacker, dice, is_critical = context.token(plan.test.roller), plan.weapon.damage, verdict == "critical"
    damage = api.roll_and_log(context, attacker, "damage", dice.doubled() if is_critical else dice)
    extras = roll_extra_damage(context, attacker.id, is_critical)
    damage = max(damage + sum(each.value for each in extras), 0)
    dealt = {"double": damage * 2, "half": damage // 2}.get(verdict, damage)
    context.rules.hurt(context, plan.aims[0].target, dealt)


def _ask_verdict(context: api.Context, plan: AttackPlan, result: api.RollResult) -> str:
    attacker, target = context.token(plan.test.roller), context.token(plan.aims[0].target)
    faces = ", ".join(str(die.face) for die in result.dice if die.style == "plain")
    rolled, against = api.if_known(attacker, f" (rolled {faces})" * bool(faces), ""), ""
    if (defence := target.sheet.defence) is not None:
        against = f", {'short of' if result.total < defence else 'which meets'} Defence {defence}"
    prompt = api.say(
        "{} has {}{}{}. {}.", attacker, result.total, rolled, against, plan.aims[0].cover.describe()
    )
    implied = "miss" if defence is not None and result.total < defence else "hit"
    options = tuple(
        api.Option(id, _LABELS.get(id, id.title()), merit=float(id == implied)) for id in VERDICTS
    )
    return str(context.choose(api.Choice(target.id, prompt, options, optional=False, about=attacker.id)))
