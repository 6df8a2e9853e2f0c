"""Making one picture of the background and the floor tiles of one storey of a Foundry scene."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import numpy as np
import shapely
from PIL import Image, ImageFilter, ImageOps

from engine.files.disk import read_bytes
from engine.files.importers.builder import ScenarioBuilder, colour_in
from engine.files.importers.foundry.scene import Scene, Tile
from engine.files.importers.foundry.storeys import Storey, Storeys
from engine.files.importers.stamps import make_stamp, paste, rotation, scaling, transform_points, translation
from engine.files.pictures import LARGEST_PICTURE, LONGEST_SIDE, in_8_bits, open_picture, upright_size
from engine.scenario.model import STOREY
from engine.scenario.problems import BadFile
from engine.scenario.wording import quoted
from engine.space.units import Floats, Point

_VIDEO_SUFFIXES = (".webm", ".mp4", ".m4v", ".ogv", ".ogg")
_STILL_SUFFIXES = (".webp", ".png", ".jpg", ".jpeg")
_MOST_PIXELS = 8192**2
_MOST_PIXELS_PAINTED = 2 * 10**9
_MOST_PIXELS_AS_PNG = 2048**2
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)
_COVERAGE_SAMPLES = 4


@dataclass(frozen=True)
class _Layer:
    file: Path
    size: tuple[int, int]
    transform: Floats
    """From the picture's pixels to the scene's."""
    tint: tuple[float, ...] = (1, 1, 1, 1)

    @property
    def stretch(self) -> Floats:
        """The scene's pixels to one of the picture's, across and down."""
        return np.asarray(np.hypot(*self.transform[:2, :2]))

    @property
    def outline(self) -> shapely.Polygon:
        return shapely.Polygon(transform_points(_CORNERS * self.size, self.transform))


class ScenePainter:
    def __init__(self, builder: ScenarioBuilder, scene: Scene, storeys: Storeys, storey: Storey) -> None:
        self._storey, self._is_ground, self._is_alone = storey, storey is storeys.ground, not storeys.all[1:]
        self.placed_area: shapely.Geometry = shapely.Polygon()
        """Where its pictures lie, even those that are missing."""
        self.lacks_a_picture = False
        self.pixels_painted = 0.0
        self._builder, self._scene, self._area = builder, scene, shapely.box(*scene.box)
        self._find = cache(self._find_file)
        self._size_of = cache(self._read_size)
        self._decoded = lru_cache(8)(self._decode)
        self._coverage: Image.Image | None = None

    def set_picture(self, tiles: Sequence[Tile], painted_before: float) -> None:
        """A background that no tile lies on is kept just as it is."""
        self.pixels_painted = painted_before
        builder, scene = self._builder, self._scene
        name = _path_in(self._storey.picture or (scene.picture if self._is_ground else None))
        file = self._find(name) if name else None
        file = file or (builder.source.find_picture("") if self._is_ground else None)
        tiles = self._on_the_ground(self._shown(tiles), has_background=bool(name or file))
        layers = [(tile, layer) for tile in tiles if (layer := self._layer_of(tile))]
        self.lacks_a_picture = len(layers) < len(tiles) or bool(name and not file)
        outlines = [self._placed(tile, Path(), (1, 1), "fill").outline for tile in tiles]
        self.placed_area = self._area if name else shapely.union_all(shapely.make_valid(outlines))
        if name and not file and not self._is_ground:
            missing = quoted(PurePosixPath(name).name)
            builder.warn("picture", f"{missing} is missing; put it beside the scene, and import again")
        elif (name and not file) or (not layers and (file or (self._is_ground and not tiles))):
            builder.load_picture(name, scene.box, file)
        if not layers:
            return
        under = [layer for tile, layer in layers if scene.elevation_of(tile) < self._storey.bottom]
        background = []
        if file and (size := self._size_of(file)):
            stretch = scaling(scene.width / size[0], scene.height / size[1])
            background.append(_Layer(file, size, translation(*scene.box[:2]) @ stretch))
        self._compose([*under, *background, *(layer for _, layer in layers[len(under) :])])
        self._decoded.cache_clear()

    def is_blank_along(self, start: Point, end: Point) -> bool:
        """Whether the tiles leave a gap there, so that the picture cannot be showing a wall."""
        if self._coverage is None:
            return False
        spot = (np.add(start, end) / 2 - self._scene.box[:2]) / (self._scene.width, self._scene.height)
        x, y = (spot * self._coverage.size).clip(0, np.subtract(self._coverage.size, 1)).astype(int).tolist()
        return not self._coverage.getpixel((x, y))

    def _shown(self, tiles: Sequence[Tile]) -> list[Tile]:
        shown = []
        for tile in (tile for tile in tiles if tile.picture and tile.width and tile.height):
            if tile.hidden or tile.alpha <= 0:
                self._builder.warn_count("picture", "hidden tiles were left out")
            elif not self._area.intersection(self._placed(tile, Path(), (1, 1), "fill").outline).area:
                self._builder.warn_count("picture", "tiles off the map were left out")
            else:
                shown.append(tile)
        return shown

    def _on_the_ground(self, tiles: list[Tile], has_background: bool) -> list[Tile]:
        """The tiles that tokens stand on, lowest first. With nothing else to show, the lowest floor's."""
        scene, elevation_of = self._scene, self._scene.elevation_of
        ground = self._storey.bottom
        if not has_background and all(elevation_of(tile) > ground for tile in tiles):
            floors = (elevation_of(tile) for tile in tiles if not tile.is_roof)
            highest = math.inf if self._is_alone else ground + scene.cell_length
            ground = min((each for each in floors if each < highest), default=ground)
        headroom = self._storey.top - self._storey.bottom if scene.levels else scene.foreground_elevation
        headroom = min(headroom or math.inf, STOREY * scene.cell_length)
        kept = [
            tile
            for tile in tiles
            if (height := elevation_of(tile) - ground) <= 0
            or (height < headroom and not (tile.is_roof or tile.fades))
        ]
        self._builder.warn_count(
            "picture", "roofs and other overhead tiles were left out", len(tiles) - len(kept)
        )
        return sorted(kept, key=lambda tile: (elevation_of(tile), tile.sort))

    def _layer_of(self, tile: Tile) -> _Layer | None:
        name = _path_in(tile.picture)
        if file := self._find(name):
            size = self._size_of(file)
            return size and self._placed(tile, file, size, tile.fit)
        path = PurePosixPath(name)
        if path.suffix.lower() in _VIDEO_SUFFIXES:
            cause = f"is a video; put a still of it named {quoted(path.stem + '.png')}"
        else:
            cause = "is missing; put it"
        self._builder.warn(
            "picture", f"the tile {quoted(path.name)} {cause} beside the scene, and import again"
        )
        return None

    def _placed(self, tile: Tile, file: Path, size: tuple[int, int], fit: str) -> _Layer:
        width, height = abs(tile.width), abs(tile.height)
        across, down = width / size[0], height / size[1]
        even = {"contain": min(across, down), "cover": max(across, down), "width": across, "height": down}
        across, down = even.get(fit, across), even.get(fit, down)
        # Version 14, which brought levels, places a tile by its anchor; earlier ones by its corner.
        x, y = tile.point if self._scene.levels else (tile.x + width / 2, tile.y + height / 2)
        transform = (
            translation(x, y)
            @ rotation(tile.rotation)
            # Up to version 9, a negative size mirrors a tile.
            @ scaling(
                math.copysign(across, tile.width) * tile.scale_x,
                math.copysign(down, tile.height) * tile.scale_y,
            )
            @ translation(-tile.anchor_x * size[0], -tile.anchor_y * size[1])
        )
        tint = bytes.fromhex((colour_in(tile.tint) or "#ffffff")[1:])
        return _Layer(file, size, transform, (*(part / 255 for part in tint), min(tile.alpha, 1)))

    def _find_file(self, name: str) -> Path | None:
        """In place of a video, find a still with the same name."""
        stem, suffix = name.removesuffix(PurePosixPath(name).suffix), PurePosixPath(name).suffix.lower()
        names = [stem + each for each in _STILL_SUFFIXES] if suffix in _VIDEO_SUFFIXES else [name]
        return next(filter(None, map(self._builder.source.find_by_path, names)), None)

    def _read_size(self, file: Path) -> tuple[int, int] | None:
        try:
            return upright_size(open_picture(read_bytes(file, LARGEST_PICTURE), file))
        except BadFile as error:
            self._builder.warn("picture", f"{quoted(file.name)} was left out: {error.problems[0].cause}")
            return None

    def _decode(self, file: Path, size: tuple[int, int]) -> Image.Image | None:
        try:
            image = ImageOps.exif_transpose(open_picture(read_bytes(file, LARGEST_PICTURE), file))
            return in_8_bits(image).convert("RGBA").resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
        except (BadFile, OSError, ValueError, SyntaxError):
            self._builder.warn(
                "picture", f"{quoted(file.name)} was left out: the picture is damaged or cut short"
            )
            return None

    def _compose(self, layers: list[_Layer]) -> None:
        scene, source = self._scene, self._builder.source
        areas = [self._area.intersection(layer.outline).area for layer in layers]
        scale = self._scale_for(layers, areas)
        work = sum(areas) * scale**2 + sum(
            math.prod(size) for _, size in {(each.file, each.size) for each in layers}
        )
        self.pixels_painted += work
        source.check_limit(self.pixels_painted, _MOST_PIXELS_PAINTED, "pixels in its tiles")
        canvas = Image.new("RGBA", (max(round(scene.width * scale), 1), max(round(scene.height * scale), 1)))
        zoom = scaling(canvas.width / scene.width, canvas.height / scene.height)
        to_canvas = zoom @ translation(-scene.box[0], -scene.box[1])
        for number, layer in enumerate(layers):
            source.progress(0.15 + 0.35 * number / len(layers), "Drawing tiles")
            # Shrunk first, as a transform alone would skip pixels.
            width, height = (
                np.ceil(np.minimum(layer.stretch * scale, 1) * layer.size - 1e-6).clip(1).astype(int).tolist()
            )
            if picture := self._decoded(layer.file, (width, height)):
                transform = (
                    to_canvas @ layer.transform @ scaling(layer.size[0] / width, layer.size[1] / height)
                )
                if stamp := make_stamp(
                    picture, transform, layer.tint, (0, 0, *canvas.size), is_pixel_art=False
                ):
                    paste(canvas, *stamp)
        self._keep(canvas)

    def _scale_for(self, layers: list[_Layer], areas: list[float]) -> float:
        """Keep the detail of the largest layer, and as much of the others' as the scene's own size shows."""
        width, height = self._scene.width, self._scene.height
        details = [1 / max(float(layer.stretch.min()), 1e-9) for layer in layers]
        wanted = max(details[areas.index(max(areas))], min(max(details), 1))
        most = min(math.sqrt(_MOST_PIXELS / (width * height)), (LONGEST_SIDE - 1) / max(width, height))
        if wanted > most:
            self._builder.warn(
                "picture", f"it was scaled down to {most * self._scene.size:.0f} pixels a cell"
            )
        return min(wanted, most)

    def _keep(self, canvas: Image.Image) -> None:
        scene, alpha, buffer = self._scene, canvas.getchannel("A"), BytesIO()
        if not alpha.getbbox():
            return
        self._builder.source.progress(0.5, "Packing the picture")
        if alpha.getextrema()[0] == 255:
            canvas = canvas.convert("RGB")
        else:
            across, down = (
                math.ceil(side / scene.size * _COVERAGE_SAMPLES) for side in (scene.width, scene.height)
            )
            self._coverage = alpha.resize((across, down), Image.Resampling.BOX).filter(
                ImageFilter.MaxFilter(3)
            )
        if canvas.width * canvas.height <= _MOST_PIXELS_AS_PNG:
            canvas.save(buffer, "PNG", compress_level=3)
        else:
            canvas.save(buffer, "WEBP", quality=92, method=0)
        self._builder.set_picture(buffer.getvalue(), scene.box)


def _path_in(address: str | None) -> str:
    return unquote((address or "").partition("?")[0]).replace("\\", "/")
