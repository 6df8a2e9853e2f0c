"""The tokens of a Foundry scene, without their sheets."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.files.importers.builder import ScenarioBuilder, clean_text
from engine.files.importers.foundry.scene import Scene, Token
from engine.files.importers.foundry.storeys import Storey, Storeys
from engine.files.scenarios.loading import set_up_with_errors
from engine.files.scenarios.raw_scenario import Document, RawScenario
from engine.scenario.fields import LONGEST_NAME
from engine.scenario.model import NEUTRAL, PLAYERS
from engine.scenario.problems import Problem
from engine.scenario.wording import unused_name
from engine.space.units import HIGHEST_ALTITUDE, on_level

_HOSTILE, _FRIENDLY = -1, 1


def add_tokens(scene: Scene, storeys: Storeys, builders: Mapping[Storey, ScenarioBuilder]) -> None:
    ground, tokens = builders[storeys.ground], dict[str, Document]()
    grid = ground.grid
    for token in scene.tokens:
        storey = storeys.home_of(token) or storeys.ground
        size = min(max(round(min(token.width, token.height)), 1), grid.largest_token)
        x, y = ground.mapping.convert_point(token.point)
        across, down = np.subtract(grid.middle((0, 0), size), grid.centre((0, 0))).tolist()
        cell = grid.cell_at((x + token.width / 2 - across, y + token.height / 2 - down))
        if cell not in grid:
            ground.warn_count("tokens", "tokens off the map were dropped")
            continue
        # Over a gap in its floor, it is in the air above a lower one.
        lower = storeys.all[storeys.all.index(storey) :: -1]
        storey = next((each for each in lower if builders[each].has_floor(cell)), storey)
        name = clean_text(token.name.strip(), LONGEST_NAME) or "Token"
        id = unused_name(re.sub(r"\W+", "-", name.lower()).strip("-") or "token", tokens, "-")
        altitude = min(storeys.altitude_of(token, storey), HIGHEST_ALTITUDE)
        extras = {"size": size * (size > 1), "altitude": altitude, "hidden": token.hidden}
        place = list(on_level(cell, builders[storey].level))
        tokens[id] = {"id": id, "name": name, "side": _side_of(token), "cell": place}
        tokens[id] |= {key: value for key, value in extras.items() if value}
    if tokens:
        ground.document["tokens"] = list(tokens.values())
        ground.warn("tokens", "tokens came without their sheets, pictures, lights and senses")


def without_misplaced_tokens(raw: RawScenario) -> RawScenario:
    """Foundry lets a token stand in a wall or on another token."""
    if not (tokens := raw.document.get("tokens")):
        return raw
    problems = set_up_with_errors(raw.document, 0, "", raw.pictures, None).warnings
    misplaced = {each.place.partition(".")[0] for each in problems if each.severity == "error"}
    kept = [token for number, token in enumerate(tokens) if f"tokens[{number}]" not in misplaced]
    if len(kept) == len(tokens):
        return raw
    cause = f"tokens that stand in a wall or on another token were dropped ({len(tokens) - len(kept):,})"
    notes = (*raw.notes, Problem("tokens", cause, "warning"))
    return replace(raw, document=raw.document | {"tokens": kept}, notes=notes)


def _side_of(token: Token) -> str:
    """The players see through their tokens, so a friendly one that has no sheet of its own is not theirs."""
    if token.disposition == _FRIENDLY and token.has_own_sheet and not token.hidden:
        return PLAYERS
    return "foes" if token.disposition == _HOSTILE else NEUTRAL
