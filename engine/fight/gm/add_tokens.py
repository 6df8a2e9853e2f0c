"""Adding tokens in mid-fight, one or a crowd."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.arguments import check_arguments
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import RuleSet, rule_set_of
from engine.fight.gm.base import SCORES, log_for_gm, options
from engine.fight.gm.edit_sheet import sheet_from, with_token_fields
from engine.fight.gm.sides import sides_on_offer
from engine.fight.mechanics import turns
from engine.fight.mechanics.free_cells import check_room, place_on_free_cells
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.token import Token
from engine.scenario.model import MOST_TOKENS
from engine.scenario.wording import numbered, sentence, unused_name

BLANK = "blank"
MOST_COPIES = 100
_LONGEST_NAME = 190


class Add(GmCommand):
    id, label, icon = "add-token", "Add tokens", "account-plus"
    help = "Bring creatures from the library, or made-up ones, into the fight."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        rules = rule_set_of(situation)
        bases = options((BLANK, *rules.library().get("creatures", ())))
        return (
            Parameter("base", "option", "Creature", optional=True, options=bases),
            Parameter("side", "option", "Side", optional=True, options=sides_on_offer(situation)),
            Parameter("name", "text", "Name", optional=True),
            Parameter("health", "whole", "Health", optional=True, bounds=(1, 9999), if_absent="its own"),
            *(replace(each, when=(("base", BLANK),)) for each in rules.improvised_fields),
            Parameter("count", "whole", "Copies", optional=True, bounds=(1, MOST_COPIES), if_absent="1"),
            Parameter("shared", "flag", "One initiative", optional=True),
            Parameter("hidden", "flag", "Hidden", optional=True),
            Parameter("asleep", "flag", "Asleep", optional=True),
            Parameter("size", "whole", "Size", optional=True, bounds=(1, 100), if_absent="its own"),
            Parameter("initiative", "number", "Initiative", optional=True, bounds=SCORES, if_absent="rolled"),
            Parameter("sheet", "sheet", "Sheet", optional=True),
            Parameter("token", "sheet", "Token", optional=True),
            Parameter("to", "cell", "Where it goes"),
        )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        tokens = _newcomers(situation, arguments)
        names = " to ".join(dict.fromkeys((tokens[0].name, tokens[-1].name)))
        cells = tuple(cell for token in tokens for cell in situation.cells(token))
        return Plan(title=f"Add {names}", cells=cells)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        tokens = _newcomers(context, arguments)
        for token in tokens:
            context.change(tokens={**context.state.tokens, token.id: token})
            for spec in context.rules.built_in_devices(token):
                context.change(devices={**context.state.devices, spec.id: Device.of(spec)})
            log_for_gm(context, f"The GM adds {token.name}", f"id {token.id}")
        turns.join_combat(context, [token.id for token in tokens if not token.asleep])


def id_from(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-") or "token"


def usual_numbers(rules: RuleSet) -> dict[str, Any]:
    """The arguments for a made-up creature that is nothing special."""
    usual: dict[str, Any] = {}
    for each in rules.improvised_fields:
        if each.kind in ("whole", "number") and each.if_absent.isdecimal():
            usual[each.key] = int(each.if_absent)
        elif each.kind in ("dice", "text") and each.if_absent:
            usual[each.key] = each.if_absent
    return usual


def improvised_sheet(situation: Situation, numbers: Arguments) -> Mapping[str, Any]:
    """The fields of a made-up creature's sheet. The numbers that are left out are the usual ones."""
    rules = rule_set_of(situation)
    usual = check_arguments(situation, rules.improvised_fields, usual_numbers(rules))
    return rules.improvised_sheet({**usual, **numbers})


def _newcomers(situation: Situation, arguments: Arguments) -> list[Token]:
    state, rules, count = situation.state, rule_set_of(situation), arguments.get("count", 1)
    if (present := len(state.tokens) + len(state.reserves)) + count > MOST_TOKENS:
        raise Refusal(f"A fight can have at most {MOST_TOKENS:,} tokens, and this one has {present:,}")
    everyone = (*situation.tokens, *state.removed.values(), *state.reserves.values())
    base = {} if arguments["base"] == BLANK else {"base": arguments["base"]}
    health = rules.sheet_with_health(arguments["health"]) if "health" in arguments else {}
    numbers = {each.key: arguments[each.key] for each in rules.improvised_fields if each.key in arguments}
    improvised = improvised_sheet(situation, numbers) if numbers else {}
    name = " ".join(arguments.get("name", "").split())[:_LONGEST_NAME] or sentence(base.get("base", "token"))
    ids = {each for token in everyone for each in (token.id, token.group or token.id)}
    prototype = rules.muster(
        Token(
            id="",
            name=name,
            side=arguments["side"],
            cell=arguments["to"],
            sheet=sheet_from(situation, {**base, **health, **improvised, **arguments.get("sheet", {})}),
            status=None,
            fixed_initiative=arguments.get("initiative"),
            hidden=arguments.get("hidden", False),
            asleep=arguments.get("asleep", False),
            group=unused_name(f"{id_from(name)}-group", ids, "-") if count > 1 else None,
            shares_initiative=count > 1 and arguments.get("shared", False),
        )
    )
    size = {"size": arguments["size"]} if "size" in arguments else {}
    usual = rules.token_defaults(getattr(prototype.sheet, "base", None))
    prototype = with_token_fields(situation, prototype, {**usual, **arguments.get("token", {}), **size})
    check_room(situation, prototype, prototype.cell)
    tokens = []
    for each in numbered(name, count, {token.name for token in everyone}):
        ids.add(id := unused_name(id_from(each), ids, "-"))
        tokens.append(replace(prototype, id=id, name=each))
    return place_on_free_cells(situation, tokens)
