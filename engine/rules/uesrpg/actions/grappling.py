"""Grappling a foe, attacking, taking down or dragging the victim, and breaking free."""

from dataclasses import dataclass, replace
from itertools import pairwise

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.dice.rolls import Modifiers
from engine.fight.mechanics.movement.forced_movement import forced_move_rows
from engine.fight.mechanics.movement.steps import finish_step, mover_of
from engine.fight.mechanics.movement.travel import plan_move
from engine.fight.state.commands import ROUTE, TARGET, Arguments, Parameter
from engine.fight.state.events import Leaving
from engine.fight.state.log import Entry, Slide
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Condition, Pace
from engine.fight.state.words import say
from engine.rules.common.actions.grappling import (
    GRAPPLED,
    check_holding,
    holder_of,
    is_holding,
    set_free,
    victims_of,
)
from engine.rules.common.simple_actions import SimpleAction, put_and_call_out, put_and_log
from engine.rules.uesrpg.action_costs import SecondaryAction, after_attack, attack_obstacle
from engine.rules.uesrpg.actions.attack import Attack
from engine.rules.uesrpg.bash_disarm_trip import ContestAction
from engine.rules.uesrpg.checks import (
    RESISTING_SKILLS,
    TAKEN_DOWN,
    ContestPlan,
    attack_modifiers,
    combat_check,
    defensive_check,
    is_on_top,
    plan_contest,
    skill_of,
    wins_contest,
)
from engine.rules.uesrpg.conditions import is_restrained
from engine.rules.uesrpg.sheet import bonus
from engine.rules.uesrpg.status import Fighter, sound_arms
from engine.space.moves import Mover
from engine.space.routes import Route, Step
from engine.space.units import TOUCH, Cell, level_of, on_level

VICTIM = replace(TARGET, label="The victim, or just confirm", optional=True)
_LONGEST_DETOUR = 12


def grapple_obstacle(situation: Situation, actor: Fighter) -> str | None:
    if not victims_of(situation, actor):
        return f"{actor.name} is holding nobody"
    return f"{actor.name} is restrained" if is_restrained(actor) else None


def only_victim(situation: Situation, holder: Fighter, arguments: Arguments) -> Fighter:
    victim = victims_of(situation, holder)[0]
    check_holding(situation, holder, situation.token(arguments.get("targets", (victim.id,))[0]))
    return victim


class Grapple(ContestAction):
    id, label, icon, reach = "grapple", "Grapple", "hand-back-right", 1
    help = "In place of an attack, a contest within 1 m. The target is restrained until it wins a Resist."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if not sound_arms(actor):
            return f"{actor.name} has no sound arm to hold with"
        held = victims_of(situation, actor)
        return f"{actor.name} is already holding {held[0].name}" if held else attack_obstacle(actor)

    def target_obstacle(self, target: Fighter) -> str | None:
        return f"{target.name} is already grappled" if target.has(GRAPPLED) else None

    def modifiers(self, situation: Situation, actor: Fighter, target: Fighter) -> Modifiers:
        return attack_modifiers(situation, actor, target)

    def perform(self, context: Context, actor: Fighter, plan: ContestPlan) -> None:
        super().perform(context, after_attack(actor, plan.opponent), plan)

    def forgo(self, context: Context, actor: Fighter, plan: ContestPlan) -> None:
        context.put(after_attack(actor, plan.opponent))

    def on_win(self, context: Context, actor: Fighter, target: Fighter) -> None:
        held = target.gaining(Condition(GRAPPLED, actor.id))
        put_and_call_out(context, held, "is restrained", "Grappled", "bad")


class GrappleAttack(Attack):
    id, label, icon = "grapple-attack", "Hit victim", "knife-military"
    help = (
        "Attack your victim, who cannot defend, with a reach of 1 m or less. Unarmed, it may drain Stamina."
    )
    is_common = False

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        _, *others = super().needs(situation, actor)
        return VICTIM, *others, Parameter("drain", "flag", "Drain Stamina", optional=True)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return grapple_obstacle(situation, actor) or super().obstacle(situation, actor)

    def target(self, situation: Situation, actor: Fighter, arguments: Arguments) -> Fighter:
        return only_victim(situation, actor, arguments)


class Takedown(SimpleAction):
    id, label, icon, slot, intent = "grapple-takedown", "Takedown", "kabaddi", "primary", "attack"
    help = "Bring your victim and yourself prone. Being prone costs you nothing against it."
    parameters = (VICTIM,)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        for victim in victims_of(situation, actor):
            if actor.has("prone") and victim.has("prone") and is_on_top(actor, victim):
                return f"{victim.name} is already taken down"
        return grapple_obstacle(situation, actor)

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        return (("Fall prone", f"{actor.name}, {only_victim(situation, actor, arguments).name}"),)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        victim = only_victim(context, actor, arguments)
        put_and_log(context, actor.gaining("prone"), say("takes {} to the ground", victim), target=victim)
        grounded = victim.gaining("prone").gaining(Condition(GRAPPLED, actor.id, value=TAKEN_DOWN))
        put_and_call_out(context, grounded, "is prone and restrained, and so helpless", "Prone", "bad")


class Resist(SecondaryAction, Action[ContestPlan]):
    id, label, icon, intent = "resist", "Resist", "link-variant-off", "defend"
    help = "Break free: the best of Combat, Athletics and Evade, against the holder's Combat."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return None if is_restrained(actor) else f"{actor.name} is not restrained"

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> ContestPlan:
        holder = holder_of(situation, actor)
        check = defensive_check(actor, holder, "breaking free", *RESISTING_SKILLS)
        grip = combat_check(holder, actor, "holding on", skill_of(holder, "combat")) if holder else None
        return plan_contest(self.label, check, holder, grip)

    def perform(self, context: Context, actor: Fighter, plan: ContestPlan) -> None:
        if wins_contest(context, plan, "resist"):
            set_free(context, actor if plan.opponent else actor.losing("restrained"), "by its own effort")


@dataclass(frozen=True, kw_only=True)
class DragPlan(Plan):
    route: Route
    victims_route: Route


class GrappleMove(Action[DragPlan]):
    id, label, icon, slot, intent = "grapple-move", "Drag victim", "transfer-right", "primary", "move"
    help = "Move yourself and your victim as many metres as your Strength bonus. It uses none of your Speed."
    parameters, needs_footing = (ROUTE, VICTIM), True

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return grapple_obstacle(situation, actor)

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> DragPlan:
        victim, length = only_victim(situation, actor, arguments), situation.rules.length
        if victim.altitude:
            raise Refusal(f"{victim.name} is in the air")
        pair, most = _GrapplePair(situation, actor, victim), bonus(actor.sheet.strength)
        too_far = Refusal(f"Too far: {actor.name}'s Strength bonus allows {length(most)}")
        if situation.gap_with_height((actor.cell,), (arguments["to"],)) > most + TOUCH:
            raise too_far
        if not pair.victim_fits(arguments["to"]):
            raise Refusal(f"There is no room there for {victim.name}")
        walker = replace(actor, pace=Pace(avoids=actor.pace.avoids))
        journey = plan_move(situation, walker, pair.mover(min(most, _LONGEST_DETOUR)), arguments)
        distance = situation.grid.distance_through(journey.route.cells)
        if distance > most + TOUCH:
            raise too_far
        dragged = pair.victims_route(journey.route)
        return DragPlan(
            title=f"Drag {victim.name} {length(distance)} of {length(most)}",
            rows=(*journey.rows, *forced_move_rows(situation, victim, dragged)),
            route=journey.route,
            traveller=actor.id,
            provocations=journey.provocations,
            cells=situation.cells(victim, dragged.end),
            victims_route=dragged,
        )

    def perform(self, context: Context, actor: Fighter, plan: DragPlan) -> None:
        id = victims_of(context, actor)[0].id
        for step, drag in zip(plan.route.steps, plan.victims_route.steps, strict=True):
            origins = (context.token(actor.id).cell, context.token(id).cell)
            context.announce(Leaving(actor.id, origins[0], step.to))
            holder, victim = context.token(actor.id), context.token(id)
            is_in_hand = (holder.cell, victim.cell) == origins and is_holding(context, holder, victim)
            if not is_in_hand or not _GrapplePair(context, holder, victim).has_room(step.to):
                return
            context.put(replace(holder, cell=step.to))
            context.put(replace(victim, cell=drag.to))
            slides = (Slide(holder.id, (holder.cell, step.to)), Slide(id, (victim.cell, drag.to)))
            text = say("{} drags {} a step", holder, victim)
            context.log(Entry(text, about=(holder.id, id), cues=slides))
            finish_step(context, id, victim.cell, drag, forced=True)
            finish_step(context, holder.id, holder.cell, step)
            if context.take_halt(holder.id):
                return


class _GrapplePair:
    """A holder and a victim who move together. They ignore each other, and pass through nobody else."""

    def __init__(self, situation: Situation, holder: Fighter, victim: Fighter) -> None:
        self._situation, self._holder, self._victim = situation, holder, victim
        others = mover_of(situation, holder, omniscient=True)
        self._taken = (others.blocked | others.crowded) - set(situation.cells(victim))
        self._victims_moves = situation.space.moves(Mover(victim.size, self._taken))

    def victim_fits(self, holder_at: Cell) -> bool:
        cell = self._beside(holder_at)
        moves = self._victims_moves
        return cell in self._situation.grid and moves.can_stand(cell) and moves.can_stop(cell)

    def has_room(self, holder_at: Cell) -> bool:
        is_clear = self._taken.isdisjoint(self._situation.cells(self._holder, holder_at))
        return is_clear and self.victim_fits(holder_at)

    def mover(self, radius: int) -> Mover:
        """The holder as a mover, barred from the nearby cells that leave the victim no room."""
        (column, row), span = self._holder.cell[:2], range(-radius, radius + 1)
        level = level_of(self._holder.cell)
        near = [on_level((column + across, row + down), level) for across in span for down in span] * (
            self._holder.size == 1
        )
        too_tight = (cell for cell in near if not self.victim_fits(cell))
        return Mover(self._holder.size, self._taken.union(too_tight))

    def victims_route(self, route: Route) -> Route:
        moves, steps = self._victims_moves, []
        for origin, to in pairwise(map(self._beside, route.cells)):
            links = (each for each in moves.open_links(origin) if each.to == to and moves.climb_factor(each))
            link = next(links, None)
            if link is None:
                raise Refusal(f"{self._victim.name} cannot be dragged that way")
            steps.append(Step(link, 0.0, odd_after=False, climbed=False))
        return Route(self._victim.cell, tuple(steps))

    def _beside(self, holder_at: Cell) -> Cell:
        grid = self._situation.grid
        start, end, victim = map(grid.centre, (self._holder.cell, holder_at, self._victim.cell))
        plan = grid.cell_at((victim[0] + end[0] - start[0], victim[1] + end[1] - start[1]))
        layout = self._situation.layout
        height = (
            layout.surface(self._victim.cell) + layout.surface(holder_at) - layout.surface(self._holder.cell)
        )
        floors = sorted(layout.floors_at(plan), key=lambda floor: abs(floor.surface - height))
        return floors[0].cell if floors else plan
