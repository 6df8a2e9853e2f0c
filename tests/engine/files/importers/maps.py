"""Small maps in other tools' formats."""

import base64
import json
from io import BytesIO

from PIL import Image, ImageDraw

from engine.files.importers import import_scenario
from engine.files.scenarios.loading import set_up


def picture(width=40, height=30, colour="green", format="PNG", **options):
    buffer = BytesIO()
    Image.new("RGB", (width, height), colour).save(buffer, format, **options)
    return buffer.getvalue()


def building_picture(cells, box, outside=(0, 0, 0, 0), inside="tan"):
    """A floor over a box of cells, with a dark wall round it, at 20 pixels a cell."""
    image, buffer = Image.new("RGBA", [20 * side for side in cells], outside), BytesIO()
    ImageDraw.Draw(image).rectangle([20 * each for each in box], inside, "#403020", 4)
    image.save(buffer, "PNG")
    return buffer.getvalue()


def spots(*points):
    return [{"x": x, "y": y} for x, y in points]


def uvtt(origin=(0, 0), size=(8, 6), **fields):
    resolution = dict(zip(("map_origin", "map_size"), spots(origin, size), strict=True), pixels_per_grid=5)
    image = base64.b64encode(picture()).decode()
    return {"format": 0.3, "resolution": resolution, "line_of_sight": [], "image": image} | fields


def scene(**fields):
    return {
        "name": "Inn",
        "width": 800,
        "height": 600,
        "padding": 0,
        "grid": {"size": 100},
        "walls": [],
    } | fields


def dungeon(*rects, **fields):
    return {
        "title": "Tomb",
        "rects": [dict(zip(("x", "y", "w", "h", "rotunda"), r, strict=False)) for r in rects],
    } | fields


def written(folder, content, name="map.json"):
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


class Imported:
    def __init__(self, path, scene=None):
        self.raw = import_scenario(path, scene)
        setup = set_up(self.raw.document, pictures=self.raw.pictures)
        self.scenario, self.situation = setup.loaded.scenario, setup.situation
        assert all(note.severity == "warning" for note in self.raw.notes)
        self.report = "\n".join(note.cause for note in self.raw.notes)
        self.size = self.scenario.grid.columns, self.scenario.grid.rows
        self.walls = [(wall.kind, *wall.points) for wall in self.scenario.walls]
        self.lights = [(light.point, *light.radii) for light in self.scenario.lights]

    def cells(self, kind):
        return {cell for patch in self.scenario.terrain if patch.kind == kind for cell in patch.cells}

    def colour_at(self, point):
        spec = self.scenario.picture
        image = Image.open(BytesIO(self.raw.pictures[spec.file])).convert("RGBA")
        return image.getpixel(
            [int((point[n] - spec.origin[n]) / spec.size[n] * image.size[n]) for n in (0, 1)]
        )
