"""What a token is offered when an enemy leaves its reach."""

from dataclasses import replace

from engine.rules import api
from engine.rules.common.targets import is_known_foe
from engine.rules.freeform.attack_plan import forecast_attack, plan_attack
from engine.rules.freeform.attack_resolution import resolve_attack
from engine.rules.freeform.status import Figure


class _LeavingReach(api.Reaction[api.Leaving]):
    slot = "reaction"
    events = (api.Leaving,)

    def threatens(self, situation: api.Situation, reactor: Figure, cells: tuple[api.Cell, ...]) -> bool:
        return situation.reaches(reactor, cells, reactor.status.reach)

    def is_triggered(self, situation: api.Situation, reactor: Figure, event: api.Event) -> bool:
        if not isinstance(event, api.Leaving) or event.forced:
            return False
        mover = situation.token(event.token)
        return (
            is_known_foe(situation, reactor, mover)
            and self.threatens(situation, reactor, situation.cells(mover, event.origin))
            and not self.threatens(situation, reactor, situation.cells(mover, event.to))
        )

    def prompt(self, situation: api.Situation, reactor: Figure, event: api.Leaving) -> str:
        return api.say("{} is leaving {}'s reach.", situation.token(event.token), reactor)


class OpportunityAttack(_LeavingReach):
    id, label, icon = "opportunity-attack", "Opportunity attack", "sword"
    help = "Offered whenever an enemy leaves a token's reach. How often it may be taken is yours to say."

    def watch_radius(self, situation: api.Situation, reactor: Figure) -> float | None:
        return reactor.status.reach or None

    def forecast(
        self, situation: api.Situation, reactor: Figure, event: api.Leaving
    ) -> tuple[api.Forecast, ...]:
        return forecast_attack(situation, plan_attack(situation, reactor, situation.token(event.token)))

    def perform(self, context: api.Context, reactor: Figure, event: api.Leaving) -> None:
        resolve_attack(context, plan_attack(context, reactor, context.token(event.token)))


class StopTheMove(_LeavingReach):
    """Has no `watch_radius`, because the opportunity attack already puts a warning on the route."""

    id, label, icon = "stop-the-move", "Stop the move", "hand-back-left"
    help = "Offered with it. The mover stays where it is, so that you can settle anything else."

    def option(self, situation: api.Situation, reactor: Figure, event: api.Leaving) -> api.Option:
        return replace(super().option(situation, reactor, event), merit=-1)

    def perform(self, context: api.Context, reactor: Figure, event: api.Leaving) -> None:
        mover = context.token(event.token)
        context.halt(mover.id)
        context.log(api.Entry(api.say("{} stops {}", reactor, mover), about=(reactor.id, mover.id)))


def remind_gm_of_reactions(context: api.Context, step: api.Leaving) -> None:
    for token in context.combatants:
        if context.can_react(token) and OpportunityAttack().is_triggered(context, token, step):
            text = f"{context.token(step.token).name} is leaving {token.name}'s reach"
            context.log(api.Entry(text, about=(step.token, token.id)), is_secret=True)
