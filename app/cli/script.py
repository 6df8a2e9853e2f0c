"""enfilade script"""

import codecs
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import cast

from app.protocol.session import ScriptSession
from app.system import Unavailable
from engine.fight.fight import Fight
from engine.fight.history import NotSaved
from engine.files.bundled import locate
from engine.files.database import is_fight_file
from engine.files.expedition import with_party
from engine.files.fight_file import FightFile, read_fight
from engine.files.loading import Setup, load
from engine.files.party import read_party
from engine.files.text import decode


def run(options: Namespace) -> int:
    path, save_to = locate(options.file), None if options.save is None else Path(options.save)
    if save_to and is_fight_file(path) and save_to.resolve() == path.resolve():
        save_to = None
    if save_to:
        FightFile.check_place(save_to)
    with ExitStack() as cleanup:
        start: Setup | Fight
        if is_fight_file(path):
            if options.party:
                raise Unavailable("--party starts a scenario, and cannot join a fight that is under way")
            if save_to:
                FightFile.create(save_to, read_fight(path)).close()
            file = FightFile.open(save_to or path)
            cleanup.callback(file.close)
            start, save_to = file.fight, None
            if file.notice:
                print(f"{path}: warning: {file.notice}", file=sys.stderr)
        else:
            start = load(path, options.seed or 0)
            start = with_party(start, read_party(locate(options.party))) if options.party else start
        session = ScriptSession(start, save_to)
        cleanup.callback(session.close)
        for number, line in enumerate(_lines(cast(BufferedReader, sys.stdin.buffer)), 1):
            if line.strip():
                print(json.dumps(session.reply(line, number)), flush=True)
        try:
            session.begin()
        except NotSaved as refusal:
            raise Unavailable(str(refusal)) from None
    return 0


def _lines(stream: BufferedReader) -> Iterator[str]:
    """Each line as soon as it arrives. PowerShell saves and pipes text as UTF-16, so that is read too."""
    first = stream.readline()
    encoding = json.detect_encoding(first)
    if encoding.startswith("utf-8"):
        for line in chain([first], stream):
            yield line.decode("utf-8", "replace") if b"\0" in line else decode(line)
        return
    pending = ""
    for text in codecs.iterdecode(chain([first], iter(stream.read1, b"")), encoding, "replace"):
        *complete, pending = (pending + text).split("\n")
        yield from complete
    yield pending
