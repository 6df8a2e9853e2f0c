"""Healing, stabilizing, using items, and putting out flames."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.dice.rolls import rolled_by
from engine.fight.mechanics.conditions import roll_and_log
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.log import Callout, Entry
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.words import Words, if_health_known, if_known, if_seen, say
from engine.rules.common.dice_fields import Dice
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.rules.common.targets import can_touch_any, target_within_touch
from engine.rules.d20.checks import stat_modifier
from engine.rules.d20.damage import Damage, RolledDamage, is_dying, regain_hit_points, stabilize
from engine.rules.d20.equipment import Gear
from engine.rules.d20.inventory import (
    gear_at_hand,
    gear_named,
    gear_parameter,
    less_one_gear,
    missing_gear_reason,
)
from engine.rules.d20.poisons import expose_to_poison, without_poison
from engine.rules.d20.status import Fighter
from engine.scenario.wording import signed

_HEALING_DICE = {"healers-kit": Dice(1, 6), "poultice": Dice(2, 4)}
_WHICHEVER = Option("", "Whichever fits")
_SELF_OR_OTHER = replace(TARGET, label="Whom, unless it is yourself", optional=True)


def _living_target(situation: Situation, actor: Fighter, arguments: Arguments) -> Fighter:
    target = target_within_touch(situation, actor, arguments)
    if target.has("dead"):
        raise Refusal(f"{target.name} is dead")
    return target


def _healing_of(healer: Fighter, gear: Gear) -> Damage:
    """Healing is held in a `Damage`, because it is rolled and explained in the same way."""
    modifiers = (stat_modifier(healer, "intelligence"),) if gear.kind == "healers-kit" else ()
    return Damage((gear.heals or _HEALING_DICE[gear.kind]).formula, "energy", modifiers)


def _heal(context: Context, healer: Fighter, id: str, gear: Gear) -> None:
    healing, patient = _healing_of(healer, gear), context.token(id)
    rolled = RolledDamage(healing, context.roll_formula(healer.id, "healing", healing.dice), healer.id)
    healed = regain_hit_points(patient, rolled.amount)
    gain = healed.status.hp - patient.status.hp
    context.put(healed)
    tally = if_health_known(id, f"hit points {patient.status.hp} → {healed.status.hp}")
    text = say("{} regains {}", patient, if_health_known(id, gain, "hit points"))
    cue = Callout(id, if_health_known(id, signed(gain), "Healed"), "good")
    details, dice = (if_known(healer, rolled.explain()), tally), rolled_by(healer.id, rolled.roll.dice)
    about = tuple(dict.fromkeys((id, healer.id)))
    context.log(Entry(text, details, dice, about, "good", (cue,), outcome="healing"))


def _use_of(user: Fighter, gear: Gear, patient: Fighter) -> Words:
    return say("uses {} on {}", if_seen(user, f"the {gear.name}", "something"), patient)


class _FirstAid(SimpleAction):
    slot, intent = "standard", "aid"

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        items = gear_parameter(gear_at_hand(actor, "healers-kit", "poultice"))
        return _SELF_OR_OTHER, replace(
            items, options=(_WHICHEVER,) * (len(items.options) > 1) + items.options
        )

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if gear_at_hand(actor, "healers-kit", "poultice"):
            return None
        return missing_gear_reason(actor, "healer's kit or poultice", "healers-kit", "poultice")

    def _supplies(self, actor: Fighter, patient: Fighter, arguments: Arguments) -> Gear:
        name = arguments["item"]
        chosen = [gear_named(actor, name)] if name else gear_at_hand(actor, "healers-kit", "poultice")
        fitting = [gear for gear in chosen if gear.kind == "poultice" or patient.id != actor.id]
        if not fitting:
            raise Refusal("A healer's kit can only be used on someone else")
        return fitting[0]


class Heal(_FirstAid):
    id, label, icon = "heal", "Heal", "medical-bag"
    help = (
        "A healer's kit restores 1d6 + Intelligence to an ally. A poultice restores 2d4, to you or an ally."
    )

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        patient = _living_target(situation, actor, arguments)
        if patient.status.hp == patient.sheet.hp:
            raise Refusal(f"{patient.name} is unhurt")
        gear = self._supplies(actor, patient, arguments)
        return ((gear.name.capitalize(), str(_healing_of(actor, gear).with_modifiers)),)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        patient = _living_target(context, actor, arguments)
        gear = self._supplies(actor, patient, arguments)
        put_and_log(context, less_one_gear(actor, gear.name), _use_of(actor, gear, patient), target=patient)
        _heal(context, actor, patient.id, gear)


class Stabilize(_FirstAid):
    id, label, icon = "stabilize", "Stabilize", "heart-pulse"
    help = "Use a healer's kit or a poultice to end a dying ally's death saves."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        return TARGET, super().needs(situation, actor)[1]

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        patient = _living_target(situation, actor, arguments)
        if not is_dying(patient):
            raise Refusal(f"{patient.name} is not dying")
        return (("Uses", self._supplies(actor, patient, arguments).name),)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        patient = _living_target(context, actor, arguments)
        gear = self._supplies(actor, patient, arguments)
        put_and_log(context, less_one_gear(actor, gear.name), _use_of(actor, gear, patient), target=patient)
        stabilize(context, patient)


class UseItem(SimpleAction):
    id, label, icon, slot, intent = "use-item", "Use item", "bottle-tonic-plus", "standard", "aid"
    help = "Activate an item: drink a potion, or give it or an ingested poison to someone who cannot refuse."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        return _SELF_OR_OTHER, gear_parameter(self._usable(actor))

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return None if self._usable(actor) else missing_gear_reason(actor, "item to use", "potion", "other")

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        target, gear = _living_target(situation, actor, arguments), gear_named(actor, arguments["item"])
        is_helpless = situation.rules.is_down(target) or target.asleep or target.has("grappled", "restrained")
        if gear.kind != "other" and situation.are_enemies(actor, target) and not is_helpless:
            raise Refusal(f"{target.name} will not swallow that")
        return (("Uses", gear.name),)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        id, gear = _living_target(context, actor, arguments).id, gear_named(actor, arguments["item"])
        phrase = f"uses the {gear.name}" if id == actor.id else _use_of(actor, gear, context.token(id))
        is_reusable = gear.kind == "other" and not (gear.heals or gear.cures)
        spent = actor if is_reusable else less_one_gear(actor, gear.name)
        put_and_log(context, spent, phrase, target=context.token(id))
        if gear.kind == "poison":
            expose_to_poison(context, actor, id, gear.poison)
        if gear.heals:
            _heal(context, actor, id, gear)
        for condition in gear.cures:
            patient = context.token(id)
            if patient.has(condition) and (condition != "unconscious" or patient.status.hp):
                cured = without_poison(patient) if condition == "poisoned" else patient.losing(condition)
                put_and_log(context, cured, f"is no longer {condition}")
        if gear.roll:
            roll_and_log(context, actor, gear.name, gear.roll.formula)

    def _usable(self, actor: Fighter) -> list[Gear]:
        carried = gear_at_hand(actor, "potion", "other", "poison")
        return [gear for gear in carried if gear.kind != "poison" or gear.poison.method == "ingested"]


class Extinguish(SimpleAction):
    id, label, icon, slot, intent = "extinguish", "Put out", "fire-off", "standard", "aid"
    help = "End Burning, on yourself or on someone within 5 ft."
    parameters = (_SELF_OR_OTHER,)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        burning = (token for token in situation.tokens if token.has("burning"))
        return None if can_touch_any(situation, actor, burning) else "Nobody within reach is burning"

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        if not (target := _living_target(situation, actor, arguments)).has("burning"):
            raise Refusal(f"{target.name} is not burning")
        return ()

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(
            context, _living_target(context, actor, arguments).losing("burning"), "is no longer burning"
        )
