"""Using skills: any check, hiding, searching, and sizing up a foe."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.dice.rolls import Modifier, owned_by, total
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.events import Scanned
from engine.fight.state.log import Entry
from engine.fight.state.situation import Situation
from engine.fight.state.token import Condition
from engine.fight.state.words import NOBODY, say
from engine.rules.common.actions.hiding import Hiding, awake_foes
from engine.rules.common.scenery import search
from engine.rules.common.simple_actions import SimpleAction, SimplePlan, option_parameter, put_and_log
from engine.rules.common.targets import check_sees
from engine.rules.d20.checks import SKILLS, dc, roll_check, skill_check, stat_modifier
from engine.rules.d20.damage import reduction_of
from engine.rules.d20.status import Fighter
from engine.space.units import TOUCH

_BASE_DC = 10


class UseSkill(SimpleAction):
    id, label, icon, slot, intent = "use-skill", "Use skill", "dice-d20", "standard", "interact"
    help = "Roll a skill, against a DC if one is given. Insight on a foe in sight tells you its defences."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        return (
            option_parameter("skill", "Skill", (*SKILLS, *actor.sheet.skills)),
            Parameter("dc", "whole", "DC", optional=True, bounds=(0, 999), if_absent="none"),
            replace(TARGET, label="The foe to examine, if any", optional=True, when=(("skill", "insight"),)),
        )

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> SimplePlan:
        for target in map(situation.token, arguments.get("targets", ())):
            check_sees(situation, actor, target)
        check = skill_check(actor, arguments["skill"], self._against(situation, arguments))
        plan = super().plan(situation, actor, arguments)
        return replace(plan, rows=check.rows, chance=check.chance if check.against else None)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        check = skill_check(actor, arguments["skill"], self._against(context, arguments))
        outcome = roll_check(context, check)
        if outcome.natural in (1, 20):
            kind = "success" if outcome.natural == 20 else "failure"
            text = say("A natural {}: a critical {}, for the GM to tell", outcome.natural, kind)
            context.log(Entry(text, about=(actor.id,)))
        for target in map(context.token, arguments.get("targets", ()) if outcome.succeeded else ()):
            sheet = target.sheet
            defences = {"ac": sheet.armour_class, "hp": sheet.hp, "dr": reduction_of(target)}
            defences |= {"resistant": sheet.resistances, "vulnerable": sheet.vulnerable}
            context.note(Scanned(actor.side, target.id, defences, tells_health=True))
            facts = {
                "Armour Class": sheet.armour_class,
                "hit points": f"{target.status.hp} of {sheet.hp}",
                "Damage Reduction": reduction_of(target).in_words,
                "resistant to": ", ".join(sheet.resistances),
                "vulnerable to": ", ".join(sheet.vulnerable),
            }
            details = (f"{name} {fact}" for name, fact in facts.items() if fact)
            put_and_log(context, actor, say("sizes up {}", target), *details)

    def _against(self, situation: Situation, arguments: Arguments) -> tuple[Modifier, ...]:
        if "dc" in arguments or "targets" not in arguments:
            return dc(arguments["dc"]) if "dc" in arguments else ()
        target = situation.token(arguments["targets"][0])
        return owned_by(target.id, *dc(_BASE_DC), stat_modifier(target, "intelligence"))


class Hide(Hiding, SimpleAction):
    slot = "standard"
    help = "From cover, smoke or poor light, roll Sneak against 10 + the best Perception among your enemies."

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        best_perception = max((foe.sheet.perception for foe in awake_foes(context, actor)), default=0)
        against = owned_by(NOBODY, *dc(_BASE_DC), Modifier("their Perception", best_perception))
        outcome = roll_check(context, skill_check(actor, "sneak", against))
        if outcome.succeeded:
            put_and_log(context, actor.gaining(Condition("hidden", value=outcome.total)), "is hidden")


class Search(search.Search):
    slot = "standard"
    help = "Roll Perception or Investigate to find traps, secret doors and hiding foes within 30 ft."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        skills = sorted(
            ("perception", "investigate"), key=lambda skill: -total(skill_check(actor, skill).modifiers)
        )
        return (option_parameter("skill", "Skill", skills),)

    def roll(self, context: Context, actor: Fighter, arguments: Arguments) -> search.MeetsDC:
        return roll_check(context, skill_check(actor, arguments["skill"])).total.__ge__

    def secret_dc(self, situation: Situation) -> int:
        return int(situation.rules.settings.secret_door_dc)

    def find_more(self, context: Context, actor: Fighter, meets: search.MeetsDC) -> None:
        for foe in context.foes_of(actor):
            hiding, found = foe.condition("hidden"), foe.losing("hidden")
            is_beaten = hiding and meets(hiding.value or _BASE_DC + foe.sheet.agility)
            is_near = context.distance(actor, foe) <= self.radius + TOUCH
            if is_beaten and is_near and context.sees(actor, found):
                put_and_log(context, found, say("is found by {}", actor))
