"""enfilade spreadsheet"""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from app.ui.folders import library_folder
from engine.editing.library import UserLibrary
from engine.editing.spreadsheets.creatures import CreatureFormat, Creatures
from engine.editing.spreadsheets.importing import members_of, plan_import, with_members
from engine.files.parties.party import new_party, party_from, read_party
from engine.files.scenarios.raw_scenario import RawScenario
from engine.files.scenarios.scenario_files import BUNDLE_SUFFIX, read_raw_scenario, write_raw_scenario
from engine.rules import installed_ids, rule_set
from engine.scenario.problems import bad_file
from engine.scenario.wording import counted, quoted, unknown


def run(options: Namespace) -> int:
    path = Path(options.party) if getattr(options, "party", None) else None
    party = None
    if path and options.task == "export":
        party = read_party(path)
    elif path and path.exists():
        party = party_from(read_raw_scenario(path), path)
    game = (options.rules or (party.situation.rules.id if party else "")).lower()
    if game not in installed_ids():
        cause = unknown("rule set", game, installed_ids()) if game else "name the game, with --rules ID"
        print(f"enfilade: {cause}", file=sys.stderr)
        return 1
    if party and party.situation.rules.id != game:
        raise bad_file(path, f"this party plays {quoted(party.situation.rules.id)}, not {quoted(game)}")
    library = UserLibrary(library_folder(), rule_set(game))
    own = library.read()
    format = CreatureFormat(library.rules, own)
    raw = party.raw if party else RawScenario(new_party(path.stem[:200], game)) if path else None
    present = members_of(raw.document) if raw else own["creatures"]
    if options.task != "import":
        _write(options, format, format.examples if options.task == "template" else present)
        return 0
    changes, summary = _read(options, format, present)
    if changes and path and raw:
        _save_party(path, replace(raw, document=with_members(raw.document, changes)))
    elif changes:
        library.save_entries("creatures", changes)
    print(f"{path or library.path}: {summary}")
    return 0


def _read(options: Namespace, format: CreatureFormat, present: Creatures) -> tuple[Creatures, str]:
    spreadsheet = format.read(Path(options.source))
    plan = plan_import(format, spreadsheet, present, options.keep_both)
    if plan.updated and not options.update:
        raise bad_file(options.source, f"{plan.clash}; add --update or --keep-both")
    for warning in spreadsheet.warnings:
        print(warning.report(options.source), file=sys.stderr)
    return plan.changes, str(plan)


def _save_party(path: Path, raw: RawScenario) -> None:
    if not path.exists() and path.suffix.lower() not in (".json", BUNDLE_SUFFIX):
        raise bad_file(path, "the name should end in .json")
    write_raw_scenario(path, party_from(raw, path).raw)


def _write(options: Namespace, format: CreatureFormat, creatures: Creatures) -> None:
    output = Path(options.output)
    if output.suffix.lower() != ".csv":
        raise bad_file(output, "the name should end in .csv")
    if output.exists() and not options.force:
        raise bad_file(output, "it exists already; choose another name, or add --force")
    format.write(output, creatures, options.decimal_comma)
    print(f"{output}: {counted(len(creatures), 'creature')}")
