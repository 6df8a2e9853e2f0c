"""Using a skill, assisting, hiding, healing and composing."""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

from engine.fight.actions.context import Context
from engine.fight.dice.rolls import Die, Modifier
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.devices import device_title
from engine.fight.state.log import Entry
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Condition, Duration
from engine.fight.state.words import if_health_known, if_known, if_own, say
from engine.rules.chronicle.checks import Check, attribute_for, roll_check, skill_name
from engine.rules.chronicle.conditions import HARMFUL, PHYSICAL, conditions_of
from engine.rules.chronicle.networks import DEVICE, against_device, check_works, interfacing_check, link_to
from engine.rules.chronicle.sheet import SKILLS
from engine.rules.chronicle.status import Trooper, is_inside
from engine.rules.chronicle.targeting import can_touch, target_in_reach
from engine.rules.common.actions.hiding import Hiding, awake_foes
from engine.rules.common.scenery import search
from engine.rules.common.simple_actions import (
    SimpleAction,
    SimplePlan,
    option_parameter,
    put_and_call_out,
    put_and_log,
)
from engine.rules.common.targets import check_valid_target
from engine.scenario.wording import counted

_TREATMENT_DS = 3
_SKILL_OPTIONS = tuple(Option(skill, skill_name(skill)) for skill in SKILLS)
_SKILL = Parameter("skill", "option", "Skill", optional=True, options=_SKILL_OPTIONS)


class UseSkill(SimpleAction):
    id, label, icon, slot, intent = "use-skill", "Use skill", "dice-multiple", "tactical", "interact"
    help = "Roll any skill, against a DS if one is given. The GM may ask for a full action."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        ds = Parameter("ds", "whole", "DS", optional=True, bounds=(0, 999), if_absent="none")
        when = (("skill", "interfacing"),)
        device = replace(DEVICE, label="A device, or confirm for none", optional=True, when=when)
        return _SKILL, ds, option_parameter("effort", "Takes", ("tactical", "full")), device

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> SimplePlan:
        check, chain = self._check_and_chain(situation, actor, arguments)
        cost = situation.rules.slot(arguments["effort"]).cost
        chance = check.chance if check.difficulty else None
        plan = super().plan(situation, actor, arguments)
        return replace(plan, rows=check.rows, chance=chance, cost=cost, chain=chain)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        check, chain = self._check_and_chain(context, actor, arguments)
        roll_check(
            context,
            check,
            say("on {}", device_title(context, context.state.devices[chain[-1]])) if chain else "",
        )

    def _check_and_chain(
        self, situation: Situation, actor: Trooper, arguments: Arguments
    ) -> tuple[Check, tuple[str, ...]]:
        """The test, and the chain of devices that it goes through if it is aimed at a device."""
        if "device" not in arguments:
            check = Check.of(situation, actor, arguments["skill"])
            return check.meeting(arguments["ds"]) if "ds" in arguments else check, ()
        device = situation.state.devices[arguments["device"]]
        check_works(situation, device)
        chain = link_to(situation, actor, device)
        check = interfacing_check(situation, actor, is_networked=bool(chain))
        check = check.meeting(arguments["ds"]) if "ds" in arguments else against_device(check, device)
        return check, chain or (device.id,)


class Search(search.Search):
    slot = "tactical"
    help = "Roll Detect to find the traps, hidden fixtures and secret doors in sight within 6 spaces."

    def preview_rows(self, situation: Situation, actor: Trooper, arguments: Arguments) -> tuple[Row, ...]:
        return Check.of(situation, actor, "detect").rows

    def roll(self, context: Context, actor: Trooper, arguments: Arguments) -> search.MeetsDC:
        check = Check.of(context, actor, "detect")
        tally = roll_check(context, check, "to search")
        return lambda ds: check.meeting(ds).passes(tally)


class Assist(SimpleAction):
    id, label, icon, slot, intent = "assist", "Assist", "handshake", "tactical", "aid"
    help = "Give another your rating in a skill as bonus dice, for its next test of it before your next turn."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        using = (Option("same", "The same skill"), *_SKILL_OPTIONS)
        return TARGET, _SKILL, Parameter("using", "option", "Using", optional=True, options=using)

    def preview_rows(self, situation: Situation, actor: Trooper, arguments: Arguments) -> tuple[Row, ...]:
        target, bonus = situation.token(arguments["targets"][0]), self._bonus(actor, arguments)
        check_valid_target(actor, target)
        if target.has("assisted"):
            raise Refusal(f"{target.name} is already being assisted")
        if not bonus.value:
            raise Refusal(f"That would give no dice: {bonus.name} is 0")
        return ((skill_name(arguments["skill"]), f"+{bonus.value} dice, from {bonus.name}"),)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        target, bonus = context.token(arguments["targets"][0]), self._bonus(actor, arguments)
        helped = target.gaining(Condition("assisted", actor.id, Duration(actor.id), bonus.value))
        details = f"+{bonus.value} dice to {skill_name(arguments['skill'])}, from {bonus.name}"
        helped = helped.with_status(assisted_skill=arguments["skill"])
        put_and_log(context, helped, say("is assisted by {}", actor), details)

    def _bonus(self, actor: Trooper, arguments: Arguments) -> Modifier:
        tested, using = arguments["skill"], arguments["using"]
        if using in ("same", tested):
            return Modifier(skill_name(tested), actor.sheet.skill(tested))
        ratings = Modifier(skill_name(using), actor.sheet.skill(using)), attribute_for(actor, tested)
        best = max(ratings, key=lambda each: each.value)
        return Modifier(f"half of {best.name}", best.value // 2)


class Hide(Hiding, SimpleAction):
    slot = "tactical"
    help = "Out of sight or obscured, roll Stealth to become hidden. Your successes are the DS to detect you."

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        if actor.has("hidden"):
            return super().obstacle(situation, actor)
        if situation.is_obscured(actor) or is_inside(actor):
            return None
        foe = next((foe for foe in awake_foes(situation, actor) if situation.sees(foe, actor)), None)
        return f"{actor.name} is in sight of {foe.name}" if foe else None

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        check = Check.of(context, actor, "stealth")
        ds = max(roll_check(context, check, "to hide").successes - check.needed, 0)
        hidden = context.token(actor.id).losing("revealed").gaining(Condition("hidden", value=ds))
        put_and_log(context, hidden, "is hidden", f"DS {ds} to detect")


class _Treatment(SimpleAction):
    slot, intent = "tactical", "aid"
    skill: ClassVar[str]
    hindering: ClassVar[tuple[str, ...]]
    """Each of these conditions adds 1 to the DS."""

    @abstractmethod
    def why_needless(self, patient: Trooper) -> str | None: ...

    @abstractmethod
    def restore(self, context: Context, actor: Trooper, patient: Trooper, surplus: int) -> None: ...

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        return (replace(TARGET, label="A neighbour, or confirm for oneself", optional=True),)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        needy = (each for each in situation.tokens if not each.has("dead") and not self.why_needless(each))
        is_any = any(can_touch(situation, actor, situation.cells(each)) for each in needy)
        return None if is_any else f"Nobody within {actor.name}'s reach needs it"

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> SimplePlan:
        patient = target_in_reach(situation, actor, arguments)
        if patient.has("dead"):
            raise Refusal(f"{patient.name} is dead")
        if self.id in patient.status.benefits:
            raise Refusal(f"{patient.name} has already had the good of {self.label} in this encounter")
        if reason := self.why_needless(patient):
            raise Refusal(f"{patient.name} {reason}")
        check = self._check(situation, actor, patient)
        return replace(super().plan(situation, actor, arguments), rows=check.rows, chance=check.chance)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        id = target_in_reach(context, actor, arguments).id
        check = self._check(context, actor, context.token(id))
        tally = roll_check(context, check, say("to {} {}", self.id, context.token(id)))
        if check.passes(tally):
            patient: Trooper = context.token(id)
            patient = patient.with_status(benefits=(*patient.status.benefits, self.id))
            self.restore(context, actor, patient, tally.successes - check.needed)

    def _check(self, situation: Situation, actor: Trooper, patient: Trooper) -> Check:
        penalties = (Modifier(f"patient {id}", 1) for id in conditions_of(patient) if id in self.hindering)
        return Check.of(situation, actor, self.skill).meeting(_TREATMENT_DS, *penalties)


class Heal(_Treatment):
    id, label, icon, skill, hindering = "heal", "Heal", "medical-bag", "aid", PHYSICAL
    help = "Meet DS 3 with Aid to restore a wound, and one for each success over. It works once an encounter."

    def why_needless(self, patient: Trooper) -> str | None:
        return None if patient.status.wounds or patient.has("unconscious", "bleeding") else "has no wounds"

    def restore(self, context: Context, actor: Trooper, patient: Trooper, surplus: int) -> None:
        before = patient.status.wounds
        restored = min(1 + surplus, before)
        healed = patient.with_status(wounds=before - restored).losing("down", "unconscious", "bleeding")
        amount = if_health_known(patient, f" {counted(restored, 'wound')}", "")
        text = say("recovers{}{}", amount, " and comes round" * context.rules.is_down(patient))
        details = (
            if_known(actor, f"1 + {surplus} over"),
            if_health_known(patient, f"wounds {before} → {before - restored}"),
        )
        callout = if_health_known(patient, f"+{restored}", "Healed")
        put_and_call_out(context, healed, text, callout, "good", *details, outcome="healing")


class Compose(_Treatment):
    id, label, icon, skill, hindering = "compose", "Compose", "meditation", "resolve", HARMFUL
    help = "Meet DS 3 with Resolve to restore d3 Vigour. It works once an encounter."

    def why_needless(self, patient: Trooper) -> str | None:
        return "has all its Vigour" if patient.status.vigour >= patient.sheet.vigour else None

    def restore(self, context: Context, actor: Trooper, patient: Trooper, surplus: int) -> None:
        (face,), before = context.roll(actor.id, say("Vigour"), (3,)), patient.status.vigour
        vigour = min(before + face, patient.sheet.vigour)
        context.put(patient.with_status(vigour=vigour))
        details = (if_known(actor, f"d3 {face}"), f"Vigour {before} → {vigour}")
        text = say("{} regains {}Vigour", patient, if_own(patient, f"{vigour - before} ", ""))
        context.log(Entry(text, details, (Die(3, face, roller=actor.id),), (patient.id,), "good"))
