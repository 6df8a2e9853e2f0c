"""The network overlay: coverage, jamming, links, devices, and the chain that a hack would take."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from app.canvas.layers.tokens import place_of, radius_of
from app.canvas.level_stack import cell_at, stack_of
from app.canvas.painting.drawing import (
    draw_disc,
    draw_glyph,
    draw_tag,
    paint_cells,
    pen,
    polyline,
    stroke,
)
from app.ui.theme import BAD, FAINT, GOLD, INK, MUTED, TEXT, faded, side_colour
from engine.fight.state.devices import device_cells, is_jammed, mesh_of
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.space.units import TOUCH, Cell, Point

_COLOURS = tuple(map(QColor, ("#4fe3c1", "#c9a2ff", "#f0e442", "#ff9ed2", "#9fd0ff")))
_JAMMING = QColor("#e060e0")
_FIXED_RADIUS, _CARRIED_RADIUS = 0.3, 0.19
_ZONE_SHADOW = pen(faded(INK, 0.4), 0.075)
_GRIP = 0.65
_MOST_GLYPHS = 400


class NetworkLayer:
    """Draws only from the devices that it is given, so that a side learns nothing more from it."""

    def __init__(self, situation: Situation, devices: Iterable[Device]) -> None:
        self._situation = situation
        self._devices = {device.id: device for device in devices}
        self._mesh = mesh_of(situation, self._devices.values())
        names = {name for each in self._devices.values() for name in each.networks + each.guest_of}
        self._names = sorted(names)
        self.places = _places(situation, self._devices.values())
        self._shows = stack_of(situation).shows
        self._shown = {
            id: each
            for id, each in self._devices.items()
            if any(map(self._shows, device_cells(situation, each)))
        }

    def device_at(self, point: Point, is_exact: bool = False) -> Device | None:
        """The device at a point. Unless `is_exact`, a near miss or a click on its carrier counts too."""
        cell = cell_at(self._situation, point)
        for device in sorted(self._shown.values(), key=lambda each: math.dist(self.places[each.id], point)):
            distance = math.dist(self.places[device.id], point)
            is_close = distance <= _GRIP or cell in device_cells(self._situation, device)
            if distance <= _radius(device) or (is_close and not is_exact):
                return device
        return None

    def paint_zones(self, painter: QPainter) -> None:
        situation = self._situation
        jammed = [cell for zone in situation.scenario.jamming for cell in zone.cells if self._shows(cell)]
        for zone in situation.scenario.jamming:
            jammed += (
                self._cells_within((zone.cell,), zone.radius) if zone.cell and self._shows(zone.cell) else []
            )
        _paint_jamming(painter, situation, jammed)

    def paint_coverage(self, painter: QPainter) -> None:
        """Paint each network's coverage, the jamming and the links."""
        situation, working = self._situation, [each for each in self._shown.values() if each.works]
        for name in self._names:
            cells = [cell for each in working if name in each.networks for cell in self._coverage(each)]
            colour = self._colour(name)
            edge = pen(colour, 0.045, (0.1, 2.2))
            paint_cells(painter, situation.grid, cells, faded(colour, 0.05), _ZONE_SHADOW, edge)
        jammers = [each for each in working if each.jams]
        zones = (self._cells_within(device_cells(situation, each), each.jams) for each in jammers)
        _paint_jamming(painter, situation, [cell for zone in zones for cell in zone])
        for network in self._mesh.networks:
            for ends in (each for each in network.backbone if not self._shown.keys().isdisjoint(each)):
                guest = next((id for id in ends if network.name in self._devices[id].guest_of), None)
                carrier = self._devices[guest].carrier if guest else None
                colour = self._side_colour(carrier) if guest else self._colour(network.name)
                line, is_cable = polyline(self.places[id] for id in ends), network.graph.edges[ends]["cable"]
                painter.strokePath(line, pen(faded(INK, 0.55), 0.13 if is_cable else 0.08))
                painter.strokePath(line, pen(colour, 0.07) if is_cable else pen(colour, 0.045, (2, 2.6)))

    def paint_devices(self, painter: QPainter) -> None:
        for device in self._shown.values():
            self._paint_device(painter, device)
        self._paint_weakest_links(painter)

    def paint_range(self, painter: QPainter, id: str) -> None:
        """One device's own range, and every link that it has."""
        device = self._devices[id]
        if device.works:
            colour, cells = self._device_colour(device), self._coverage(device)
            paint_cells(painter, self._situation.grid, cells, faded(colour, 0.16), pen(colour, 0.04))
        for network in self._mesh.of(id):
            for other in network.graph[id]:
                line = polyline((self.places[id], self.places[other]))
                painter.strokePath(line, pen(faded(TEXT, 0.8), 0.03))

    def paint_usable(self, painter: QPainter, ids: Iterable[str]) -> None:
        for device in (self._shown[id] for id in ids if id in self._shown):
            centre, radius = QPointF(*self.places[device.id]), _radius(device)
            draw_disc(painter, centre, radius + 0.22, faded(GOLD, 0.45), pen(GOLD, 0.07))
            self._paint_device(painter, device)

    def paint_chain(self, painter: QPainter, chain: Sequence[str]) -> None:
        points = [self.places[id] for id in chain]
        stroke(painter, polyline(points), pen(faded(GOLD, 0.3), 0.3), pen(INK, 0.13), pen(GOLD, 0.08))
        for (x, y), (to_x, to_y) in pairwise(points):
            heading, middle = math.atan2(to_y - y, to_x - x), QPointF((x + to_x) / 2, (y + to_y) / 2)
            barbs = (
                middle + QPointF(math.cos(heading + turn), math.sin(heading + turn)) * 0.2
                for turn in (2.4, 0, -2.4)
            )
            painter.setPen(pen(INK, 0.03))
            painter.setBrush(GOLD)
            painter.drawPolygon(list(barbs))
        for id in chain:
            self._paint_device(painter, self._devices[id])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(GOLD, 0.06))
        radius = _radius(self._devices[chain[-1]]) + 0.1
        painter.drawEllipse(QPointF(*points[-1]), radius, radius)
        self._paint_weakest_links(painter)

    def _paint_weakest_links(self, painter: QPainter) -> None:
        # A side that has not found every device may not have found the weakest.
        word = "weakest known" if self._situation.viewer else "weakest"
        weakest = {
            each.weakest.id: each.name for each in self._mesh.networks if each.weakest.id in self._shown
        }
        for id, name in weakest.items():
            x, y = self.places[id]
            if carrier := self._devices[id].carrier:
                y = min(self.places[each.id][1] for each in self._devices.values() if each.carrier == carrier)
            device = self._devices[id]
            text = f"{name} · {word}, DS {device.ds}" if self._situation.knows_ds_of(device) else name
            draw_tag(painter, text, QPointF(x, y - _radius(self._devices[id]) - 0.26), self._colour(name))

    def _paint_device(self, painter: QPainter, device: Device) -> None:
        centre, radius = QPointF(*self.places[device.id]), _radius(device)
        colour = self._device_colour(device)
        fill = self._side_colour(device.compromised_by) if device.compromised_by else INK
        draw_disc(painter, centre, radius, INK, pen(INK, 0.1))
        draw_disc(painter, centre, radius, fill, pen(colour, 0.04, (1, 2) if device.hidden else ()))
        if device.compromised_by:
            draw_glyph(painter, "bug", centre, radius * 1.5, INK)
        else:
            draw_glyph(painter, device.icon, centre, radius * 1.4, colour)
        if not device.works:
            slash = QPointF(radius, -radius) * 0.7
            painter.setPen(pen(BAD if device.is_disabled else MUTED, 0.06))
            painter.drawLine(centre - slash, centre + slash)

    def _coverage(self, device: Device) -> list[Cell]:
        cells = device_cells(self._situation, device)
        is_silent = not device.range or is_jammed(self._situation, cells, self._devices.values())
        return [] if is_silent else self._cells_within(cells, device.range)

    def _cells_within(self, origins: tuple[Cell, ...], radius: float) -> list[Cell]:
        grid, extent = self._situation.grid, radius * 1.2 + len(origins)
        x, y = grid.centre(origins[0])
        near = grid.cells_near((x - extent, y - extent, x + extent, y + extent))
        spans = np.min([grid.area_distances(grid.centre(origin), near) for origin in origins], axis=0)
        return [(column, row) for column, row in near[spans <= radius + TOUCH].tolist()]

    def _colour(self, network: str) -> QColor:
        return _COLOURS[self._names.index(network) % len(_COLOURS)]

    def _device_colour(self, device: Device) -> QColor:
        if not device.works:
            return FAINT
        if networks := self._mesh.of(device.id):
            return self._colour(networks[0].name)
        return _JAMMING if device.jams else MUTED

    def _side_colour(self, token: str | None) -> QColor:
        return side_colour(self._situation, self._situation.token(token or "").side)


def _radius(device: Device) -> float:
    return _CARRIED_RADIUS if device.carrier else _FIXED_RADIUS


def _places(situation: Situation, devices: Iterable[Device]) -> dict[str, Point]:
    """Where each device is drawn. Carried devices, and those that share a cell, go round its upper left."""
    places: dict[str, Point] = {}
    counts: Counter[object] = Counter()
    for device in devices:
        if device.cell:
            is_crowded = counts[device.cell] or situation.tokens_on((device.cell,))
            (x, y), radius = situation.grid.centre(device.cell), 0.55 * bool(is_crowded)
        else:
            carrier = situation.token(device.carrier or "")
            (x, y), radius = place_of(situation, carrier), radius_of(situation, carrier) + 0.1
        number = counts[device.cell or device.carrier]
        angle = math.radians(215) + number * 2.2 * _CARRIED_RADIUS / max(radius, 0.3)
        places[device.id] = (x + radius * math.cos(angle), y + radius * math.sin(angle))
        counts[device.cell or device.carrier] += 1
    return places


def _paint_jamming(painter: QPainter, situation: Situation, cells: list[Cell]) -> None:
    edge = pen(_JAMMING, 0.04, (3, 2, 0.1, 2))
    paint_cells(painter, situation.grid, cells, faded(_JAMMING.darker(160), 0.26), _ZONE_SHADOW, edge)
    for cell in dict.fromkeys(cells[:_MOST_GLYPHS]):
        draw_glyph(painter, "wifi-off", QPointF(*situation.grid.centre(cell)), 0.28, faded(TEXT, 0.5))
