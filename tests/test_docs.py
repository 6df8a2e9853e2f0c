"""The manual's examples work, and it lists all that there is."""

import json
import re
from pathlib import Path

import pytest

from app.cli import main
from app.protocol.session import ScriptSession
from engine.files.loading import set_up
from engine.rules import installed_ids
from engine.rules.d20 import D20

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def example(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


def test_the_example_script_plays_on_the_example_scenario():
    session = ScriptSession(set_up(json.loads(example("scenarios.md", "json"))))
    replies = [session.reply(line, 1) for line in example("command-line.md", "jsonl").splitlines()]
    assert [reply.get("reason") for reply in replies] == [None] * 7
    assert [reply["tokens"]["guard"]["hp"] for reply in replies[-2:]] == [6, 13]


def test_the_gms_example_script_plays_with_the_example_abilities():
    scenario = json.loads(example("scenarios.md", "json"))
    scenario["tokens"][0]["sheet"]["abilities"] = json.loads(example("gm.md", "json"))
    session = ScriptSession(set_up(scenario))
    replies = [session.reply(line, 1) for line in example("gm.md", "jsonl").splitlines()]
    assert [reply.get("reason") for reply in replies] == [None] * 6
    assert [reply["tokens"]["guard"]["hp"] for reply in replies[-3:]] == [7, 13, 4]


def test_the_example_sheet_loads():
    assert D20.sheet_model.model_validate_json(example("rules/d20-sheets.md", "json")).hp == 20


@pytest.mark.parametrize("id", installed_ids())
def test_every_action_and_setting_is_on_its_rule_sets_page(id, capsys):
    assert main(["rules", id, "--json"]) == 0
    described = json.loads(capsys.readouterr().out)
    for entry in described["actions"] + described["settings"] + described["choices"]:
        assert f"`{entry['id']}`" in page(f"rules/{id}.md")
    for entry in described["gm_commands"]:
        assert f"`{entry['id']}`" in page("gm.md")


def test_rules_as_text_and_an_unknown_id(capsys):
    assert main(["rules", "d20"]) == 0
    assert re.search(r"\nFull\n  run +Move up to twice", capsys.readouterr().out)
    assert main(["rules", "d21"]) == 1
    assert 'the nearest known one is "d20"' in capsys.readouterr().err
