"""What follows from a moment without anyone's choosing."""

from engine.fight import networking
from engine.fight.context import Context
from engine.fight.moments import (
    Acting,
    DoorOpened,
    Entered,
    Fell,
    Moment,
    Reacting,
    Resolved,
    Scorched,
    TurnEnding,
    TurnStarted,
)
from engine.rules.chronicle.devices import end_outages
from engine.rules.chronicle.harm import wound
from engine.rules.chronicle.holding import lose_held_action
from engine.rules.chronicle.slots import FREE, REFLEX
from engine.rules.chronicle.wrestling import offer_free_struggle
from engine.rules.common import grips, hiding, holding, riding


def follow_up(context: Context, moment: Moment) -> None:
    match moment:
        case TurnStarted(id):
            end_outages(context, id)
            grips.loosen_grips(context)
            offer_free_struggle(context, id)
        case TurnEnding(id) if context.token(id).has("bleeding"):
            wound(context, id, 1, "from bleeding")
        case Acting(id, action) if context.token(id).held:
            if any(each.id == action and each.slot not in ("", FREE.id) for each in context.rules.actions):
                lose_held_action(context, id, "it takes another action")
        case Reacting(id, reaction):
            if any(each.id == reaction and each.slot == REFLEX.id for each in context.rules.reactions):
                lose_held_action(context, id, "it takes a reflex")
        case Entered(id):
            if not moment.forced:
                grips.drag_along(context, moment)
            networking.drop_lost_links(context)
            hiding.uncover(context, context.token(id))
        case DoorOpened(id):
            hiding.uncover(context, context.token(id))
        case Fell(id, height) if height >= 2:
            wound(context, id, int(height // 2), f"from a fall of {context.rules.length(height)}")
        case Scorched(id):
            wound(context, id, 1, "from the fire")
        case Resolved():
            _settle(context)


def _settle(context: Context) -> None:
    riding.unseat_the_fallen(context, are_strapped_in=True)
    grips.loosen_grips(context)
    holding.end_holds_of_the_fallen(context)
    networking.drop_lost_links(context)
    for side in dict.fromkeys(token.side for token in context.tokens) if context.state.devices else ():
        networking.note_found(context, side, networking.found_devices(context, side))
