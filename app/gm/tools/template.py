"""Aims a burst, cone or line with the pointer, and leaves it on the map."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from app.canvas.level_stack import cell_at
from app.canvas.painting.overlay import Overlay
from app.play.clicking.form_tool import FormTool
from app.play.clicking.hover_card import card_for
from app.play.clicking.proposals import Proposal, aim_point, propose
from app.play.session import Session
from engine.fight.gm.templates import PlaceTemplate
from engine.fight.state.commands import Command, Parameter
from engine.space.areas import Area, AreaShape
from engine.space.units import GROUND, Point, degrees_towards, level_of, on_level

_CORNER_SNAP = 0.22
_LARGEST_BY_POINTER = 100


class TemplateTool(FormTool):
    """Sizes are in the game's own unit. If no size is typed, the pointer sets it."""

    def __init__(self, session: Session, shape: AreaShape) -> None:
        super().__init__(session)
        self._shape = shape
        self._origin: Point | None = None
        self._level = GROUND
        cell = session.situation.rules.units_per_cell
        self.arguments = {"effect": "marker", "length": None, "angle": Area.angle, "width": cell}

    @property
    def title(self) -> str:
        return self._shape.capitalize()

    @property
    def hint(self) -> str:
        if self._origin:
            return "Aim, and click to leave it on the map"
        return "Click the cell or corner that it starts at"

    @property
    def needs(self) -> list[Parameter]:
        situation = self._session.situation
        needs, unit = {each.key: each for each in PlaceTemplate().needs(situation)}, situation.rules.unit
        needs["length"] = replace(needs["length"], if_absent="pointer")
        labels = {"length": f"Size ({unit})", "angle": "Angle (°)", "width": f"Width ({unit})"}
        keys = [
            "effect",
            "rounds",
            "length",
            *{"burst": [], "cone": ["angle"], "line": ["width"]}[self._shape],
        ]
        return [replace(needs[key], label=labels.get(key, needs[key].label)) for key in keys]

    @property
    def is_under_way(self) -> bool:
        return self._origin is not None

    def reset(self) -> None:
        self._origin = None
        super().reset()

    def grabs(self, point: Point) -> bool:
        return True

    def start_drag(self, point: Point) -> None:
        if not self._follows_pointer:
            self._start_at(point)

    def hover(self, point: Point | None) -> None:
        if point is None:
            return
        proposal = self._proposal(point)
        card = card_for(self._session.situation, proposal, point, is_on_a_cell=False)
        self.show(Overlay(plans=proposal.plans, card=card, origin=self._origin or self._snapped(point)))

    def click(self, point: Point) -> None:
        if not self.submit(self._proposal(point)):
            self._start_at(point)
            self.form_changed.emit()
            self.hover(point)

    def _start_at(self, point: Point) -> None:
        self._origin, self._level = self._snapped(point), level_of(cell_at(self._session.situation, point))

    @property
    def _follows_pointer(self) -> bool:
        """A burst of a set size needs no aiming."""
        return self._shape == "burst" and bool(self.arguments["length"])

    def _snapped(self, point: Point) -> Point | None:
        grid = self._session.situation.grid
        if grid.cell_at(point) not in grid:
            return None
        corner = grid.corner_near(point)
        return corner if math.dist(corner, point) < _CORNER_SNAP else grid.centre(grid.cell_at(point))

    def _proposal(self, point: Point) -> Proposal:
        situation = self._session.situation
        grid, per_cell = situation.grid, situation.rules.units_per_cell
        origin = self._snapped(point) if self._follows_pointer else self._origin
        if origin is None:
            return Proposal()
        level = level_of(cell_at(situation, point)) if self._follows_pointer else self._level
        cell, pointed = on_level(grid.cell_at(origin), level), grid.cell_at(point)
        span = max(math.ceil(float(grid.area_distances(origin, np.array([pointed]))[0]) - 1e-6), 1)
        arguments: dict[str, Any] = {
            **self.arguments,
            **({"from": cell} if grid.centre(cell) == origin else {"corner": origin, "level": level}),
            "shape": self._shape,
            "length": (self.arguments["length"] or 0) / per_cell or min(span, _LARGEST_BY_POINTER),
            "width": (self.arguments["width"] or per_cell) / per_cell,
            "direction": degrees_towards(origin, aim_point(situation, point)),
        }
        return propose(situation, Command(PlaceTemplate.id, None, arguments))
