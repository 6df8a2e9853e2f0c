"""The editor's tools, one class each."""

from app.editor.tools import devices, ground, links, picture, props, stamps, story_cells, trace, walls
from app.editor.tools.base import EditorTool
from app.editor.tools.select import SelectTool

TOOLS: tuple[type[EditorTool], ...] = (
    SelectTool,
    picture.FitGridTool,
    trace.TraceTool,
    walls.RoomTool,
    walls.CircleTool,
    walls.WallTool,
    walls.CaveTool,
    walls.DoorTool,
    ground.TerrainTool,
    ground.HeightTool,
    stamps.TokenTool,
    stamps.LightTool,
    stamps.ItemTool,
    stamps.TrapTool,
    stamps.FixtureTool,
    links.LinkTool,
    links.AmbushTool,
    devices.DeviceTool,
    devices.CableTool,
    devices.JammingTool,
    props.PropTool,
    stamps.LabelTool,
    stamps.NoteTool,
    story_cells.StoryCellsTool,
)
