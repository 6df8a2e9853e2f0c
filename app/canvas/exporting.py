"""A map as Universal VTT, PNG or PDF. It needs a QApplication, and may run on any thread."""

from pathlib import Path

import numpy as np

from app.canvas.export_options import UVTT_SUFFIXES, Crop, ExportOptions, default_view
from app.canvas.gm_key import GmKey, pdf_of_keys
from app.canvas.level_stack import levels_upward
from app.canvas.map_renderer import MapRenderer, encoded, export_scale, in_patches, players_view
from app.canvas.printing import MOST_PAGES, is_printed, pages_for, printed, usual_paper
from app.canvas.uvtt_picture import uvtt_picture
from app.canvas.without_secrets import in_daylight, without_secrets
from engine.fight.state.one_level import situation_on
from engine.fight.state.situation import Situation
from engine.files.disk import write_atomically
from engine.files.exporters.uvtt import losses_in_uvtt, uvtt_of
from engine.files.overwriting import check_not_a_picture
from engine.files.scenarios.raw_scenario import Progress, no_progress
from engine.scenario.model import PLAYERS
from engine.scenario.problems import Problem, bad_file
from engine.scenario.wording import listed, quoted, unknown
from engine.space.grids import Grid
from engine.space.units import GROUND, Box

SUFFIXES = (*UVTT_SUFFIXES, ".png", ".pdf")


def export(
    situation: Situation, path: Path, options: ExportOptions | None = None, progress: Progress = no_progress
) -> tuple[Problem, ...]:
    """The suffix picks the format. Returns warnings, and raises BadFile."""
    suffix = path.suffix.lower()
    options = options or ExportOptions(default_view(suffix))
    if cause := why_refused(situation, suffix, options):
        raise bad_file(path, cause)
    check_not_a_picture(path, situation.loaded.pictures.values())
    data, warnings = _contents(situation, suffix, options, progress)
    progress(1, "Writing the file")
    try:
        write_atomically(path, data)
    except OSError as error:
        raise bad_file(path, f"cannot be written: {error.strerror}") from None
    return warnings


def why_refused(situation: Situation, suffix: str, options: ExportOptions) -> str | None:
    grid = situation.grid
    if suffix not in SUFFIXES:
        return f"the name should end in {listed(SUFFIXES, 'or')}"
    if suffix in UVTT_SUFFIXES and (
        options.view == "key" or options.crop or options.saves_ink or options.paper
    ):
        return "a key, a paper size, a crop and the ink saver are only for a .pdf or a .png"
    left, top, right, bottom = options.crop or (0, 0, 0, 0)
    if not (0 <= left <= right < grid.columns and 0 <= top <= bottom < grid.rows):
        whole = f"0,0,{grid.columns - 1},{grid.rows - 1}"
        return f"the crop should run from a first cell to a last one, within {whole}"
    is_limited = options.view == "players" and suffix not in UVTT_SUFFIXES and _players_know_some(situation)
    if cause := why_no_level(situation, options.level, is_limited):
        return cause
    if suffix == ".pdf" and options.view != "key":
        pages = page_count(situation, options)
        if pages > MOST_PAGES:
            return (
                f"it would take {pages:,} pages, and the limit is {MOST_PAGES}; crop it, or use larger paper"
            )
    return None


def why_no_level(situation: Situation, wanted: str | None, for_players: bool) -> str | None:
    if wanted is None:
        return None
    if (level := level_called(situation, wanted)) is None:
        return unknown("level", wanted, situation.layout.all_levels)
    if for_players and level not in _known_levels(situation):
        return f"the players have seen nothing of the level {quoted(situation.scenario.level_name(level))}"
    return None


def level_called(situation: Situation, wanted: str) -> str | None:
    """The id of the level that has this id or, in any case, this name."""
    ids, name_of = situation.layout.level_ids, situation.scenario.level_name
    alike = (id for id in ids if wanted.strip().casefold() in (id.casefold(), name_of(id).casefold()))
    return wanted if wanted in ids else next(alike, None)


def levels_in(situation: Situation, suffix: str, options: ExportOptions) -> list[Situation]:
    """The situation showing each level that the file will hold, lowest first."""
    if options.level is not None or suffix != ".pdf":
        return [situation.showing(level_called(situation, options.level or GROUND) or GROUND)]
    is_limited = situation.layout.levels and options.view == "players" and _players_know_some(situation)
    return [situation.showing(id) for id in (_known_levels if is_limited else levels_upward)(situation)]


def page_count(situation: Situation, options: ExportOptions) -> int:
    """Of a PDF at one inch a cell. The players' may have fewer."""
    rows = pages_for(box_of(situation.grid, options.crop), options.paper or usual_paper())
    levels = levels_in(situation, ".pdf", options)
    return max(sum(is_printed(each, page) for each in levels for row in rows for page in row), 1)


def box_of(grid: Grid, crop: Crop | None) -> Box:
    """The least part of the map that holds each cell of the crop whole."""
    if crop is None:
        return 0, 0, *grid.extent
    left, top, right, bottom = crop
    # On hexes, the second row or column may stick out farther than the first.
    columns, rows = (
        np.clip([low, low + 1, high - 1, high], low, high) for low, high in ((left, right), (top, bottom))
    )
    corners = grid.outlines(np.stack(np.meshgrid(columns, rows), -1).reshape(-1, 2)).reshape(-1, 2)
    (x, y), (to_x, to_y) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return x, y, to_x, to_y


def key_for(situation: Situation, options: ExportOptions) -> GmKey:
    return GmKey(
        situation, box_of(situation.grid, options.crop), options.paper or usual_paper(), options.saves_ink
    )


def renderer_for(
    situation: Situation, suffix: str, options: ExportOptions
) -> tuple[MapRenderer, tuple[Problem, ...]]:
    """For any view but the key. Also returns warnings."""
    if options.view == "gm":
        return MapRenderer(situation, shows_guides=suffix == ".png", saves_ink=options.saves_ink), ()
    warnings = []
    if options.view == "players":
        if _players_know_some(situation):
            return MapRenderer(situation, for_players=True, saves_ink=options.saves_ink), ()
        cause = "the players have no token, so all of the map is drawn, without tokens or secrets"
        warnings.append(Problem("", cause, "warning"))
    return MapRenderer(in_daylight(without_secrets(situation)), saves_ink=options.saves_ink), tuple(warnings)


def _players_know_some(situation: Situation) -> bool:
    knowledge = situation.state.knowledge[PLAYERS]
    has_explored = knowledge.explored.ground or knowledge.explored_levels or knowledge.has_fog
    return bool(has_explored) or any(token.side == PLAYERS for token in situation.tokens)


def _known_levels(situation: Situation) -> list[str]:
    return levels_upward(players_view(situation))


def _contents(
    situation: Situation, suffix: str, options: ExportOptions, progress: Progress
) -> tuple[bytes, tuple[Problem, ...]]:
    levels, paper = levels_in(situation, suffix, options), options.paper or usual_paper()
    warnings: list[Problem] = []
    if situation.layout.levels and options.level is None and suffix != ".pdf":
        warnings.append(
            Problem("levels", "only the ground was written; choose another with --level", "warning")
        )
    if suffix in UVTT_SUFFIXES:
        level = levels[0].shown_level
        bare = situation_on(without_secrets(situation), level)
        written = situation_on(situation, level) if options.view == "gm" else bare
        data = uvtt_of(written, *uvtt_picture(bare, progress))
        warnings += losses_in_uvtt(written)
    elif options.view == "key":
        keys = [key_for(each, options) for each in levels]
        warnings += [warning for key in keys for warning in key.warnings]
        if suffix == ".pdf":
            data = pdf_of_keys(keys, situation.scenario.name, paper, progress)
        else:
            data = encoded(keys[0].picture(1, progress), "PNG")
    else:
        box = box_of(situation.grid, options.crop)
        renderers, notes = zip(*(renderer_for(each, suffix, options) for each in levels), strict=True)
        warnings += notes[0]
        if suffix == ".pdf":
            data = printed(renderers, box, paper, progress)
        else:
            data = encoded(in_patches(box, export_scale(box), renderers[0].picture, progress), "PNG")
    return data, tuple(warnings)
