"""The scenario file, format version 1."""

from typing import Annotated, Any, Literal

from pydantic import Field

from engine.saved import saved
from engine.scenario.fields import (
    CableField,
    CellField,
    Colour,
    Count,
    FileName,
    Keyword,
    Length,
    Model,
    Name,
    Number,
    PointField,
    SizeField,
    Text,
    Whole,
)
from engine.scenario.triggers import FixtureSpec, TriggerSpec
from engine.space.grids import Diagonals, Shape
from engine.space.layout import WallKind

FORMAT = "enfilade-scenario"
PARTY_FORMAT = "enfilade-party"
VERSION = 1
PLAYERS = "players"
NEUTRAL = "neutral"
DEFAULT_RULES = "freeform"
MOST_CELLS_A_SIDE = 1000
MOST_SEGMENTS = 250_000
MOST_TOKENS = 2000
MOST_MEMBERS = 100
"""Of a party."""

DoorState = Literal["open", "closed", "locked"]
GoalKind = Literal["defeat", "reach", "survive", "compromise"]
Material = Literal[
    "dirt", "grass", "sand", "snow", "cobbles", "flagstones", "planks", "metal",
    "rubble", "brush", "mud", "water", "rock", "crates", "trees", "chasm", "smoke",
]  # fmt: skip
Drawn = Annotated[bool, Field(description="Draw it over the map's picture, for the players and in exports.")]


@saved("grid_spec")
class GridSpec(Model):
    shape: Keyword[Shape]
    columns: Annotated[Whole, Field(ge=1, le=MOST_CELLS_A_SIDE)]
    rows: Annotated[Whole, Field(ge=1, le=MOST_CELLS_A_SIDE)]
    diagonals: Keyword[Diagonals] | None = None


@saved("wall_spec")
class WallSpec(Model):
    id: Name | None = None
    kind: Keyword[WallKind] = "wall"
    state: Keyword[DoorState] = "closed"
    secret: bool = False
    drawn: Drawn = False
    points: Annotated[tuple[PointField, ...], Field(min_length=2)]


@saved("terrain_spec")
class TerrainSpec(Model):
    kind: Keyword[Name] = "open"
    cost: Annotated[Length, Field(ge=0.1, le=1000)] | None = None
    elevation: Number | None = None
    look: Keyword[Material] | None = None
    drawn: Drawn = False
    cells: tuple[CellField, ...] = ()


@saved("floor_spec")
class FloorSpec(Model):
    """A patch of ground that only changes how the map looks."""

    look: Keyword[Material]
    drawn: Drawn = False
    points: Annotated[tuple[PointField, ...], Field(min_length=3)]


@saved("picture_spec")
class PictureSpec(Model):
    """The map's picture, stretched over the rectangle at `origin` with this `size`."""

    file: FileName
    origin: PointField = (0, 0)
    size: SizeField
    has_grid: bool | None = Field(None, description="If it has its own, no second grid is drawn over it.")
    """None means that the picture is looked at, to see whether it has lines where the grid lies."""
    has_lighting: bool = Field(False, description="If its lights are painted in, they get no second glow.")


@saved("prop_spec")
class PropSpec(Model):
    """A decorative icon, with no effect on play."""

    icon: Keyword[Name] = "barrel"
    point: PointField
    size: Annotated[Length, Field(ge=0.1, le=100)] = 0.8


@saved("label_spec")
class LabelSpec(Model):
    text: Name
    point: PointField
    size: Annotated[Length, Field(ge=0.1, le=100)] = 0.5


@saved("note_spec")
class NoteSpec(Model):
    """A note on the map that only the GM sees."""

    title: Name = "Note"
    text: Text = ""
    point: PointField


class LampSpec(Model):
    """The radii and colour of a light. `dim` is the outer radius, and defaults to twice `bright`."""

    bright: Length = 4
    dim: Length | None = None
    colour: Colour | None = None

    @property
    def radii(self) -> tuple[float, float]:
        return self.bright, 2 * self.bright if self.dim is None else self.dim


@saved("light_spec")
class LightSpec(LampSpec):
    id: Name | None = Field(default=None, description="A trigger can switch a light that has one.")
    on: bool = True
    point: PointField
    darkness: bool = Field(False, description="It sheds darkness instead, out to its larger radius.")


@saved("carried_light_spec")
class CarriedLightSpec(LampSpec):
    lit: bool = True


@saved("token_spec")
class TokenSpec(Model):
    id: Name
    name: Name | None = None
    alias: Name | None = None
    side: Keyword[Name] = "foes"
    icon: Keyword[Name] | None = None
    portrait: FileName | None = None
    cell: CellField
    size: Annotated[Whole, Field(ge=1)] = 1
    initiative: Number | None = None
    conditions: tuple[Keyword[Name], ...] = ()
    hidden: bool = False
    asleep: bool = False
    group: Name | None = None
    shares_initiative: bool = False
    """Tokens of one group that set this act on the same initiative."""
    rides: Name | None = None
    light: CarriedLightSpec | None = None
    darkvision: Length = Field(0, title="Darkvision (cells)")
    sheet: dict[str, Any] = Field(default_factory=dict)


class Hardware(Model):
    """The properties of a device, without its position."""

    name: Name | None = None
    icon: Keyword[Name] | None = None
    range: Length = 0
    ds: Count = 3
    networks: tuple[Name, ...] = ()
    on: bool = True
    jams: Length = 0
    segment: Name | None = None
    weapon: Name | None = None
    door: Name | None = Field(None, title="Locks the door")
    hidden: bool = False


@saved("device_spec")
class DeviceSpec(Hardware):
    id: Name
    cell: CellField | None = None
    carrier: Name | None = None


@saved("jamming_spec")
class JammingSpec(Model):
    cells: tuple[CellField, ...] = ()
    cell: CellField | None = None
    radius: Length = 0


@saved("reinforcement_spec")
class ReinforcementSpec(Model):
    """A group that joins when any trigger fires. Until then its tokens are asleep or off the map."""

    group: Name
    text: Text = Field("", title="Announced as")
    round: Annotated[Whole, Field(ge=1)] | None = Field(None, title="Comes in round")
    enters: tuple[CellField, ...] = Field((), title="Or a foe enters")
    door: Name | None = Field(None, title="Or this door opens")
    down: Name | None = Field(None, title="Or this one falls")
    goal: Name | None = Field(None, title="Or this goal is met")
    sight: bool = Field(False, title="Or it sees a foe")
    zone: Keyword[Literal["ao", "theater"]] = Field("ao", title="Waits in the zone")


@saved("goal_spec")
class GoalSpec(Model):
    kind: Keyword[GoalKind] = "defeat"
    id: Name | None = None
    text: Text = ""
    side: Keyword[Name] = PLAYERS
    targets: tuple[Name, ...] = ()
    """Tokens, groups or sides; for `compromise`, devices."""
    cells: tuple[CellField, ...] = ()
    rounds: Annotated[Whole, Field(ge=1)] | None = None
    count: Annotated[Whole, Field(ge=1)] | None = None
    """How many of the targets are needed. The default is all of them."""
    after: Name | None = None
    optional: bool = False
    secret: bool = False

    def is_told_to(self, side: str) -> bool:
        return self.side == side and not self.secret


@saved("scenario")
class Scenario(Model):
    format: Keyword[Literal["enfilade-scenario"]]
    version: Annotated[Whole, Field(ge=1, le=VERSION)]
    name: Name = "Untitled"
    description: Text = ""
    briefing: Text = ""
    begins: Keyword[Literal["combat", "exploration"]] = "combat"
    rules: Keyword[Name] = DEFAULT_RULES
    settings: dict[str, Any] = Field(default_factory=dict)
    grid: GridSpec
    ground: Keyword[Material] = "dirt"
    picture: PictureSpec | None = None
    floors: tuple[FloorSpec, ...] = ()
    walls: tuple[WallSpec, ...] = ()
    terrain: tuple[TerrainSpec, ...] = ()
    dark: bool = False
    lights: Annotated[tuple[LightSpec, ...], Field(max_length=5000)] = ()
    items: Annotated[tuple[dict[str, Any], ...], Field(max_length=5000)] = ()
    traps: Annotated[tuple[dict[str, Any], ...], Field(max_length=5000)] = ()
    devices: Annotated[tuple[DeviceSpec, ...], Field(max_length=500)] = ()
    cables: Annotated[tuple[CableField, ...], Field(max_length=5000)] = ()
    jamming: Annotated[tuple[JammingSpec, ...], Field(max_length=500)] = ()
    props: Annotated[tuple[PropSpec, ...], Field(max_length=20_000)] = ()
    labels: Annotated[tuple[LabelSpec, ...], Field(max_length=5000)] = ()
    notes: Annotated[tuple[NoteSpec, ...], Field(max_length=5000)] = ()
    alliances: tuple[tuple[Keyword[Name], ...], ...] = ()
    start_cells: Annotated[tuple[CellField, ...], Field(max_length=2000)] = ()
    goals: Annotated[tuple[GoalSpec, ...], Field(max_length=100)] = ()
    reinforcements: Annotated[tuple[ReinforcementSpec, ...], Field(max_length=500)] = ()
    fixtures: Annotated[tuple[FixtureSpec, ...], Field(max_length=2000)] = ()
    triggers: Annotated[tuple[TriggerSpec, ...], Field(max_length=500)] = ()
    tokens: Annotated[tuple[TokenSpec, ...], Field(max_length=MOST_TOKENS)] = ()

    def are_allied(self, side: str, other: str) -> bool:
        return side == other or (
            bool(self.alliances) and any(side in group and other in group for group in self.alliances)
        )

    def are_hostile(self, side: str, other: str) -> bool:
        return NEUTRAL not in (side, other) and not self.are_allied(side, other)
