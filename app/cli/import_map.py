"""enfilade import"""

import sys
from argparse import Namespace
from pathlib import Path

from app.cli.scenario_output import check_is_free, check_suffix
from engine.files.importers import import_scenario
from engine.files.overwriting import refusing_to_overwrite_inputs
from engine.files.scenarios.loading import set_up
from engine.files.scenarios.scenario_files import write_raw_scenario
from engine.scenario.wording import counted


def run(options: Namespace) -> int:
    source, output = Path(options.source), Path(options.output)
    check_suffix(output)
    with refusing_to_overwrite_inputs(output, source):
        raw = import_scenario(source, options.scene)
    check_is_free(output, options.force)
    setup = set_up(raw.document, 0, source, raw.pictures)
    write_raw_scenario(output, raw)
    warnings = raw.notes + setup.warnings
    for warning in warnings:
        print(warning.report(source), file=sys.stderr)
    scenario = setup.loaded.scenario
    doors = sum(wall.kind == "door" for wall in scenario.walls)
    counts = {"wall": len(scenario.walls) - doors, "door": doors, "light": len(scenario.lights)}
    parts = [counted(count, noun) for noun, count in (*counts.items(), ("warning", len(warnings)))]
    grid = setup.loaded.geometry.layout.grid
    print(f"{output}: {grid.columns} by {grid.rows} {grid.cell_name}, {', '.join(parts)}")
    return 0
