"""What the rules do by themselves when an event happens."""

from engine.fight.actions.context import Context
from engine.fight.state import events
from engine.fight.state.words import say
from engine.rules.common.actions import grappling, hiding
from engine.rules.common.actions.speech import Speak
from engine.rules.common.conditions import end_undone_conditions
from engine.rules.uesrpg.action_costs import with_ap
from engine.rules.uesrpg.actions import hold
from engine.rules.uesrpg.advantages import limit_overwhelm
from engine.rules.uesrpg.conditions import disabling_condition, is_dying, status_conditions
from engine.rules.uesrpg.damage import fall, roll_damage, roll_to_survive, take_damage
from engine.rules.uesrpg.reactions import note_step
from engine.rules.uesrpg.status import sound_arms


def handle_event(context: Context, event: events.Event) -> None:
    match event:
        case events.RoundStarted():
            for token in context.tokens:
                refilled = with_ap(hold.with_delayed_ap_saved(token), token.sheet.ap - token.status.ap_owed)
                context.put(refilled.with_status(attacks_made=0, ap_owed=0))
        case events.TurnStarted(id):
            _reset(context, "has_exerted", False)
            context.put(context.rules.as_turn_starts(context.token(id)))
            hold.forfeit_delayed_turn(context, context.token(id))
            limit_overwhelm(context, id)
        case events.Acting(id, action) if action != Speak.id:
            context.put(context.token(id).with_status(has_acted=True))
        case events.TurnEnding(id):
            context.put(hold.with_round_ap_restored(context.token(id)).with_status(dashed=0.0))
            if is_dying(context.token(id)):
                roll_to_survive(context, context.token(id))
        case events.Entered(forced=False):
            note_step(context, event)
        case events.Fell(id, height):
            fall(context, context.token(id), height)
        case events.EnteredFire(id):
            take_damage(context, id, roll_damage(context, id, context.rules.settings.fire_damage.formula))
        case events.CommandResolved():
            _reset(context, "closed_in_on", ())
            grappling.end_broken_grapples(context)
            _end_weak_grapples(context)
            end_undone_conditions(context, status_conditions)
    hiding.uncover_after(context, event)


def _end_weak_grapples(context: Context) -> None:
    for victim in context.tokens:
        holder = grappling.holder_of(context, victim)
        if holder and (state := disabling_condition(holder)):
            grappling.set_free(context, victim, say("{} is {}", holder, state))
        elif holder and not sound_arms(holder):
            grappling.set_free(context, victim, say("{} has no sound arm", holder))


def _reset(context: Context, field: str, value: object) -> None:
    for token in context.tokens:
        if getattr(token.status, field) != value:
            context.put(token.with_status(**{field: value}))
