"""A map as Universal VTT, PNG or PDF. It needs a QApplication, and may run on any thread."""

from pathlib import Path

import numpy as np

from app.canvas.export_options import UVTT_SUFFIXES, Crop, ExportOptions, default_view
from app.canvas.gm_key import GmKey
from app.canvas.map_renderer import MapRenderer, encoded, export_scale, in_patches
from app.canvas.printing import MOST_PAGES, pages_for, printed, usual_paper
from app.canvas.uvtt_picture import uvtt_picture
from app.canvas.without_secrets import in_daylight, without_secrets
from engine.fight.state.situation import Situation
from engine.files.disk import write_atomically
from engine.files.exporters.uvtt import losses_in_uvtt, uvtt_of
from engine.files.overwriting import check_not_a_picture
from engine.files.scenarios.raw_scenario import Progress, no_progress
from engine.scenario.model import PLAYERS
from engine.scenario.problems import Problem, bad_file
from engine.scenario.wording import listed
from engine.space.grids import Grid
from engine.space.units import Box

SUFFIXES = (*UVTT_SUFFIXES, ".png", ".pdf")


def export(
    situation: Situation, path: Path, options: ExportOptions | None = None, progress: Progress = no_progress
) -> tuple[Problem, ...]:
    """The suffix picks the format. Returns warnings, and raises BadFile."""
    suffix = path.suffix.lower()
    options = options or ExportOptions(default_view(suffix))
    if cause := why_refused(situation.grid, suffix, options):
        raise bad_file(path, cause)
    check_not_a_picture(path, situation.loaded.pictures.values())
    data, warnings = _contents(situation, suffix, options, progress)
    progress(1, "Writing the file")
    try:
        write_atomically(path, data)
    except OSError as error:
        raise bad_file(path, f"cannot be written: {error.strerror}") from None
    return warnings


def why_refused(grid: Grid, suffix: str, options: ExportOptions) -> str | None:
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
    if suffix == ".pdf" and options.view != "key":
        pages = sum(map(len, pages_for(box_of(grid, options.crop), options.paper or usual_paper())))
        if pages > MOST_PAGES:
            return (
                f"it would take {pages:,} pages, and the limit is {MOST_PAGES}; crop it, or use larger paper"
            )
    return None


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
    knowledge, warnings = situation.state.knowledge[PLAYERS], []
    if options.view == "players":
        if (
            any(token.side == PLAYERS for token in situation.tokens)
            or knowledge.explored.ground
            or knowledge.explored_levels
            or knowledge.has_fog
        ):
            return MapRenderer(situation, for_players=True, saves_ink=options.saves_ink), ()
        cause = "the players have no token, so all of the map is drawn, without tokens or secrets"
        warnings.append(Problem("", cause, "warning"))
    return MapRenderer(in_daylight(without_secrets(situation)), saves_ink=options.saves_ink), tuple(warnings)


def _contents(
    situation: Situation, suffix: str, options: ExportOptions, progress: Progress
) -> tuple[bytes, tuple[Problem, ...]]:
    if suffix in UVTT_SUFFIXES:
        bare = without_secrets(situation)
        written = situation if options.view == "gm" else bare
        return uvtt_of(written, *uvtt_picture(bare, progress)), losses_in_uvtt(written)
    if options.view == "key":
        key = key_for(situation, options)
        return key.pdf(progress) if suffix == ".pdf" else encoded(
            key.picture(1, progress), "PNG"
        ), key.warnings
    box, (renderer, warnings) = box_of(situation.grid, options.crop), renderer_for(situation, suffix, options)
    if suffix == ".pdf":
        return printed(renderer, box, options.paper or usual_paper(), progress), warnings
    return encoded(in_patches(box, export_scale(box), renderer.picture, progress), "PNG"), warnings
