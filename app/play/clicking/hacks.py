"""The hack that a click on a device stands for."""

from functools import partial
from typing import Any

from app.play.clicking.proposals import Proposal, after_walking_up, propose
from engine.fight.actions.action import Action
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.session.resolution import why_unavailable
from engine.fight.state.commands import Command
from engine.fight.state.devices import device_cells
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.summary import Row
from engine.fight.state.token import Token


def propose_hack(situation: Situation, actor: Token, device: Device) -> Proposal | None:
    """The deepest hack that can be made, after walking up to the device if need be."""

    def work_out() -> Proposal | None:
        hack = partial(_first_legal, _hacks(situation, actor, device), actor.id, device.id)
        if not (direct := hack(situation)).refusal:
            return direct
        return after_walking_up(situation, actor, hack, device_cells(situation, device))

    return (
        situation.cached(("hack", actor.id, device.id), work_out)
        if _hacks(situation, actor, device)
        else None
    )


def refused_hacks(situation: Situation, actor: Token, device: Device) -> tuple[Row, ...]:
    """Why each hack that the actor could make elsewhere cannot be made on this device."""
    return tuple(
        (action.label, reason)
        for action in _hacks(situation, actor, device)
        if (reason := _first_legal([action], actor.id, device.id, situation).refusal)
    )


def _hacks(situation: Situation, actor: Token, device: Device) -> list[Action[Any]]:
    if device.carrier and not situation.are_enemies(actor, situation.token(device.carrier)):
        return []
    hacks = (each for each in rule_set_of(situation).actions if each.hack_depth)
    available = (each for each in hacks if not why_unavailable(situation, actor, each))
    return sorted(available, key=lambda each: -each.hack_depth)


def _first_legal(hacks: list[Action[Any]], actor: str, device: str, situation: Situation) -> Proposal:
    proposal = Proposal()
    for action in hacks:
        proposal = propose(situation, Command(action.id, actor, {"device": device}))
        if not proposal.refusal:
            break
    return proposal
