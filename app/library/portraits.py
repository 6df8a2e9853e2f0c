"""Choosing a picture file, and making a portrait of it."""

import hashlib
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from app.canvas.map_renderer import encoded
from app.canvas.painting.picture_cache import portrait_of
from app.play.gm_session import GmSession
from app.ui.folders import file_name
from engine.files.disk import read_bytes
from engine.files.pictures import open_picture
from engine.scenario.problems import bad_file

PICTURE_KINDS = "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.bmp);;All files (*)"


def ask_for_picture(parent: QWidget, title: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", PICTURE_KINDS)
    return Path(name) if name else None


def keep_portrait(session: GmSession, name: str, data: bytes) -> str:
    """Add a picture to the fight and its file. Returns its name there, which no other picture has."""
    if session.fight.loaded.pictures.get(name, data) != data:
        name = f"{hashlib.sha256(data).hexdigest()[:8]}-{name}"
    session.run_step(lambda: session.fight.add_pictures({name: data}))
    return name


def portrait_from(path: Path) -> tuple[str, bytes]:
    """A small square picture, with a unique name. Raises BadFile."""
    data = read_bytes(path)
    open_picture(data, path)
    if (image := portrait_of(data)) is None:
        raise bad_file(path, "the picture is damaged or cut short")
    small = encoded(image, "PNG")
    return f"{file_name(path.stem)}-{hashlib.sha256(small).hexdigest()[:8]}.png", small
