"""The effects that events have automatically, such as death saves and falls."""

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.state import events
from engine.rules.common.actions import grappling, held_actions, hiding, riding
from engine.rules.common.conditions import end_undone_conditions
from engine.rules.d20 import critical_misses, damage, poisons
from engine.rules.d20.action_costs import note_perk_used
from engine.rules.d20.actions import objects


def handle_event(context: Context, event: events.Event) -> None:
    match event:
        case events.RoundStarted():
            poisons.dry_idle_coatings(context)
        case events.Acting(id, action, cost):
            note_perk_used(context, id, action, cost)
        case events.TurnStarted(id):
            poisons.dry_coatings(context, id)
            if damage.is_dying(context.token(id)):
                damage.roll_death_save(context, context.token(id))
            if context.token(id).has("burning"):
                damage.apply_burning(context, id)
        case events.TurnEnding(id):
            context.put(rule_set_of(context).at_ease(context.token(id)))
            poisons.save_against_poison(context, id)
        case events.Entered(id):
            if not event.forced:
                objects.drag_hauled_object(context, event)
                grappling.drag_along(context, event)
            for moved in (context.token(id), *context.riders_of(context.token(id))):
                critical_misses.tear_free(context, moved.id)
        case events.Fell(id, height):
            damage.apply_fall(context, id, height)
        case events.EnteredFire(id):
            damage.apply_fire(context, id)
        case events.CommandResolved():
            end_undone_conditions(context, critical_misses.fault_conditions)
            riding.throw_off_riders(context)
            grappling.end_broken_grapples(context)
            held_actions.cancel_held_actions_of_downed(context)
    hiding.uncover_after(context, event)
