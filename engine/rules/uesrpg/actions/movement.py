"""Moving, Dash, Disengage, dropping prone and standing up."""

from dataclasses import dataclass, replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.travel import MovePlan, Travel
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Condition, Duration, Pace
from engine.rules.common.actions import movement
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.rules.uesrpg.action_costs import AP, SecondaryAction
from engine.rules.uesrpg.reactions import DISENGAGED, ProvokingAction
from engine.rules.uesrpg.stamina import spend_stamina, stamina_offered, stamina_parameter
from engine.rules.uesrpg.status import Fighter, movement_left, speed_of
from engine.space.routes import Route
from engine.space.units import TOUCH


class Move(Travel):
    id, label, icon, slot = "move", "Move", "walk", "free"
    help = "Move up to your Speed in a turn, at no AP. It may be split around other actions."
    is_common = is_plain = has_band = True

    def allowance(self, situation: Situation, actor: Fighter) -> float:
        return movement_left(actor)


class Climb(movement.Climbing, Move):
    pass


class JumpDown(movement.JumpingDown, Move):
    help = "Move, dropping off ledges at no extra cost. A drop of more than 2 m hurts."


@dataclass(frozen=True, kw_only=True)
class _DashPlan(MovePlan):
    stamina: int


class Dash(SecondaryAction, Travel):
    id, label, icon, slot, verb = "dash", "Dash", "run-fast", "secondary", "dashes"
    help = "Move your Speed again, or twice that for 1 Stamina. What is left stays for Move."
    is_common = is_plain = has_band = True

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        route, *others = super().needs(situation, actor)
        is_out_of_turn = any(each.gm_only for each in others)
        stamina = stamina_parameter("Stamina, to double it", 1)
        return replace(route, optional=not is_out_of_turn), stamina, *others

    def allowance(self, situation: Situation, actor: Fighter) -> float:
        if not situation.has_the_turn(actor):
            actor = actor.with_pace(spent=speed_of(actor))
        return movement_left(_after_dash(actor, 1))

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> MovePlan:
        stamina = stamina_offered(actor, arguments)
        runner = _after_dash(_before_dash(situation, actor), stamina)
        if "to" in arguments or "altitude" in arguments:
            journey = super().plan(situation, runner, arguments)
        else:
            allowance = self.allowance(situation, runner)
            journey = MovePlan(title=self.label, route=Route(actor.cell), allowance=allowance)
        costs = ("Costs", "1 AP" + " and 1 Stamina" * stamina)
        return _DashPlan(**{**vars(journey), "rows": (costs, *journey.rows)}, stamina=stamina)

    def perform(self, context: Context, actor: Fighter, plan: MovePlan) -> None:
        assert isinstance(plan, _DashPlan)
        is_own_turn = context.has_the_turn(actor)
        runner = _after_dash(_before_dash(context, actor), 1 + plan.stamina)
        put_and_log(context, runner, "breaks into a run", f"{context.rules.length(plan.allowance)} to move")
        spend_stamina(context, runner, plan.stamina)
        if not context.rules.is_down(context.token(actor.id)):
            super().perform(context, context.token(actor.id), plan)
        if not is_own_turn:
            runner = replace(context.token(actor.id), pace=actor.pace)
            context.put(runner.with_status(dashed=actor.status.dashed))


def _before_dash(situation: Situation, fighter: Fighter) -> Fighter:
    """Out of turn, the fighter has no movement left except what the Dash gives."""
    if situation.has_the_turn(fighter):
        return fighter
    return replace(fighter, pace=Pace(spent=speed_of(fighter))).with_status(dashed=0.0)


def _after_dash(fighter: Fighter, times: int) -> Fighter:
    return fighter.with_status(dashed=fighter.status.dashed + times * speed_of(fighter))


class Disengage(SimpleAction):
    id, label, icon, slot, intent = "disengage", "Disengage", "exit-run", "primary", "defend"
    help = "For this turn, leaving an enemy's reach provokes nothing, and no delayed turn cuts in on you."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if actor.has(DISENGAGED):
            return f"{actor.name} has already disengaged"
        return situation.movement_obstacle(actor)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        disengaged = Condition(DISENGAGED, duration=Duration(actor.id, "end"))
        put_and_log(context, actor.gaining(disengaged), "disengages", "may leave any reach safely this turn")


class DropProne(movement.DropProne):
    help = "Lie down: −20 to shots at you, and to your own combat tests."


class _StandingUp(movement.Stand):
    slot, intent = "secondary", "prepare"

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return super().obstacle(situation, actor) or situation.movement_obstacle(actor)


class Arise(SecondaryAction, _StandingUp):
    id, label, icon = "arise", "Arise", "arrow-up-bold"
    help = "Spring to your feet for 1 AP. It takes no movement, and provokes nothing."

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(context, actor.losing("prone"), "springs up")


class Stand(ProvokingAction, _StandingUp):
    label = "Stand"
    help = "Stand up for half your Speed, in place of an AP. It provokes opportunity attacks."

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return {AP: situation.rules.settings.standing_ap}

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        needed, left, length = speed_of(actor) // 2, movement_left(actor), situation.rules.length
        too_little = f"Standing takes {length(needed)} of movement, and {actor.name} has {length(left)}"
        return super().obstacle(situation, actor) or (too_little if needed > left + TOUCH else None)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        needed = speed_of(actor) // 2
        risen = actor.losing("prone").with_pace(spent=actor.pace.spent + needed)
        put_and_log(context, risen, "stands up", f"{context.rules.length(needed)} of movement")
