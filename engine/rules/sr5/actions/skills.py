"""Use Skill and Observe. Perception, Sneaking, First Aid and Locksmith have effects in the fight."""

from dataclasses import dataclass, replace

from engine.fight.actions.action import Action, Aim, Plan
from engine.fight.actions.context import Context
from engine.fight.mechanics.doors import change_door
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.events import DoorTried, Scanned
from engine.fight.state.questions import Refusal
from engine.fight.state.scenery import is_exact
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Condition
from engine.fight.state.words import NOBODY, if_known, if_own, if_seen, say
from engine.rules.common.actions.hiding import awake_foes, in_plain_view_of
from engine.rules.common.dice_pools import DicePool
from engine.rules.common.inventory import UNARMED
from engine.rules.common.scenery.search import find_hidden_scenery
from engine.rules.common.simple_actions import SimpleAction, option_parameter, put_and_log
from engine.rules.common.targets import check_sees, target_within_touch
from engine.rules.sr5.checks import (
    FIRST_AID,
    LINKED_ATTRIBUTES,
    LOCKSMITH,
    PERCEPTION,
    SNEAKING,
    after_test,
    rating,
    roll_test,
    running_modifier,
    skill_pool,
)
from engine.rules.sr5.conditions import DEAD, HIDDEN
from engine.rules.sr5.damage import clear_boxes
from engine.rules.sr5.sheet import ATTRIBUTES
from engine.rules.sr5.status import Runner, armour_of
from engine.scenario.wording import counted, sentence

_USUAL = "usual"
_FIRST_AID_THRESHOLD = 2
_DICE_FOR_A_BOUGHT_HIT = 4
_SEARCH_METRES = 5
_HITS_FOR_INVENTORY = 2
_HITS_FOR_IMPLANTS = 3


@dataclass(frozen=True, kw_only=True)
class SkillPlan(Plan):
    skill: str
    test: DicePool
    hits_needed: int | None
    patient: str | None = None
    door: str | None = None


class UseSkill(Action[SkillPlan]):
    id, label, icon, slot, intent = "use-skill", "Use skill", "dice-multiple", "complex", "interact"
    help = "Test a skill. Sneaking hides, Perception finds, First Aid heals, and Locksmith unlocks a door."

    def needs(self, situation: Situation, actor: Runner) -> tuple[Parameter, ...]:
        patient = replace(TARGET, label="Whom to treat, or confirm for a plain test", optional=True)
        lock = Parameter("door", "door", "The door to unlock, or confirm for a plain test", optional=True)
        return (
            option_parameter("skill", "Skill", [*actor.sheet.skills, PERCEPTION, *sorted(LINKED_ATTRIBUTES)]),
            option_parameter("attribute", "Attribute", [_USUAL, *ATTRIBUTES]),
            Parameter("threshold", "whole", "Threshold", optional=True, bounds=(1, 100), if_absent="usual"),
            replace(patient, when=(("skill", FIRST_AID),)),
            replace(lock, when=(("skill", LOCKSMITH),)),
        )

    def plan(self, situation: Situation, actor: Runner, arguments: Arguments) -> SkillPlan:
        skill, needed = arguments["skill"], arguments.get("threshold")
        attribute = None if arguments["attribute"] == _USUAL else arguments["attribute"]
        test = skill_pool(actor, skill, *running_modifier(situation, actor), attribute=attribute)
        patient, effect, is_guess = None, list[Row](), False
        if "targets" in arguments:
            patient = _patient(situation, actor, arguments)
            threshold = needed or _FIRST_AID_THRESHOLD
            needed = threshold + 1
            effect = [("Heals", f"a box for each hit over {threshold}, up to {_most_healed(actor)}")]
        elif "door" in arguments:
            _check_lock(situation, actor, arguments["door"])
            dc = situation.state.doors[arguments["door"]].dc
            is_guess = not needed and not is_exact(situation, dc)
            needed = (needed or situation.rules.settings.lock_threshold) if dc is None else max(dc, 1)
            effect = [
                ("Unlocks a usual door" if is_guess else "Unlocks the door", f"with {counted(needed, 'hit')}")
            ]
        elif skill == SNEAKING and (watcher := in_plain_view_of(situation, actor)):
            effect = [("Cannot hide", f"in plain view of {watcher.name}")]
        elif skill == SNEAKING:
            needed = needed or hits_to_hide(situation, actor)
            effect = [("Hides", f"with {counted(needed, 'hit')}")]
        return SkillPlan(
            title=sentence(skill) + (f" → {patient.name}" if patient else ""),
            rows=(*test.rows, *effect),
            chance=test.chance_of(needed) if needed and not is_guess else None,
            aims=(Aim(patient.id),) if patient else (),
            skill=skill,
            test=test,
            hits_needed=needed,
            patient=patient.id if patient else None,
            door=arguments.get("door"),
        )

    def perform(self, context: Context, actor: Runner, plan: SkillPlan) -> None:
        hits, needed = roll_test(context, plan.test, f"uses {plan.skill}").successes, plan.hits_needed or 0
        context.put(actor := after_test(actor))
        if needed:
            outcome = "succeeds" if hits >= needed else "fails"
            threshold = f"it takes {counted(needed, 'hit')}"
            is_secret = plan.skill == SNEAKING or plan.door
            put_and_log(
                context, actor, outcome, if_own(actor, if_known(NOBODY if is_secret else actor, threshold))
            )
        if plan.patient:
            _treat(context, plan.patient, min(hits - needed + 1, _most_healed(actor)))
        elif plan.skill == PERCEPTION:
            search(context, actor, hits)
        elif plan.skill == SNEAKING and hits >= needed:
            hide(context, actor, hits)
        elif plan.door and hits >= needed and context.state.doors[plan.door].state == "locked":
            change_door(context, plan.door, state="closed")
            context.note(DoorTried(actor.side, plan.door, is_locked=False))
            put_and_log(context, actor, "unlocks a door")


def _patient(situation: Situation, medic: Runner, arguments: Arguments) -> Runner:
    patient = target_within_touch(situation, medic, arguments)
    if patient.has(DEAD) or not (patient.status.physical or patient.status.stun):
        raise Refusal(f"First aid can do nothing for {patient.name}")
    if patient.status.is_treated:
        medic.ruling.refuse_unless_waived(f"{patient.name} has already had first aid for these wounds")
    return patient


def _most_healed(medic: Runner) -> int:
    return max(rating(medic, FIRST_AID), 1)


def _treat(context: Context, id: str, boxes: int) -> None:
    """Heal Physical boxes before Stun. A failure also uses up the patient's one treatment."""
    context.put(context.token(id).with_status(is_treated=True))
    physical = min(boxes, context.token(id).status.physical)
    stun = min(boxes - physical, context.token(id).status.stun)
    for count, is_stun in ((physical, False), (stun, True)):
        if count > 0:
            clear_boxes(context, context.token(id), count, is_stun)


def _check_lock(situation: Situation, actor: Runner, door: str) -> None:
    if door not in situation.space.doors_within(situation.cells(actor), 1):
        actor.ruling.refuse_unless_waived(f"That door is out of {actor.name}'s reach")
    if situation.state.doors[door].state != "locked":
        raise Refusal("Try that door first" if situation.viewer else "That door is not locked")


def hits_to_hide(situation: Situation, runner: Runner) -> int:
    """One more than the most Perception hits that any enemy who sees the runner can buy."""
    in_sight = (foe for foe in awake_foes(situation, runner) if situation.sees(foe, runner.losing(HIDDEN)))
    keenest = max((skill_pool(foe, PERCEPTION).size for foe in in_sight), default=0)
    return 1 + keenest // _DICE_FOR_A_BOUGHT_HIT


def hide(context: Context, runner: Runner, hits: int) -> None:
    if watcher := in_plain_view_of(context, runner):
        put_and_log(context, runner, "cannot hide", say("in plain view of {}", watcher))
    else:
        hidden = runner.gaining(Condition(HIDDEN, value=hits))
        put_and_log(context, hidden, "hides", f"it takes {counted(hits, 'hit')} on Perception to find")


def search(context: Context, seeker: Runner, hits: int) -> None:
    """Find the enemies that hide in sight, and the traps, hidden fixtures and secret doors nearby."""
    for foe in context.foes_of(seeker):
        hiding, found = foe.condition(HIDDEN), foe.losing(HIDDEN)
        if hiding and hits >= max(hiding.value, 1) and _is_in_view(context, seeker, found):
            put_and_log(context, found, say("is found by {}", seeker))
    threshold = context.rules.settings.secret_door_threshold
    find_hidden_scenery(context, seeker, hits.__ge__, _SEARCH_METRES, threshold)


class Observe(SimpleAction):
    id, label, icon, slot, intent = "observe", "Observe", "eye", "simple", "interact"
    help = "Test Perception to find hiding enemies, traps and secret doors, and study those in sight."

    def needs(self, situation: Situation, actor: Runner) -> tuple[Parameter, ...]:
        return (replace(TARGET, label="Whom to study, or confirm for all", optional=True),)

    def preview_rows(self, situation: Situation, actor: Runner, arguments: Arguments) -> tuple[Row, ...]:
        for target in map(situation.token, arguments.get("targets", ())):
            check_sees(situation, actor, target)
        return skill_pool(actor, PERCEPTION).rows

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        hits = roll_test(context, skill_pool(actor, PERCEPTION), "observes in detail").successes
        search(context, actor, hits)
        seen = [context.token(id) for id in arguments.get("targets", ())] or [
            foe for foe in context.foes_of(actor) if _is_in_view(context, actor, foe)
        ]
        for other in seen:
            inventory = other.status.inventory
            weapons = inventory.weapons[: None if hits >= _HITS_FOR_INVENTORY else 1]
            facts = {"armour": armour_of(other), "weapons": tuple(each.spec for each in weapons)}
            context.note(Scanned(actor.side, other.id, facts))
        if seen:
            put_and_log(
                context,
                actor,
                if_own(actor, "makes out"),
                *(if_own(actor, _findings(other, hits)) for other in seen),
            )


def _is_in_view(situation: Situation, observer: Runner, other: Runner) -> bool:
    return situation.knows_of(observer, other) and situation.sees(observer, other)


def _findings(other: Runner, hits: int) -> str:
    inventory, status, sheet = other.status.inventory, other.status, other.sheet
    found = [inventory.in_hand, f"armour {armour_of(other)}"]
    found += [f"{status.physical} Physical", f"{status.stun} Stun"]
    if hits >= _HITS_FOR_INVENTORY:
        found += [item.name for item in inventory.items if item.name not in (inventory.in_hand, UNARMED)]
    if hits >= _HITS_FOR_IMPLANTS:
        found += [f"augmentation {sheet.augmentation}", *sheet.links]
    return if_seen(other, say("{}: {}", other, ", ".join(found)))
