import json
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from app.cli import main
from app.ui.system import advice_on
from tests.app.cli.stdin import type_in
from tests.support import drawn, wall

ENFILADE = [sys.executable, "-m", "app"]
NO_DISPLAY = {
    k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


@pytest.fixture
def saved(tmp_path):
    def save(document):
        (tmp_path / "map.json").write_text(json.dumps(document))
        return str(tmp_path / "map.json")

    return save


@pytest.fixture
def rendered(qapp, saved, tmp_path):
    def render(document, view):
        assert main(["render", saved(document), "-o", str(tmp_path / "map.png"), "--view", view]) == 0
        return QImage(str(tmp_path / "map.png"))

    return render


def test_check_passes_warnings_and_fails_errors(saved, capsys):
    assert main(["check", "tollhouse"]) == 0
    assert main(["check", saved(drawn("A#b."))]) == 0
    assert 'warning: tokens[0].cell: "A" cannot take a step' in capsys.readouterr().err
    assert main(["check", saved(drawn("Ab", b={"hpp": 1}))]) == 1
    assert 'map.json: error: tokens[1].sheet: unknown key "hpp"' in capsys.readouterr().err
    assert main(["check", "nowhere"]) == 1
    assert "no such file; the bundled scenarios are" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_script_reads_lines_as_windows_writes_them(encoding, monkeypatch, capsys):
    lines = '{"ask": "state"}\r\n\r\nnonsense\r\n{"ask": "state"}'.encode(encoding)
    type_in(monkeypatch, lines)
    assert main(["script", "ford", "--seed", "4"]) == 0
    replies = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(reply["ok"], reply.get("line")) for reply in replies] == [(True, None), (False, 3), (True, None)]


@on_linux
@pytest.mark.parametrize(
    ("display", "cause"), [({}, "there is no display"), ({"QT_QPA_PLATFORM": "xcb"}, "enfilade: ")]
)
def test_without_a_display_it_says_so(display, cause):
    done = subprocess.run(ENFILADE, env=NO_DISPLAY | display, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "enfilade render" in done.stderr or "sudo apt install" in done.stderr


def test_missing_libraries_are_named_with_their_packages():
    advice = advice_on(["libEGL.so.1", "libxcb-cursor.so.0", "libxkbcommon-x11.so.0"])
    assert advice.endswith("sudo apt install libegl1 libxcb-cursor0 libxkbcommon-x11-0")


@on_linux
def test_render_needs_no_display(tmp_path):
    subprocess.run([*ENFILADE, "render", "tollhouse", "-o", tmp_path / "map.PDF"], env=NO_DISPLAY, check=True)
    data = (tmp_path / "map.PDF").read_bytes()
    assert data.startswith(b"%PDF")
    assert data.rstrip().endswith(b"%%EOF")


def test_render_says_what_is_wrong_with_its_output(qapp, saved, tmp_path, capsys):
    assert main(["render", "ford", "-o", str(tmp_path / "map.gif")]) == 1
    assert main(["render", saved(drawn("A")), "-o", str(tmp_path / "none" / "map.png")]) == 1
    errors = capsys.readouterr().err
    assert "should end in .png or .pdf" in errors
    assert "cannot be written" in errors


def test_the_players_picture_holds_no_secret(rendered):
    plain = drawn("A.c..... ........ ........", wall("wall", (4, 0), (4, 3)))
    secretive = drawn(
        "A.c...d. ..b..~.. ........",
        wall("wall", (4, 0), (4, 1)),
        wall("door", (4, 1), (4, 2), secret=True),
        wall("wall", (4, 2), (4, 3)),
        wall("wall", (4, 2), (6, 2)),
        wall("door", (6, 1), (6, 2)),
        b={"token": {"hidden": True, "side": "cult"}},
        c={"hp": 3},
    )
    secretive["terrain"][0]["cells"] = [[4, 0], [5, 0]]
    assert rendered(plain, "players") == rendered(secretive, "players")
    assert rendered(plain, "gm") != rendered(secretive, "gm")
    assert rendered(plain, "players") != rendered(
        drawn("A....... ........ ........", *plain["walls"]), "players"
    )


def test_a_map_with_no_players_is_black_to_them(rendered):
    image = rendered(drawn("a.# ...", wall("wall", (1, 0), (1, 1))), "players")
    assert {
        image.pixelColor(x, y).name() for x in range(0, image.width(), 5) for y in range(0, image.height(), 5)
    } == {"#000000"}
