"""enfilade render"""

from argparse import Namespace
from pathlib import Path

from app.ui.system import load_qt
from engine.files.disk import write_atomically
from engine.files.opening import read_situation
from engine.files.overwriting import check_not_a_picture, refusing_to_overwrite_inputs
from engine.files.scenarios.bundled import find_scenario
from engine.scenario.problems import bad_file
from engine.space.units import GROUND


def run(options: Namespace) -> int:
    output = Path(options.output)
    if output.suffix.lower() not in (".png", ".pdf"):
        raise bad_file(output, "the name should end in .png or .pdf")
    with refusing_to_overwrite_inputs(output, path := find_scenario(options.file)):
        situation, _ = read_situation(path)
    check_not_a_picture(output, situation.loaded.pictures.values())
    load_qt()
    from app.canvas.exporting import level_called, why_no_level
    from app.canvas.map_renderer import pdf_of, png_of
    from app.ui.qt import application

    application(needs_screen=False)
    if cause := why_no_level(situation, options.level, options.view == "players"):
        raise bad_file(path, cause)
    situation = situation.showing(level_called(situation, options.level or GROUND) or GROUND)
    encode = pdf_of if output.suffix.lower() == ".pdf" else png_of
    data = encode(situation, options.view == "players")
    try:
        write_atomically(output, data)
    except OSError as error:
        raise bad_file(output, f"cannot be written: {error.strerror}") from None
    return 0
