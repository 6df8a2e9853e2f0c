"""A plan's rows and odds, as exactly as the viewer knows them.

Against a foe whose sheet is not known, the command is planned twice: against the easiest and the hardest
creature that fit what is known. A number that is the same in both is certain. Neither plan uses the real
sheet, so trying many places and weapons tells no more than one band does.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.fight.actions.action import Forecast, Plan
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.breakage import blast_rows
from engine.fight.mechanics.movement.travel import MovePlan
from engine.fight.session.forecasts import forecast_of
from engine.fight.session.resolution import actions_of, plan_of
from engine.fight.state.commands import Command
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Token
from engine.fight.visibility.view import View
from engine.scenario.wording import percent

_T = TypeVar("_T")
_UNKNOWN = "?"
_NUMBER = re.compile(r"([+−<>-]?\d+(?:\.\d+)?%?)")
_BAND_STEP = 10
_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True)
class Band:
    """A chance that lies between two percentages."""

    low: int
    high: int

    @classmethod
    def around(cls, first: float, second: float) -> "Band":
        low, high = sorted(round(each * 100 / _BAND_STEP, 6) for each in (first, second))
        return cls(math.floor(low) * _BAND_STEP, math.ceil(high) * _BAND_STEP)

    def __str__(self) -> str:
        return f"{self.low}–{self.high}%"


Chance = float | Band


def chance_in_words(chance: Chance | None) -> str:
    return _UNKNOWN if chance is None else str(chance) if isinstance(chance, Band) else percent(chance)


@dataclass(frozen=True)
class KnownForecast:
    """A `Forecast`, with None for each figure that is not known."""

    target: str
    hit: Chance
    critical: float | None = None
    drop: float | None = None
    damage: float | None = None
    defence: str = ""


@dataclass(frozen=True)
class Preview:
    rows: tuple[Row, ...]
    chance: Chance | None
    forecasts: tuple[KnownForecast, ...]


def preview_of(situation: Situation, command: Command, plan: Plan) -> Preview:
    """`plan` is the command's, in this situation."""
    preview = _preview_of_tokens(situation, command, plan)
    if command.actor is None or not plan.cells or command.ruling.outcome is not None:
        return preview
    blast = rule_set_of(situation).scenery.blast_of(situation, situation.token(command.actor), plan)
    return replace(preview, rows=preview.rows + blast_rows(situation, blast)) if blast else preview


def _preview_of_tokens(situation: Situation, command: Command, plan: Plan) -> Preview:
    if not isinstance(situation, View) or not _rests_on_guesses(situation, command, plan):
        return Preview(plan.rows, plan.chance, tuple(map(_exactly, forecast_of(situation, command, plan))))
    # The pointer asks again with each pixel that it moves.
    return situation.cached(("preview", repr(command)), lambda: _guessed_preview(situation, command, plan))


def _guessed_preview(situation: View, command: Command, plan: Plan) -> Preview:
    hardest, targets = situation.at_its_hardest, _targets(situation, command, plan)
    try:
        other = plan_of(hardest, command)
    except Refusal:
        return Preview((), None, ())
    is_sized_up = bool(targets) and all(is_judged(situation, each) for each in targets)
    is_attack = actions_of(rule_set_of(situation))[command.action].is_attack(plan)
    rows = _merged_rows(plan.rows, other.rows, is_sized_up)
    if is_attack:
        rows += _range_and_cover(situation, command, plan, rows)
        rows += tuple(row for each in targets for row in _rows_not_on_the_sheet(situation, each))
    if is_attack and targets and not plan.area and not is_sized_up:
        can_learn = situation.state.table_settings.odds == "learned"
        return Preview((*rows, *[("Odds", "unknown until you attack one")] * can_learn), None, ())
    chance = chance_between(plan.chance, other.chance, is_sized_up)
    hard = {each.target: each for each in forecast_of(hardest, command, other)}
    pairs = (
        (each, hard[each.target]) for each in forecast_of(situation, command, plan) if each.target in hard
    )
    forecasts = (_merged_forecast(situation, *pair) for pair in pairs)
    return Preview(rows, chance, tuple(filter(None, forecasts)))


def is_judged(view: View, token: Token) -> bool:
    """Whether enough is known of a token to give at least a band."""
    return view.knows_numbers_of(token) or view.findings(view.viewer, token).rough is not None


def chance_between(first: float | None, second: float | None, gives_a_band: bool = True) -> Chance | None:
    if first is None or second is None:
        return None
    if abs(first - second) < _ROUNDING_ERROR:
        return first
    return Band.around(first, second) if gives_a_band else None


def _exactly(forecast: Forecast) -> KnownForecast:
    return KnownForecast(
        forecast.target, forecast.hit, forecast.critical, forecast.drop, forecast.damage, forecast.defence
    )


def _rests_on_guesses(view: View, command: Command, plan: Plan) -> bool:
    if not view.has_guesses or isinstance(plan, MovePlan):
        return False
    is_direct = bool(plan.aims) and not (plan.cells or plan.route or plan.chain)
    return not (is_direct and all(map(view.knows_numbers_of, _targets(view, command, plan))))


def _targets(view: View, command: Command, plan: Plan) -> list[Token]:
    device = view.state.devices.get(command.arguments.get("device", ""))
    named = (*(command.arguments.get("targets") or ()), device and device.carrier)
    return [view.token(id) for id in [aim.target for aim in plan.aims] or named if id]


def _merged_forecast(view: View, easy: Forecast, hard: Forecast) -> KnownForecast | None:
    """Harm is counted against health, so it is given only where the target's full health is known."""
    target = view.token(easy.target)
    if view.knows_numbers_of(target) or (view.knows_health(view.viewer, target) and easy == hard):
        return _exactly(easy)
    hit = chance_between(easy.hit, hard.hit)
    if hit is None or not is_judged(view, target):
        return None
    is_certain = not isinstance(hit, Band) and easy.critical == hard.critical
    defence = easy.defence if easy.defence == hard.defence else "its best defence"
    return KnownForecast(easy.target, hit, easy.critical if is_certain else None, defence=defence)


def _merged_rows(easy: Sequence[Row], hard: Sequence[Row], gives_bands: bool) -> tuple[Row, ...]:
    """The rows that both plans have, with a question mark for each number that differs."""
    merged = []
    for (label, text), (_, other) in _pairs(easy, hard, lambda row: row[0]):
        value = _merged_text(text, other, gives_bands)
        if value != _UNKNOWN or not text.endswith("%"):
            merged.append((label, value))
    return tuple(merged)


def _merged_text(easy: str, hard: str, gives_bands: bool) -> str:
    def merged(first: str, second: str) -> str:
        if first == second:
            return first
        if gives_bands and first.endswith("%") and second.endswith("%"):
            return str(Band.around(*(float(each.strip("<>%")) / 100 for each in (first, second))))
        return _UNKNOWN

    terms = []
    for first, second in _pairs(easy.split(", "), hard.split(", "), lambda term: _NUMBER.split(term)[::2]):
        terms.append("".join(map(merged, _NUMBER.split(first), _NUMBER.split(second))))
    return ", ".join(terms) or _UNKNOWN


def _pairs(first: Sequence[_T], second: Sequence[_T], key: Callable[[_T], object]) -> Iterator[tuple[_T, _T]]:
    """Each of the first, with the earliest unpaired one of the second that has the same key."""
    unpaired = list(second)
    for one in first:
        for other in [each for each in unpaired if key(each) == key(one)][:1]:
            unpaired.remove(other)
            yield one, other


def _rows_not_on_the_sheet(view: View, token: Token) -> list[Row]:
    """What has been seen of a token without its number, and so is in neither plan."""
    facts, fields = view.findings(view.viewer, token).facts, view.rules.sheet_model.model_fields
    rows = view.rules.estimator.rows({key: fact for key, fact in facts.items() if key not in fields})
    return [
        (token.name, f"{label.lower()} {text}") for label, text in rows if not view.knows_numbers_of(token)
    ]


def _range_and_cover(view: View, command: Command, plan: Plan, rows: Sequence[Row]) -> tuple[Row, ...]:
    """For a game whose own rows leave these to the odds."""
    if len(plan.aims) != 1 or plan.route or plan.area:
        return ()
    said, cover = " ".join(" ".join(row) for row in rows), plan.aims[0].cover
    distance = view.distance(view.token(command.actor or ""), view.token(plan.aims[0].target))
    return (
        *[("Distance", view.rules.length(distance))] * (distance > 1 and "Distance" not in said),
        *[("Cover", cover.describe())] * (cover.level != "none" and cover.describe() not in said),
    )
