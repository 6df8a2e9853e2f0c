"""Containers, and objects too heavy to carry."""

from dataclasses import dataclass, replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.travel import MovePlan
from engine.fight.state.commands import ROUTE, Arguments, Parameter
from engine.fight.state.events import Entered
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.rules.common.inventory import object_parameter, objects_in_reach
from engine.rules.common.scenery import containers
from engine.rules.d20.actions.movement import Move
from engine.rules.d20.status import Fighter
from engine.saved import saved
from engine.space.moves import Mover

_BASE_POUNDS, _POUNDS_PER_PHYSIQUE = 150, 30


@saved("d20.container")
@dataclass(frozen=True)
class Container(containers.Container):
    """It has a tag of its own, as saved fights know it by that."""


@saved("d20.heavy_object")
@dataclass(frozen=True)
class HeavyObject:
    pounds: float


def hauling_factor(fighter: Fighter, load: MapObject) -> int | None:
    """The multiplier of each step's cost while hauling the object, or None if it is too heavy."""
    easy = max(_BASE_POUNDS + _POUNDS_PER_PHYSIQUE * fighter.sheet.physique, _POUNDS_PER_PHYSIQUE)
    return next((factor for factor in (2, 3, 6) if load.content.pounds <= easy * factor / 2), None)


def drag_hauled_object(context: Context, step: Entered) -> None:
    hauler = context.token(step.token)
    # A blast on the way may have broken it.
    if load := context.state.map_objects.get(hauler.status.hauling or ""):
        vacated = [cell for cell in context.cells(hauler, step.origin) if not context.tokens_on((cell,))]
        nearest = min(
            vacated, key=lambda cell: context.gap_with_height((cell,), (load.cell,)), default=load.cell
        )
        context.put_object(replace(load, cell=nearest))


@dataclass(frozen=True, kw_only=True)
class HaulPlan(MovePlan):
    load: str


class MoveObject(Move):
    id, label, icon, verb = "move-object", "Haul", "dolly", "hauls"
    help = "Drag a heavy object behind you, at half speed or less by its weight."
    is_common = is_plain = has_band = False
    needs_footing = True

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        return ROUTE, object_parameter("item", "Object", objects_in_reach(situation, actor, HeavyObject))

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if actor.seat or not objects_in_reach(situation, actor, HeavyObject):
            return f"No heavy object is within {actor.name}'s reach"
        return super().obstacle(situation, actor)

    def mover(self, situation: Situation, actor: Fighter, altitude: float | None = None) -> Mover:
        # Until an object is chosen, the map shows the reach with the first object.
        load = actor.status.hauling or objects_in_reach(situation, actor, HeavyObject)[0].id
        return super().mover(situation, actor.with_status(hauling=load), altitude)

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> HaulPlan:
        load = situation.state.map_objects[arguments["item"]]
        if (factor := hauling_factor(actor, load)) is None:
            raise Refusal(f"The {load.name} weighs {load.content.pounds:g} lb, too much for {actor.name}")
        journey = super().plan(situation, actor.with_status(hauling=load.id), arguments)
        rows = ((f"{load.name.capitalize()}, {load.content.pounds:g} lb", f"cost ×{factor}"), *journey.rows)
        return HaulPlan(**{**vars(journey), "rows": rows}, load=load.id)

    def perform(self, context: Context, actor: Fighter, plan: MovePlan) -> None:
        assert isinstance(plan, HaulPlan)
        super().perform(context, actor.with_status(hauling=plan.load), plan)
        context.put(context.token(actor.id).with_status(hauling=None))
