"""Talking."""

from engine.fight.actions.context import Context
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.log import Callout, Entry
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.fight.state.words import say
from engine.rules.common.simple_actions import SimpleAction

_LONGEST_CALLOUT = 40


class Speak(SimpleAction):
    id, label, icon, slot, intent = "speak", "Speak", "message-text", "free", "interact"
    help = "Say something, on anyone's turn."
    at_any_time = is_effortless = True
    parameters = (Parameter("text", "text", "Words", optional=True),)

    def details(self, situation: Situation, actor: Token) -> tuple[str, ...]:
        return ()

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        words = " ".join(arguments.get("text", "").split())
        shown = words if len(words) <= _LONGEST_CALLOUT else words[: _LONGEST_CALLOUT - 1] + "…"
        text = say("{}: “{}”", actor, words) if words else say("{} speaks", actor)
        cue = Callout(actor.id, shown)
        context.log(Entry(text, self.details(context, actor), about=(actor.id,), cues=(cue,)))
