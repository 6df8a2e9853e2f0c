"""The base of actions that need no preview beyond their name."""

from abc import abstractmethod
from dataclasses import dataclass

from engine.fight.actions import Action, Plan
from engine.fight.arguments import Arguments
from engine.fight.context import Context
from engine.fight.log import Entry
from engine.fight.situation import Situation
from engine.fight.state import Token


@dataclass(frozen=True, kw_only=True)
class Errand(Plan):
    arguments: Arguments


class Deed(Action[Errand]):
    def check(self, situation: Situation, actor: Token, arguments: Arguments) -> None:
        """Raise Refusal if it cannot be done with these arguments."""

    @abstractmethod
    def do(self, context: Context, actor: Token, arguments: Arguments) -> None: ...

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> Errand:
        arguments = {**self._defaults(situation, actor), **arguments}
        self.check(situation, actor, arguments)
        names = ", ".join(situation.token(id).name for id in arguments.get("targets", ()))
        return Errand(title=f"{self.label} → {names}" if names else self.label, arguments=arguments)

    def perform(self, context: Context, actor: Token, plan: Errand) -> None:
        self.do(context, actor, plan.arguments)

    def _defaults(self, situation: Situation, actor: Token) -> Arguments:
        """An option that is left out is the first one offered."""
        return {need.key: need.options[0].id for need in self.needs(situation, actor) if need.options}


def record(context: Context, token: Token, deed: str, *details: str) -> None:
    """Keep a changed token, and log what it did."""
    context.put(token)
    context.log(Entry(f"{token.name} {deed}", details, about=(token.id,)))
