"""Talking."""

from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.log import Callout, Entry
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.rules.common.deeds import Deed

_LONGEST_CALLOUT = 40


class Speak(Deed):
    id, label, icon, slot, intent = "speak", "Speak", "message-text", "free", "interact"
    help = "Say something, on anyone's turn."
    at_any_time = True

    def needs(self, situation: Situation, actor: Token) -> tuple[Need, ...]:
        return (Need("text", "text", "Words", optional=True),)

    def details(self, situation: Situation, actor: Token) -> tuple[str, ...]:
        return ()

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        words = " ".join(arguments.get("text", "").split())
        shown = words if len(words) <= _LONGEST_CALLOUT else words[: _LONGEST_CALLOUT - 1] + "…"
        text = f"{actor.name}: “{words}”" if words else f"{actor.name} speaks"
        context.log(
            Entry(text, self.details(context, actor), about=(actor.id,), cues=(Callout(actor.id, shown),))
        )
