"""The conditions of d20, and applying one to a token."""

from engine.fight.actions.context import Context
from engine.fight.state.log import Callout, Entry
from engine.fight.state.summary import ConditionInfo
from engine.fight.state.token import Condition, Duration
from engine.fight.state.words import say

GENERIC_POISON_DC = 12
POISON_ROUNDS = 10
FROM_POISON = "poison"
"""The source of a condition that ends when Poisoned does."""

CONDITIONS = tuple(
    ConditionInfo(id, icon, help)
    for id, icon, help in (
        (
            "prone",
            "arrow-collapse-down",
            "Crawls at double cost, attacks with Disadvantage, and is easier to strike but harder to shoot.",
        ),
        ("kneeling", "human-handsdown", "Low walls give it three-quarters cover. Must rise to move."),
        ("grappled", "hand-back-right", "Cannot move until it escapes or is let go."),
        ("restrained", "link-variant", "Cannot move until it escapes."),
        (
            "poisoned",
            "bottle-tonic-skull",
            "Disadvantage on attacks and checks. Saves at the end of each turn.",
        ),
        ("burning", "fire", "Takes 1d4 fire at the start of each turn, until it is put out."),
        ("off-balance", "rotate-right", "The next attack against it has Advantage."),
        ("defensive-posture", "shield-account", "+4 to Armour Class and Agility saves, until it attacks."),
        ("shielded", "shield", "+2 to Armour Class."),
        ("readied", "timer-sand", "Holds an action, and its Reaction, for a trigger."),
        ("mounted", "horse-human", "Rides another token."),
        ("hidden", "eye-off", "Its enemies do not see it."),
        ("jammed", "wrench", "Its gun cannot shoot until it is fixed."),
        ("stuck", "wrench", "Cannot move, or use the weapon, until it wrenches free or lets go."),
        ("unconscious", "sleep", "Takes no actions. At 0 hit points, rolls death saves."),
        ("stable", "medical-bag", "At 0 hit points, but rolls no death saves."),
        ("dead", "skull", "Out of the fight."),
    )
)


def apply_condition(context: Context, id: str, condition: str, dc: int = 0, by_poison: bool = False) -> None:
    """`dc` is the DC of the roll that ends the condition, if there is such a roll."""
    victim = context.token(id)
    is_timed = condition == "poisoned" or (by_poison and condition != "prone")
    if victim.has("dead") or (victim.has(condition) and condition != "poisoned"):
        return
    duration = Duration(id, "end", POISON_ROUNDS) if is_timed else None
    afflicted = victim.gaining(Condition(condition, FROM_POISON if is_timed else None, duration, dc))
    context.put(
        afflicted.losing("kneeling").gaining("prone") if condition in ("prone", "unconscious") else afflicted
    )
    cue = Callout(id, condition.capitalize(), "bad")
    context.log(Entry(say("{} is {}", victim, condition), about=(id,), tone="bad", cues=(cue,)))
