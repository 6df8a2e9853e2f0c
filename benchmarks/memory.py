"""Prints the peak memory, in MB, of loading a map and answering a first vision and reach."""

import math
import sys
from pathlib import Path

import shapely

from engine.files.scenarios.loading import load


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():
        # Linux's getrusage would count the parent's memory from before this program began.
        return (
            next(int(line.split()[1]) for line in status.read_text().splitlines() if "VmHWM" in line) / 1024
        )
    if sys.platform == "win32":
        return math.nan
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


if __name__ == "__main__":
    space = load(Path(sys.argv[1])).loaded.geometry.space()
    cell = (int(sys.argv[2]), int(sys.argv[3]))
    assert shapely.area(space.vision(space.grid.centre(cell))) and space.reach(cell, 12).costs
    print(peak_megabytes())
