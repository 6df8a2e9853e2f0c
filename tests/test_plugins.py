"""A rule set in a package of its own is installed, played and saved, and the manual lists what it may use."""

import importlib
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache, reduce
from pathlib import Path

import pytest

from app.cli import main
from engine import rules
from engine.rules import api
from engine.saved import CLASSES, TAGS
from tests.app.cli.stdin import type_in
from tests.engine.files.released import FOLDER
from tests.support import Table, drawn, wall

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "snowballs"
RELEASED = ROOT / "tests" / "released_plugin"
"""The example and the manual's page as the first release had them. They are never edited."""
PAGE = (ROOT / "docs" / "plugins.md").read_text("utf-8")
SNIPPETS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
PLUGINS = ("snowballs", "rink", "siege")
THROW = {"do": "throw", "actor": "A", "targets": ["b"]}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", folder]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, EXAMPLE], check=True, capture_output=True
    )
    return folder


@pytest.fixture(params=["present", "released"])
def either_example(request, site):
    return [site] if request.param == "present" else [RELEASED, site]


def register(folder, id, target):
    (info := folder / f"{id}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {id}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[enfilade.rules]\n{id} = {target}\n")


@pytest.fixture
def enfilade(monkeypatch, capsys):
    """Runs a command that finds and imports its plug-ins afresh. Returns its status, output and errors."""

    def run(paths, *arguments, lines=(), in_a_new_process=False):
        script, arguments = "".join(json.dumps(line) + "\n" for line in lines), [*map(str, arguments)]
        if in_a_new_process:
            command = [sys.executable, "-m", "app", *arguments]
            env = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))}
            done = subprocess.run(command, input=script, capture_output=True, text=True, env=env)
            return done.returncode, done.stdout, done.stderr
        type_in(monkeypatch, script.encode())
        with installed(paths):
            return main(arguments), *capsys.readouterr()

    return run


@contextmanager
def installed(paths):
    # The built-in games are imported first, as their tags must stay.
    rules.working_rule_sets()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*map(str, paths), *sys.path])
        patch.setattr(rules, "_entry_points", cache(rules._entry_points.__wrapped__))
        importlib.invalidate_caches()
        try:
            yield
        finally:
            for kind in [kind for kind in TAGS if kind.__module__ in PLUGINS]:
                del CLASSES[TAGS.pop(kind)]
            for name in PLUGINS:
                sys.modules.pop(name, None)


@pytest.fixture
def play(enfilade):
    def play_(paths, fight, *lines, start=None, **options):
        """Go on with a saved fight, or start it from a scenario. Returns the replies."""
        arguments = [fight]
        if start:
            (scenario := fight.with_suffix(".json")).write_text(json.dumps(start))
            arguments = [scenario, "--save", fight]
        _, replies, errors = enfilade(paths, "script", *arguments, lines=lines, **options)
        assert not errors
        return [json.loads(line) for line in replies.splitlines()]

    return play_


def end_turn(actor):
    return {"do": "end-turn", "actor": actor}


def test_the_example_plays_to_the_end_across_a_save(play, either_example, tmp_path):
    yard = drawn("A....b", wall("low", (5, 0), (5, 1)), rules="snowballs", b={"warmth": 1})
    fight, move = tmp_path / "yard.fight", {"do": "move", "actor": "A", "to": [1, 0]}
    _, preview = play(either_example, fight, move, {**THROW, "preview": True}, start=yard)
    assert preview["chance"] == pytest.approx(2 / 6)
    hit, again = play(either_example, fight, {**THROW, "dice": {"A": [5]}}, THROW)
    assert (hit["tokens"]["A"]["cell"], hit["tokens"]["b"]["warmth"]) == ([1, 0], 0)
    assert hit["log"][-1] == "Victory: Players"
    assert again["reason"] == "A has no Throw action left"


def test_a_fight_that_the_example_saved_under_the_first_release_goes_on(play, either_example, tmp_path):
    fight = shutil.copy(FOLDER / "v1" / "more" / "snowballs.fight", tmp_path)
    for actor, following in ("Ab", "bA"):
        (reply,) = play(either_example, fight, end_turn(actor), in_a_new_process=actor == "b")
        assert (reply["turn"], reply["tokens"]["b"]["warmth"]) == (following, 2)


def test_the_examples_argument_choice_and_condition(play, site, tmp_path):
    fight, at_face = tmp_path / "yard.fight", {**THROW, "face": True}
    hit, back = (
        {**at_face, "dice": {"A": [4]}},
        {"do": "throw", "actor": "b", "targets": ["A"], "preview": True},
    )
    lines = (
        {**THROW, "face": 3},
        {**at_face, "preview": True},
        {**hit, "react": {"b": ["wipe"]}},
        {"do": "undo"},
        hit,
    )
    bad, preview, wiped, _, dazzled = play([site], fight, *lines, start=drawn("A.b", rules="snowballs"))
    assert bad["reason"] == '"face" should be true or false, not 3'
    assert preview["chance"] == pytest.approx(3 / 6)
    after = [(each["tokens"]["b"]["warmth"], each["tokens"]["b"]["conditions"]) for each in (wiped, dazzled)]
    assert after == [(1, []), (2, ["dazzled"])]
    _, worse, _, _, recovered = play([site], fight, end_turn("A"), back, end_turn("b"), end_turn("A"), back)
    assert (worse["chance"], recovered["chance"]) == pytest.approx((3 / 6, 4 / 6))


def test_the_example_has_abilities_and_fixtures(play, site, tmp_path):
    sneak = {
        "name": "sly",
        "passive": True,
        "if": [{"weapon": "ranged"}],
        "modifiers": [{"to": "damage", "bonus": 2}],
    }
    lucky = {"name": "lucky", "when": "misses", "optional": True, "do": [{"do": "reroll"}]}
    slush = {"name": "slush", "cost": "free", "range": 5, "damage": 3, "uses": 1}
    coat = {"name": "coat", "when": "would-be-damaged", "do": [{"do": "reduce-damage", "amount": 1}]}
    thaw = {"when": {"used": "stove"}, "do": [{"do": "restore", "targets": ["foes"], "amount": 1}]}
    yard = drawn(
        "A.b",
        rules="snowballs",
        A={"abilities": [sneak, lucky, slush]},
        b={"warmth": 9, "abilities": [coat]},
        fixtures=[{"id": "stove", "cell": [1, 0]}],
        triggers=[thaw],
    )
    fight, use = tmp_path / "yard.fight", {"do": "ability", "actor": "A", "targets": ["b"]}
    lines = [
        {**THROW, "dice": {"A": [1, 6]}, "react": {"A": ["lucky"]}},
        use,
        {"do": "interact", "actor": "A"},
    ]
    preview, *replies = play([site], fight, {**use, "preview": True}, *lines, start=yard)
    assert preview["ok"]
    assert [each["tokens"]["b"]["warmth"] for each in replies] == [7, 3, 4]
    assert play([site], fight, use)[0]["reason"] == "A has no use of slush left"


def test_a_tagged_class_can_be_renamed(play, site, tmp_path):
    fight = tmp_path / "yard.fight"
    play([site], fight, {**THROW, "dice": {"A": [6]}}, start=drawn("A.b", rules="snowballs"))
    source = (EXAMPLE / "snowballs.py").read_text("utf-8")
    (tmp_path / "snowballs.py").write_text(
        source.replace("Status", "Warmth").replace("Sheet", "Kid"), "utf-8"
    )
    assert play([tmp_path, site], fight, end_turn("A"))[0]["tokens"]["b"]["warmth"] == 2


def test_the_manuals_trap_is_placed_saved_and_sprung(play, site, tmp_path):
    (tmp_path / "rink.py").write_text(next(each for each in SNIPPETS if "import" in each))
    register(tmp_path, "rink", "rink:Rink")
    paths, fight = [site, tmp_path], tmp_path / "rink.fight"
    play(paths, fight, start=drawn("A....b", rules="rink", traps=[{"cell": [2, 0], "chill": 2}]))
    moves = ({"do": "move", "actor": "A", "to": to} for to in ([3, 0], [1, 0], [2, 0]))
    after = [
        (each["tokens"]["A"]["cell"], each["tokens"]["A"]["warmth"]) for each in play(paths, fight, *moves)
    ]
    assert after == [([2, 0], 1), ([1, 0], 1), ([2, 0], 1)]


def test_the_manuals_scenery_is_smashed_and_forced(play, site, tmp_path):
    (tmp_path / "siege.py").write_text(next(each for each in SNIPPETS if "class Siege" in each))
    register(tmp_path, "siege", "siege:Siege")
    gate, props = (
        wall("door", (2, 0), (2, 1), id="gate", state="locked"),
        [{"kind": "crate", "point": [0.5, 0.5]}],
    )
    start = drawn(".A...b", gate, rules="siege", props=props, begins="exploration")
    smash = {"do": "smash", "actor": "A", "thing": "crate@0,0", "dice": {"A": [6, 6]}}
    force = {"do": "force-door", "actor": "A", "door": "gate", "dice": {"A": [4]}}
    last = play([site, tmp_path], tmp_path / "siege.fight", smash, force, start=start)[-1]
    assert last["scenery"] == {"door:gate": {"broken": True}, "prop:crate@0,0": {"broken": True}}


def test_a_broken_rule_set_is_named_and_spoils_no_other(enfilade, site, tmp_path):
    register(tmp_path, "broken", "nowhere:Rules")
    status, _, errors = enfilade([site, tmp_path], "rules", "broken")
    assert (status, "Traceback" in errors) == (1, False)
    assert 'the rule set "broken" cannot be used: importing it fails' in errors
    listed = [each["id"] for each in json.loads(enfilade([site, tmp_path], "rules", "--json")[1])["rules"]]
    assert listed == ["chronicle", "d20", "freeform", "snowballs", "sr5", "uesrpg"]


def test_the_manuals_other_snippets_are_from_the_example():
    source = (EXAMPLE / "snowballs.py").read_text("utf-8")
    lines = [line for each in SNIPPETS if "import" not in each for line in each.splitlines()]
    assert lines
    assert [line for line in lines if line not in source] == []


def listed_members(page, heading):
    """For each name in the tables under a heading: the name and its members, as they are written there."""
    listed = {}
    for names, rest in re.findall(r"^\| (`.*?) \|(.*)", page.partition(heading)[2], re.MULTILINE):
        for name in re.findall("`(.*?)`", names):
            listed[name.partition("(")[0]] = (name, re.findall("`(.*?)`", rest))
    return listed


PUBLIC = listed_members(PAGE, "## What you may import")


def check_signature(function, written):
    """The parameters that are written come first and in order, and any others are optional."""
    if "(" in written:
        names = re.findall(r"\w+", written.partition("(")[2])
        real = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
        assert [each.name for each in real[: len(names)]] == names, written
        assert all(each.default is not each.empty for each in real[len(names) :]), written


def test_the_manual_lists_exactly_the_names_of_the_api():
    assert sorted(PUBLIC) == sorted(api.__all__)


def test_every_member_that_the_manual_lists_exists():
    table = Table("A.b", rules="freeform")
    instances = {
        "Situation": table.situation,
        "Token": table["A"],
        "MovePlan": table.plan("move", "A", to=(1, 0)),
    }
    for name, (written, members) in PUBLIC.items():
        check_signature(getattr(api, name), written)
        for member in members:
            *path, last = member.partition("(")[0].split(".")
            owner = reduce(getattr, path, instances.get(name) or getattr(api, name))
            declared = [
                key for base in getattr(owner, "__mro__", ()) for key in inspect.get_annotations(base)
            ]
            assert hasattr(owner, last) or last in declared, f"{name}.{member}"
            check_signature(getattr(owner, last, None), member)


def test_the_manual_still_lists_all_that_the_first_release_did():
    released = listed_members((RELEASED / "plugins.md").read_text("utf-8"), "## What is public")
    assert len(released) == 16
    for name, (_, members) in released.items():
        present = [*PUBLIC[name][1], *PUBLIC["Cover"][1] * (name == "Situation")]
        words = {word for each in present for word in each.partition("(")[0].split(".")}
        assert {word for each in members for word in each.split(".")} <= words, name


def test_a_package_that_fails_after_tagging_a_class_reports_its_own_error_each_time(tmp_path, monkeypatch):
    source = "from engine.rules import api\n@api.saved('late.sheet')\nclass Sheet(api.Model): ...\n1 / 0\n"
    (tmp_path / "late.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("CLASSES", "TAGS"):
        monkeypatch.setattr(f"engine.saved.{name}", {})
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            importlib.import_module("late")
