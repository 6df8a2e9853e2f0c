"""The state of a fight, as an immutable value."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Generic, Literal, Self, cast

from typing_extensions import TypeVar

from engine.fight.dice.formulas import Formula
from engine.fight.state.copying import changed
from engine.fight.state.learned import Learned
from engine.fight.state.rulings import Aspect, Boost, Ruling
from engine.fight.state.toughness import USUAL, Toughness
from engine.saved import saved
from engine.scenario.model import PLAYERS, Compass, DeviceSpec, DoorState, Temperament, WallSpec
from engine.space.areas import Area
from engine.space.explored_map import ExploredMap
from engine.space.masks import Mask
from engine.space.units import GROUND, AirCell, Cell, Point, altitude_of

SheetT = TypeVar("SheetT", default=Any)
StatusT = TypeVar("StatusT", default=Any)

Budget = Mapping[str, int]
"""Amounts by slot id: what a token has left, or what an action costs."""
MapChanges = Mapping[str, Any]
"""Fields of the scenario, by name, in place of those that the fight began with."""
Effect = Literal["marker", "smoke", "fire"]
TriggerKind = Literal["sight", "reach", "enters", "attacks", "door", "text"]
TurnEdge = Literal["start", "end"]
ReactionPolicy = Literal["ask", "always", "never"]
Audience = Literal["all", "allies", "enemies"]
Activity = Literal["move", "act", "react"]
"""What a condition can forbid."""
Verdict = Literal["victory", "defeat"]
OddsShown = Literal["none", "learned", "all"]

_COPY_MARK = re.compile(r"[\s#(-]*\d+\)?$|\s\w$")
"""What tells "Guard 2", "Guard #3" and "Guard B" apart."""


@lru_cache(1024)
def _without_copy_mark(name: str) -> str:
    return (_COPY_MARK.sub("", name) or name).casefold()


@saved("duration")
@dataclass(frozen=True)
class Duration:
    """Ends after the start or the end of a token's turn has come so many times."""

    token: str | None
    """With None, or one that has no turn in a round, it counts the end of the round."""
    edge: TurnEdge = "start"
    turns: int = 1

    def shortened(self) -> "Duration | None":
        return replace(self, turns=self.turns - 1) if self.turns > 1 else None


@saved("aura")
@dataclass(frozen=True)
class Aura:
    radius: float
    audience: Audience = "all"


@saved("condition")
@dataclass(frozen=True)
class Condition:
    id: str
    source: str | None = None
    duration: Duration | None = None
    value: int = 0
    boosts: tuple[Boost, ...] = ()
    damage: Formula = Formula()
    """Taken at the start of each of its bearer's turns."""
    aura: Aura | None = None
    """With one, it acts on those near its bearer."""
    is_from_aura: bool = False
    status_change: tuple[Any, Any] | None = None
    """The bearer's status before and after the GM set this for some rounds, so that just that is undone."""
    damage_type: str | None = None
    """The game's word for the kind of its damage. With None, nothing lessens it."""
    is_conditional: bool = False
    """Whether a passive ability gives it, for as long as that ability's conditions hold."""
    forbids: tuple[Activity, ...] = ()


@saved("pace")
@dataclass(frozen=True)
class Pace:
    """A token's movement in the present turn, in cells."""

    left: float = 0.0
    spent: float = 0.0
    steps: int = 0
    odd_diagonals: bool = False
    avoids: tuple[str, ...] = ()
    """The reactions that its steps do not provoke."""


@saved("lamp")
@dataclass(frozen=True)
class Lamp:
    bright: float
    dim: float
    is_lit: bool = True
    colour: str | None = None


@saved("seat")
@dataclass(frozen=True)
class Seat:
    """A rider stands on the cell of its carrier's footprint that has this number. Seat 0 steers."""

    carrier: str
    number: int = 0
    is_inside: bool = False


@saved("trigger")
@dataclass(frozen=True)
class Trigger:
    kind: TriggerKind
    who: str | None = None
    """None for any enemy."""
    cells: tuple[Cell, ...] = ()
    door: str | None = None
    text: str = ""


@saved("held_action")
@dataclass(frozen=True)
class HeldAction:
    """An action that waits for its trigger."""

    action: str
    arguments: Mapping[str, Any]
    trigger: Trigger


@saved("token")
@dataclass(frozen=True)
class Token(Generic[SheetT, StatusT]):
    id: str
    name: str
    side: str
    cell: Cell
    sheet: SheetT
    status: StatusT
    """The rule set's running values: a frozen dataclass of its own."""
    size: int = 1
    icon: str = "account"
    portrait: str | None = None
    fixed_initiative: float | None = None
    hidden: bool = False
    asleep: bool = False
    lamp: Lamp | None = None
    darkvision: float = 0.0
    conditions: tuple[Condition, ...] = ()
    budget: Budget = field(default_factory=dict)
    pace: Pace = Pace()
    seat: Seat | None = None
    held: HeldAction | None = None
    has_used_door: bool = False
    alias: str | None = None
    """What the players call it, in place of its name."""
    altitude: float = 0.0
    """How far it is above the surface of its cell."""
    ruling: Ruling = Ruling()
    """Its share of the GM's ruling on the command that is being resolved."""
    group: str | None = None
    shares_initiative: bool = False
    used: Mapping[str, int] = field(default_factory=dict)
    """The uses that it has spent, by the ability's name."""
    levitates: bool = False
    """Whether it hovers and flies by the GM's or the scenario's word, until it next comes down."""
    temperament: Temperament | None = None
    """How the computer plays it."""
    post: Cell | None = None
    """The place that it guards."""

    @property
    def kind(self) -> str:
        """The same for creatures that an onlooker would take to be alike. The sheet has no part in it."""
        return f"{_without_copy_mark(self.alias or self.name)}|{self.icon}|{self.size}"

    def answers_to(self, *names: str) -> bool:
        """Whether one of them is its id, its group or its side."""
        return self.id in names or self.group in names or self.side in names

    def boosts(self, *aspects: Aspect) -> tuple[Boost, ...]:
        lasting = (boost for each in self.conditions if not each.aura for boost in each.boosts)
        return tuple(boost for boost in (*lasting, *self.ruling.boosts) if boost.to in aspects)

    def has(self, *conditions: str) -> bool:
        """Whether it has any of these conditions."""
        return not {each.id for each in self.conditions}.isdisjoint(conditions) if self.conditions else False

    def why_forbidden(self, activity: Activity) -> str | None:
        """Why it cannot do this, if one of its conditions forbids it."""
        for condition in self.conditions:
            if activity in condition.forbids and not condition.aura:
                return f"{self.name} cannot {activity}: {condition.id.replace('-', ' ')}"
        return None

    def condition(self, id: str) -> Condition | None:
        for condition in self.conditions:
            if condition.id == id:
                return condition
        return None

    def gaining(self, condition: Condition | str) -> Self:
        gained = Condition(condition) if isinstance(condition, str) else condition
        return changed(self, conditions=(*self.losing(gained.id).conditions, gained))

    def losing(self, *conditions: str) -> Self:
        return changed(self, conditions=tuple(kept for kept in self.conditions if kept.id not in conditions))

    def paying(self, cost: Budget) -> Self:
        return changed(
            self, budget={slot: max(left - cost.get(slot, 0), 0) for slot, left in self.budget.items()}
        )

    def with_status(self, **changes: Any) -> Self:
        status: Any = self.status
        return changed(self, status=replace(status, **changes))

    def moved_to(self, place: Cell) -> Self:
        """It keeps its altitude, unless the place is on a flier's route and has its own."""
        return changed(self, cell=cast(Cell, tuple(place)), altitude=altitude_of(place, self.altitude))

    def with_pace(self, **changes: Any) -> Self:
        return changed(self, pace=replace(self.pace, **changes))


@saved("door")
@dataclass(frozen=True)
class Door:
    state: DoorState
    secret: bool = False
    barred: Compass | None = None
    """The side that its bar is on."""
    is_broken: bool = False
    """A broken door stays open."""
    dc: int | None = None
    key: str | None = None
    toughness: Toughness = USUAL

    @classmethod
    def of(cls, spec: WallSpec) -> Self:
        barred, toughness = None if spec.state == "open" else spec.barred, Toughness(spec.hp, spec.armour)
        return cls(spec.state, spec.secret, barred, dc=spec.dc, key=spec.key, toughness=toughness)


@saved("map_object")
@dataclass(frozen=True)
class MapObject:
    """Something on the map that is not a token, such as a dropped weapon or a trap."""

    id: str
    name: str
    icon: str
    cell: Cell
    content: Any = None
    """What it is to the rule set."""
    blocks: bool = False
    lamp: Lamp | None = None
    danger: tuple[Cell, ...] = ()
    """The cells that routes avoid, where they know of it and it costs nothing."""
    spares: str | None = None
    """The side that can walk through its danger unharmed."""
    known_to: tuple[str, ...] | None = None
    """The sides that have found it; None if it lies in plain sight."""
    toughness: Toughness = USUAL

    def is_known_to(self, side: str) -> bool:
        return self.known_to is None or side in self.known_to


@saved("device")
@dataclass(frozen=True, kw_only=True)
class Device:
    """Equipment that can be hacked. It has either a cell or a carrier."""

    id: str
    name: str
    icon: str
    cell: Cell | None
    carrier: str | None
    range: float
    ds: int
    networks: tuple[str, ...]
    is_on: bool
    jams: float
    segment: str | None
    weapon: str | None
    door: str | None
    hidden: bool
    """Whether it cannot be found by sight."""
    guest_of: tuple[str, ...] = ()
    """The networks that it has broken into."""
    plugged_into: str | None = None
    compromised_by: str | None = None
    is_disabled: bool = False
    outage: Duration | None = None
    """How long it stays disabled, unless that is for good."""
    known_to: tuple[str, ...] = ()
    began_at: tuple[Cell, ...] = ()
    """Where it was when its cables were laid, which gives their lengths."""
    unplugged: tuple[str, ...] = ()
    """The devices whose cables to it have come out."""
    owner: str | None = None
    """The token that first carried it, while that one does not."""
    lies_in: str | None = None
    """The map object that it is part of."""
    camera: bool = False
    darkvision: float = 0.0
    side: str = "foes"
    """Whose camera it is, while nobody carries it."""
    alarm: bool = False
    calls: tuple[str, ...] = ()
    has_alarmed: bool = False
    toughness: Toughness = USUAL

    @classmethod
    def of(cls, spec: DeviceSpec) -> Self:
        fields = spec.model_dump(exclude={"name", "icon", "on", "networks", "hp", "armour", "editor"})
        fields["toughness"] = Toughness(spec.hp, spec.armour)
        icon = spec.icon or (
            "lock" if spec.door else "wifi-off" if spec.jams else "wifi" if spec.range else "chip"
        )
        icon = "cctv" if spec.camera and not spec.icon else icon
        networks = tuple(dict.fromkeys(spec.networks))
        return cls(**fields, name=spec.name or spec.id, icon=icon, is_on=spec.on, networks=networks)

    @property
    def works(self) -> bool:
        return self.is_on and not self.is_disabled

    @property
    def is_broken(self) -> bool:
        return self.is_disabled and not self.outage


@saved("known_device")
@dataclass(frozen=True)
class KnownDevice:
    device: Device
    """As it was last seen, with blanks for what is not known."""
    knows_networks: bool
    knows_ds: bool


@saved("template")
@dataclass(frozen=True)
class Template:
    """An area left on the map. It keeps the cells that it had when it was laid."""

    id: str
    area: Area
    cells: tuple[Cell, ...]
    effect: Effect = "marker"
    duration: Duration | None = None


@saved("sketch")
@dataclass(frozen=True)
class Sketch:
    points: tuple[Point, ...]
    colour: str
    is_secret: bool = False
    level: str = GROUND


@saved("combat")
@dataclass(frozen=True)
class Combat:
    initiative: Mapping[str, float]
    """The score of each token that takes part, in turn order."""
    round: int = 1
    turn: str | None = None
    interrupted: tuple[str, ...] = ()
    """Those whose turns go on, the last first, once the turn that cut in has ended."""
    skipping: tuple[str, ...] = ()
    """Those who will miss their next turn."""
    delayed: tuple[str, ...] = ()
    """Those whose turns have begun, and go on at their new place in the order."""
    surprised: tuple[str, ...] = ()
    """Those who miss their first turn, and do not react till then."""
    acted: tuple[str, ...] = ()
    """Those whose turn has come in this round."""
    passed_over: tuple[str, ...] = ()
    """Those whom the GM has jumped. They act last in this round."""

    def with_acted(self) -> "Combat":
        """Fill in `acted` from the order, for a view or a version 1 fight, which lack it."""
        order, present = list(self.initiative), (*self.interrupted, self.turn)[0]
        if self.acted or present is None or present not in order:
            return self
        return replace(self, acted=tuple(order[: order.index(present) + 1]))

    @property
    def yet_to_act(self) -> tuple[str, ...]:
        """In this round, the next first."""
        acted = set(self.with_acted().acted)
        waiting = (id for id in self.initiative if id not in acted)
        return tuple(sorted(waiting, key=self.passed_over.__contains__))


@saved("lead")
@dataclass(frozen=True)
class Lead:
    """The token that acts while exploring, when there are no turns."""

    token: str
    is_followed: bool = False
    """Whether the rest of its side goes along."""


@saved("last_seen")
@dataclass(frozen=True)
class LastSeen:
    """A foe that is out of sight, as it last looked."""

    name: str
    side: str
    icon: str
    cell: Cell
    size: int


@saved("handout")
@dataclass(frozen=True)
class Handout:
    title: str
    text: str
    picture: str | None
    number: int
    """Tells a second showing from the first, which the players may have closed."""


@saved("knowledge")
@dataclass(frozen=True)
class Knowledge:
    """What one side has seen. Doors, map objects, templates and devices are as it last saw them."""

    explored: ExploredMap = ExploredMap()
    doors: Mapping[str, Door] = field(default_factory=dict)
    map_objects: Mapping[str, MapObject] = field(default_factory=dict)
    templates: Mapping[str, Template] = field(default_factory=dict)
    fog: Mask = field(default_factory=dict)
    """The cells that the GM has covered."""
    in_sight: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()
    """In the order that it met them."""
    discoveries: int = 0
    """Goes up when a token comes into sight, or it learns a fact. New ground does not count."""
    devices: Mapping[str, KnownDevice] = field(default_factory=dict)
    explored_levels: Mapping[str, ExploredMap] = field(default_factory=dict)
    fogged_levels: Mapping[str, Mask] = field(default_factory=dict)
    """`explored` and `fog` are the ground's. These two hold the same for the other levels, by id."""
    broken_props: tuple[str, ...] = ()
    last_seen: Mapping[str, LastSeen] = field(default_factory=dict)

    @property
    def has_fog(self) -> bool:
        return bool(self.fog or self.fogged_levels)

    def explored_on(self, level: str) -> ExploredMap:
        return self.explored if level == GROUND else self.explored_levels.get(level, ExploredMap())

    def fog_on(self, level: str) -> Mask:
        return self.fog if level == GROUND else self.fogged_levels.get(level, {})

    def exploring(self, level: str, seen: ExploredMap) -> Self:
        before = self.explored_on(level)
        if (after := before.plus(seen)) is before:
            return self
        if level == GROUND:
            return replace(self, explored=after)
        return replace(self, explored_levels={**self.explored_levels, level: after})

    def with_fog_on(self, level: str, fog: Mask) -> Self:
        if level == GROUND:
            return replace(self, fog=fog)
        fogged = {**self.fogged_levels, level: fog}
        return replace(self, fogged_levels={id: each for id, each in fogged.items() if each})


@saved("table_settings")
@dataclass(frozen=True)
class TableSettings:
    """Who rolls real dice, who is asked about reactions, and what the players are shown."""

    real_dice: tuple[str, ...] = ()
    """The sides that roll their own."""
    side_policies: Mapping[tuple[str, str], ReactionPolicy] = field(default_factory=dict)
    token_policies: Mapping[tuple[str, str], ReactionPolicy] = field(default_factory=dict)
    """By a side or a token, and a reaction's id or "all"."""
    shows_odds: bool = True
    token_dice: Mapping[str, bool] = field(default_factory=dict)
    """Whether a token rolls real dice, for those that do not follow their side."""
    opens_sheets: bool = False

    def rolls_real_dice(self, token: Token) -> bool:
        return self.token_dice.get(token.id, token.side in self.real_dice)

    @property
    def odds(self) -> OddsShown:
        """Which odds against foes the players are shown."""
        return "all" if self.opens_sheets else "learned" if self.shows_odds else "none"

    def with_odds(self, odds: OddsShown) -> Self:
        return replace(self, shows_odds=odds != "none", opens_sheets=odds == "all")

    def policy(self, token: Token, reaction: str) -> ReactionPolicy:
        settings = (
            policies.get((who, which))
            for policies, who in ((self.token_policies, token.id), (self.side_policies, token.side))
            for which in (reaction, "all")
        )
        return next(filter(None, settings), "ask")


@saved("state")
@dataclass(frozen=True)
class State:
    tokens: Mapping[str, Token]
    doors: Mapping[str, Door]
    seed: int
    map_objects: Mapping[str, MapObject] = field(default_factory=dict)
    templates: Mapping[str, Template] = field(default_factory=dict)
    devices: Mapping[str, Device] = field(default_factory=dict)
    combat: Combat | None = None
    """None while the map is at peace."""
    dice_rolled: int = 0
    ids_issued: int = 0
    removed: Mapping[str, Token] = field(default_factory=dict)
    """Those taken off the map, whom a trap or a held action may still name."""
    knowledge: Mapping[str, Knowledge] = field(default_factory=lambda: {PLAYERS: Knowledge()})
    """For each side whose knowledge is kept."""
    table_settings: TableSettings = TableSettings()
    map_changes: MapChanges = field(default_factory=dict)
    reserves: Mapping[str, Token] = field(default_factory=dict)
    """Reinforcements that are not on the map yet."""
    arrived: tuple[str, ...] = ()
    """The groups that have been called in."""
    goals_met: tuple[int, ...] = ()
    """By their numbers in the scenario."""
    reserve_devices: Mapping[str, Device] = field(default_factory=dict)
    sketches: tuple[Sketch, ...] = ()
    lead: Lead | None = None
    """Who acts while there are no turns. It is set for one action, or for a window's previews."""
    flags: tuple[str, ...] = ()
    fired: tuple[str, ...] = ()
    """The keys of the triggers that fire once, and have."""
    trigger_facts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By a trigger's key, the facts that it has already seen to hold."""
    learned: Mapping[str, Learned] = field(default_factory=dict)
    """By side. Unlike `knowledge` it is kept for every side, as the computer plays by it."""
    prop_damage: Mapping[str, int] = field(default_factory=dict)
    """By id, for the props that are damaged and still stand."""
    broken_props: tuple[str, ...] = ()
    handout: Handout | None = None
    verdict: Verdict | None = None
    """The ending that the GM has shown the players. It lasts until one of them acts."""

    def with_token(self, token: Token) -> Self:
        if isinstance(token.cell, AirCell):
            token = token.moved_to(token.cell)
        if token.id not in self.tokens:
            return changed(self, removed={**self.removed, token.id: token})
        return changed(self, tokens={**self.tokens, token.id: token})
