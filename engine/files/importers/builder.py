"""Collecting what an importer finds into a scenario document, with warnings about what was lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.files.disk import check_size, read_bytes
from engine.files.importers.doorways import cut_windows_at_doors, merge_duplicates, open_sealed_rooms
from engine.files.importers.drawn_grid.search import shows_grid
from engine.files.importers.grid_mapping import GridMapping
from engine.files.importers.source import SourceFile
from engine.files.importers.walls import (
    ImportedWall,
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
from engine.scenario.wording import quoted
from engine.space.units import Box, Cell, Point

MOST_ENTRIES = 5000

_LARGEST_RADIUS = 2000
_WALLS_PER_PROGRESS = 2000
_MOST_CELLS_LISTED = 5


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
            "name": _clean_text(name.strip() or source.path.stem, LONGEST_NAME),
            "grid": {"shape": mapping.shape, "columns": mapping.columns, "rows": mapping.rows},
        }
        self._walls: list[ImportedWall] = []
        self._segments = 0
        self._terrain: dict[tuple[tuple[str, object], ...], dict[Cell, None]] = defaultdict(dict)
        self._pictures: dict[str, bytes] = {}
        self._warnings: Counter[tuple[str, str]] = Counter()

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
    ) -> None:
        self._segments += max(len(points) - 1, 0)
        self.source.check_limit(self._segments, MOST_SEGMENTS, "or more wall segments")
        if len(self._walls) % _WALLS_PER_PROGRESS == 0:
            self.source.progress(0.7, "Reading walls")
        converted = round_points([self.mapping.convert_point(point) for point in points])
        if len(converted) < 2:
            self.warn_count("walls", "walls of no length were dropped")
        else:
            self._walls.append(ImportedWall(converted, kind, state, secret, drawn))

    def add_light(
        self, point: Point, bright: float, dim: float, colour: str | None = None, darkness: bool = False
    ) -> None:
        bright, dim = (
            round_number(min(max(radius, 0), _LARGEST_RADIUS)) for radius in (bright, max(bright, dim))
        )
        if dim:
            extras = {key: value for key, value in (("colour", colour), ("darkness", darkness)) if value}
            self._add_entry("lights", point, {"bright": bright, "dim": dim, **extras})
        else:
            self.warn_count("lights", "lights of no radius were dropped")

    def add_note(self, point: Point, title: str, text: str = "") -> None:
        text = text or (title if len(title) > LONGEST_NAME else "")
        self._add_entry(
            "notes",
            point,
            {"title": _clean_text(title.strip() or "Note", LONGEST_NAME), "text": _clean_text(text)},
        )

    def add_label(self, point: Point, text: str, size: float) -> None:
        if text.strip():
            size = round_number(min(max(size, 0.1), 100))
            self._add_entry("labels", point, {"text": _clean_text(text.strip(), LONGEST_NAME), "size": size})

    def add_prop(self, point: Point, icon: str) -> None:
        self._add_entry("props", point, {"icon": icon})

    def add_terrain(self, cells: Iterable[Cell], **patch: object) -> None:
        self._terrain[tuple(patch.items())].update(dict.fromkeys(cell for cell in cells if cell in self.grid))

    def set_description(self, text: str) -> None:
        if text:
            self.document["description"] = _clean_text(text)

    def set_picture(self, data: bytes, box: Box) -> None:
        self.source.progress(0.6, "Checking the picture")
        try:
            check_size("", len(data), LARGEST_PICTURE)
            name = _clean_text(self.source.path.stem, LONGEST_NAME) + suffix_of(open_intact_picture(data, ""))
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
        self._pictures = {name: data}

    def set_has_grid(self, has_grid: bool | None) -> None:
        if has_grid is not None and "picture" in self.document:
            self.document["picture"]["has_grid"] = has_grid

    def look_for_grid_lines(self) -> None:
        """Record whether the map's grid is drawn in its picture."""
        if picture := self.document.get("picture"):
            with suppress(BadFile):
                data = self._pictures[picture["file"]]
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
        walls = self._walls
        for kind in cutters:
            walls = merge_duplicates(walls, kind)
        self.warn_count(
            "walls", "doors and windows that were doubled became one", len(self._walls) - len(walls)
        )
        walls, cut_walls = cut_gaps(walls, "wall", cutters)
        self._walls, cut_windows = cut_windows_at_doors(walls)
        self.warn_count("walls", "walls that ran through a door or window were cut there", cut_walls)
        self.warn_count("walls", "windows that ran through a door were cut there", cut_windows)

    def open_sealed_rooms(self) -> None:
        """Give each sealed room an open door, for a format that cannot tell windows from open doors."""
        self.source.progress(0.78, "Looking for sealed rooms")
        self._walls, doors = open_sealed_rooms(self._walls, self.grid.extent)
        cells = ", ".join(str(list(self.grid.cell_at(each))) for each in doors[:_MOST_CELLS_LISTED])
        more = " and elsewhere" if len(doors) > _MOST_CELLS_LISTED else ""
        cause = f"windows that were the only way into a room became open doors, at {cells}{more}"
        self.warn_count("walls", cause, len(doors))

    def build(self) -> RawScenario:
        walls = [wall.entry for wall in join_segments(self._clip_walls())]
        self.source.check_limit(
            sum(len(wall["points"]) - 1 for wall in walls), MOST_SEGMENTS, "wall segments"
        )
        terrain = [
            dict(patch, cells=[list(cell) for cell in cells])
            for patch, cells in self._terrain.items()
            if cells
        ]
        document = self.document | {
            key: each for key, each in (("walls", walls), ("terrain", terrain)) if each
        }
        self.source.progress(0.9, "Checking the scenario")
        self.source.validate(Scenario, document)
        notes = tuple(
            Problem(place, f"{cause} ({count:,})" if count else cause, "warning")
            for (place, cause), count in self._warnings.items()
        )
        return RawScenario(document, self._pictures, notes)

    def _clip_walls(self) -> list[ImportedWall]:
        """Return the walls cut at the map's edge, without repeats."""
        kept: dict[ImportedWall, ImportedWall] = {}
        extent = self.grid.extent
        for number, wall in enumerate(self._walls):
            if number % _WALLS_PER_PROGRESS == 0:
                self.source.progress(0.8 + 0.1 * number / len(self._walls), "Tidying walls")
            parts = clip_to_map(wall, extent)
            if parts != [wall]:
                fate = "that run off the map were cut at its edge" if parts else "off the map were dropped"
                self.warn_count("walls", f"{'doors' if wall.kind == 'door' else 'walls'} {fate}")
            for part in parts:
                undirected = replace(part, points=min(part.points, part.points[::-1]))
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


def colour_in(text: str | None) -> str | None:
    """Read another tool's hexadecimal colour, without any alpha that leads it."""
    digits = re.fullmatch(r"#?(?:[0-9a-f]{2})?([0-9a-f]{6})", (text or "").strip().lower())
    return f"#{digits[1]}" if digits else None


def _clean_text(text: str, longest: int = LONGEST_TEXT) -> str:
    """Shorten the text, and replace lone surrogates. JSON and file names allow them, but UTF-8 does not."""
    return text[:longest].encode(errors="replace").decode()
