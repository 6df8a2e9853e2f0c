"""Collecting what an importer finds into a scenario document, with warnings about what was lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.files.disk import check_size, read_bytes
from engine.files.importers.doorways import cut_windows_at_doors, merge_duplicates, open_sealed_rooms
from engine.files.importers.drawn_grid.search import shows_grid
from engine.files.importers.grid_mapping import GridMapping
from engine.files.importers.source import SourceFile
from engine.files.importers.walls import (
    PLAIN,
    ImportedWall,
    WallOptions,
    clip_to_map,
    cut_gaps,
    join_segments,
    round_number,
    round_points,
)
from engine.files.pictures import LARGEST_PICTURE, open_intact_picture, suffix_of
from engine.files.scenarios.raw_scenario import Document, RawScenario
from engine.scenario.fields import LONGEST_NAME, LONGEST_TEXT
from engine.scenario.model import FORMAT, MOST_CELLS_A_SIDE, MOST_SEGMENTS, VERSION, Scenario
from engine.scenario.problems import BadFile, Problem, bad_file
from engine.scenario.wording import quoted, unused_name
from engine.space.units import GROUND, HIGHEST_ALTITUDE, Box, Cell, PlanCell, Point

MOST_ENTRIES = 5000

_LARGEST_RADIUS = 2000
_WALLS_PER_PROGRESS = 2000
_MOST_CELLS_LISTED = 5
_LONGEST_ID = 40


class ScenarioBuilder:
    """Its methods take points in the source file's coordinates, and lengths in cells."""

    def __init__(self, source: SourceFile, mapping: GridMapping, name: str = "") -> None:
        if max(mapping.columns, mapping.rows) > MOST_CELLS_A_SIDE:
            raise bad_file(
                source.path,
                f"the map, at {mapping.columns:,} by {mapping.rows:,} cells, "
                f"is larger than the limit of {MOST_CELLS_A_SIDE:,} a side",
            )
        self.source, self.mapping, self.grid = source, mapping, mapping.grid
        self.document: Document = {
            "format": FORMAT,
            "version": VERSION,
            "name": clean_text(name.strip() or source.path.stem, LONGEST_NAME),
            "grid": {"shape": mapping.shape, "columns": mapping.columns, "rows": mapping.rows},
        }
        self.walls: list[ImportedWall] = []
        self._segments = 0
        self._terrain: dict[tuple[tuple[str, object], ...], dict[Cell, None]] = defaultdict(dict)
        self.pictures: dict[str, bytes] = {}
        self._warnings: Counter[tuple[str, str]] = Counter()
        self.level = GROUND
        self.floor: set[PlanCell] | None = None
        """None is the whole grid."""
        self._holes: set[PlanCell] = set()
        self._levels: list[ScenarioBuilder] = []
        self._ground = self

    def add_level(self, name: str, elevation: float) -> "ScenarioBuilder":
        """Return a builder for another level. This one builds it, and reports its warnings."""
        level = ScenarioBuilder(self.source, self.mapping)
        names = {each.document["name"] for each in self._levels}
        name = clean_text(name.strip(), LONGEST_NAME) or ("Upper floor" if elevation > 0 else "Cellar")
        level.level = id_for_level(name := unused_name(name, names), {each.level for each in self._levels})
        level.document = {"id": level.level, "name": name, "elevation": elevation}
        level._warnings, level._ground = self._warnings, self
        self._levels.append(level)
        return level

    def has_floor(self, cell: PlanCell) -> bool:
        return cell not in self._holes and (self.floor is None or cell in self.floor)

    def add_floor(self, cells: Sequence[PlanCell]) -> None:
        self._holes.difference_update(cells)
        if self.floor is not None:
            self.floor.update(cells)

    def remove_floor(self, cells: set[PlanCell]) -> None:
        if self.floor is None:
            self._holes |= cells
        else:
            self.floor -= cells

    def warn(self, place: str, cause: str) -> None:
        self._warnings[place, cause] += 0

    def warn_count(self, place: str, cause: str, count: int = 1) -> None:
        """Add a warning that ends with how many times it applied. A count of 0 adds nothing."""
        if count:
            self._warnings[place, cause] += count

    def add_wall(
        self,
        points: Sequence[Point],
        kind: str = "wall",
        state: str = "closed",
        secret: bool = False,
        drawn: bool = False,
        options: WallOptions = PLAIN,
    ) -> None:
        self._ground._segments += max(len(points) - 1, 0)
        self.source.check_limit(self._ground._segments, MOST_SEGMENTS, "or more wall segments")
        if len(self.walls) % _WALLS_PER_PROGRESS == 0:
            self.source.progress(0.7, "Reading walls")
        converted = round_points([self.mapping.convert_point(point) for point in points])
        if len(converted) < 2:
            self.warn_count("walls", "walls of no length were dropped")
        else:
            self.walls.append(ImportedWall(converted, kind, state, secret, drawn, options))

    def add_light(
        self,
        point: Point,
        bright: float,
        dim: float,
        colour: str | None = None,
        darkness: bool = False,
        altitude: float = 0,
    ) -> None:
        bright, dim = (
            round_number(min(max(radius, 0), _LARGEST_RADIUS)) for radius in (bright, max(bright, dim))
        )
        if dim:
            extras = {"colour": colour, "darkness": darkness, "altitude": min(altitude, HIGHEST_ALTITUDE)}
            extras = {key: value for key, value in extras.items() if value}
            self._add_entry("lights", point, {"bright": bright, "dim": dim, **extras})
        else:
            self.warn_count("lights", "lights of no radius were dropped")

    def add_note(self, point: Point, title: str, text: str = "") -> None:
        text = text or (title if len(title) > LONGEST_NAME else "")
        self._add_entry(
            "notes",
            point,
            {"title": clean_text(title.strip() or "Note", LONGEST_NAME), "text": clean_text(text)},
        )

    def add_label(self, point: Point, text: str, size: float) -> None:
        if text.strip():
            size = round_number(min(max(size, 0.1), 100))
            self._add_entry("labels", point, {"text": clean_text(text.strip(), LONGEST_NAME), "size": size})

    def add_prop(self, point: Point, icon: str) -> None:
        self._add_entry("props", point, {"icon": icon})

    def add_terrain(self, cells: Iterable[Cell], **patch: object) -> None:
        self._terrain[tuple(patch.items())].update(dict.fromkeys(cell for cell in cells if cell in self.grid))

    def set_description(self, text: str) -> None:
        if text:
            self.document["description"] = clean_text(text)

    def set_picture(self, data: bytes, box: Box) -> None:
        self.source.progress(0.6, "Checking the picture")
        try:
            check_size("", len(data), LARGEST_PICTURE)
            stem = self.source.path.stem + ("" if self.level == GROUND else f"-{self.level}")
            name = clean_text(stem[-LONGEST_NAME:]) + suffix_of(open_intact_picture(data, ""))
        except BadFile as error:
            self.warn("picture", f"it was left out: {error.problems[0].cause}")
            return
        (left, top), (right, bottom) = (
            self.mapping.convert_point(box[:2]),
            self.mapping.convert_point(box[2:]),
        )
        size = [max(round_number(side), 0.001) for side in (right - left, bottom - top)]
        self.document["picture"] = {
            "file": name,
            "origin": [round_number(left), round_number(top)],
            "size": size,
        }
        self.pictures = {name: data}

    def set_has_grid(self, has_grid: bool | None) -> None:
        if has_grid is not None and "picture" in self.document:
            self.document["picture"]["has_grid"] = has_grid

    def look_for_grid_lines(self) -> None:
        """Record whether the map's grid is drawn in its picture."""
        if picture := self.document.get("picture"):
            with suppress(BadFile):
                data = self.pictures[picture["file"]]
                self.set_has_grid(shows_grid(data, self.mapping.shape, picture["origin"], picture["size"]))

    def load_picture(self, name: str, box: Box, file: Path | None = None) -> None:
        """Use the named picture, which is looked for unless its file is given, or warn that it is missing."""
        file = file or self.source.find_picture(name)
        if file is None:
            file_name = name.replace("\\", "/").rpartition("/")[2]
            missing = f"{quoted(file_name)} is missing" if file_name else "the map has none"
            advice = (
                f"put one named like {quoted(self.source.path.stem + '.png')} beside it, and import again"
            )
            self.warn("picture", f"{missing}; {advice}")
            return
        try:
            self.set_picture(read_bytes(file, LARGEST_PICTURE), box)
        except BadFile as error:
            self.warn("picture", f"{quoted(file.name)} was left out: {error.problems[0].cause}")

    def cut_openings(self, cutters: Sequence[str] = ("door", "window")) -> None:
        """Merge duplicate doors and windows, and cut a gap in each wall that runs through one."""
        self.source.progress(0.75, "Fitting doors and windows")
        walls = self.walls
        for kind in cutters:
            walls = merge_duplicates(walls, kind)
        self.warn_count(
            "walls", "doors and windows that were doubled became one", len(self.walls) - len(walls)
        )
        walls, cut_walls = cut_gaps(walls, "wall", cutters)
        self.walls, cut_windows = cut_windows_at_doors(walls)
        self.warn_count("walls", "walls that ran through a door or window were cut there", cut_walls)
        self.warn_count("walls", "windows that ran through a door were cut there", cut_windows)

    def open_sealed_rooms(self) -> None:
        """Give each sealed room an open door, for a format that cannot tell windows from open doors."""
        self.source.progress(0.78, "Looking for sealed rooms")
        self.walls, doors = open_sealed_rooms(self.walls, self.grid.extent)
        cells = ", ".join(str(list(self.grid.cell_at(each))) for each in doors[:_MOST_CELLS_LISTED])
        more = " and elsewhere" if len(doors) > _MOST_CELLS_LISTED else ""
        cause = f"windows that were the only way into a room became open doors, at {cells}{more}"
        self.warn_count("walls", cause, len(doors))

    def build(self) -> RawScenario:
        document, pictures = self._map(), dict(self.pictures)
        for level in self._levels:
            document.setdefault("levels", []).append(level._map())
            pictures |= level.pictures
        maps = (document, *document.get("levels", ()))
        segments = sum(len(wall["points"]) - 1 for map in maps for wall in map.get("walls", ()))
        self.source.check_limit(segments, MOST_SEGMENTS, "wall segments")
        self.source.progress(0.9, "Checking the scenario")
        self.source.validate(Scenario, document)
        notes = tuple(
            Problem(place, f"{cause} ({count:,})" if count else cause, "warning")
            for (place, cause), count in self._warnings.items()
        )
        return RawScenario(document, pictures, notes)

    def _map(self) -> Document:
        self.add_terrain(sorted(self._holes), kind="hole")
        walls = [wall.entry for wall in join_segments(self._clip_walls())]
        patches = self._terrain.items()
        terrain = [dict(patch, cells=[list(cell) for cell in cells]) for patch, cells in patches if cells]
        map = self.document | {key: each for key, each in (("walls", walls), ("terrain", terrain)) if each}
        if self.floor is not None and len(self.floor) < self.grid.columns * self.grid.rows:
            map["cells"] = [list(cell) for cell in sorted(self.floor)]
        return map

    def _clip_walls(self) -> list[ImportedWall]:
        """Return the walls cut at the map's edge, without repeats."""
        kept: dict[ImportedWall, ImportedWall] = {}
        extent = self.grid.extent
        for number, wall in enumerate(self.walls):
            if number % _WALLS_PER_PROGRESS == 0:
                self.source.progress(0.8 + 0.1 * number / len(self.walls), "Tidying walls")
            parts = clip_to_map(wall, extent)
            if parts != [wall]:
                fate = "that run off the map were cut at its edge" if parts else "off the map were dropped"
                self.warn_count("walls", f"{'doors' if wall.kind == 'door' else 'walls'} {fate}")
            for part in parts:
                points = part.points if part.options.one_way else min(part.points, part.points[::-1])
                undirected = replace(part, points=points)
                if kept.setdefault(undirected, part) is not part:
                    self.warn_count("walls", "repeated walls were dropped")
        return list(kept.values())

    def _add_entry(self, key: str, point: Point, entry: Document) -> None:
        x, y = map(round_number, self.mapping.convert_point(point))
        if not self.grid.encloses((x, y)):
            self.warn_count(key, f"{key} off the map were dropped")
            return
        self.document.setdefault(key, []).append({"point": [x, y], **entry})
        self.source.check_limit(len(self.document[key]), MOST_ENTRIES, f"or more {key}")


def id_for_level(name: str, taken: Container[str]) -> str:
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:_LONGEST_ID] or "level"
    return unused_name("level" if stem == GROUND else stem, taken, "-")


def colour_in(text: str | None) -> str | None:
    """Read another tool's hexadecimal colour, without any alpha that leads it."""
    digits = re.fullmatch(r"#?(?:[0-9a-f]{2})?([0-9a-f]{6})", (text or "").strip().lower())
    return f"#{digits[1]}" if digits else None


def clean_text(text: str, longest: int = LONGEST_TEXT) -> str:
    """Shorten the text, and replace lone surrogates. JSON and file names allow them, but UTF-8 does not."""
    return text[:longest].encode(errors="replace").decode()
