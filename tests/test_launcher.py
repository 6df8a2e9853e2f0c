import pytest

import run


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """A clone in a temporary folder, and the set-up steps that are taken in it."""
    (tmp_path / "pyproject.toml").write_text("first")
    taken = []

    def step(title, command, advice):
        (tmp_path / "python").touch()
        taken.append("venv" if "venv" in command else command[-1])

    for name, value in {
        "ROOT": tmp_path,
        "PYTHON": tmp_path / "python",
        "STAMP": tmp_path / "stamp",
        "step": step,
    }.items():
        monkeypatch.setattr(run, name, value)
    monkeypatch.setattr(run, "can_import", lambda module: (tmp_path / "python").exists())
    return taken


def test_it_installs_once_and_again_only_when_needed(steps, tmp_path):
    for extra in ("", "", "test", "", "bench", "test"):
        run.prepare(extra)
    assert steps == ["venv", ".", ".[test]", ".[bench]"]
    (tmp_path / "pyproject.toml").write_text("second")
    run.prepare("")
    assert steps[4:] == ["."]


def test_an_environment_without_pip_is_mended_not_cleared(steps, monkeypatch):
    monkeypatch.setattr(run, "can_import", lambda module: module != "pip")
    run.prepare("")
    assert steps == ["ensurepip", "."]


def test_a_failed_step_stops_with_its_advice(monkeypatch):
    monkeypatch.setattr(run.subprocess, "call", lambda *arguments, **options: 1)
    with pytest.raises(SystemExit, match="Try this"):
        run.step("Working", ["anything"], "Try this")
