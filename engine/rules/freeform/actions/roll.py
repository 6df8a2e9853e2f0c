"""Rolling any dice, and rolling to search."""

from collections.abc import Callable
from dataclasses import replace

from engine.rules import api
from engine.rules.freeform.status import Figure


class RollDice(api.SimpleAction):
    id, label, icon, slot, intent = "roll", "Roll", "dice-multiple", "any", "interact"
    help = "Roll any dice, such as 2d6+3 or 2d20kh1. Conditions change only a test."
    is_common = at_any_time = while_down = is_effortless = True
    parameters = (
        api.Parameter("formula", "dice", "Dice", if_absent="2d6+3"),
        api.Parameter("for", "text", "For", optional=True),
        api.Parameter("test", "flag", "A test", optional=True),
    )

    def do(self, context: api.Context, actor: Figure, arguments: api.Arguments) -> None:
        formula, purpose = arguments["formula"], arguments.get("for") or str(arguments["formula"])
        if not formula.to_roll:
            raise api.Refusal(api.say("{} has no dice to roll", formula))
        roller = actor if arguments.get("test") else replace(actor, conditions=())
        test = api.FormulaTest.of(roller, purpose, formula)
        result = context.attempt(test)
        text = api.say("{} rolls{} for {}", actor, api.if_known(actor, f" {result.total}", ""), purpose)
        context.log(api.Entry(text, test.explain(result), result.dice, (actor.id,)))


class Search(api.Search):
    slot = "any"
    help = (
        "Roll the sheet's save to find the traps, hidden fixtures and secret doors in sight within 6 cells."
    )

    def roll(self, context: api.Context, actor: Figure, arguments: api.Arguments) -> Callable[[int], bool]:
        test = api.FormulaTest.of(actor, "a search", actor.sheet.save)
        result = context.attempt(test)
        context.log(api.Entry(api.say("{} searches", actor), test.explain(result), result.dice, (actor.id,)))
        return result.total.__ge__
