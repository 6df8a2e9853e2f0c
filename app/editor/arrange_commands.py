"""What the Arrange menu does to the selection, or to the prop in hand. Each may raise Refusal."""

from collections.abc import Callable

from app.editor.screen import EditorScreen
from app.editor.tools.props import turn_step
from engine.editing import props
from engine.editing.arranging.edits import LOCKED
from engine.editing.arranging.motion import Motion
from engine.editing.arranging.selection import group_of, is_locked, with_attached, with_parts_marked
from engine.editing.parts import Part, entry_of, replace_entry, unused_group
from engine.fight.state.questions import Refusal
from engine.scenario.wording import counted

_SCALE_STEP = 1.25
_NUDGE = 15

_Change = Callable[[props.Entry], props.Entry]


def turn(screen: EditorScreen, direction: int) -> None:
    """By one side of a cell, so that what was on the grid still is."""
    grid = screen.draft.situation.grid
    if _is_one_prop(screen):
        _change_props(
            screen, "Turn", lambda each: props.turned_on_grid(each, grid, direction * turn_step(screen.draft))
        )
    else:
        screen.select.turn("Turn", Motion(grid, degrees=direction * 360 / len(grid.corner_offsets)))


def flip(screen: EditorScreen, degrees: float = 0) -> None:
    """Left to right. With a half turn after it, that is top to bottom."""
    if _is_one_prop(screen):
        _change_props(screen, "Flip", lambda each: props.turned(props.flipped(each), degrees))
    else:
        screen.select.turn("Flip", Motion(screen.draft.situation.grid, degrees=degrees, is_flipped=True))


def nudge_props(screen: EditorScreen, direction: int) -> None:
    grid = screen.draft.situation.grid
    _change_props(screen, "Turn", lambda each: props.turned_on_grid(each, grid, direction * _NUDGE))


def scale_props(screen: EditorScreen, direction: int) -> None:
    _change_props(screen, "Scale", lambda each: props.scaled(each, _SCALE_STEP**direction))


def reverse_walls(screen: EditorScreen) -> None:
    """A one-way wall then lets things through from its other side."""
    draft, document = screen.draft, screen.draft.document
    for part in (each for each in draft.selection if each.key == "walls"):
        wall = entry_of(document, part)
        document = replace_entry(document, part, wall | {"points": wall["points"][::-1]})
    draft.edit("Swap a wall's sides", document, draft.selection)


def group(screen: EditorScreen) -> None:
    draft, parts = screen.draft, _selected(screen)
    if len(parts) < 2:
        raise Refusal("Select two or more things to group them")
    draft.edit(
        "Group", with_parts_marked(draft.document, parts, group=unused_group(draft.document)), draft.selection
    )
    screen.toast.say(
        f"Grouped {counted(len(parts), 'thing')}. A second click picks one of them", is_good=True
    )


def ungroup(screen: EditorScreen) -> None:
    draft, parts = screen.draft, _selected(screen)
    if all(group_of(draft.document, each) is None for each in parts):
        raise Refusal("That is in no group")
    draft.edit("Ungroup", with_parts_marked(draft.document, parts, group=None), draft.selection)


def toggle_lock(screen: EditorScreen) -> None:
    draft, document = screen.draft, screen.draft.document
    if not any(is_locked(document, each) for each in draft.selection):
        draft.edit("Lock", with_parts_marked(document, _selected(screen), locked=True), draft.selection)
    else:
        unlocked = with_parts_marked(document, draft.shapes.by_part, locked=None)
        parts = with_attached(unlocked, draft.selection)
        draft.edit("Unlock", with_parts_marked(document, parts, locked=None), draft.selection)


def _selected(screen: EditorScreen) -> tuple[Part, ...]:
    if not screen.draft.selection:
        raise Refusal("Select something first")
    return with_attached(screen.draft.document, screen.draft.selection)


def _is_one_prop(screen: EditorScreen) -> bool:
    picked = screen.draft.picked
    return screen.view.tool is screen.props or (
        [each.key for each in picked.parts] == ["props"] and not picked.cells
    )


def _change_props(screen: EditorScreen, label: str, change: _Change) -> None:
    """Change the prop in hand, or else each of those that are selected."""
    draft = screen.draft
    selected = [each for each in draft.selection if each.key == "props"]
    if screen.view.tool is screen.props:
        screen.props.adjust(change)
    elif free := [each for each in selected if not is_locked(draft.document, each)]:
        draft.edit(label, props.with_props_changed(draft.document, free, change), draft.selection)
    else:
        raise Refusal(LOCKED if selected else "Select a prop first")
