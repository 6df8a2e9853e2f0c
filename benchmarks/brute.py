"""A baseline opponent for the computer player, which walks to the nearest foe and attacks."""

from collections.abc import Iterator

from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.movement.travel import Travel
from engine.fight.mechanics.turns import EndTurn
from engine.fight.session.forecasts import forecast_of
from engine.fight.session.resolution import actions_of
from engine.fight.state.commands import Command
from engine.fight.state.questions import Choice
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.space.sight.cover_field import OUT_OF_SIGHT
from engine.tactics.computer.action_variants import Variant
from engine.tactics.computer.actions import minor_actions
from engine.tactics.computer.capabilities import CapabilityCache
from engine.tactics.computer.choices import best_option
from engine.tactics.computer.lookahead import available_actions, try_plan
from engine.tactics.computer.memory import Memory
from engine.tactics.computer.move_modes import MoveMode, move_modes_of, walk_graph_for
from engine.tactics.computer.player import Player, TurnSoFar, is_allowed
from engine.tactics.computer.positions import Positions
from engine.tactics.computer.scoring import Appraisal, Suggestion


class Brute(Player):
    """It knows where every foe is. It walks towards the nearest until its first weapon is in good range, and
    attacks as often as it can. It gets up, breaks free, reloads, opens doors and takes its reactions.
    """

    def __init__(self) -> None:
        self._turn = TurnSoFar()

    def command(self, situation: Situation) -> Command:
        actor = situation.active
        assert actor
        so_far = [step.command for step in self._turn.before(situation.state)]
        appraisal = Appraisal(situation, Memory(actor.side), CapabilityCache.of(rule_set_of(situation)))
        is_idle = self._turn.has_too_many_commands or not appraisal.foes or situation.rules.is_down(actor)
        wanted = () if is_idle else filter(None, _commands(appraisal, so_far))
        command = next(
            (each for each in wanted if is_allowed(situation, each)), Command(EndTurn.id, actor.id)
        )
        self._turn.note(situation.state, Suggestion(command, ""))
        return command

    def answer(self, situation: Situation, choice: Choice) -> str | None:
        option = best_option(choice)
        return option.id if option else None


def _commands(appraisal: Appraisal, so_far: list[Command]) -> Iterator[Command | None]:
    situation, actor, capabilities = appraisal.known, appraisal.actor, appraisal.capabilities
    actions = actions_of(rule_set_of(situation))
    has_attacked = any(actions[command.action].intent == "attack" for command in so_far)
    yield _command_of(minor_actions.get_up(appraisal))
    plain = [variant for variant in capabilities.attacks if actions[variant.action].is_common]
    variant = next((variant for variant in plain if appraisal.preparation(variant) is not None), None)
    if variant is None or (has_attacked and not actor.budget):
        return
    for step in (appraisal.preparation(variant) or ())[:1]:
        yield step.command(actor)
    foe, limit = appraisal.foes[0], capabilities.range_of(variant)
    is_placed = situation.distance(actor, foe) <= limit and situation.cover(actor, foe).sees
    modes = (
        [] if is_placed and _attack_command(appraisal, variant, [foe]) else move_modes_of(situation, actor)
    )
    if has_attacked and not any(available_actions(situation, actor, "attack")) and is_placed:
        return
    if modes and not any(isinstance(actions[command.action], Travel) for command in so_far):
        yield _walk_command(appraisal, modes[0], limit)
    yield _attack_command(appraisal, variant, appraisal.foes)
    yield _command_of(minor_actions.break_free(appraisal))
    yield _command_of(
        minor_actions.open_door(appraisal, walk_graph_for(situation, actor).towards((foe.cell,)))
    )
    if not has_attacked and not appraisal.preparation(variant):
        yield from (_walk_command(appraisal, mode, limit if not is_placed else 1) for mode in modes)


def _attack_command(appraisal: Appraisal, variant: Variant, foes: list[Token]) -> Command | None:
    for foe in foes:
        command = variant.command(appraisal.actor, tokens=(foe.id,))
        plan = try_plan(appraisal.known, command)
        if plan and (plan.chance is not None or forecast_of(appraisal.known, command, plan)):
            return command
    return None


def _walk_command(appraisal: Appraisal, mode: MoveMode, limit: float) -> Command | None:
    """Move to the first cell within `limit` and in sight of the nearest foe, or else towards the foe."""
    situation, actor, foe = appraisal.known, appraisal.actor, appraisal.foes[0]
    body = situation.steered_by(actor)
    cells = list(mode.costs(actor.id))
    distances, covers, _ = Positions(situation, body, cells).seen_from(foe)
    near = (
        cell
        for cell, distance, cover in zip(cells, distances, covers, strict=True)
        if cover != OUT_OF_SIGHT and distance <= limit
    )
    to = next(near, None) or min(cells, key=walk_graph_for(situation, actor).towards((foe.cell,)).at)
    return None if to == body.cell else mode.first or mode.command(actor.id, to)


def _command_of(suggestion: Suggestion | None) -> Command | None:
    return suggestion.command if suggestion else None
