"""The manual's examples work, and it lists all that there is."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

import enfilade
from app.cli import main
from docs.make import SCHEMAS, write_schemas
from engine.files.scenarios.bundled import bundled_scenarios
from engine.files.scenarios.loading import set_up
from engine.rules import installed_ids
from engine.rules.d20 import D20
from engine.script.session import ScriptSession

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
    scenario["tokens"][0]["sheet"]["abilities"] = json.loads(example("abilities.md", "json"))
    session = ScriptSession(set_up(scenario))
    replies = [session.reply(line, 1) for line in example("gm-commands.md", "jsonl").splitlines()]
    assert [reply.get("reason") for reply in replies] == [None] * 6
    assert [reply["tokens"]["guard"]["hp"] for reply in replies[-3:]] == [7, 13, 4]


def test_the_example_abilities_and_triggers_load():
    _, abilities, story = map(json.loads, re.findall(r"```json\n(.*?)```", page("abilities.md"), re.DOTALL))
    scenario = json.loads(example("scenarios.md", "json")) | story
    scenario["tokens"][0]["sheet"]["abilities"] = abilities
    scenario["tokens"][1]["group"] = "bandits"
    assert len(set_up(scenario).loaded.scenario.triggers) == 2


def test_the_example_sheet_loads():
    assert D20.sheet_model.model_validate_json(example("rules/d20-sheets.md", "json")).hp == 20


@pytest.mark.parametrize("id", installed_ids())
def test_every_action_and_setting_is_on_its_rule_sets_page(id, capsys):
    assert main(["rules", id, "--json"]) == 0
    described = json.loads(capsys.readouterr().out)
    for entry in described["actions"] + described["settings"] + described["choices"]:
        assert f"`{entry['id']}`" in page(f"rules/{id}.md")
    for entry in described["gm_commands"]:
        assert f"`{entry['id']}`" in page("gm-commands.md")


def test_rules_as_text_and_an_unknown_id(capsys):
    assert main(["rules", "d20"]) == 0
    assert re.search(r"\nFull\n  run +Move up to twice", capsys.readouterr().out)
    assert main(["rules", "d21"]) == 1
    assert 'the nearest known one is "d20"' in capsys.readouterr().err


def test_the_python_example_runs(capsys):
    exec(example("python.md", "python"), {})
    assert re.fullmatch(r"\d+% to hit\nToo far: .*\n", capsys.readouterr().out)


def test_the_example_party_goes_into_a_scenario_and_its_fight_is_saved(tmp_path):
    (party := tmp_path / "party.json").write_text(example("campaigns.md", "json"))
    with enfilade.Game("cellars", party=party, save=tmp_path / "a.fight") as game:
        game.do("march", "scout", to=[8, 8])
    with pytest.raises(enfilade.Refused, match="closed"):
        game.ask("state")
    with enfilade.Game(tmp_path / "a.fight") as game:
        assert game.ask("state")["tokens"]["scout"]["cell"] == [8, 8]
    with pytest.raises(enfilade.BadFile, match="this party is for d20"):
        enfilade.Game("barrow", party=party)


def test_the_schemas_are_current_and_accept_our_files(tmp_path):
    write_schemas(tmp_path)
    for name in SCHEMAS:
        kept, fresh = (json.loads((folder / name).read_text("utf-8")) for folder in (DOCS, tmp_path))
        assert keys_in(kept) == keys_in(fresh), "Run: python -m docs.make"
    jsonschema.validate(json.loads(example("campaigns.md", "json")), json.loads(page("party.schema.json")))
    validator = jsonschema.Draft202012Validator(json.loads(page("scenario.schema.json")))
    for path in bundled_scenarios().values():
        validator.validate(document := json.loads(path.read_text("utf-8")))
    assert not validator.is_valid({**document, "goals": [{"kind": "win"}]})


def keys_in(schema):
    """Not the whole of it, as pydantic's versions word a schema differently."""
    return {name: list(each["properties"]) for name, each in {"": schema, **schema.get("$defs", {})}.items()}


def test_every_link_leads_somewhere():
    for path in (*DOCS.rglob("*.md"), DOCS.parent / "README.md"):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
            target = path.parent / file if file else path
            assert target.is_file(), f"{path.name}: {file}"
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{path.name}: {file}#{anchor}"
