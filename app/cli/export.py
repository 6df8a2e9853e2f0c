"""enfilade export"""

import sys
from argparse import Namespace
from pathlib import Path

from app.canvas.export_options import UVTT_SUFFIXES, ExportOptions, default_view
from app.ui.system import load_qt
from engine.files.fights.database import is_fight_file
from engine.files.opening import read_situation
from engine.files.overwriting import refusing_to_overwrite_inputs
from engine.files.scenarios.bundled import find_scenario
from engine.files.scenarios.scenario_files import BUNDLE_SUFFIX, read_raw_scenario, write_raw_scenario
from engine.scenario.problems import bad_file
from engine.scenario.wording import listed

_SUFFIXES = (*UVTT_SUFFIXES, BUNDLE_SUFFIX, ".png", ".pdf")


def run(options: Namespace) -> int:
    path, output = find_scenario(options.file), Path(options.output)
    choices = ExportOptions(
        options.view or default_view(output.suffix),
        options.paper,
        options.crop,
        options.save_ink,
        options.level,
    )
    if output.suffix.lower() not in _SUFFIXES:
        raise bad_file(output, f"the name should end in {listed(_SUFFIXES, 'or')}")
    with refusing_to_overwrite_inputs(output, path):
        situation, warnings = read_situation(path)
    if output.suffix.lower() == BUNDLE_SUFFIX:
        _bundle(path, output, choices)
    else:
        load_qt()
        from app.canvas.exporting import export
        from app.ui.qt import application

        application(needs_screen=False)
        warnings += export(situation, output, choices)
    for warning in warnings:
        print(warning.report(options.file), file=sys.stderr)
    return 0


def _bundle(path: Path, output: Path, choices: ExportOptions) -> None:
    if choices != ExportOptions("gm"):
        raise bad_file(
            output, "a bundle holds the whole scenario, secrets too, so it takes no view or other choice"
        )
    if is_fight_file(path):
        raise bad_file(path, "a bundle is made from a scenario; a fight is already one file")
    write_raw_scenario(output, read_raw_scenario(path))
