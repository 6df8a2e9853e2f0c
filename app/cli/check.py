"""enfilade check"""

import sys
from argparse import Namespace

from engine.files.bundled import locate
from engine.files.opening import situation_in
from engine.scenario.wording import counted


def run(options: Namespace) -> int:
    _, warnings = situation_in(locate(options.file))
    for warning in warnings:
        print(warning.report(options.file), file=sys.stderr)
    print(f"{options.file}: no errors, {counted(len(warnings), 'warning')}")
    return 0
