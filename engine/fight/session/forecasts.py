"""What a command is likely to do."""

from engine.fight.actions.action import Forecast, Plan
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.apply_ruling import distribute_ruling
from engine.fight.state.commands import Command
from engine.fight.state.situation import Situation


def forecast_of(situation: Situation, command: Command, plan: Plan) -> tuple[Forecast, ...]:
    """`plan` is the command's. On a view this may rest on guesses, so show it only through `preview_of`."""
    action = next((each for each in rule_set_of(situation).actions if each.id == command.action), None)
    if action is None or command.actor is None or command.ruling.outcome is not None:
        return ()
    then = situation
    if command.ruling:
        then = Situation(situation.loaded, distribute_ruling(situation.state, command.actor, command.ruling))
    return action.forecast(then, then.token(command.actor), plan)
