"""enfilade recover"""

from argparse import Namespace
from pathlib import Path

from engine.files.fight_file import FightFile, read_fight
from engine.scenario.wording import counted


def run(options: Namespace) -> int:
    fight = read_fight(Path(options.file), salvages=True)
    FightFile.create(Path(options.output), fight).close()
    print(f"{options.output}: {counted(len(fight.records) - 1, 'step')}")
    return 0
