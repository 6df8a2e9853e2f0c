"""Affine transforms, as 3 by 3 matrices, for placing Tiled's tiles and objects."""

from engine.files.importers.stamps import rotation, scaling, translation
from engine.files.importers.tiled.entries import ObjectEntry, TilesetEntry
from engine.files.importers.tiled.model import FLIPPED, MIRRORED
from engine.space.units import Floats, Point


def object_transform(obj: ObjectEntry) -> Floats:
    """Return the transform from an object's own coordinates to its layer's."""
    return translation(obj.x, obj.y) @ rotation(obj.rotation)


def tile_object_transform(obj: ObjectEntry, tileset: TilesetEntry, size: Point) -> Floats:
    """Return the transform from the pixels of an object's tile, of this `size`, to its layer."""
    width, height = (obj.width, obj.height) if obj.width and obj.height else size
    anchor = "bottomleft" if tileset.objectalignment == "unspecified" else tileset.objectalignment
    across = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
    down = 0 if "top" in anchor else 1 if "bottom" in anchor else 0.5
    return (
        object_transform(obj)
        @ translation((0.5 - across) * width, (0.5 - down) * height)
        @ fit_scaling(tileset, size, (width, height))
        @ translation(*tileset.tileoffset.point)
        @ mirroring(obj.gid)
        @ translation(-size[0] / 2, -size[1] / 2)
    )


def mirroring(gid: int) -> Floats:
    return scaling(-1 if gid & MIRRORED else 1, -1 if gid & FLIPPED else 1)


def fit_scaling(tileset: TilesetEntry, size: Point, target: Point) -> Floats:
    """Return the scaling that fits a tile of this `size` to the `target` size, by its fill mode."""
    across, down = target[0] / size[0], target[1] / size[1]
    if tileset.fillmode == "preserve-aspect-fit":
        across = down = min(across, down)
    return scaling(across, down)
