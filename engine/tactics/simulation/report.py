"""Statistics on a series of simulated fights."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist, fmean, median

from engine.fight.mechanics.goals import describe_goal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.scenario.model import GoalSpec
from engine.scenario.wording import counted, listed, sentence
from engine.space.units import Cell
from engine.tactics.simulation.outcome import Outcome
from engine.tactics.simulation.play_out import opposing_sides
from engine.tactics.simulation.unreachable import unreachable_foes

CONFIDENCE = 0.95
NARROW = 0.05
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_DRAWS = {
    "decided": "Draw: nobody is left",
    "time": "Draw: out of rounds",
    "stall": "Draw: stalled",
    "fault": "Stopped by a fault",
}


@dataclass(frozen=True)
class Rate:
    count: int
    of: int

    @property
    def share(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """The Wilson interval, which holds for few fights and for rates near 0 or 1."""
        middle = self.count + _Z**2 / 2
        spread = _Z * math.sqrt(self.count * (1 - self.share) + _Z**2 / 4)
        whole = self.of + _Z**2
        return max((middle - spread) / whole, 0.0), min((middle + spread) / whole, 1.0)

    @property
    def span(self) -> str:
        return "{:.0%} to {:.0%}".format(*self.interval)


@dataclass(frozen=True)
class TokenRow:
    """A token's averages, over the fights in which it came onto the map."""

    token: Token
    survival: Rate
    taken: float
    dealt: float


@dataclass(frozen=True)
class GoalRow:
    goal: GoalSpec
    text: str
    met: Rate


class Report:
    def __init__(self, start: Situation, outcomes: Sequence[Outcome]) -> None:
        """There must be at least one outcome."""
        self.start, self.outcomes, self.fights = start, outcomes, len(outcomes)
        self.wins = {
            side: Rate(sum(side in each.winners for each in outcomes), self.fights)
            for side in opposing_sides(start)
        }
        self.draws = Rate(sum(not each.winners for each in outcomes), self.fights)
        rounds = [each.rounds for each in outcomes]
        self.rounds = {
            "mean": fmean(rounds),
            "median": median(rounds),
            "least": min(rounds),
            "most": max(rounds),
        }

    @cached_property
    def tokens(self) -> list[TokenRow]:
        rows = []
        for token in (*self.start.tokens, *self.start.state.reserves.values()):
            results = [
                each.token_results[token.id] for each in self.outcomes if token.id in each.token_results
            ]
            survival = Rate(sum(result.stands for result in results), len(results))
            taken, dealt = [result.taken for result in results], [result.dealt for result in results]
            rows.append(TokenRow(token, survival, fmean(taken or [0]), fmean(dealt or [0])))
        return rows

    @property
    def goals(self) -> list[GoalRow]:
        met = Counter(number for each in self.outcomes for number in each.goals_met)
        return [
            GoalRow(goal, describe_goal(self.start, goal), Rate(met[number], self.fights))
            for number, goal in enumerate(self.start.loaded.scenario.goals)
        ]

    @property
    def actions(self) -> Counter[str]:
        uses = Counter[str]()
        for each in self.outcomes:
            uses.update(each.actions)
        return uses

    @property
    def troubles(self) -> list[str]:
        """One line for each cause of unfinished fights, which count as draws."""
        numbers: dict[str, list[int]] = {}
        for each in self.outcomes:
            if each.ending in ("stall", "fault"):
                numbers.setdefault(each.fault or "the turns would not go on", []).append(each.number)
        lines = [
            f"{counted(len(these), 'fight')} stopped short, the first being number {these[0]}: {cause}"
            for cause, these in numbers.items()
        ]
        if timed_out := sum(each.ending == "time" for each in self.outcomes):
            causes = self.start.cached("unreachable foes", lambda: unreachable_foes(self.start))
            lines += [f"{counted(timed_out, 'fight')} ran out of rounds: {each}" for each in causes]
        return lines

    def falls(self, ids: Sequence[str] | None = None) -> Counter[Cell]:
        """How often each cell had one of these tokens, or any, go down on it."""
        sizes = {row.token.id: row.token.size for row in self.tokens if ids is None or row.token.id in ids}
        return Counter(
            cell
            for each in self.outcomes
            for id, result in each.token_results.items()
            if id in sizes
            for place in result.fell_at
            for cell in self.start.layout.footprint(place, sizes[id])
        )


def fights_to_settle(outcomes: Sequence[Outcome]) -> int | None:
    """After how many of these fights every result's interval was within `NARROW` of its middle."""
    counts = Counter[str | None]()
    for fights, each in enumerate(outcomes, 1):
        counts.update(each.winners or (None,))
        intervals = (Rate(count, fights).interval for count in counts.values())
        if all(high - low <= 2 * NARROW for low, high in intervals):
            return fights
    return None


def verdict_of(outcome: Outcome) -> str:
    return (
        f"Won by {listed([*map(sentence, outcome.winners)])}" if outcome.winners else _DRAWS[outcome.ending]
    )
