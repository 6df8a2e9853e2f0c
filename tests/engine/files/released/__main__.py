"""Writes this version's files and its list of saved classes. Other versions' folders are left alone."""

import json
import random
import shutil
import tomllib
from contextlib import suppress
from dataclasses import is_dataclass, replace
from io import BytesIO
from typing import get_args, get_origin, get_type_hints

from PIL import Image
from pydantic import BaseModel

from engine.fight.commands import Command
from engine.fight.fight import Fight
from engine.fight.history import Record
from engine.fight.questions import Refusal
from engine.files.bundled import bundled_scenarios
from engine.files.codec import Codec
from engine.files.design import Design
from engine.files.design_files import read_design, write_design
from engine.files.fight_file import FightFile
from engine.files.loading import load
from engine.files.party import party_of
from engine.files.saved_classes import fields_of
from engine.rules import installed_ids, rule_set
from engine.scenario.model import Scenario
from tests.engine.files.released import FOLDER, facts_of, facts_of_party
from tests.whims import Whim, random_command

SEEDS, COMMANDS = 4, 600


def names_in(data):
    """Of the classes in something encoded."""
    if isinstance(data, dict):
        return {key for key in data if "." in key}.union(*map(names_in, data.values()))
    return set().union(*map(names_in, data)) if isinstance(data, list) else set()


def highlights(path, seed):
    """A random fight cut down to the steps that bring a new class, and the names of those classes."""
    setup, chance = load(path, seed), random.Random(seed)
    fight, codec = Fight(setup.stage, setup.state), Codec(type(setup.stage.rules))
    while fight.question:
        fight.answer(None, Whim(chance))
    kept = list(fight.records)
    names = names_in(codec.encode(kept))
    for _ in range(COMMANDS):
        before = fight.record
        with suppress(Refusal):
            fight.perform(random_command(fight.situation, chance, meddling=0.15), Whim(chance))
            change = codec.difference(before.state, fight.record.state)
            if new := names_in([change, codec.encode(replace(fight.record, state=None))]) - names:
                names |= new
                kept.append(replace(fight.record, base=len(kept) - 1))
    return Fight.resumed(setup.stage, kept, len(kept) - 1), names


def round_off(fight):
    """With a changed roll, a rewind, a real-dice prompt that waits, and a step to redo."""
    chance = random.Random(0)

    def play_until(is_done, source):
        while not is_done():
            with suppress(Refusal):
                fight.perform(random_command(fight.situation, chance, meddling=0), source)

    fight.rewind(1)
    play_until(lambda: fight.rolls, Whim(chance))
    fight.change_roll(0, (1,) * len(fight.rolls[0].faces), Whim(chance))
    for side in fight.situation.sides:
        fight.perform(Command("set-dice", None, {"side": side}))
    play_until(lambda: fight.question, None)
    fight.rewind(1)
    fight.undo()


def reachable(hint, found):
    """Adds every class that a value of this type may hold."""
    kind = get_origin(hint) or hint
    inner = list(get_args(hint))
    if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, BaseModel)) and kind not in found:
        found.add(kind)
        if is_dataclass(kind):
            inner += get_type_hints(kind).values()
        else:
            inner += [field.annotation for field in kind.model_fields.values()]
    for each in inner:
        reachable(each, found)


def design_with_every_key():
    """But for `traps`, which no game with networks has."""
    document, picture = read_design(bundled_scenarios()["uplink"]).document, BytesIO()
    Image.new("RGB", (8, 6), "teal").save(picture, "PNG")
    first, *others, last = document["tokens"]
    looks = {
        "alias": "Shape",
        "portrait": "tile.png",
        "darkvision": 3,
        "light": {"bright": 2},
        "initiative": 3,
    }
    document |= {
        "begins": "exploration",
        "settings": {"successes": [0, 0, 0, 1, 1, 2]},
        "picture": {"file": "tile.png", "origin": [1, 1], "size": [4, 3]},
        "dark": True,
        "lights": [{"point": [3.5, 3.5], "bright": 2, "dim": 5}],
        "items": [{"cell": [2, 2], "weapon": {"name": "spanner"}}],
        "jamming": [{"cell": [4, 4], "radius": 1}],
        "props": [{"icon": "tent", "point": [2.5, 3.5], "size": 1}],
        "labels": [{"text": "Föhn pass", "point": [3, 1], "size": 0.4}],
        "notes": [{"title": "Wind", "text": "It rises.\nSlowly.", "point": [5, 2]}],
        "alliances": [["players", "neutral"]],
        "reinforcements": [
            {"group": "late", "text": "Boots", "round": 3, "enters": [[5, 5]], "door": "gate"}
        ],
        "tokens": [
            {**first, **looks},
            *others,
            {**last, "group": "late", "shares_initiative": True, "asleep": True},
        ],
    }
    assert set(Scenario.model_fields) - set(document) == {"traps"}
    return Design(document, {"tile.png": picture.getvalue()})


def main():
    version = tomllib.loads((FOLDER.parents[3] / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    folder, scenarios = FOLDER / version, list(bundled_scenarios().values())
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shapes, fights, parties = {}, {}, {}
    for id in installed_ids():
        rules, found = rule_set(id), set()
        own = [path for path in scenarios if load(path).stage.rules.id == id]
        plays = [highlights(own[seed % len(own)], seed) for seed in range(SEEDS)]
        fight, _ = max(plays, key=lambda play: len(play[1]))
        party = party_of(fight.situation)
        write_design(folder / f"{id}-party.json", party.design)
        parties[id] = facts_of_party(party)
        round_off(fight)
        FightFile.create(folder / f"{id}.fight", fight).close()
        fights[id], codec = facts_of(fight), Codec(rules)
        seen = [codec.classes.named(name) for _, names in plays for name in names]
        for kind in (Record, Scenario, rules.sheet_model, rules.settings_model, *seen):
            reachable(kind, found)
        shapes |= {codec.classes.name_of(kind): " ".join(fields_of(kind)) for kind in found}
        held = names_in(codec.encode(fight.records))
        print(f"{id}: {fights[id]['steps']} steps hold {len(held)} classes, and {len(found)} are listed")
    for name in ("scenario.json", "bundle.enfilade"):
        write_design(folder / name, design_with_every_key())
    saved = {"fights": fights, "parties": parties, "classes": dict(sorted(shapes.items()))}
    (folder / "saved.json").write_text(json.dumps(saved, indent=1) + "\n", "utf-8")


main()
