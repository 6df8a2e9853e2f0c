import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.caves import grow_cave, read_cave
from benchmarks.geometry import measure


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="run.py bench", description="Measure the geometry against its targets."
    )
    parser.add_argument(
        "--caves", type=Path, help="a folder with large.json, huge.json and their .views.jsonl"
    )
    folder = parser.parse_args().caves
    with tempfile.TemporaryDirectory() as scratch:
        try:
            caves = [
                read_cave(folder, name) if folder else grow_cave(Path(scratch), name)
                for name in ("large", "huge")
            ]
        except OSError as error:
            parser.error(f"{error.filename}: {error.strerror}")
        results = list(measure(*caves))
    print("| Measure | Result | At most | From medians of |\n|---|---|---|---|")
    for result in results:
        missed = "" if result.value <= result.limit else " MISSED"
        print(f"| {result.name} | {result.value:.3g}{missed} | {result.limit:g} | {result.basis} |")
    return int(any(result.value > result.limit for result in results))


sys.exit(main())
