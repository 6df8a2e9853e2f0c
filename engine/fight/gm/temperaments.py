"""How the computer is to play a token."""

from dataclasses import replace
from typing import get_args

from engine.fight.actions.context import Context
from engine.fight.gm.base import OnTokens, log_for_gm, options
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.token import Token
from engine.scenario.model import Temperament

_NONE = "none"


class SetTemperament(OnTokens):
    id, label, icon = "set-temperament", "Set temperament", "head-cog"
    help = "How the computer plays it. A guard keeps to where it now stands."
    parameters = (
        Parameter("temperament", "option", "Temperament", options=options((*get_args(Temperament), _NONE))),
    )

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        chosen = arguments["temperament"]
        context.put(
            replace(
                token,
                temperament=None if chosen == _NONE else chosen,
                post=token.cell if chosen == "guard" else None,
            )
        )
        log_for_gm(context, f"{token.name}'s temperament is now {chosen.replace('-', ' ')}")
