"""What a game calls while it resolves an attack or deals damage, so that abilities can respond."""

from engine.fight.actions.context import Context
from engine.fight.state.events import AttackResolved, Cause, Damaged, Harming, Missing, UsingAbility


def is_rerolled(context: Context, cause: Cause) -> bool:
    """Call it once, when an attack has missed. If it returns True, roll again, and that roll stands."""
    return context.notify(Missing(cause)).is_rerolled


def is_interrupted(context: Context, id: str, name: str) -> bool:
    """Call it once an ability or a spell is paid for. If it returns True, nothing more comes of that."""
    return context.notify(UsingAbility(id, name)).is_cancelled or context.rules.is_down(context.token(id))


def report_attack(context: Context, cause: Cause, is_hit: bool, is_critical: bool = False) -> None:
    """Call it last, when the damage has been taken and the ammunition spent."""
    context.notify(AttackResolved(cause, is_hit, is_hit and is_critical))


def damage_to_take(context: Context, id: str, amount: int) -> int:
    """What the token's abilities leave of the damage that got past its armour. They may change the token."""
    return context.notify(Harming(id, amount)).amount if amount > 0 else amount


def report_damage(context: Context, id: str, amount: int) -> None:
    """Call it once the health is lost, unless the game announces `Damaged` itself."""
    if amount > 0:
        context.notify(Damaged(id, amount))
