"""Odd files, chosen as a handout's picture."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

from app.canvas.painting.picture_cache import decoded
from app.gm.handout_dialog import HandoutDialog
from engine.files.disk import LARGEST_FILE
from tests.support import drawn


def saved_as(image, format):
    image.save(buffer := io.BytesIO(), format)
    return buffer.getvalue()


def claiming(side):
    """A PNG whose header gives this size."""
    data, header = saved_as(Image.new("L", (1, 1)), "PNG"), b"IHDR" + struct.pack(">IIB4x", side, side, 8)
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def test_an_odd_file_gives_its_picture_or_a_message_and_changes_nothing(play, window, tmp_path, monkeypatch):
    session, path = play(drawn("Ab.")).screen.session, tmp_path / "odd.png"
    monkeypatch.setattr("app.gm.handout_dialog.ask_for_picture", lambda *_: path)
    dialog, before = HandoutDialog(window, session), session.fight.record

    def message_for(data):
        path.write_bytes(data)
        dialog._choose_picture()
        return dialog.problem.text()

    assert message_for(saved_as(Image.new("RGB", (16_000, 1)), "PNG")) == ""
    assert message_for(saved_as(Image.fromarray(np.full((9, 9), 0x8000, np.uint16)), "PNG")) == ""
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (60, 60, 3), np.uint8))
    for format in ("PNG", "JPEG", "WEBP", "GIF", "BMP"):
        whole = saved_as(noise, format)
        for length in (12, 40, len(whole) // 2):
            assert "cut short" in message_for(whole[:length]), (format, length)
    for data in (b"", b"Dear reader", b"%PDF-1.7", saved_as(noise, "TIFF")):
        assert "odd.png" in message_for(data) and "no PNG, JPEG" in dialog.problem.text()
    for side in (17_000, 100_000):
        assert "limit of 16,384" in message_for(claiming(side))
    with path.open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    dialog._choose_picture()
    assert "200 MB" in dialog.problem.text()
    path.unlink()
    dialog._choose_picture()
    assert "cannot be read" in dialog.problem.text()
    assert session.fight.record is before and not session.fight.loaded.pictures

    dialog._perform()
    shown = decoded(session.fight.loaded.pictures[session.situation.state.handout.picture])
    assert (shown.width(), shown.pixelColor(4, 4).red()) == (9, 128)
