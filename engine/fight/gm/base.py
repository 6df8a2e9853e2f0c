"""What the GM's commands share."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.arguments import check_arguments
from engine.fight.actions.context import Context
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.log import Entry
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.scenario.wording import sentence, unknown
from engine.space.units import GROUND

SCORES = (-1000, 1000)
"""The bounds of an initiative score."""


def options(words: Iterable[str]) -> tuple[Option, ...]:
    return tuple(Option(word, sentence(word.replace("-", " "))) for word in words)


def any_targets(situation: Situation, optional: bool = False) -> Parameter:
    return replace(TARGET, optional=optional, most=len(situation.tokens))


def optional_tokens(situation: Situation, key: str, label: str) -> Parameter:
    return Parameter(key, "tokens", label, optional=True, least=0, most=len(situation.tokens))


def level_from(situation: Situation, arguments: Arguments) -> str:
    """The "level" argument, which is the ground if it is left out."""
    level: str = arguments.get("level", GROUND)
    if level not in situation.layout.all_levels:
        raise Refusal(sentence(unknown("level", level, situation.layout.all_levels)))
    return level


def log_for_gm(context: Context, text: str, *details: str) -> None:
    """Log a line that only the GM sees. What an ability or a trigger does is not put down to the GM."""
    if (context.chain or context.cause) and text.startswith("The GM "):
        text = f"An effect {text.removeprefix('The GM ')}"
    context.log(Entry(text, details), is_secret=True)


def arguments_for(situation: Situation, command: GmCommand, given: Arguments) -> Arguments:
    """Check a command's arguments. Among several targets, leave out those that it cannot apply to."""
    arguments = check_arguments(situation, command.needs(situation), given)
    if "targets" not in arguments:
        return arguments
    reasons = {id: command.obstacle(situation, situation.token(id)) for id in arguments["targets"]}
    if all(reasons.values()):
        raise Refusal(next(iter(reasons.values())))
    return {**arguments, "targets": tuple(id for id, reason in reasons.items() if not reason)}


class OnTokens(GmCommand):
    """A command that is applied to each of its targets. `parameters` and `settings` leave those out."""

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return any_targets(situation), *self.settings(situation)

    def settings(self, situation: Situation) -> tuple[Parameter, ...]:
        return self.parameters

    @abstractmethod
    def apply(self, context: Context, token: Token, arguments: Arguments) -> None: ...

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        for id in arguments["targets"]:
            self.apply(context, context.token(id), arguments)
