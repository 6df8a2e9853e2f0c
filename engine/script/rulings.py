"""Reading a script's "ruling", by which the GM changes the rules for one command."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from engine.fight.dice.rolls import Modifier
from engine.fight.state.questions import Refusal
from engine.fight.state.rulings import Ruling
from engine.rules.common.effects import ModifierSpec
from engine.scenario.fields import Count, Keyword, Model, Name, Whole
from engine.scenario.problems import validation_problems


class _Bonus(ModifierSpec):
    name: Name = "GM"


class _Ruling(Model):
    modifiers: Annotated[tuple[_Bonus, ...], Field(max_length=10)] = ()
    change: dict[Name, Whole] = Field(default_factory=dict)
    waive: bool = False
    hit: Count | None = None
    type: Keyword[Name] | None = None
    miss: bool = False


def ruling_from(data: Any) -> Ruling:
    try:
        spec = _Ruling.model_validate({} if data is None else data)
    except ValidationError as error:
        problem = next(validation_problems(error, _Ruling, ("ruling",)))
        raise Refusal(f"{problem.place}: {problem.cause}") from None
    if spec.miss and spec.hit is not None:
        raise Refusal('A ruling is either a "hit" or a "miss"')
    if spec.type and spec.hit is None:
        raise Refusal('A ruling\'s "type" is that of its "hit"')
    outcome: int | Literal["miss"] | None = "miss" if spec.miss else spec.hit
    changes = tuple(Modifier(name, value) for name, value in spec.change.items())
    return Ruling(
        tuple(each.boost(each.name) for each in spec.modifiers), changes, spec.waive, outcome, spec.type
    )
