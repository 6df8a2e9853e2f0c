"""The types and the tolerance that all geometry shares."""

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]
Point = tuple[float, float]
Box = tuple[float, float, float, float]

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

TOUCH = 1e-9
"""Two things this close touch, and every "at most" has this much slack."""
