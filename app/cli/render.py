"""enfilade render"""

from argparse import Namespace
from pathlib import Path

from app.system import load_qt
from engine.fight.situation import Situation
from engine.files.bundled import locate
from engine.files.loading import load
from engine.files.problems import BadFile, Problem


def run(options: Namespace) -> int:
    output = Path(options.output)
    if output.suffix.lower() not in (".png", ".pdf"):
        raise BadFile(output, [Problem("", "the name should end in .png or .pdf")])
    setup = load(locate(options.file))
    load_qt()
    from app.canvas.picture import pdf_of, png_of
    from app.qt import application

    application(needs_screen=False)
    encode = pdf_of if output.suffix.lower() == ".pdf" else png_of
    data = encode(Situation(setup.stage, setup.state), options.view == "players")
    try:
        output.write_bytes(data)
    except OSError as error:
        raise BadFile(output, [Problem("", f"cannot be written: {error.strerror}")]) from None
    return 0
