"""One row of the table that the benchmarks print."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    limit: float
    basis: str
