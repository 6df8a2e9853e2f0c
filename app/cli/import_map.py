"""enfilade import"""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from app.cli.scenario_output import check_is_free, check_suffix
from engine.editing.building.floor_files import FloorFile, arranged, check_count, read_floor
from engine.editing.building.stacking import building_of, ground_among
from engine.files.importers import import_scenario, scene_names
from engine.files.overwriting import refusing_to_overwrite_inputs
from engine.files.scenarios.loading import set_up
from engine.files.scenarios.scenario_files import write_raw_scenario
from engine.scenario.problems import bad_file
from engine.scenario.wording import counted


def run(options: Namespace) -> int:
    maps, output = _maps([*map(Path, options.source)], options.scene), Path(options.output)
    check_suffix(output)
    source, floors = maps[0][0], []
    with refusing_to_overwrite_inputs(output, source):
        if maps[1:]:
            floors = _floors(maps, options)
            raw, source = building_of(floors), ground_among(floors).path
        elif options.elevation or options.name or options.offset:
            raise bad_file(source, "--name, --elevation and --offset are for several floors, and this is one")
        else:
            raw = import_scenario(*maps[0])
    check_is_free(output, options.force)
    setup = set_up(raw.document, 0, source, raw.pictures)
    write_raw_scenario(output, raw)
    warnings = raw.notes + setup.warnings
    for warning in warnings:
        print(warning.report(output if floors else source), file=sys.stderr)
    scenario, layout = setup.loaded.scenario, setup.loaded.geometry.layout
    counts = {"level": len(scenario.maps)} if scenario.levels else {}
    counts |= {"wall": len(layout.all_walls) - len(layout.doors), "door": len(layout.doors)}
    counts |= {"light": sum(len(each.lights) for each in scenario.maps.values()), "warning": len(warnings)}
    parts = [counted(count, noun) for noun, count in counts.items()]
    print(
        f"{output}: {layout.grid.columns} by {layout.grid.rows} {layout.grid.cell_name}, {', '.join(parts)}"
    )
    for each in sorted(floors, key=lambda each: -each.elevation):
        name = "Ground" if each is ground_among(floors) else each.name
        column, row = each.offset
        print(f"  {name}: {each.path.name}, elevation {each.elevation:g}, offset {column},{row}")
    return 0


def _maps(paths: list[Path], scenes: list[str]) -> list[tuple[Path, str | None]]:
    """Each file with its scene. Scenes go to the files that hold several, or all to the only file."""
    check_count(paths * max(len(scenes), 1) if len(paths) == 1 else paths)
    if len(paths) == 1:
        return [(paths[0], scene) for scene in scenes] or [(paths[0], None)]
    left = list(scenes)
    maps = [(path, left.pop(0) if left and scene_names(path) else None) for path in paths]
    if left:
        raise bad_file(paths[-1], "--scene is given more often than there are files with several scenes")
    return maps


def _floors(maps: list[tuple[Path, str | None]], options: Namespace) -> list[FloorFile]:
    given = {key: values for key in ("name", "elevation", "offset") if (values := getattr(options, key))}
    for key, values in given.items():
        if len(values) != len(maps):
            raise bad_file(
                maps[0][0], f"--{key} needs {len(maps)} values, one for each floor, not {len(values)}"
            )
    files = [replace(read_floor(*each), number=number) for number, each in enumerate(maps)]
    ground = None
    if heights := given.get("elevation"):
        ground = files[heights.index(min(heights, key=abs))]
    floors = sorted(
        arranged([each for each in files if each is not ground], ground), key=lambda each: each.number
    )
    return [
        replace(each, **{key: values[n] for key, values in given.items()}) for n, each in enumerate(floors)
    ]
