"""What a second job gains `enfilade simulate`, against what it gains a plain loop on this machine."""

import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.results import Result

_SCENARIO = "tollhouse"
_SECONDS = 36
"""About how long the fights should take one job."""
_LOOP = "sum(number * number % 7 for number in range(30_000_000))"
_LEAST_SHARE = 0.85


def _seconds(*commands: list[str]) -> float:
    """For all of them, side by side."""
    start = time.perf_counter()
    for process in [
        subprocess.Popen([sys.executable, *each], stdout=subprocess.DEVNULL) for each in commands
    ]:
        if process.wait():
            raise RuntimeError(f"{process.args!r} failed")
    return time.perf_counter() - start


def _simulating(fights: int, jobs: int) -> float:
    return _seconds(["-m", "app", "simulate", _SCENARIO, "-n", str(fights), "--jobs", str(jobs)])


def _gain_of_the_loop() -> float:
    loop = ["-c", _LOOP]
    return 2 * _seconds(loop) / _seconds(loop, loop)


def measure_jobs() -> Iterator[Result]:
    """The whole command is timed, start-up included. The loop is timed before, between and after."""
    each = (_simulating(13, 1) - _simulating(3, 1)) / 10
    fights = min(max(round(_SECONDS / max(each, 0.01)), 10), 400)
    gains = [_gain_of_the_loop()]
    alone = _simulating(fights, 1)
    gains.append(_gain_of_the_loop())
    paired = _simulating(fights, 2)
    gains.append(_gain_of_the_loop())
    plain, ours = sorted(gains)[1], alone / paired
    basis = (
        f"{fights} fights: {alone:.1f} s and {paired:.1f} s, a gain of {ours:.2f}; the loop gains {plain:.2f}"
    )
    yield Result("Share of a plain loop's gain that two jobs miss", 1 - ours / plain, 1 - _LEAST_SHARE, basis)
