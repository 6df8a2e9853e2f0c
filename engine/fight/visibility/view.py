"""The fight as one side knows it. Everything that the side is shown comes from here."""

from copy import copy
from dataclasses import fields, replace
from functools import cached_property

import numpy as np
import shapely

from engine.fight.state.devices import found_devices, reachable_devices
from engine.fight.state.rules_protocol import Rules
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device, Pace, TableSettings, Token
from engine.fight.state.summary import Gauge, Summary
from engine.fight.visibility.known_map import goals_known_to, known_map
from engine.fight.visibility.known_state import UnseenTokens, known_state
from engine.fight.visibility.redaction import SOMEONE
from engine.fight.visibility.side_sight import SideSight, lit_part_of
from engine.scenario.model import NEUTRAL
from engine.space import masks
from engine.space.light import Brightness, Light
from engine.space.segments import region_of
from engine.space.units import Cell

_MARGIN = 1e-6
_HEALTH_BANDS = (
    (1.0, 1.0, "Unhurt"),
    (0.5, 0.75, "Hurt"),
    (0.25, 0.4, "Badly hurt"),
    (0.0, 0.15, "Barely standing"),
)
"""The least share of health, the share that the bar shows, and the words."""


class View(Situation):
    viewer: str

    def __init__(self, real: Situation, side: str) -> None:
        self.viewer, self._real = side, Situation(real.loaded, real.state)
        self._side_sight, self._knowledge = SideSight(self._real, side), real.state.knowledge[side]
        self.map = known_map(real.loaded, side, self._knowledge)
        self.rules = real.rules
        seen = {token.id: self._redacted_token(token) for token in self._side_sight.seen_among(real.tokens)}
        devices, blank = self._devices(set(seen)), self._blank_token
        unseen = UnseenTokens(lambda id: replace(blank, id=id))
        # A token that is traced by a device that it carries has a known place.
        for id in (each.carrier for each in devices.values() if each.carrier and each.carrier not in seen):
            unseen[id] = replace(blank, id=id, cell=real.token(id).cell, size=real.token(id).size)
        doors = self.map.loaded.geometry.layout.doors
        state = known_state(
            real.state,
            seen,
            {door.id: self._knowledge.doors[door.id] for door in doors if door.id},
            devices,
            unseen,
            map_objects={
                id: replace(each, known_to=each.known_to and (side,))
                for id, each in self._knowledge.map_objects.items()
                if self.map.knows(each.cell)
            },
            templates={
                id: replace(each, cells=cells)
                for id, each in self._knowledge.templates.items()
                if (cells := tuple(filter(self.map.knows, each.cells)))
            },
            goals_met=tuple(
                n for n, each in enumerate(goals_known_to(real.loaded, side)) if each in real.state.goals_met
            ),
            sketches=tuple(each for each in real.state.sketches if not each.is_secret),
            lead=real.state.lead if real.state.lead and real.state.lead.token in seen else None,
            table_settings=TableSettings(shows_odds=real.state.table_settings.shows_odds),
        )
        super().__init__(self.map.loaded, state)

    @cached_property
    def sight(self) -> shapely.Geometry:
        """The region in sight, with the rock that bounds it and the cells of any partly seen token."""
        region, grid = self._side_sight.region, self.grid
        cells = [cell for token in self.tokens for cell in self.cells(token)]
        glimpsed = [cell for cell in cells if not shapely.intersects_xy(region, *grid.centre(cell))]
        rock = np.array(
            [cell for cell, ground in self.space.layout.terrain.items() if ground.solid], np.intp
        ).reshape(-1, 2)
        faces = rock[shapely.dwithin(region, shapely.polygons(grid.outlines(rock)), _MARGIN)]
        extra = shapely.buffer(
            region_of(grid, [*glimpsed, *map(tuple, faces.tolist())]), _MARGIN, quad_segs=1
        )
        return shapely.difference(shapely.union(region, extra), self.map.fog)

    @cached_property
    def brightly_lit(self) -> shapely.Geometry:
        """The brightly lit part of `sight`."""
        if not self._real.has_darkness:
            return self.sight
        return lit_part_of(self.sight, self._real, bright_only=True)

    @property
    def fixed_lights(self) -> list[Light]:
        return [light for light in self._real.fixed_lights if shapely.intersects_xy(self.sight, *light.point)]

    def brightness(self, cells: tuple[Cell, ...]) -> Brightness:
        if self._real.has_darkness and (self.tokens_on(cells) or self._side_sight.visible_cells(cells)):
            return self._real.brightness(cells)
        return "dark" if self.scenario.dark else "bright"

    @property
    def has_darkness(self) -> bool:
        """The side knows of no source of darkness, but it can tell that a token stands in the dark."""
        levels = (self.brightness(self.cells(token)) for token in self.tokens)
        return self.scenario.dark or self.cached("has darkness", lambda: "dark" in levels)

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self._knowledge.sides, *(token.side for token in self.tokens))))

    def knows_numbers_of(self, token: Token) -> bool:
        return token.side == self.viewer or self.state.table_settings.shows_odds

    def health(self, token: Token) -> Gauge:
        real = self._real.token(token.id)
        gauge = self.rules.health(real)
        if self.rules.shows_health(real, self.viewer):
            return gauge
        if self.rules.is_down(real):
            return Gauge("Health", 0, "Down")
        return next(
            Gauge("Health", bar, words) for least, bar, words in _HEALTH_BANDS if max(gauge.share, 0) >= least
        )

    def summary(self, token: Token) -> Summary:
        if token.side == self.viewer:
            return self.rules.summary(token)
        learned = self.rules.learned(self._real.token(token.id), self.viewer)
        return Summary((self.health(token),), sections=(("Found out", learned),))

    def supposing(self, token: Token) -> "View":
        view = copy(self)
        view.state = self.state.with_token(token)
        return view

    def _redacted_token(self, token: Token) -> Token:
        if token.side == self.viewer:
            return token
        if token.alias:
            token = replace(token, name=token.alias, alias=None, portrait=None)
        conditions = tuple(replace(each, status_change=None) for each in token.conditions)
        token = replace(
            token, held=None, pace=Pace(), group=None, shares_initiative=False, conditions=conditions
        )
        if self._real.state.table_settings.shows_odds:
            is_known = self.rules.shows_health(token, self.viewer)
            return token if is_known else _with_rounded_health(self.rules, token, self.health(token).share)
        blank = self._blank_token
        conditions = tuple(replace(each, boosts=(), duration=None) for each in token.conditions)
        return replace(
            token,
            sheet=blank.sheet,
            status=blank.status,
            budget=blank.budget,
            conditions=conditions,
            darkvision=0,
        )

    @cached_property
    def _blank_token(self) -> Token:
        token = self.rules.muster(Token("", SOMEONE, NEUTRAL, (0, 0), self.rules.sheet_model(), None))
        return replace(token, budget=self.rules.full_budget(token))

    def _devices(self, seen: set[str]) -> dict[str, Device]:
        """The found devices. A carried one needs its carrier to be seen, or on a shared network."""
        real = self._real
        if not real.state.devices:
            return {}
        reachable = reachable_devices(real, self.viewer)
        carriers = (real.token(each.carrier) for each in reachable if each.carrier)
        located = seen | {token.id for token in carriers if not token.hidden and not token.has("hidden")}
        return {
            each.id: each
            for each in found_devices(real, self.viewer)
            if (
                not masks.contains(self._knowledge.fog, np.array([each.cell]))[0]
                if each.cell
                else each.carrier in located
            )
        }


def _with_rounded_health(rules: Rules, token: Token, share: float) -> Token:
    """Set the token's health to `share`, so that no odds give its exact health away.

    A track is any whole number in its status that moves its health gauge.
    """
    fresh = replace(rules.muster(token), conditions=())
    if share == 1 and token.status == fresh.status:
        return token
    numbers = {each.name: getattr(fresh.status, each.name) for each in fields(fresh.status)}
    tracks = [
        (name, step, loss)
        for name, number in numbers.items()
        if type(number) is int
        for step in (-1, 1)
        if (loss := 1 - rules.health(fresh.with_status(**{name: number + step})).share) > 0
    ]
    values = {name: numbers[name] for name, _, _ in tracks}
    for name, step, loss in tracks[:1]:
        values[name] += step * (round(1 / loss) - max(round(share / loss), share > 0))
    return token.with_status(**values)
