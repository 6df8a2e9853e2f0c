"""The Cast action, and the magicka that it takes."""

from dataclasses import replace

from engine.fight.actions import Action, Range
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.log import Entry, Flash
from engine.fight.moments import Acting, Attacking
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.rules.common.deeds import option_need
from engine.rules.common.forecasting import Forecasts
from engine.rules.uesrpg.attacks import planned_again
from engine.rules.uesrpg.defences import forecast_defended
from engine.rules.uesrpg.economy import after_an_attack, attack_obstacle
from engine.rules.uesrpg.equipment import Form, Spell
from engine.rules.uesrpg.exchange import Volley, play_out
from engine.rules.uesrpg.harm import heal
from engine.rules.uesrpg.opportunity import with_provocations
from engine.rules.uesrpg.sheet import bonus
from engine.rules.uesrpg.spells import RANGES, Casting, plan_casting
from engine.rules.uesrpg.stamina import faint_if_spent
from engine.rules.uesrpg.status import Fighter
from engine.rules.uesrpg.trials import Outcome
from engine.scenario.wording import sentence

_AIMED_BY: dict[Form, Need] = {
    "touch": TARGET,
    "bolt": TARGET,
    "ball": Need("to", "cell", "The ball's centre"),
    "cone": Need("direction", "direction", "Direction"),
    "healing": replace(TARGET, label="Whom to heal, or confirm for yourself", optional=True),
}


def _reduced_cost(caster: Fighter, spell: Spell) -> int:
    return max(spell.cost - bonus(caster.sheet.willpower), 1)


def _spell_obstacle(caster: Fighter, spell: Spell) -> str | None:
    if (left := caster.status.magicka) < spell.cost:
        return f"{sentence(spell.name)} takes {spell.cost} magicka, and {caster.name} has {left}"
    return attack_obstacle(caster) if spell.is_attack else None


class Cast(Action[Casting]):
    id, label, icon, slot, intent = "cast", "Cast", "auto-fix", "primary", "attack"
    help = "Cast a known spell: test its school and spend magicka. One that harms counts as an attack."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Need, ...]:
        spells = actor.sheet.spells
        return (
            option_need("spell", "Spell", (spell.name for spell in spells)),
            *(replace(_AIMED_BY[spell.form], when=(("spell", spell.name),)) for spell in spells),
        )

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        reasons = [_spell_obstacle(actor, spell) for spell in actor.sheet.spells]
        return next(iter(reasons), f"{actor.name} knows no spell") if all(reasons) else None

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> Casting:
        spell = next(spell for spell in actor.sheet.spells if spell.name == arguments["spell"])
        if reason := _spell_obstacle(actor, spell):
            raise Refusal(reason)
        casting = plan_casting(situation, actor, spell, arguments)
        magicka = ("Magicka", f"{_reduced_cost(actor, spell)}, or {spell.cost} on a failure")
        casting = replace(casting, rows=(*casting.rows, magicka))
        return with_provocations(situation, casting, Acting(actor.id, self.id))

    def ranges(self, situation: Situation, actor: Fighter) -> tuple[Range, ...]:
        affordable = (spell for spell in actor.sheet.spells if spell.cost <= actor.status.magicka)
        return tuple(RANGES[spell.form] for spell in affordable if spell.is_attack)

    def forecast(self, situation: Situation, actor: Fighter, plan: Casting) -> Forecasts:
        return tuple(each for blow in plan.blows for each in forecast_defended(situation, blow))

    def perform(self, context: Context, actor: Fighter, plan: Casting) -> None:
        casting = planned_again(context, actor.id, lambda now: self.plan(context, now, plan.arguments))
        if casting is None:
            return
        if casting.spell.is_attack:
            context.announce(Attacking(actor.id, casting.target))
            volley = Volley(
                casting.check, casting.blows, casting.spell.form in ("bolt", "ball"), casting.target
            )
            play_out(context, volley, lambda outcome: _pay(context, casting, outcome))
            return
        outcome = context.attempt(casting.check)
        _pay(context, casting, outcome)
        if outcome.rank and casting.target:
            heal(context, context.token(casting.target), casting.spell.healing, casting.spell.name)
            faint_if_spent(context, context.token(casting.target))

    def forgo(self, context: Context, actor: Fighter, plan: Casting) -> None:
        if not plan.spell.is_attack:
            raise Refusal("A hit or a miss can only be declared for a spell that harms")
        magicka = actor.status.magicka - _reduced_cost(actor, plan.spell)
        context.put(after_an_attack(actor).with_status(magicka=magicka))


def _pay(context: Context, casting: Casting, outcome: Outcome) -> None:
    caster: Fighter = context.token(casting.check.roller)
    spell = casting.spell
    cost = _reduced_cost(caster, spell) if outcome.rank else spell.cost
    context.put(caster.with_status(magicka=caster.status.magicka - cost))
    saving = f": {spell.cost} less a Willpower bonus of {bonus(caster.sheet.willpower)}, at least 1"
    text = f"{caster.name} {'casts' if outcome.rank else 'fails to cast'} {spell.name}"
    entry = Entry(text, (f"{cost} magicka{saving * bool(outcome.rank)}",), about=(caster.id,))
    if not casting.blows:
        entry = replace(entry, details=(casting.check.explain(outcome), *entry.details), dice=(outcome.die,))
    context.log(replace(entry, cues=(Flash(casting.cells),)) if casting.cells and outcome.rank else entry)
