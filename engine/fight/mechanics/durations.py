"""Counting down what lasts for rounds: conditions, templates and the outages of devices.

A duration counts on one token's turns. In a round in which that token has none, it counts as the round ends.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.conditions import end_condition
from engine.fight.mechanics.templates import lift_template
from engine.fight.state.devices import device_title
from engine.fight.state.log import Entry
from engine.fight.state.token import Duration, TurnEdge
from engine.fight.state.words import capitalised, say


def count_down(context: Context, turn_of: str, edge: TurnEdge) -> None:
    _change_all(
        context, lambda each: each.shortened() if (each.token, each.edge) == (turn_of, edge) else each
    )


def count_down_at_round_end(context: Context, acted: Collection[str]) -> None:
    """At the end of a round, count down the durations whose tokens had no turn in it."""
    _change_all(context, lambda each: each if each.token in acted else each.shortened())


def transfer_durations(context: Context, gone: str, heir: str) -> None:
    """Move the durations that a departed token timed to the start of another token's turn."""
    _change_all(context, lambda each: Duration(heir, "start", each.turns) if each.token == gone else each)


def end_expiring_durations(context: Context) -> None:
    _change_all(context, lambda each: each if each.turns > 1 else None)


def _change_all(context: Context, change: Callable[[Duration], Duration | None]) -> None:
    """Apply a change to every duration. One that becomes None ends its condition, template or outage."""
    for token in context.tokens:
        for condition in token.conditions:
            if condition.duration and (left := change(condition.duration)) != condition.duration:
                if left:
                    context.put(context.token(token.id).gaining(replace(condition, duration=left)))
                else:
                    end_condition(context, context.token(token.id), condition.id, has_run_out=True)
    for id, template in context.state.templates.items():
        if template.duration and (left := change(template.duration)) != template.duration:
            if left:
                context.change(templates={**context.state.templates, id: replace(template, duration=left)})
            else:
                lift_template(context, template)
    for device in context.state.devices.values():
        if device.outage and (left := change(device.outage)) != device.outage:
            context.put_device(replace(device, is_disabled=left is not None, outage=left))
            if not left:
                about = (device.carrier,) if device.carrier else ()
                context.log(
                    Entry(capitalised(say("{} works again", device_title(context, device))), about=about)
                )
