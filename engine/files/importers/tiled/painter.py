"""Painting a Tiled map's visible layers into one picture."""

import math
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image

from engine.files.importers.builder import ScenarioBuilder
from engine.files.importers.stamps import Stamp, make_stamp, paste, transform_points, translation
from engine.files.importers.tiled.blending import blend
from engine.files.importers.tiled.cell_layout import CellLayout
from engine.files.importers.tiled.entries import ObjectEntry
from engine.files.importers.tiled.model import Layer, Map, in_batches
from engine.files.importers.tiled.pictures import TilePictures
from engine.files.importers.tiled.transforms import (
    object_transform,
    tile_object_transform,
)
from engine.space.units import Floats

_LONGEST_SIDE = 8192
_MOST_REPEATS = 10**6
_FAINTEST_TEXT = 0.1
"""Text with less opacity than this counts as hidden."""
_NO_PICTURE_WARNING = "tiles that have no picture were left blank"


class MapPainter:
    def __init__(
        self, builder: ScenarioBuilder, map: Map, layout: CellLayout, pictures: TilePictures
    ) -> None:
        self._builder, self._map, self._layout = builder, map, layout
        self._pictures = pictures
        left, top, right, bottom = layout.box
        self._scale = min(_LONGEST_SIDE / max(right - left, bottom - top), 1)
        self._size = max(round((right - left) * self._scale), 1), max(round((bottom - top) * self._scale), 1)
        self._zoom = np.diag([self._scale, self._scale, 1.0])
        self._canvas: Image.Image | None = None
        self._texts: dict[int, tuple[float, tuple[int, int]]] = {}
        """The opacity and the middle pixel of each visible text object, by the object's `id()`."""
        self._coverage: Image.Image | None = None
        """At each text's middle pixel, the opacity of what was painted over the text."""

    def paint_png(self) -> bytes | None:
        """Return the picture as a PNG, or None if the map has nothing to draw."""
        layers = [each for each in self._map.layers if each.is_visible]
        self._builder.warn_count(
            "picture", "hidden layers were not drawn", len(self._map.layers) - len(layers)
        )
        for number, layer in enumerate(layers):
            progress = 0.2 + 0.35 * number / len(layers)
            self._builder.source.progress(progress, "Drawing tiles")
            if layer.entry.type == "imagelayer":
                self._paint_image(layer, progress)
            elif layer.entry.type == "objectgroup":
                self._paint_objects(layer, progress)
            else:
                self._paint_tiles(layer, progress, 0.35 / len(layers))
        if self._canvas is None:
            self._builder.warn("picture", "the map shows no tiles or images, so it has none")
            return None
        if self._scale < 1:
            self._builder.warn("picture", f"it was scaled down to {_LONGEST_SIDE:,} pixels a side")
        self._builder.source.progress(0.55, "Packing the picture")
        buffer = BytesIO()
        self._canvas.save(buffer, "PNG", compress_level=3)
        return buffer.getvalue()

    def is_legible(self, text: ObjectEntry) -> bool:
        """Whether Tiled shows the text: it is not hidden or painted over. Call `paint_png` first."""
        if self._coverage is None or id(text) not in self._texts:
            return False
        opacity, pixel = self._texts[id(text)]
        return opacity * (1 - cast(int, self._coverage.getpixel(pixel)) / 255) >= _FAINTEST_TEXT

    def _paint_tiles(self, layer: Layer, progress: float, progress_span: float) -> None:
        @lru_cache(4096)
        def stamp_of(gid: int) -> Stamp | None:
            tile = self._map.tile(gid)
            picture = tile and self._pictures.of_tile(tile)
            if not tile or not picture:
                return None
            transform = self._zoom @ self._layout.tile_transform(gid, tile.tileset, picture.size)
            width, height = self._size
            return make_stamp(picture, transform, layer.tint, (-width, -height, width, height))

        tiles, order = layer.placed_tiles(), "right-down" if self._map.is_hex else self._map.entry.renderorder
        across, down = (
            tiles[:, 0] * (-1 if "left" in order else 1),
            tiles[:, 1] * (-1 if "up" in order else 1),
        )
        # In a row of flat-topped hexes, the lower ones are drawn last.
        lower = (tiles[:, 0] % 2 != self._map.shifts_even) & (self._map.is_hex and self._map.is_flat)
        left, top = np.subtract(layer.offset, self._layout.box[:2]).tolist()
        done, mode = 0, layer.blend_mode
        for batch in in_batches(tiles[np.lexsort((across, lower, down))]):
            self._builder.source.progress(progress + progress_span * done / len(tiles), "Drawing tiles")
            done += len(batch)
            for column, row, gid in batch:
                if stamp := stamp_of(gid):
                    x, y = self._layout.corner(column, row)
                    self._draw_stamp(
                        stamp, round((x + left) * self._scale), round((y + top) * self._scale), mode
                    )
                else:
                    self._builder.warn_count("picture", _NO_PICTURE_WARNING)

    def _paint_objects(self, layer: Layer, progress: float) -> None:
        objects = [each for each in layer.objects if each.gid or each.text]
        if layer.entry.draworder != "index":
            objects.sort(key=lambda each: each.y)
        for obj in objects:
            self._builder.source.progress(progress, "Drawing objects")
            if not (tint := layer.tint_of(obj))[3]:
                continue
            if not obj.gid:
                self._record_text(obj, layer, tint[3])
                continue
            tile = self._map.tile(obj.gid)
            picture = tile and self._pictures.of_tile(tile)
            if not tile or not picture:
                self._builder.warn_count("picture", _NO_PICTURE_WARNING)
            else:
                self._paint(picture, tile_object_transform(obj, tile.tileset, picture.size), layer, tint)

    def _record_text(self, text: ObjectEntry, layer: Layer, opacity: float) -> None:
        """Record where a text is, for `is_legible`. It is not painted, because it becomes a label."""
        middle = transform_points(
            (text.width / 2, text.height / 2), self._to_canvas(layer) @ object_transform(text)
        )[0]
        x, y = middle.clip(0, np.subtract(self._size, 1)).astype(int).tolist()
        self._coverage = self._coverage or Image.new("L", self._size)
        self._coverage.putpixel((x, y), 0)
        self._texts[id(text)] = opacity, (x, y)

    def _paint_image(self, layer: Layer, progress: float) -> None:
        entry, file = layer.entry, Path(layer.entry.image)
        picture = self._pictures.of_file(file, entry.transparentcolor) if file.name else None
        if picture is None:
            return
        box = np.subtract(self._layout.box, layer.offset * 2).tolist()
        is_within = box[0] <= 0 and box[1] <= 0 and picture.width <= box[2] and picture.height <= box[3]
        self._builder.warn_count("picture", "images that run off the map were cut at its edge", not is_within)
        across, down = (
            range(math.floor(box[axis] / side) * side, math.ceil(box[axis + 2]), side)
            if repeats
            else range(1)
            for axis, side, repeats in zip((0, 1), picture.size, (entry.repeatx, entry.repeaty), strict=True)
        )
        self._builder.source.check_limit(len(across) * len(down), _MOST_REPEATS, "repeats of an image")
        for y in down:
            for x in across:
                self._builder.source.progress(progress, "Drawing images")
                self._paint(picture, translation(x, y), layer, layer.tint)

    def _to_canvas(self, layer: Layer) -> Floats:
        return self._zoom @ translation(*np.subtract(layer.offset, self._layout.box[:2]))

    def _paint(self, picture: Image.Image, transform: Floats, layer: Layer, tint: tuple[float, ...]) -> None:
        if stamp := make_stamp(picture, self._to_canvas(layer) @ transform, tint, (0, 0, *self._size)):
            self._draw_stamp(stamp, 0, 0, layer.blend_mode)

    def _draw_stamp(self, stamp: Stamp, x: int, y: int, blend_mode: str | None) -> None:
        if self._canvas is None:
            self._canvas = Image.new("RGBA", self._size, self._map.entry.backgroundcolor or 0)
        picture, x, y = stamp[0], x + stamp[1], y + stamp[2]
        if not (-picture.width < x < self._size[0] and -picture.height < y < self._size[1]):
            return
        box = x, y, x + picture.width, y + picture.height
        if blend_mode:
            picture = blend(self._canvas.crop(box), picture, blend_mode)
        elif self._coverage:
            self._coverage.paste(255, box, picture if picture.mode == "RGBA" else None)
        paste(self._canvas, picture, x, y)
