"""Points and Free actions. Outside a token's own phase, the points in its budget are its bank."""

from collections import Counter
from dataclasses import replace

from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row, Slot
from engine.fight.state.token import Budget
from engine.rules.sr5.status import Runner, WeaponState
from engine.scenario.wording import counted

POINTS = "points"
COMPLEX = Slot("complex", "Complex", {POINTS: 2})
SIMPLE = Slot("simple", "Simple", {POINTS: 1})
FREE = Slot("free", "Free", {"free": 1})
MOVEMENT = Slot("movement", "Move")
BANKED = Slot("banked", "Banked", {POINTS: 1})
SLOTS = (COMPLEX, SIMPLE, FREE, MOVEMENT, BANKED)
EMPTY_BANK: Budget = {POINTS: 0, FREE.id: 1}


def points_of(runner: Runner) -> int:
    return runner.budget.get(POINTS, 0)


def phase_budget(runner: Runner) -> Budget:
    return {POINTS: points_of(runner) + runner.sheet.points, FREE.id: 1}


def with_points_banked(runner: Runner) -> Runner:
    """Banked points are spent first and then expire, so no more than one phase's worth can be left."""
    return replace(runner, budget={**runner.budget, POINTS: min(points_of(runner), runner.sheet.points)})


def with_fresh_free_action(runner: Runner) -> Runner:
    return replace(runner, budget={**runner.budget, FREE.id: 1})


def total_cost(situation: Situation, runner: Runner, *costs: Budget) -> Budget:
    """Add up costs. In its own phase, a token pays a point for each Free action that it lacks."""
    price = sum(map(Counter, costs), Counter[str]())
    lacking = max(price[FREE.id] - runner.budget.get(FREE.id, 0), 0) * situation.has_the_turn(runner)
    return dict(price - Counter({FREE.id: lacking}) + Counter({POINTS: lacking}))


def device_cost(runner: Runner) -> Budget:
    return FREE.cost if runner.sheet.dni else SIMPLE.cost


def shortfall(runner: Runner, cost: Budget) -> str | None:
    if cost.get(FREE.id, 0) > runner.budget.get(FREE.id, 0):
        return f"{runner.name} has no Free action left in this phase"
    if cost.get(POINTS, 0) > points_of(runner):
        return f"It takes {counted(cost[POINTS], 'point')}, and {runner.name} has {points_of(runner)}"
    return None


def cost_row(runner: Runner, cost: Budget) -> Row:
    points = [f"{cost[POINTS]} of {counted(points_of(runner), 'point')}"] if POINTS in cost else []
    return "Costs", " and ".join(points + ["the Free action"] * (FREE.id in cost))


def ready_cost(weapon: WeaponState) -> Budget:
    return (FREE if weapon.spec.holster else COMPLEX if weapon.spec.bulk == "long" else SIMPLE).cost
