"""Combats, rounds and turns."""

from dataclasses import replace

from engine.fight.actions import Action, Directive, Plan
from engine.fight.afflictions import spread_auras, take_lasting_damage
from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.log import Entry
from engine.fight.moments import RoundStarted, TurnEnding, TurnStarted
from engine.fight.movement import scorch
from engine.fight.situation import Situation
from engine.fight.state import Budget, Combat, Pace, Token, TurnEdge
from engine.fight.templates import run_down_templates


def start_combat(context: Context, ids: list[str]) -> None:
    context.change(combat=Combat({}, round=0))
    for id in ids:
        _join(context, id)
    pass_turn(context)


def cut_in(context: Context, id: str) -> None:
    """Give a token a turn now. The present one, whose move is halted, goes on afterwards."""
    combat = _combat(context)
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
    combat = _combat(context)
    for other in filter(None, (combat.turn, *reversed(combat.interrupted))):
        _end_turn(context, other)
    context.change(combat=replace(_combat(context), turn=id, interrupted=()))
    _start_turn(context, id)


def join_combat(context: Context, id: str) -> None:
    _join(context, id)
    if context.active is None:
        pass_turn(context)


def leave_combat(context: Context, id: str) -> str | None:
    """Returns who came next in the order."""
    order = list(_combat(context).initiative)
    if id not in order:
        return None
    if _combat(context).turn == id and len(order) > 1:
        finish_turn(context)
    combat = _combat(context)
    scores = {other: score for other, score in combat.initiative.items() if other != id}
    turn = next(iter(scores), None) if combat.turn == id else combat.turn
    interrupted = tuple(other for other in combat.interrupted if other != id)
    context.change(combat=replace(combat, initiative=scores, turn=turn, interrupted=interrupted))
    return order[(order.index(id) + 1) % len(order)] if scores else None


class EndTurn(Action):
    id, label, icon, slot, intent = "end-turn", "End turn", "skip-next", "", "pass"
    help = "Pass the turn to the next token in the order."
    while_down = True

    def cost(self, situation: Situation, actor: Token) -> Budget:
        return {}

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> Plan:
        return Plan(title=self.label)

    def perform(self, context: Context, actor: Token, plan: Plan) -> None:
        finish_turn(context)


class Wake(Directive):
    id, label, icon = "wake", "Wake", "alarm"
    help = "Bring sleeping tokens into the turn order."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        return (Need("targets", "tokens", "The tokens to wake", most=len(situation.tokens)),)

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        return None if token.asleep else f"{token.name} is already awake"

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        for id in arguments["targets"]:
            context.put(replace(context.token(id), asleep=False))
            context.log(Entry(f"{context.token(id).name} wakes", about=(id,)))
            _join(context, id)
        if context.active is None:
            pass_turn(context)


def _combat(context: Context) -> Combat:
    assert context.state.combat is not None
    return context.state.combat


def _join(context: Context, id: str) -> None:
    token = context.token(id)
    context.put(replace(token, budget=context.rules.full_budget(token)))
    _take_initiative(context, id)


def _take_initiative(context: Context, id: str) -> None:
    token = context.token(id)
    score = token.fixed_initiative
    set_initiative(context, id, context.rules.roll_initiative(context, token) if score is None else score)


def set_initiative(context: Context, id: str, score: float) -> None:
    """Ties go to the token that the scenario lists first. The others stay as the GM has ordered them."""
    rank = {other: number for number, other in enumerate(context.state.tokens)}
    scores = [(other, theirs) for other, theirs in _combat(context).initiative.items() if other != id]
    beaten = (n for n, (other, theirs) in enumerate(scores) if (score, rank[other]) > (theirs, rank[id]))
    scores.insert(next(beaten, len(scores)), (id, score))
    context.change(combat=replace(_combat(context), initiative=dict(scores)))


def _go_back(context: Context) -> bool:
    """Return to an interrupted turn, if one is left whose owner can go on."""
    while (combat := _combat(context)).interrupted:
        *earlier, id = combat.interrupted
        context.change(combat=replace(combat, turn=id, interrupted=tuple(earlier)))
        if not context.rules.is_down(context.token(id)):
            context.log(Entry(f"{context.token(id).name}'s turn goes on", about=(id,)))
            return True
        _end_turn(context, id)
    return False


def pass_turn(context: Context, to: str | None = None) -> None:
    """The turns of those who are down are settled and skipped, unless nobody is left to stop at."""
    for skips_left in reversed(range(len(_combat(context).initiative))):
        id, to = to or _next_in_order(context), None
        combat = _combat(context)
        context.change(
            combat=replace(combat, turn=id, skipping=tuple(each for each in combat.skipping if each != id))
        )
        _start_turn(context, id)
        if id in combat.skipping:
            context.log(Entry(f"{context.token(id).name} misses a turn", about=(id,)))
        if not (context.rules.is_down(context.token(id)) or id in combat.skipping) or not skips_left:
            return
        _end_turn(context, id)


def _next_in_order(context: Context) -> str:
    combat = _combat(context)
    order = list(combat.initiative)
    if combat.turn is not None and combat.turn != order[-1]:
        return order[order.index(combat.turn) + 1]
    context.change(combat=replace(combat, round=combat.round + 1))
    context.log(Entry(f"Round {combat.round + 1}", tone="heading"))
    if context.rules.rolls_initiative_each_round and combat.round:
        for id in order:
            _take_initiative(context, id)
    context.announce(RoundStarted(combat.round + 1))
    return next(iter(_combat(context).initiative))


def _start_turn(context: Context, id: str) -> None:
    if id in (combat := _combat(context)).delayed:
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
                context.put(bearer.losing(condition.id))
                context.log(Entry(f"{token.name}: {condition.id.replace('-', ' ')} ends", about=(token.id,)))
