"""How doors, objects and devices are broken, forced and picked."""

from typing import ClassVar

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.actions.scenery_rules import Blast
from engine.fight.dice.rolls import Modifier
from engine.fight.state.situation import Situation
from engine.fight.state.toughness import Toughness
from engine.rules.chronicle.actions.inventory import ChronicleBelongings
from engine.rules.chronicle.attack_plan import AttackPlan
from engine.rules.chronicle.attack_resolution import attack_blast, provoke_ripostes
from engine.rules.chronicle.checks import Check, or_piloting
from engine.rules.chronicle.damage import Damage
from engine.rules.chronicle.status import Trooper
from engine.rules.chronicle.targeting import working_weapons
from engine.rules.common.scenery.rules import PURPOSES, Attempt, Blow, CommonScenery, Task


class ChronicleScenery(CommonScenery):
    belongings = ChronicleBelongings()
    main_slot, door_dc, bar_dc = "tactical", 3, 2
    usual: ClassVar = {"door": Toughness(12, 5), "thing": Toughness(6, 3), "device": Toughness(6, 4)}

    def blows(self, situation: Situation, actor: Trooper) -> list[Blow]:
        blows = []
        for item in working_weapons(situation, actor):
            spec = item.spec
            damage = Damage((Modifier(item.name, spec.damage),), (Modifier("DD", spec.dd),))
            blow = Blow(
                item.name, max(spec.range, spec.is_melee), spec.is_melee, (damage.as_harm(situation),)
            )
            # A weapon with an area is aimed at a cell, with Attack.
            blows += [blow] * (not spec.is_evadable)
        return blows

    def provoke(self, context: Context, actor: Trooper, blow: Blow) -> None:
        if not blow.is_melee:
            provoke_ripostes(context, actor.id, "shoots")

    def spend(self, context: Context, actor: Trooper, blow: Blow) -> None:
        context.put(actor.losing("hidden", "aiming"))

    def attempt(
        self, situation: Situation, actor: Trooper, task: Task, dc: int, owner: str | None
    ) -> Attempt:
        own = Check.of(situation, actor, or_piloting(actor, "athletics") if task == "force" else "subterfuge")
        check, purpose = own.meeting(dc, owner=owner), f"to {PURPOSES[task]}"
        return Attempt(own.rows, check.chance, lambda context: check.succeeds(context, purpose))

    def blast_of(self, situation: Situation, actor: Trooper, plan: Plan) -> Blast | None:
        if isinstance(plan, AttackPlan):
            return attack_blast(situation, plan)
        return super().blast_of(situation, actor, plan)


SCENERY = ChronicleScenery()
