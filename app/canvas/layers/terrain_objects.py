"""Terrain that is drawn as one object to a cell, with the art of a prop."""

from collections.abc import Mapping
from functools import lru_cache
from random import Random

import numpy as np
from PySide6.QtGui import QPainter

from app.canvas.layers.props_and_labels import PropLayer
from app.canvas.painting.drawing import are_within, grown
from engine.scenario.model import PropSpec
from engine.space.grids import Grid
from engine.space.units import Box, Cell, Point, plan_array

OBJECT_LOOKS = ("crates", "trees")


class TerrainObjects:
    def __init__(self, grid: Grid, looks: Mapping[Cell, str]) -> None:
        self._looks, self._centres = list(looks.values()), grid.centres(plan_array(looks))

    def paint(self, painter: QPainter, box: Box, scale: float) -> None:
        near = np.flatnonzero(are_within(self._centres, grown(box, 2))).tolist()
        props = [_prop_for(self._looks[number], tuple(self._centres[number].tolist())) for number in near]
        if props:
            PropLayer(props, {}).paint(painter, box, scale)


@lru_cache(4096)
def _prop_for(look: str, centre: Point) -> PropSpec:
    """It fills its cell, so that it reads as something to hide behind."""
    chance = Random(str(centre))
    if look == "crates":
        kind, turn, scale = "crate", 90 * chance.randrange(4) + chance.uniform(0, 6), 1.1
    else:
        kind, turn, scale = "oak", chance.uniform(0, 50), chance.uniform(0.4, 0.46)
    return PropSpec.model_validate({"kind": kind, "point": centre, "rotation": turn, "scale": scale})
