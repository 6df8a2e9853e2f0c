"""What the rules do by themselves when an event happens."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state import events
from engine.fight.state.words import if_own
from engine.rules.common.actions.hiding import uncover_after
from engine.rules.common.conditions import end_undone_conditions
from engine.rules.common.simple_actions import put_and_log
from engine.rules.sr5.action_costs import EMPTY_BANK, points_of, with_fresh_free_action, with_points_banked
from engine.rules.sr5.conditions import AIMING, IN_COVER
from engine.rules.sr5.damage import take_fall_damage, take_fire_damage
from engine.rules.sr5.status import Phase, Runner, status_conditions
from engine.scenario.wording import counted

_ACTIONS_THAT_KEEP_AIM = (
    *("take-aim", "call-shot", "split-attack", "change-mode", "speak", "drop-prone", "end-turn"),
    *("attack", "carnival", "throw-grenade"),
)


def handle_event(context: Context, event: events.Event) -> None:
    match event:
        case events.TurnStarted(token=id):
            for runner in context.combatants:
                context.put(with_fresh_free_action(runner).with_status(intercepted=()))
            context.put(context.rules.as_turn_starts(context.token(id)))
        case events.TurnEnding(token=id, is_missed=is_missed):
            runner = context.token(id)
            _end_phase(context, replace(runner, budget=EMPTY_BANK) if is_missed else runner)
        case events.Acting(token=id, action=action) if action not in _ACTIONS_THAT_KEEP_AIM:
            _end_condition(context, id, AIMING, "loses the aim")
        case events.Entered(token=id):
            _end_condition(context, id, IN_COVER, "leaves cover")
            _end_condition(context, id, AIMING, "loses the aim")
        case events.Fell(token=id, height=height):
            take_fall_damage(context, id, height)
        case events.EnteredFire(token=id):
            take_fire_damage(context, id)
        case events.CommandResolved():
            end_undone_conditions(context, status_conditions)
    uncover_after(context, event)


def _end_phase(context: Context, runner: Runner) -> None:
    rested = with_points_banked(runner).with_status(phase=Phase(), defences=0)
    context.put(rested)
    if points_of(rested) and not context.rules.is_down(runner):
        expired = points_of(runner) - points_of(rested)
        details = [f"{expired} from the last phase lost"] if expired else []
        put_and_log(context, rested, if_own(rested, f"banks {counted(points_of(rested), 'point')}"), *details)


def _end_condition(context: Context, id: str, condition: str, phrase: str) -> None:
    if context.token(id).has(condition):
        put_and_log(context, context.token(id).losing(condition), phrase)
