"""Play with no rules enforced but walls and turns, for any game that has no rule set here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from engine.fight.context import Context
from engine.fight.doors import CloseDoor, OpenDoor
from engine.fight.log import Die, Entry
from engine.fight.moments import Fell, Moment
from engine.fight.ruleset import Gauge, RuleSet, Slot, Summary
from engine.fight.situation import Situation
from engine.fight.state import Budget, Token
from engine.fight.travel import Travel
from engine.fight.turns import EndTurn
from engine.rules.common.heights import Climbing, JumpingDown
from engine.scenario.fields import Count, Length, Model, Name


class Sheet(Model):
    hp: Annotated[Count, Field(ge=1)] = 10
    speed: Length = 30


class Settings(Model):
    unit: Name = Field("ft", description="The name of the unit of length.")
    units_per_cell: Annotated[Length, Field(ge=0.001)] = Field(5, description="How many of them make a cell.")


class Move(Travel):
    id, label, icon, slot = "move", "Move", "walk", "any"
    help = "Move along a route. Speed is shown, but not enforced."
    is_common = is_plain = has_band = True
    is_limited = False

    def allowance(self, situation: Situation, actor: Token[Sheet]) -> float:
        return max(actor.sheet.speed / situation.rules.units_per_cell - actor.pace.spent, 0.0)


class Climb(Climbing, Move):
    pass


class JumpDown(JumpingDown, Move):
    pass


class Freeform(RuleSet):
    id, name = "freeform", "Freeform"
    sheet_model, settings_model = Sheet, Settings
    takes_any_condition = True
    slots = (Slot("any", "Actions"),)
    actions = (
        Move(),
        Climb(),
        JumpDown(),
        OpenDoor("any", once_a_turn=False),
        CloseDoor("any", once_a_turn=False),
        EndTurn(),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.unit, self.units_per_cell = settings.unit, settings.units_per_cell

    def muster(self, token: Token[Sheet]) -> Token:
        return replace(token, status=token.sheet.hp)

    def full_budget(self, token: Token) -> Budget:
        return {}

    def roll_initiative(self, context: Context, token: Token) -> float:
        (face,) = context.roll(token.id, "initiative", (20,))
        context.log(Entry(f"{token.name} has initiative {face}", dice=(Die(20, face),), about=(token.id,)))
        return face

    def observe(self, context: Context, moment: Moment) -> None:
        if isinstance(moment, Fell):
            text = f"{context.token(moment.token).name} falls {self.length(moment.height)}"
            context.log(Entry(text, about=(moment.token,), tone="bad"))

    def is_down(self, token: Token) -> bool:
        return token.has("unconscious", "dead")

    def running_values(self, token: Token) -> Mapping[str, Any]:
        return {"hp": token.status}

    def health(self, token: Token[Sheet, int]) -> Gauge:
        return Gauge("Hit points", token.status / token.sheet.hp, f"{token.status} of {token.sheet.hp}")

    def summary(self, token: Token[Sheet, int]) -> Summary:
        return Summary((self.health(token),), (("Speed", f"{token.sheet.speed:g} {self.unit}"),))
