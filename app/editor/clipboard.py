"""Copying parts of a draft, within it or to another."""

import base64
import json
from copy import deepcopy
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from app.editor.draft import Draft
from engine.editing import links
from engine.editing.arranging import edits
from engine.editing.level_view import whole_from
from engine.files.scenarios.raw_scenario import PICTURE_FIELDS, pictures_named
from engine.scenario.problems import BadFile
from engine.space.units import Point

_MIME_TYPE = "application/x-enfilade-parts"


def clip_of(draft: Draft) -> dict[str, Any] | None:
    if not (middle := draft.middle_of(draft.picked)):
        return None
    clip = edits.copied(draft.document, draft.picked)
    used = (name for name in pictures_named(clip) if name in draft.pictures)
    pictures = {name: base64.b64encode(draft.pictures[name]).decode() for name in used}
    triggers = [draft.whole["triggers"][each] for each in links.triggers_working(draft.document, clip)]
    return {"parts": clip, "middle": middle, "pictures": pictures, "links": {draft.key: triggers}}


def copy(draft: Draft) -> None:
    if clip := clip_of(draft):
        data = QMimeData()
        data.setData(_MIME_TYPE, json.dumps(clip).encode())
        QGuiApplication.clipboard().setMimeData(data)


def paste(draft: Draft, at: Point | None) -> None:
    data = QGuiApplication.clipboard().mimeData()
    if data is None or not data.hasFormat(_MIME_TYPE):
        draft.refuse("Nothing from a map has been copied")
        return
    try:
        paste_at(draft, json.loads(bytes(data.data(_MIME_TYPE).data())), at)
    except (ValueError, LookupError, TypeError, AttributeError, BadFile):
        draft.refuse("What was copied cannot be read")


def paste_at(draft: Draft, clip: dict[str, Any], at: Point | None) -> None:
    """Paste with the middle at a point or, with no point, one cell along from the original."""
    grid, (x, y) = draft.situation.grid, clip["middle"]
    names = {
        name: draft.keep_picture(name, base64.b64decode(data)) for name, data in clip["pictures"].items()
    }
    lists = {
        key: deepcopy(entries)
        for key, entries in clip["parts"].items()
        if key in (*draft.keys, "terrain", "cells")
    }
    for key, field in PICTURE_FIELDS.items():
        for entry in lists.get(key, ()):
            if entry.get(field) in names:
                entry[field] = names[entry[field]]
    offset = grid.snapped_offset((x, y), at or (x + 1, y))
    document, selection = edits.pasted(draft.document, lists, offset)
    whole = whole_from(document, draft.level, draft.whole)
    whole = links.with_links_restored(draft.whole, whole, clip.get("links", {}).get(draft.key, []))
    draft.edit_whole("Paste", whole, selection=selection)
