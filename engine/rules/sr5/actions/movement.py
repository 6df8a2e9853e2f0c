"""Crawling, walking, running, sprinting, dropping prone and standing up."""

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.travel import Travel
from engine.fight.state.commands import Arguments
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.words import if_known
from engine.rules.common.actions import movement
from engine.rules.common.dice_pools import DicePool
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.rules.sr5.checks import limit_for, make_pool, roll_test, skill_dice
from engine.rules.sr5.conditions import PRONE, RUNNING
from engine.rules.sr5.status import Runner, until_next_phase, with_phase

_CRAWL_METRES = 2
_WALK_METRES = 5


def unhurried_metres(runner: Runner) -> float:
    return max(_WALK_METRES, runner.sheet.fly_speed)


def running_metres(runner: Runner) -> float:
    return max(10 + 2 * runner.sheet.agility, 2 * runner.sheet.fly_speed)


def phase_metres(runner: Runner) -> float:
    if runner.has(PRONE):
        return _CRAWL_METRES
    sprint = runner.status.phase.sprint_metres or 0
    return running_metres(runner) + sprint if runner.has(RUNNING) else unhurried_metres(runner)


def metres_left(runner: Runner) -> float:
    return max(phase_metres(runner) - runner.pace.spent, 0.0)


class Move(Travel):
    id, label, icon, slot = "move", "Move", "walk", "movement"
    help = "Walk 5 m or crawl 2 m in a phase, at no cost. Run or Sprint first to go further."
    is_plain = has_band = True

    def allowance(self, situation: Situation, actor: Runner) -> float:
        return metres_left(actor)


class Climb(movement.Climbing, Move):
    pass


class JumpDown(movement.JumpingDown, Move):
    pass


def _running_obstacle(actor: Runner) -> str | None:
    if actor.has(PRONE):
        return f"{actor.name} is prone, and can only crawl"
    if actor.status.phase.has_tested_at_ease:
        return f"{actor.name} has already made a test that running would have penalised"
    return None


def run_obstacle(actor: Runner) -> str | None:
    return f"{actor.name} is already running" if actor.has(RUNNING) else _running_obstacle(actor)


class Run(SimpleAction):
    id, label, icon, slot, intent = "run", "Run", "run", "free", "move"
    help = "Raise this phase's movement to 10 + 2 × Agility metres. Tests take −2, but a charge gains +2."
    is_common = extends_move = True

    def obstacle(self, situation: Situation, actor: Runner) -> str | None:
        return run_obstacle(actor)

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        metres, is_flown = running_metres(actor), running_metres(actor) == 2 * actor.sheet.fly_speed
        formula = "2 × its flying speed" if is_flown else f"10 + 2 × Agility {actor.sheet.agility}"
        detail = f"{formula} = {metres:g} m in this phase"
        put_and_log(context, until_next_phase(actor, RUNNING), "breaks into a run", detail)


class Sprint(SimpleAction):
    id, label, icon, slot, intent = "sprint", "Sprint", "run-fast", "complex", "move"
    help = "Run, and test Running + Strength: each hit adds 2 m, or 1 m for a dwarf."

    def obstacle(self, situation: Situation, actor: Runner) -> str | None:
        if actor.status.phase.sprint_metres is not None:
            return f"{actor.name} has already sprinted in this phase"
        return _running_obstacle(actor)

    def preview_rows(self, situation: Situation, actor: Runner, arguments: Arguments) -> tuple[Row, ...]:
        return self._test(actor).rows

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        hits = roll_test(context, self._test(actor), "sprints").successes
        stride = 1 if actor.sheet.metatype == "dwarf" else 2
        sprinter = with_phase(until_next_phase(actor, RUNNING), sprint_metres=hits * stride)
        detail = f"running {running_metres(actor):g} m + {hits} × {stride} m"
        put_and_log(
            context,
            sprinter,
            if_known(actor, f"can cover {phase_metres(sprinter):g} m in this phase"),
            detail,
        )

    def _test(self, actor: Runner) -> DicePool:
        dice = skill_dice(actor, "running", "strength")
        return make_pool(actor, "sprinting", dice, limit_for(actor, "strength"))


class DropProne(movement.DropProne):
    help = "Drop to the ground, in anyone's phase. Low walls then give more cover."
    at_any_time = True


class Stand(movement.Stand):
    label, slot, intent = "Stand up", "simple", "move"
    help = "Get up from the ground."
