"""What follows from a moment without anyone's choosing."""

from engine.fight.context import Context
from engine.fight.moments import (
    Acting,
    DoorOpened,
    Entered,
    Fell,
    Moment,
    Resolved,
    RoundStarted,
    Scorched,
    TurnEnding,
    TurnStarted,
)
from engine.rules.common import grips, hiding
from engine.rules.common.speech import Speak
from engine.rules.uesrpg import delaying, harm
from engine.rules.uesrpg.conditions import is_dying
from engine.rules.uesrpg.economy import with_ap


def follow_up(context: Context, moment: Moment) -> None:
    match moment:
        case RoundStarted():
            for token in context.combatants:
                refilled = with_ap(delaying.keeping_delayed_ap(token), token.sheet.ap)
                context.put(refilled.with_status(attacks_made=0))
        case TurnStarted(id):
            _lower(context, "has_exerted")
            context.put(context.token(id).with_status(has_acted=False))
            delaying.forfeit_delayed_ap(context, context.token(id))
        case Acting(id, action) if action != Speak.id:
            context.put(context.token(id).with_status(has_acted=True))
        case TurnEnding(id):
            context.put(delaying.with_own_rounds_ap(context.token(id)).with_status(dashed=0.0))
            if is_dying(context.token(id)):
                harm.cling_to_life(context, context.token(id))
        case Entered(id) | DoorOpened(id):
            hiding.uncover(context, context.token(id))
        case Fell(id, height):
            harm.fall(context, context.token(id), height)
        case Scorched(id):
            harm.suffer(context, id, harm.roll_harm(context, id, context.rules.settings.fire_damage))
        case Resolved():
            _lower(context, "has_seized_opening")
            grips.loosen_grips(context)


def _lower(context: Context, flag: str) -> None:
    for token in context.tokens:
        if getattr(token.status, flag):
            context.put(token.with_status(**{flag: False}))
