"""The GM's commands for damage, healing, conditions and plain rolls."""

from dataclasses import replace
from typing import get_args

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.dice.formulas import Formula
from engine.fight.gm.base import OnTokens, optional_tokens, options
from engine.fight.mechanics.apply_ruling import deal_gm_damage
from engine.fight.mechanics.conditions import after_running_out, end_condition, log_condition, roll_and_log
from engine.fight.mechanics.sheet_changes import apply_sheet_change
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.log import Entry
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.rulings import EDGES, Aspect, Boost
from engine.fight.state.situation import Situation
from engine.fight.state.token import Activity, Audience, Aura, Condition, Duration, Token
from engine.fight.state.words import say
from engine.scenario.wording import quoted, sentence

UNTYPED = "none"
_LONGEST_NAME = 60


class _OnHealth(OnTokens):
    purpose: str

    def settings(self, situation: Situation) -> tuple[Parameter, ...]:
        kinds = options(situation.rules.harm_kinds)
        return (
            Parameter("amount", "dice", "Amount", if_absent="9 or 2d6"),
            *[Parameter("kind", "option", "Kind", optional=True, options=kinds)] * bool(kinds),
        )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        """One roll serves for all. For an ability's effect, its bearer makes it."""
        roller = context.token(context.cause.token if context.cause else arguments["targets"][0])
        amount = max(roll_and_log(context, roller, self.purpose, arguments["amount"]), 0)
        super().perform(context, {**arguments, "amount": amount, "dice": arguments["amount"]}, plan)


class Damage(_OnHealth):
    id, label, icon = "damage", "Damage", "heart-minus"
    help = "Take health from tokens. Armour and resistances count only if it has a type."
    purpose = "damage"

    def settings(self, situation: Situation) -> tuple[Parameter, ...]:
        amount, *kind = super().settings(situation)
        if not (types := situation.rules.damage_types):
            return amount, Parameter("type", "text", "Type", optional=True, if_absent="for the log"), *kind
        type = Parameter("type", "option", "Type", optional=True, options=options((UNTYPED, *types)))
        return amount, type, *(replace(each, when=(("type", UNTYPED),)) for each in kind)

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        return f"{token.name} is dead" if token.has("dead") else None

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        type = " ".join(arguments.get("type", "").lower().split())[:_LONGEST_NAME]
        if type in ("", UNTYPED):
            context.rules.hurt(context, token.id, arguments["amount"], arguments.get("kind"))
        else:
            deal_gm_damage(context, token, arguments["amount"], type, arguments["dice"])


class DamageWithSaves(Damage):
    id, label, icon = "damage-with-saves", "Damage, with saves", "shield-half-full"
    help = "Take health from tokens, and half or none from those that save."

    def settings(self, situation: Situation) -> tuple[Parameter, ...]:
        rules = situation.rules
        rolled = (
            Parameter("save", "option", "Save", optional=True, options=options(("none", *rules.saves))),
            replace(rules.difficulty, optional=True),
        )
        return (
            *super().settings(situation),
            *(rolled if rules.saves else ()),
            Parameter("on_save", "option", "On a save", optional=True, options=options(("half", "none"))),
            optional_tokens(situation, "saved", "Who has saved"),
            optional_tokens(situation, "failed", "Who has failed"),
        )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if both := [id for id in arguments.get("saved", ()) if id in arguments.get("failed", ())]:
            raise Refusal(f"{situation.token(both[0]).name} cannot both save and fail")
        return Plan(title=self.label)

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        amount = arguments["amount"]
        if _saves(context, token, arguments):
            amount = amount // 2 if arguments["on_save"] == "half" else 0
            if not amount:
                context.log(Entry(say("{} takes no damage", token), about=(token.id,)))
                return
        super().apply(context, token, {**arguments, "amount": amount})


def _saves(context: Context, token: Token, arguments: Arguments) -> bool:
    """Whether the token makes its save. By hand, the GM entered real dice in the dialog."""
    if token.id in arguments.get("saved", ()):
        context.log(Entry(say("{} saves", token), about=(token.id,)))
        return True
    save, table_settings = arguments.get("save", "none"), context.state.table_settings
    if save == "none" or token.id in arguments.get("failed", ()) or context.rules.is_down(token):
        return False
    if not (context.cause or context.chain):
        context.change(table_settings=replace(table_settings, real_dice=(), token_dice={}))
    against = arguments.get("against", rule_set_of(context).usual_difficulty)
    has_saved = rule_set_of(context).makes_save(context, token, save, against)
    context.change(table_settings=table_settings)
    return has_saved


class Heal(_OnHealth):
    id, label, icon = "restore", "Heal", "heart-plus"
    help = "Give health back to tokens, even to the dead."
    purpose = "healing"

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        context.rules.mend(context, token.id, arguments["amount"], arguments.get("kind"))


def _condition_id(situation: Situation, name: str) -> str:
    id = " ".join(name.lower().split())
    if not 0 < len(id) <= _LONGEST_NAME:
        raise Refusal(f"A condition's name should have 1 to {_LONGEST_NAME} characters")
    is_known = any(each.id == id.replace(" ", "-") for each in situation.rules.conditions)
    return id.replace(" ", "-") if is_known else id


class SetCondition(OnTokens):
    id, label, icon = "set-condition", "Set a condition", "tag-plus"
    help = "One of the game's, or one of your own. It can change rolls, hurt, forbid things, and be an aura."

    def settings(self, situation: Situation) -> tuple[Parameter, ...]:
        known = tuple(Option(each.id, each.label) for each in situation.rules.conditions)
        return (
            Parameter("condition", "text", "Name", options=known),
            Parameter("rounds", "whole", "Rounds", optional=True, bounds=(0, 999), if_absent="no end"),
            Parameter("damage", "dice", "Damage a turn", optional=True, if_absent="none"),
            Parameter("bonus", "dice", "Bonus", optional=True, if_absent="+2 or 1d4"),
            Parameter("edge", "option", "Edge", optional=True, options=options(EDGES)),
            Parameter("applies_to", "option", "To", optional=True, options=options(get_args(Aspect))),
            Parameter("radius", "number", "Aura (cells)", optional=True, bounds=(0, 1000), if_absent="none"),
            Parameter("affects", "option", "For", optional=True, options=options(get_args(Audience))),
            *(Parameter(f"cannot_{each}", "flag", f"Cannot {each}", True) for each in get_args(Activity)),
        )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        return Plan(title=sentence(_condition_id(situation, arguments["condition"])))

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        id, rounds = _condition_id(context, arguments["condition"]), arguments.get("rounds")
        boost = Boost(
            sentence(id), arguments["applies_to"], arguments.get("bonus", Formula()), EDGES[arguments["edge"]]
        )
        condition = Condition(
            id,
            duration=Duration((context.active or token).id, turns=rounds) if rounds else None,
            boosts=(boost,) * bool(boost.amount or boost.edge),
            damage=arguments.get("damage", Formula()),
            aura=Aura(arguments["radius"], arguments["affects"]) if arguments.get("radius") else None,
            forbids=tuple(each for each in get_args(Activity) if arguments.get(f"cannot_{each}")),
        )
        if (earlier := token.condition(id)) and earlier.status_change:
            token = after_running_out(context.rules, token, id)
        # The game may keep one of its own as something else, such as a jam in a weapon.
        if affected := context.rules.with_effect_of(token, id):
            status_change = (token.status, affected.status) if rounds else None
            changed = affected.gaining(replace(condition, status_change=status_change))
        else:
            changed = apply_sheet_change(context, token, condition=condition)
        if id not in context.rules.conditions_of(changed):
            raise Refusal(f"{sentence(id)} follows from what {token.name} does or carries, and cannot be set")
        context.put(changed)
        log_condition(context, changed, condition)


def clearable_conditions(situation: Situation, token: Token) -> list[str]:
    """A token's conditions, with those in its status that the game can undo."""
    rules, own = situation.rules, [each.id for each in token.conditions if not each.is_from_aura]
    from_status = (id for id in rules.conditions_of(token) if rules.without_effect_of(token, id) != token)
    return list(dict.fromkeys((*own, *from_status)))


class ClearCondition(OnTokens):
    id, label, icon = "clear-condition", "Clear a condition", "tag-minus"
    help = "End a condition."
    parameters = (Parameter("condition", "text", "Name"),)

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        has_any = token.conditions or clearable_conditions(situation, token)
        return None if has_any else f"{token.name} has no condition"

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        id = _condition_id(context, arguments["condition"])
        if not token.has(id) and id not in clearable_conditions(context, token):
            raise Refusal(f"{token.name} has no condition {quoted(id)} of its own")
        end_condition(context, token, id)


class RollDice(GmCommand):
    id, label, icon = "roll-dice", "Roll dice", "dice-multiple"
    help = "Roll dice such as 2d6+3 or 2d20kh1, in a token's name or in secret."
    parameters = (
        Parameter("formula", "dice", "Dice", if_absent="2d6+3"),
        Parameter("for", "text", "For", optional=True),
        Parameter(TARGET.key, "tokens", "Who rolls", optional=True),
    )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        formula, purpose = arguments["formula"], arguments.get("for") or str(arguments["formula"])
        if not formula.handfuls:
            raise Refusal(f"{formula} has no dice to roll")
        if rollers := arguments.get("targets") or (context.cause and (context.cause.token,)):
            roll_and_log(context, context.token(rollers[0]), purpose, formula)
        else:
            result = context.roll_in_secret(formula)
            entry = Entry(
                say("The GM rolls {} for {}", result.total, purpose), (result.working,), result.dice
            )
            context.log(entry, is_secret=True)
