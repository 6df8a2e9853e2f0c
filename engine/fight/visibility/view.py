"""The fight as one side knows it. Everything that the side is shown comes from here."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import partial

import shapely

from engine.fight.state.devices import reachable_devices
from engine.fight.state.learned import NOTHING, Findings
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.one_level import state_on
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device, Door, KnownDevice, MapObject, State, TableSettings, Template
from engine.fight.state.summary import Gauge, Row, Summary
from engine.fight.state.token import Token
from engine.fight.visibility.known_devices import known_devices
from engine.fight.visibility.known_levels import KnownLevels, known_levels
from engine.fight.visibility.known_map import goals_known_to
from engine.fight.visibility.known_scenery import door_as_known, prop_damage_as_known, toughness_as_known
from engine.fight.visibility.known_state import UNSEEN, UnseenTokens, known_state, without_unseen_turns
from engine.fight.visibility.level_sight import LevelSight
from engine.fight.visibility.side_sight import SideSight
from engine.fight.visibility.stand_ins import Guess, health_band, stand_in, stranger, with_open_sheet
from engine.scenario.model import NEUTRAL
from engine.scenario.triggers import FixtureSpec
from engine.space.light import Brightness, FixedLights
from engine.space.units import GROUND, BodyLike, Cell, as_body, level_of, plan_of

_GUESSED_DS: dict[Guess, int] = {"easiest": 2, "hardest": 4}


def view_of(real: Situation, side: str) -> "View":
    """The side's view. The last one is kept, since a command is checked against the view that was shown."""
    if isinstance(real, View):
        return real
    return real.loaded.cached(("view", side), _Same(real.state), partial(View, real, side))


class _Same:
    """Compares states by identity, which is far quicker than by value."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other._state is self._state


class View(Situation):
    """It keeps no reference to the real situation, so that nothing drawn from it can leak.

    A token whose sheet is not known is the easiest creature that fits what is. See `at_its_hardest`.
    """

    viewer: str

    def __init__(self, real: Situation, side: str) -> None:
        real, knowledge = Situation(real.loaded, real.state), real.state.knowledge[side]
        sight = SideSight(real, side)
        seen = {token.id: token for token in sight.seen_among(real.tokens)}
        others = {id: token for id, token in seen.items() if token.side != side}
        self.viewer, self._sides = side, knowledge.sides
        self._findings = {id: real.findings(side, token) for id, token in others.items()}
        self._found_out = {id: real.found_out(side, token) for id, token in others.items()}
        self._health = {
            id: real.health(token) if real.knows_health(side, token) else health_band(real.rules, token)
            for id, token in others.items()
        }
        self._exact_health = frozenset(id for id, token in others.items() if real.knows_health(side, token))
        self._devices, traced = _devices_shown(real, sight, seen)
        occupied = [cell for token in seen.values() for cell in real.cells(token)]
        located = [*(each.cell for each in traced), *(each.device.cell for each in self._devices.values())]
        self.map = known_levels(real, side, {level_of(cell) for cell in (*occupied, *located) if cell})
        shown = without_unseen_turns(real, seen)
        tokens = {
            id: _naming_only(seen, self._token_as_known(real, shown.tokens[id], "easiest")) for id in seen
        }
        doors = _doors_known(real, side, self.map.loaded)
        unknown = replace(stranger(real.rules, "easiest"), name=UNSEEN)
        unseen = UnseenTokens(partial(_with_id, unknown))
        # A token that is traced by a device that it carries has a known place.
        unseen |= {each.id: replace(unknown, id=each.id, cell=each.cell, size=each.size) for each in traced}
        state = known_state(
            shown,
            tokens,
            doors,
            {id: _device_as_known(real, side, each, seen, doors) for id, each in self._devices.items()},
            unseen,
            map_objects={
                id: _object_as_known(real, side, each)
                for id, each in knowledge.map_objects.items()
                if self.map.knows(each.cell)
            },
            templates={
                id: _template_as_known(each, cells)
                for id, each in knowledge.templates.items()
                if (cells := tuple(filter(self.map.knows, each.cells)))
            },
            goals_met=tuple(
                n for n, each in enumerate(goals_known_to(real.loaded, side)) if each in real.state.goals_met
            ),
            flags=_flags_known(real, side),
            prop_damage=prop_damage_as_known(real, side),
            sketches=tuple(
                each for each in real.state.sketches if not each.is_secret and each.level in self.map.levels
            ),
            lead=real.state.lead if real.state.lead and real.state.lead.token in seen else None,
            handout=real.state.handout,
            verdict=real.state.verdict,
            table_settings=TableSettings().with_odds(real.state.table_settings.odds),
        )
        super().__init__(self._with_portraits_and_cables(real, tokens), state)
        self.last_seen = tuple(
            each for id, each in knowledge.last_seen.items() if id not in seen and self.map.knows(each.cell)
        )
        targets = {id for goal in self.scenario.goals for id in goal.targets}
        everyone = {**real.state.tokens, **real.state.reserves, **real.state.removed}
        self._goal_aliases = {id: alias for id in targets & everyone.keys() if (alias := everyone[id].alias)}
        self._hardest = {
            id: self._token_as_known(real, token, "hardest")
            for id, token in others.items()
            if not self.knows_numbers_of(token)
        }
        self._smothered = {
            (token.id, token.cell)
            for token in seen.values()
            if token.lamp
            and real.outside_darkness(*as_body(real.cells(token))) != as_body(real.cells(token)).cells
        }
        lights = real.fixed_lights
        self.sights = {
            level: LevelSight(sight, level, known, occupied, lights)
            for level, known in self.map.levels.items()
        }
        self._in_line = frozenset(_lines_between_levels(sight, seen.values()) if self.layout.levels else ())

    def on_level(self, level: str) -> "View":
        """One known level as a flat view, to draw. Rules must ask the whole."""
        if not self.layout.levels:
            return self

        def build() -> View:
            known, flat = self.map.levels[level], copy(self)
            Situation.__init__(flat, known.loaded, state_on(self.state, self.layout, level))
            flat.map, flat.sights = (
                KnownLevels(known.loaded, {GROUND: known}, ()),
                {GROUND: self.sights[level]},
            )
            return flat.showing(GROUND)

        return self.cached(("level", level), build)

    def is_in_line_with(self, token: Token, level: str) -> bool:
        """Whether the side sees a token from another level, or through that token sees someone there."""
        return (token.id, level) in self._in_line

    @property
    def sight(self) -> shapely.Geometry:
        """The region of the ground that is in sight."""
        return self.sights[GROUND].region

    @property
    def brightly_lit(self) -> shapely.Geometry:
        """The brightly lit part of `sight`."""
        return self.sights[GROUND].brightly_lit

    @property
    def fixed_lights(self) -> FixedLights:
        lights = (replace(light, level=id) for id, each in self.sights.items() for light in each.fixed_lights)
        return self.cached(FixedLights, lambda: FixedLights(lights))

    def brightness(self, body: BodyLike) -> Brightness:
        levels = set(map(self._brightness_on, as_body(body).cells))
        return "bright" if "bright" in levels else "dim" if "dim" in levels else "dark"

    def _brightness_on(self, cell: Cell) -> Brightness:
        level = level_of(cell)
        seen = self.sights[level].brightness.get(plan_of(cell)) if level in self.sights else None
        return seen or ("dark" if self.scenario.is_dark(level) else "bright")

    def can_make_out(self, token: Token, other: Token, other_at: Cell | None = None) -> bool:
        """The side can see that a lamp gives no light where it is, though not why."""
        is_smothered = (other.id, other_at or other.cell) in self._smothered
        return super().can_make_out(token, replace(other, lamp=None) if is_smothered else other, other_at)

    @property
    def has_darkness(self) -> bool:
        """The side knows of no source of darkness, but it can tell that a token stands in the dark."""
        levels = (self.brightness(self.cells(token)) for token in self.tokens)
        return super().has_darkness or self.cached("has darkness", lambda: "dark" in levels)

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self._sides, *(token.side for token in self.tokens))))

    def goal_target_name(self, id: str) -> str:
        return self._goal_aliases.get(id, id)

    def findings(self, side: str, token: Token) -> Findings:
        return self._findings.get(token.id, NOTHING)

    def found_out(self, side: str, token: Token) -> tuple[Row, ...]:
        return self._found_out.get(token.id, ())

    def knows_sheet(self, side: str, token: Token) -> bool:
        """As the side believes: it cannot tell that one of a known kind is secretly different."""
        is_open = self.state.table_settings.odds == "all" and token.id in self._findings
        found = self.findings(side, token)
        return token.side == side or is_open or found.is_revealed or found.sheet is not None

    def knows_health(self, side: str, token: Token) -> bool:
        return token.side == side or token.id in self._exact_health

    def knows_networks_of(self, device: Device) -> bool:
        return self._devices[device.id].knows_networks

    def knows_ds_of(self, device: Device) -> bool:
        return self._devices[device.id].knows_ds

    def health(self, token: Token) -> Gauge:
        return self._health.get(token.id) or self.rules.health(token)

    def summary(self, token: Token) -> Summary:
        if token.side == self.viewer or self.findings(self.viewer, token).is_revealed:
            return self.rules.summary(token)
        if self.knows_numbers_of(token):
            return replace(self.rules.summary(token), gauges=(self.health(token),))
        return Summary((self.health(token),), sections=(("Found out", self.found_out(self.viewer, token)),))

    def supposing(self, token: Token) -> "View":
        return self._with_state(self.state.with_token(token))

    @property
    def has_guesses(self) -> bool:
        return bool(self._hardest) or not all(each.knows_ds for each in self._devices.values())

    @property
    def at_its_hardest(self) -> "View":
        """The same view, with the hardest creatures and devices that fit what is known.

        Whatever comes out the same in both is known for certain.
        """

        def build() -> View:
            state = self.state
            tokens = {id: _with_numbers_of(self._hardest.get(id), each) for id, each in state.tokens.items()}
            devices = {
                id: each if self._devices[id].knows_ds else replace(each, ds=_GUESSED_DS["hardest"])
                for id, each in state.devices.items()
            }
            return self._with_state(replace(state, tokens=tokens, devices=devices))

        return self.cached("hardest", build)

    def _with_state(self, state: State) -> "View":
        view = copy(self)
        view.state = state
        return view

    def _token_as_known(self, real: Situation, token: Token, guess: Guess) -> Token:
        if token.side == self.viewer:
            return token
        if real.state.table_settings.odds == "all":
            token = with_open_sheet(real.rules, token, token.id in self._exact_health)
        else:
            token = stand_in(real, self.viewer, token, self._findings[token.id], guess)
        if token.alias:
            token = replace(token, name=token.alias, alias=None, portrait=None)
        return replace(token, group=None, shares_initiative=False, fixed_initiative=None)

    def _with_portraits_and_cables(self, real: Situation, tokens: Mapping[str, Token]) -> LoadedScenario:
        loaded, pictures = self.map.loaded, real.loaded.pictures
        faces = {each.portrait for each in tokens.values()} | {
            real.state.handout and real.state.handout.picture
        }
        portraits = {name: data for name, data in pictures.items() if name in faces}
        traced = {id for id, each in self._devices.items() if each.knows_networks}
        if cables := tuple(ends for ends in real.scenario.cables if traced.issuperset(ends)):
            loaded = replace(loaded, scenario=loaded.scenario.model_copy(update={"cables": cables}))
        return replace(loaded, pictures={**loaded.pictures, **portraits}) if portraits else loaded


def _lines_between_levels(sight: SideSight, seen: Iterable[Token]) -> Iterator[tuple[str, str]]:
    """For each line of sight between two levels, the token at either end and the level at the other."""
    for token in seen:
        watchers = sight.eyes if sight.is_revealed(token) else sight.eyes_on(token)
        for eye in (each for each in watchers if level_of(each.cell) != level_of(token.cell)):
            yield token.id, level_of(eye.cell)
            yield eye.id, level_of(token.cell)


def _template_as_known(template: Template, cells: tuple[Cell, ...]) -> Template:
    duration = template.duration and replace(template.duration, token=None)
    area = replace(template.area, level=level_of(cells[0]))
    return replace(template, area=area, cells=cells, duration=duration)


def _with_id(token: Token, id: str) -> Token:
    return replace(token, id=id)


def _naming_only(seen: Collection[str], token: Token) -> Token:
    """The token, with no id of an unseen one left in its conditions."""
    conditions = tuple(
        replace(
            each,
            source=_if_seen(seen, each.source),
            duration=each.duration and replace(each.duration, token=_if_seen(seen, each.duration.token)),
            status_change=None,
        )
        for each in token.conditions
    )
    return replace(token, conditions=conditions) if conditions else token


def _if_seen(seen: Collection[str], id: str | None) -> str | None:
    return id if id is None or id in seen else UNSEEN


def _with_numbers_of(model: Token | None, token: Token) -> Token:
    if model is None:
        return token
    return replace(token, sheet=model.sheet, status=model.status, darkvision=model.darkvision)


def _flags_known(real: Situation, side: str) -> tuple[str, ...]:
    """Those that the side's own abilities test."""
    own = (each for each in real.tokens if real.state.flags and each.side == side)
    abilities = (each for token in own for each in getattr(token.sheet, "abilities", ()))
    tested = {
        part.flag for each in abilities for whole in getattr(each, "conditions", ()) for part in whole.walk()
    }
    return tuple(each for each in real.state.flags if each in tested)


def _doors_known(real: Situation, side: str, known: LoadedScenario) -> dict[str, Door]:
    seen = real.state.knowledge[side].doors
    ids = (door.id for door in known.geometry.layout.doors if door.id)
    return {id: door_as_known(real, side, id, seen[id]) for id in ids}


def _object_as_known(real: Situation, side: str, map_object: MapObject) -> MapObject:
    content = map_object.content
    if isinstance(content, FixtureSpec):
        content = content.model_copy(update={"hidden": False, "item": None, "test": None, "against": None})
    else:
        content = real.rules.estimator.content_as_seen(content)
    toughness = toughness_as_known(real, side, "thing", map_object.id)
    return replace(map_object, content=content, known_to=map_object.known_to and (side,), toughness=toughness)


def _devices_shown(
    real: Situation, sight: SideSight, seen: Collection[str]
) -> tuple[dict[str, KnownDevice], list[Token]]:
    """The devices whose places are known, and the unseen tokens that a shared network gives away."""
    if not real.state.devices:
        return {}, []
    known = known_devices(real, sight)
    if real.state.table_settings.odds == "all":
        known = known_devices(real, sight, scanned=known)
    carriers = (real.token(each.carrier) for each in reachable_devices(real, sight.side) if each.carrier)
    traced = [each for each in carriers if each.id not in seen and not each.hidden and not each.has("hidden")]
    located = {*seen, *(each.id for each in traced)}
    shown = {
        id: each
        for id, each in known.items()
        if (not sight.is_fogged((each.device.cell,)) if each.device.cell else each.device.carrier in located)
    }
    return shown, traced


def _device_as_known(
    real: Situation, side: str, known: KnownDevice, seen: Collection[str], doors: Collection[str]
) -> Device:
    device = known.device
    return replace(
        device,
        ds=device.ds if known.knows_ds else _GUESSED_DS["easiest"],
        door=device.door if device.door in doors else None,
        compromised_by=_if_seen(seen, device.compromised_by),
        owner=_if_seen(seen, device.owner),
        outage=device.outage and replace(device.outage, token=None),
        unplugged=device.unplugged if known.knows_networks else (),
        side=side if device.side == side else NEUTRAL,
        darkvision=device.darkvision * known.knows_ds,
        alarm=device.alarm and known.knows_ds,
        has_alarmed=device.has_alarmed and known.knows_ds,
        calls=(),
        toughness=toughness_as_known(real, side, "device", device.id),
    )
