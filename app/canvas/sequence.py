"""The order in which a step is shown: wind-up, shot or throw, dice, impact, number, fall."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from app.canvas.level_stack import stack_of
from engine.fight.dice.rolls import Die
from engine.fight.state.log import Callout, Entry, Flash, Slide, Strike, Tone
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.space.units import Cell, Point

Kind = Literal["slide", "wind-up", "lunge", "shot", "throw", "dice", "impact", "blast", "number", "fall"]
Force = Literal["miss", "graze", "hit", "critical", "kill"]

_SECONDS_A_STEP = 0.07
_LONGEST_SLIDE = 0.6
_WIND_UP, _SHOT, _THROW, _DICE, _IMPACT, _BLAST, _NUMBER, _FALL = 0.2, 0.16, 0.35, 0.5, 0.4, 0.6, 1.3, 0.5
_AFTER_IMPACT = 0.14
_BETWEEN_NUMBERS = 0.35
_LONGEST = 5.0
"""A step with many blows is played faster, to fit."""
_GRAZE = 0.2
"""The share of its health that a token may lose to a graze."""


@dataclass(frozen=True)
class Beat:
    kind: Kind
    start: float
    length: float
    token: str = ""
    points: tuple[Point, ...] = ()
    """A route; or where it happens, and then where it is aimed."""
    force: Force = "hit"
    text: str = ""
    tone: Tone = "plain"
    dice: tuple[Die, ...] = ()
    cells: tuple[Cell, ...] = ()

    @property
    def end(self) -> float:
        return self.start + self.length

    def progress(self, now: float) -> float:
        return (now - self.start) / self.length


def sequence(before: Situation, after: Situation, entries: Iterable[Entry]) -> list[Beat]:
    """The beats of a step, the earliest first."""
    builder = _Builder(before, after)
    for entry in entries:
        builder.add(entry)
    builder.finish()
    beats = sorted(builder.beats, key=lambda beat: beat.start)
    haste = max(beats[-1].start / _LONGEST, 1) if beats else 1
    return [
        replace(each, start=each.start / haste, length=each.length / (1 if each.kind == "number" else haste))
        for each in beats
    ]


def spotted(before: Situation, after: Situation) -> list[Token]:
    """The standing foes that have come into a side's view."""
    side, hostile = after.viewer, after.scenario.are_hostile
    new = (each for each in after.tokens if each.id not in before.state.tokens)
    return (
        [each for each in new if hostile(side, each.side) and not after.rules.is_down(each)] if side else []
    )


class _Builder:
    def __init__(self, before: Situation, after: Situation) -> None:
        self.beats: list[Beat] = []
        self._before, self._after, self._stack = before, after, stack_of(after)
        self._tokens = {**after.state.tokens, **before.state.tokens}
        self._cells = {id: token.cell for id, token in self._tokens.items()}
        self._now = self._slides_start = 0.0
        self._arrivals: dict[str, float] = {}
        self._numbers: dict[str, float] = {}
        """When each token's latest number appears."""
        self._wounds: dict[str, float] = {}
        self._struck: set[str] = set()
        self._rolls: dict[str | None, tuple[Die, ...]] = {}
        """Some games log an attack's roll before the line that says whether it hits."""

    def add(self, entry: Entry) -> None:
        strikes = [cue for cue in entry.cues if isinstance(cue, Strike) and self._can_show(cue)]
        if strikes:
            self._strike(entry, strikes)
        elif entry.dice and not entry.cues and entry.outcome is None:
            self._rolls.setdefault(entry.actor, entry.dice)
        for cue in entry.cues:
            match cue:
                case Slide(id, route) if id in self._tokens:
                    self._slide(id, route)
                case Flash(cells) if shown := tuple(filter(self._stack.shows, cells)):
                    self._blast(entry, shown, has_wound_up=bool(strikes))
                case Callout(id) if self._is_drawn(id):
                    self._callout(entry, cue)
            if not isinstance(cue, Slide):
                self._slides_start = self._now

    def finish(self) -> None:
        for id, start in (dict.fromkeys(self._numbers, self._now) | self._wounds).items():
            if self._falls(id):
                self.beats.append(Beat("fall", start + _BETWEEN_NUMBERS, _FALL, id, (self._middle(id),)))
        for token in spotted(self._before, self._after):
            if self._is_drawn(token.id):
                self._number(token.id, "Spotted", "heading")

    def _slide(self, id: str, route: tuple[Cell, ...]) -> None:
        # After a question, part of the route has been shown already.
        is_under_way = self._cells[id] in route and id in self._before.state.tokens
        ahead = route[route.index(self._cells[id]) :] if is_under_way else route
        runs = [tuple(run) for is_shown, run in groupby(ahead, self._stack.shows) if is_shown]
        self._cells[id] = route[-1]
        if id in self._stack.markers or runs:
            shown = ahead if id in self._stack.markers else runs[-1]
            points = tuple(self._before.grid.middle(cell, self._tokens[id].size) for cell in shown)
            # Consecutive slides start together.
            start = max(self._slides_start, self._arrivals.get(id, 0.0))
            beat = Beat("slide", start, min(_SECONDS_A_STEP * len(points), _LONGEST_SLIDE), id, points)
            self.beats.append(beat)
            self._now, self._arrivals[id] = max(self._now, beat.end), beat.end

    def _strike(self, entry: Entry, strikes: list[Strike]) -> None:
        attacker = strikes[0].attacker
        origin, first = self._middle(attacker), self._middle(strikes[0].target)
        self._wind_up(attacker, first)
        dice = entry.dice or self._rolls.pop(attacker, ())
        flight = _SHOT + _DICE * bool(dice)
        if dice:
            self.beats.append(
                Beat("dice", self._now + _SHOT, _DICE + _IMPACT, attacker, (origin,), dice=dice)
            )
        for strike in strikes:
            target = self._middle(strike.target)
            reach = (self._tokens[attacker].size + self._tokens[strike.target].size) * 0.75
            kind: Kind = "lunge" if math.dist(origin, target) <= reach else "shot"
            force = self._force(strike.target, entry) if strike.hit else "miss"
            self.beats.append(Beat(kind, self._now, flight, attacker, (origin, target)))
            self.beats.append(
                Beat("impact", self._now + flight, _IMPACT, strike.target, (target, origin), force)
            )
            self._struck.add(strike.target)
        self._now += flight + _AFTER_IMPACT
        self._rolls.clear()

    def _blast(self, entry: Entry, cells: tuple[Cell, ...], has_wound_up: bool) -> None:
        centres = [self._before.grid.centre(cell) for cell in cells]
        middle = (sum(x for x, _ in centres) / len(cells), sum(y for _, y in centres) / len(cells))
        actor = entry.actor
        if actor and self._is_drawn(actor) and not has_wound_up and self._cells[actor] not in cells:
            origin = self._middle(actor)
            self._wind_up(actor, middle)
            if min(math.dist(origin, each) for each in centres) > 1.5:
                self.beats.append(Beat("throw", self._now, _THROW, actor, (origin, middle)))
                self._now += _THROW
            if dice := entry.dice or self._rolls.pop(actor, ()):
                self.beats.append(Beat("dice", self._now, _DICE + _IMPACT, actor, (origin,), dice=dice))
                self._now += _DICE
        farthest = max(centres, key=lambda each: math.dist(each, middle))
        self.beats.append(Beat("blast", self._now, _BLAST, points=(middle, farthest), cells=cells))
        self._now += _BLAST / 2

    def _wind_up(self, id: str, towards: Point) -> None:
        self._now = max([self._now, *(start + _BETWEEN_NUMBERS for start in self._numbers.values())])
        self.beats.append(Beat("wind-up", self._now, _WIND_UP, id, (self._middle(id), towards)))
        self._now += _WIND_UP

    def _callout(self, entry: Entry, cue: Callout) -> None:
        id, is_damage = cue.token, entry.outcome == "damage"
        if is_damage and id not in self._struck:
            points = (self._middle(id),) * 2
            self.beats.append(Beat("impact", self._now, _IMPACT, id, points, self._force(id, entry)))
        self._number(
            id, cue.text, "bad" if is_damage else "heading" if entry.outcome == "critical" else cue.tone
        )
        if is_damage:
            self._wounds[id] = self._numbers[id]
            self._struck.discard(id)

    def _number(self, id: str, text: str, tone: Tone) -> None:
        start = self._numbers[id] = max(self._now, self._numbers.get(id, -1) + _BETWEEN_NUMBERS)
        self.beats.append(Beat("number", start, _NUMBER, id, (self._middle(id),), text=text, tone=tone))

    def _force(self, id: str, entry: Entry) -> Force:
        if self._falls(id):
            return "kill"
        if entry.outcome == "critical":
            return "critical"
        then, now = (each.state.tokens.get(id) for each in (self._before, self._after))
        loss = self._before.health(then).share - self._after.health(now).share if then and now else 1
        return "graze" if loss < _GRAZE else "hit"

    def _falls(self, id: str) -> bool:
        then, now = (each.state.tokens.get(id) for each in (self._before, self._after))
        is_down = self._after.rules.is_down
        return bool(then and now and is_down(now) and not is_down(then))

    def _can_show(self, strike: Strike) -> bool:
        ends = (strike.attacker, strike.target)
        return all(id in self._tokens for id in ends) and any(map(self._is_drawn, ends))

    def _is_drawn(self, id: str) -> bool:
        return id in self._tokens and (id in self._stack.markers or self._stack.shows(self._cells[id]))

    def _middle(self, id: str) -> Point:
        marker = self._stack.markers.get(id)
        return marker.point if marker else self._before.grid.middle(self._cells[id], self._tokens[id].size)
