"""One measured figure, and the table that all benchmarks print."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module


@dataclass(frozen=True)
class Row:
    measure: str
    value: str
    target: str = ""
    met: bool | None = None  # None where there is no target


def measure(name: str) -> list[Row]:
    rows: list[Row] = import_module(f"benchmarks.{name}").measure()
    return rows


def print_table(rows: Iterable[Row]) -> None:
    verdicts = {True: "met", False: "MISSED", None: ""}
    print("| Measure | Result | Target | |\n|---|---|---|---|")
    for row in rows:
        print(f"| {row.measure} | {row.value} | {row.target} | {verdicts[row.met]} |", flush=True)
