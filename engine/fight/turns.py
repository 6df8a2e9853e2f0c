"""Combats, rounds and turns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.fight.actions import Action, Plan
from engine.fight.afflictions import end_condition, spread_auras, take_lasting_damage
from engine.fight.arguments import Arguments
from engine.fight.arrivals import call_in_those_due
from engine.fight.context import Context
from engine.fight.initiative import combat_of, enlist, roll_again
from engine.fight.log import Entry
from engine.fight.moments import RoundStarted, TurnEnding, TurnStarted
from engine.fight.movement import scorch
from engine.fight.situation import Situation
from engine.fight.state import Budget, Combat, Lead, Pace, Token, TurnEdge
from engine.fight.templates import run_down_templates


def start_combat(
    context: Context, ids: Sequence[str], surprised: Sequence[str] = (), scores: Mapping[str, float] = {}
) -> None:
    context.change(combat=Combat({}, round=0, surprised=tuple(surprised)))
    # Given scores come first, so that those who share one need not roll.
    for id in sorted(ids, key=lambda id: id not in scores):
        enlist(context, id, scores.get(id))
    pass_turn(context)


def cut_in(context: Context, id: str) -> None:
    """Give a token a turn now. The present one, whose move is halted, goes on afterwards."""
    combat = combat_of(context)
    if combat.turn is not None and combat.turn != id:
        context.halt(combat.turn)
        context.change(combat=replace(combat, turn=id, interrupted=(*combat.interrupted, combat.turn)))
    context.put(replace(context.token(id), pace=Pace(), has_used_door=False))


def skip_turn(context: Context) -> None:
    """Pass the present turn on without ending it, so that nothing that waits for its end runs out."""
    if not _go_back(context):
        pass_turn(context)


def finish_turn(context: Context) -> None:
    if active := context.active:
        _end_turn(context, active.id)
        skip_turn(context)


def hand_turn_to(context: Context, id: str) -> None:
    """End the present turn, and those that it cut into, and start this token's."""
    combat = combat_of(context)
    for other in filter(None, (combat.turn, *reversed(combat.interrupted))):
        _end_turn(context, other)
    context.change(combat=replace(combat_of(context), turn=id, interrupted=()))
    _start_turn(context, id)


def join_combat(context: Context, ids: Sequence[str], score: float | None = None) -> None:
    """At peace there is nothing to join. If nobody had the turn, somebody gets it."""
    if context.is_at_peace:
        return
    for id in ids:
        enlist(context, id, score)
    if context.active is None:
        pass_turn(context)


def leave_combat(context: Context, id: str) -> str | None:
    """Returns who came next in the order."""
    order = [token.id for token in context.combatants]
    if id not in order:
        return None
    if combat_of(context).turn == id and len(order) > 1:
        finish_turn(context)
    combat = combat_of(context)
    scores = {other: score for other, score in combat.initiative.items() if other != id}
    turn = next(iter(scores), None) if combat.turn == id else combat.turn
    interrupted = tuple(other for other in combat.interrupted if other != id)
    delayed = tuple(other for other in combat.delayed if other != id)
    context.change(
        combat=replace(combat, initiative=scores, turn=turn, interrupted=interrupted, delayed=delayed)
    )
    return order[(order.index(id) + 1) % len(order)] if scores else None


class EndTurn(Action):
    id, label, icon, slot, intent = "end-turn", "End turn", "skip-next", "", "pass"
    help = "Pass the turn to the next token in the order. While exploring, let a round go by."
    while_down = True

    def cost(self, situation: Situation, actor: Token) -> Budget:
        return {}

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> Plan:
        return Plan(title=self.label)

    def perform(self, context: Context, actor: Token, plan: Plan) -> None:
        (_let_a_round_pass if context.is_at_peace else finish_turn)(context)


def _let_a_round_pass(context: Context) -> None:
    context.log(Entry("A round passes", tone="heading"))
    context.announce(RoundStarted(0))
    for id in (token.id for token in context.tokens if not token.asleep):
        context.change(lead=Lead(id))
        _start_turn(context, id)
        context.put(context.token(id).paying(context.token(id).budget))
        _end_turn(context, id)


def _go_back(context: Context) -> bool:
    """Return to an interrupted turn, if one is left whose owner can go on."""
    while (combat := combat_of(context)).interrupted:
        *earlier, id = combat.interrupted
        context.change(combat=replace(combat, turn=id, interrupted=tuple(earlier)))
        if not context.rules.is_down(context.token(id)):
            context.log(Entry(f"{context.token(id).name}'s turn goes on", about=(id,)))
            return True
        _end_turn(context, id)
    return False


def pass_turn(context: Context, to: str | None = None) -> None:
    """The turns of those who are down are settled and skipped, unless nobody is left to stop at."""
    combat = combat_of(context)
    for skips_left in reversed(range(len(combat.initiative) + len(combat.surprised))):
        id, to = to or _next_in_order(context), None
        combat = combat_of(context)
        context.change(
            combat=replace(combat, turn=id, skipping=tuple(each for each in combat.skipping if each != id))
        )
        misses = id in (*combat.skipping, *combat.surprised)
        _start_turn(context, id)
        if misses:
            why = "is surprised, and " * (id in combat.surprised)
            context.log(Entry(f"{context.token(id).name} {why}misses a turn", about=(id,)))
        if not (context.rules.is_down(context.token(id)) or misses) or not skips_left:
            return
        _end_turn(context, id)


def _next_in_order(context: Context) -> str:
    combat = combat_of(context)
    order = list(combat.initiative)
    if combat.turn is not None and combat.turn != order[-1]:
        return order[order.index(combat.turn) + 1]
    context.change(combat=replace(combat, round=combat.round + 1))
    context.log(Entry(f"Round {combat.round + 1}", tone="heading"))
    if context.rules.rolls_initiative_each_round and combat.round:
        roll_again(context)
    call_in_those_due(context)
    context.announce(RoundStarted(combat.round + 1))
    return next(iter(combat_of(context).initiative))


def _start_turn(context: Context, id: str) -> None:
    combat = context.state.combat
    if combat and id in combat.surprised:
        combat = replace(combat, surprised=tuple(each for each in combat.surprised if each != id))
        context.change(combat=combat)
    if combat and id in combat.delayed:
        context.change(combat=replace(combat, delayed=tuple(each for each in combat.delayed if each != id)))
        return
    _run_down_durations(context, id, "start")
    spread_auras(context)
    if context.token(id).held:
        context.put(replace(context.token(id), held=None))
        context.log(Entry(f"{context.token(id).name} stops waiting", about=(id,)))
    run_down_templates(context, id)
    token = context.token(id)
    context.put(
        replace(token, budget=context.rules.budget_at_turn_start(token), pace=Pace(), has_used_door=False)
    )
    if not context.rules.is_gone(token):
        context.announce(TurnStarted(id))
    if context.is_in_fire(context.token(id)):
        scorch(context, id)
    take_lasting_damage(context, id)


def _end_turn(context: Context, id: str) -> None:
    if not context.rules.is_gone(context.token(id)):
        context.announce(TurnEnding(id))
    _run_down_durations(context, id, "end")
    context.put(replace(context.token(id), pace=Pace()))


def _run_down_durations(context: Context, turn_of: str, edge: TurnEdge) -> None:
    for token in context.tokens:
        for condition in token.conditions:
            duration = condition.duration
            if duration is None or (duration.token, duration.edge) != (turn_of, edge):
                continue
            bearer = context.token(token.id)
            if shorter := duration.shortened():
                context.put(bearer.gaining(replace(condition, duration=shorter)))
            else:
                end_condition(context, bearer, condition.id)
