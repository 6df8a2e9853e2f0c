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
        turn = 90 * chance.randrange(4) + chance.uniform(0, 6)
        return PropSpec(kind="crate", point=centre, rotation=turn, scale=1.1)
    return PropSpec(kind="oak", point=centre, rotation=chance.uniform(0, 50), scale=chance.uniform(0.4, 0.46))
