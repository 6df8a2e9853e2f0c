"""The editor's tools, one class each."""

from app.editor.tools import ground, picture, props, stamps, story_cells, trace, walls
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
    stamps.DeviceTool,
    stamps.CableTool,
    stamps.JammingTool,
    props.PropTool,
    stamps.LabelTool,
    stamps.NoteTool,
    story_cells.StoryCellsTool,
)
