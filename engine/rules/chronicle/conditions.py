"""The conditions of chronicle, and gaining them."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state.summary import ConditionInfo
from engine.fight.state.token import Condition, Duration
from engine.rules.chronicle.status import Trooper
from engine.rules.common.actions.grappling import GRAPPLED
from engine.rules.common.simple_actions import put_and_call_out, put_and_log

CRITICAL_TABLE = ("bleeding", "hindered", "vulnerable", "staggered", "prone", "blinded")
PHYSICAL = (*CRITICAL_TABLE, "restrained", "pinned")
HARMFUL = (*PHYSICAL, "suppressed", "marked", "compromised", "unconscious")
_LASTING = ("bleeding", "prone")

CONDITIONS = tuple(
    ConditionInfo(*fields)
    for fields in (
        (
            "prone",
            "arrow-collapse-down",
            "Cannot move until it stands. Defense −2 against neighbours, +1 against others.",
        ),
        ("restrained", "link-variant", "Cannot move. Defense −2."),
        ("pinned", "pin", "Can do nothing but try to escape."),
        ("suppressed", "weather-hail", "Half speed."),
        ("marked", "target", "Its Move or Dash sets off Overwatch."),
        ("hidden", "eye-off", "Cannot be targeted."),
        ("revealed", "radar", "A sweep has found it, in sight or not."),
        ("compromised", "bug", "An interfacer holds one of its devices, and can exploit it."),
        ("bleeding", "water", "Takes a wound at the end of each turn, until it is healed."),
        ("hindered", "weight", "+1 DS on every test."),
        ("vulnerable", "shield-off", "Defense −1."),
        ("staggered", "rotate-right", "Half speed."),
        ("blinded", "eye-closed", "+4 DS on every test."),
        ("aiming", "crosshairs", "Its next called shot this turn takes half the penalty."),
        ("assisted", "handshake", "Has bonus dice for its next test of one skill."),
        ("braced", "anchor", "Has tried a pin, and cannot move this turn."),
        ("holding", "timer-sand", "Holds an action for a trigger."),
        ("aboard", "seat-passenger", "Rides in a vehicle."),
        ("stalled", "engine-off", "A vehicle whose occupants are all down. It takes no actions."),
        ("unconscious", "sleep", "Takes no actions until it is healed."),
        ("down", "heart-broken", "Takes no actions until it is healed. A further wound kills it."),
        ("dead", "skull", "Out of the fight."),
    )
)


def conditions_of(trooper: Trooper) -> tuple[str, ...]:
    held = ("restrained" if each.id == GRAPPLED else each.id for each in trooper.conditions)
    return (*dict.fromkeys(held), *["holding"] * bool(trooper.held), *["aboard"] * bool(trooper.seat))


def is_restrained(trooper: Trooper) -> bool:
    return trooper.has("restrained", "pinned", GRAPPLED)


def speed_of(trooper: Trooper) -> int:
    best = max(trooper.sheet.speed, int(trooper.sheet.fly_speed))
    return best >> (trooper.has("suppressed") + trooper.has("staggered"))


def with_slowing_condition(trooper: Trooper, condition: Condition) -> Trooper:
    """Add the condition. If it halves the token's speed, halve the move under way too."""
    after, pace = trooper.gaining(condition), trooper.pace
    if speed_of(after) == speed_of(trooper):
        return after
    return after.with_pace(left=max((pace.spent + pace.left) // 2 - pace.spent, 0))


def lose_held_action(context: Context, id: str, why: str) -> None:
    if context.token(id).held:
        put_and_log(context, replace(context.token(id), held=None), "loses the held action", why)


def one_round(context: Context) -> Duration:
    return Duration(context.active.id if context.active else None)


def inflict(context: Context, id: str, condition: str) -> None:
    """Give a token a condition from the critical table, with that condition's duration."""
    victim = context.token(id)
    if not victim.has("dead"):
        gained = Condition(condition, duration=None if condition in _LASTING else one_round(context))
        put_and_call_out(
            context, with_slowing_condition(victim, gained), f"is {condition}", condition.capitalize(), "bad"
        )
