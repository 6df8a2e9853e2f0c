"""What happens automatically after each event."""

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.device_links import drop_lost_links, note_found
from engine.fight.state import events
from engine.fight.state.devices import found_devices
from engine.rules.chronicle.action_costs import FREE, REFLEX
from engine.rules.chronicle.actions.abilities import UseAbility
from engine.rules.chronicle.actions.grappling import offer_free_escape
from engine.rules.chronicle.actions.inventory import keep_devices_with_objects
from engine.rules.chronicle.conditions import lose_held_action
from engine.rules.chronicle.damage import fall_wounds, take_wounds
from engine.rules.chronicle.status import is_inside, is_stalled
from engine.rules.common.actions import grappling, held_actions, hiding, riding
from engine.rules.common.simple_actions import put_and_call_out, put_and_log


def handle_event(context: Context, event: events.Event) -> None:
    match event:
        case events.TurnStarted(id):
            _update_stalled(context)
            grappling.end_broken_grapples(context)
            offer_free_escape(context, id)
        case events.TurnEnding(id) if context.token(id).has("bleeding"):
            take_wounds(context, id, 1, "from bleeding")
        case events.Acting(id, action) if context.token(id).held and action != UseAbility.id:
            costly = (each.id for each in rule_set_of(context).actions if each.slot not in ("", FREE.id))
            if action in costly:
                lose_held_action(context, id, "it takes another action")
        case events.Reacting(id, reaction):
            if any(each.id == reaction and each.slot == REFLEX.id for each in context.rules.reactions):
                lose_held_action(context, id, "it takes a reflex")
        case events.Entered(id):
            if not event.forced:
                grappling.drag_along(context, event)
            drop_lost_links(context)
        case events.Fell(id, height) if fall_wounds(height):
            take_wounds(context, id, fall_wounds(height), f"from a fall of {context.rules.length(height)}")
        case events.EnteredFire(id) if is_inside(context.token(id)):
            put_and_log(context, context.token(id), "is safe inside its vehicle")
        case events.EnteredFire(id):
            take_wounds(context, id, 1, "from the fire")
        case events.CommandResolved():
            _after_command(context)
    hiding.uncover_after(context, event)


def _after_command(context: Context) -> None:
    riding.throw_off_riders(context, are_strapped_in=True)
    grappling.end_broken_grapples(context)
    held_actions.cancel_held_actions_of_downed(context)
    _update_stalled(context)
    keep_devices_with_objects(context)
    drop_lost_links(context)
    for side in dict.fromkeys(token.side for token in context.tokens) if context.state.devices else ():
        note_found(context, side, found_devices(context, side))


def _update_stalled(context: Context) -> None:
    for vehicle in (each for each in context.tokens if each.sheet.vehicle and not each.has("dead")):
        if is_stalled(context, vehicle) and not vehicle.has("stalled"):
            stalled = vehicle.gaining("stalled")
            put_and_call_out(context, stalled, "stalls", "Stalled", "bad", "nobody aboard is conscious")
        elif vehicle.has("stalled") and not is_stalled(context, vehicle):
            put_and_log(context, vehicle.losing("stalled"), "is no longer stalled")
