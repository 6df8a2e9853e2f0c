"""The freeform rule set, as the engine sees it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from engine.rules import api
from engine.rules.common.actions.inventory_actions import item_placement
from engine.rules.common.hit_points import log_health
from engine.rules.common.ruleset import CommonRuleSet
from engine.rules.common.scenery.actions import scenery_actions
from engine.rules.common.scenery.belongings import HandOver
from engine.rules.common.scenery.containers import OpenContainer
from engine.rules.common.scenery.traps import DisarmTrap, TrapPlacement
from engine.rules.common.simple_actions import put_and_call_out
from engine.rules.freeform import improvised
from engine.rules.freeform.actions.abilities import UseAbility
from engine.rules.freeform.actions.attack import Attack
from engine.rules.freeform.actions.inventory import PickUp, item_of
from engine.rules.freeform.actions.movement import Climb, JumpDown, Move
from engine.rules.freeform.actions.roll import RollDice, Search
from engine.rules.freeform.attack_resolution import VERDICTS
from engine.rules.freeform.reactions import OpportunityAttack, StopTheMove, remind_gm_of_reactions
from engine.rules.freeform.scenery import SCENERY
from engine.rules.freeform.sheet import GAME, Gear, Settings, Sheet, Weapon
from engine.rules.freeform.status import Figure, Status
from engine.rules.freeform.summary import FreeformEstimator, summarise

_DEFAULT_SPEED, _DEFAULT_REACH = 6, 1


class Freeform(CommonRuleSet):
    id, name = GAME, "Freeform"
    sheet_model, settings_model = Sheet, Settings
    placements: ClassVar = {"items": item_placement(Weapon, Gear, item_of), "traps": TrapPlacement}
    takes_any_condition = True
    improvised_fields, improvised_sheet = improvised.FIELDS, staticmethod(improvised.sheet_with)
    estimator = FreeformEstimator()
    scenery = SCENERY
    saves = ("roll",)
    slots = (api.Slot("any", "Actions"), api.Slot("free", "Other"), api.Slot("reaction", "Reaction"))
    actions = (
        *(Move(), Attack()),
        *api.flight_actions(Move),
        *(RollDice(), UseAbility(), Climb(), JumpDown()),
        *(api.OpenDoor("free", once_a_turn=False), api.CloseDoor("free", once_a_turn=False)),
        DisarmTrap(SCENERY),
        *scenery_actions(SCENERY, "free"),
        Search(),
        *(OpenContainer("free", once_a_turn=False), PickUp()),
        *(
            api.Interact("free", once_a_turn=False),
            HandOver("free", SCENERY.belongings),
            api.Speak(),
            api.EndTurn(),
        ),
    )
    reactions = (OpportunityAttack(), StopTheMove())
    choices: ClassVar = VERDICTS
    conditions = (
        api.ConditionInfo("prone", "arrow-collapse-down", "Low walls give it more cover."),
        api.ConditionInfo("hidden", "incognito", "Its enemies do not see it."),
        api.ConditionInfo(
            "unconscious", "sleep", "Its turns are skipped. Healing from 0 hit points ends this."
        ),
        api.ConditionInfo("dead", "skull", "Its turns are skipped, and it blocks nobody."),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.unit, self.units_per_cell = settings.unit, settings.units_per_cell

    def muster(self, token: Figure) -> Figure:
        sheet = token.sheet.in_units(self.units_per_cell)
        token = replace(token, sheet=sheet)
        speed = _DEFAULT_SPEED if sheet.speed is None else sheet.speed / self.units_per_cell
        reach = _DEFAULT_REACH if sheet.reach is None else sheet.reach / self.units_per_cell
        return self.with_first_status(token, Status(sheet.hp, speed, reach))

    def walking_speed(self, token: Figure) -> float:
        return token.status.speed

    def full_budget(self, token: Figure) -> api.Budget:
        return {}

    def makes_save(self, context: api.Context, token: Figure, save: str, against: int) -> bool:
        test = api.FormulaTest.of(token, "a save", token.sheet.save, "defence")
        result = context.attempt(test)
        text = api.say("{} {} a save", token, "makes" if result.total >= against else "fails")
        details = test.explain(result, f"against {against}")
        context.log(
            api.Entry(
                text,
                details,
                result.dice,
                (token.id,),
                outcome="success" if result.total >= against else "failure",
            )
        )
        return result.total >= against

    def chance_to_save(
        self, situation: api.Situation, token: Figure, save: str, against: int
    ) -> float | None:
        return api.FormulaTest.of(token, "a save", token.sheet.save, "defence").chance_of(against)

    def roll_initiative(self, context: api.Context, token: Figure) -> float:
        return api.roll_and_log(context, token, "initiative", token.sheet.initiative)

    def observe(self, context: api.Context, event: api.Event) -> None:
        if isinstance(event, api.Fell):
            text = api.say("{} falls {}", context.token(event.token), self.length(event.height))
            context.log(api.Entry(text, about=(event.token,), tone="bad"))
        elif isinstance(event, api.Leaving):
            remind_gm_of_reactions(context, event)

    def hurt(self, context: api.Context, id: str, amount: int, kind: str | None = None) -> None:
        amount = api.damage_to_take(context, id, amount)
        figure: Figure = context.token(id)
        hurt = figure.with_status(hp=max(figure.status.hp - amount, 0))
        context.put(hurt)
        log_health(context, figure, -amount, hurt.status.hp)
        if not hurt.status.hp and not self.is_down(hurt):
            put_and_call_out(context, hurt.gaining("unconscious"), "is down", "Down", "bad")
        api.report_damage(context, id, amount)

    def mend(self, context: api.Context, id: str, amount: int, kind: str | None = None) -> None:
        figure: Figure = context.token(id)
        healed = figure.with_status(hp=min(figure.status.hp + amount, figure.sheet.hp))
        context.put(healed.losing("dead", *["unconscious"] * (not figure.status.hp)) if amount else healed)
        log_health(context, figure, healed.status.hp - figure.status.hp, healed.status.hp)

    def running_values(self, token: Figure) -> Mapping[str, Any]:
        return {"hp": token.status.hp}

    def summary(self, token: Figure) -> api.Summary:
        return summarise(self, token)
