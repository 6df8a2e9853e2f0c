"""How doors, objects and devices are broken, forced and picked."""

from engine.rules import api
from engine.rules.common.scenery.rules import PURPOSES, Attempt, Blow, CommonScenery, Task
from engine.rules.freeform.actions.inventory import BELONGINGS
from engine.rules.freeform.attack_plan import weapons_of
from engine.rules.freeform.status import Figure


class FreeformScenery(CommonScenery):
    belongings = BELONGINGS
    main_slot, door_dc, bar_dc = "any", 15, 5

    def blows(self, situation: api.Situation, actor: Figure) -> list[Blow]:
        return [
            Blow.of_dice(name, each.range_cells or actor.status.reach, not each.range_cells, each.damage)
            for name, each in weapons_of(actor).items()
        ]

    def attempt(
        self, situation: api.Situation, actor: Figure, task: Task, dc: int, owner: str | None
    ) -> Attempt:
        purpose = PURPOSES[task]
        test = api.FormulaTest.of(actor, f"the test to {purpose}", actor.sheet.save)

        def succeeds(context: api.Context) -> bool:
            result = context.attempt(test)
            is_enough = result.total >= dc
            text = api.say("{} {} to {}", actor, "manages" if is_enough else "fails", purpose)
            details = (
                *test.explain(result),
                api.if_known(actor if owner is None else owner, f"against {dc}"),
            )
            outcome: api.Result = "success" if is_enough else "failure"
            context.log(api.Entry(text, details, result.dice, (actor.id,), outcome=outcome))
            return is_enough

        return Attempt(test.rows, test.chance_of(dc), succeeds)


SCENERY = FreeformScenery()
