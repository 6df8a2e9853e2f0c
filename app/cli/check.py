"""enfilade check"""

import sys
from argparse import Namespace

from engine.files.bundled import locate
from engine.files.loading import load
from engine.scenario.wording import counted


def run(options: Namespace) -> int:
    setup = load(locate(options.file))
    for warning in setup.warnings:
        print(warning.report(options.file), file=sys.stderr)
    print(f"{options.file}: no errors, {counted(len(setup.warnings), 'warning')}")
    return 0
