"""The interrupt that strikes at someone going by."""

from typing import cast

from engine.fight.actions import Reaction
from engine.fight.context import Context
from engine.fight.moments import Leaving, Moment
from engine.fight.questions import Option
from engine.fight.situation import Situation
from engine.rules.common.deeds import record
from engine.rules.common.forecasting import Forecasts, to_drop
from engine.rules.common.targets import is_known_foe
from engine.rules.sr5.assaults import Assault
from engine.rules.sr5.forecasts import forecast_blows
from engine.rules.sr5.status import Runner, melee_arm, melee_range
from engine.rules.sr5.strikes import Blow, carry_out, plan_blow
from engine.space.units import TOUCH, Cell


class Intercept(Reaction):
    id, label, icon, slot = "intercept", "Intercept", "sword", "banked"
    help = "For 1 banked point, make a melee attack on an enemy who passes through or leaves your reach."
    is_offered_once = True

    def watch_radius(self, situation: Situation, reactor: Runner) -> float:
        return melee_range(melee_arm(reactor))

    def threatens(self, situation: Situation, reactor: Runner, cells: tuple[Cell, ...]) -> bool:
        return situation.reaches(reactor, cells, self.watch_radius(situation, reactor))

    def is_triggered(self, situation: Situation, reactor: Runner, moment: Moment) -> bool:
        if not isinstance(moment, Leaving) or moment.forced or moment.token in reactor.status.intercepted:
            return False
        mover, own, gap = situation.token(moment.token), situation.cells(reactor), situation.grid.gap
        before, after = situation.cells(mover, moment.origin), situation.cells(mover, moment.to)
        return (
            is_known_foe(situation, reactor, mover)
            and self.threatens(situation, reactor, before)
            and gap(own, after) >= gap(own, before) - TOUCH
            and situation.can_make_out(reactor, mover, moment.origin)
        )

    def prompt(self, situation: Situation, reactor: Runner, moment: Moment) -> str:
        return f"{situation.token(cast(Leaving, moment).token).name} is slipping past {reactor.name}."

    def option(self, situation: Situation, reactor: Runner, moment: Moment) -> Option:
        blow = self._blow(situation, reactor, moment)
        drop = to_drop(situation, reactor, forecast_blows(situation, [blow]))
        note = f"1 point · {blow.contest.chance:.0%} to hit · {blow.damage}{drop}"
        return Option(self.id, self.label, note, self.icon)

    def forecast(self, situation: Situation, reactor: Runner, moment: Moment) -> Forecasts:
        return forecast_blows(situation, [self._blow(situation, reactor, moment)])

    def perform(self, context: Context, reactor: Runner, moment: Moment) -> None:
        assault = self._assault(reactor, moment)
        noted = reactor.with_status(intercepted=reactor.status.intercepted + assault.targets)
        record(context, noted, f"intercepts {context.token(assault.targets[0]).name}")
        carry_out(context, assault)

    def _blow(self, situation: Situation, reactor: Runner, moment: Moment) -> Blow:
        assault = self._assault(reactor, moment)
        return plan_blow(situation, reactor, assault, situation.token(assault.targets[0]))

    def _assault(self, reactor: Runner, moment: Moment) -> Assault:
        return Assault(reactor.id, melee_arm(reactor).name, (cast(Leaving, moment).token,))
