"""Hourly columns, packed so that hundreds of places fit in a few megabytes."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import repeat
from math import ceil
from typing import Any, Self

HOUR = timedelta(hours=1)
_SECONDS = 3600
_MISSING = -(2**31)
_SCALE = 100
_MOST_ROWS = 24 * 120


def local(seconds: float, zone: tzinfo) -> datetime:
    """An instant that reads as the zone's wall clock, with a fixed offset so that arithmetic is exact."""
    return datetime.fromtimestamp(
        seconds, timezone(datetime.fromtimestamp(seconds, zone).utcoffset() or 0 * HOUR)
    )


@dataclass(frozen=True)
class Series:
    first: int = 0  # Unix time of the first row
    length: int = 0
    columns: Mapping[str, Sequence[int]] = field(default_factory=dict, repr=False)

    @classmethod
    def pack(cls, times: Sequence[int], columns: Mapping[str, Sequence[float | None]]) -> Self:
        """Rows are placed by their time, so one that was not sent is a gap."""
        if not times:
            return cls()
        first = min(times)
        rows = [(time - first) // _SECONDS for time in times]
        length = max(rows) + 1
        if length > _MOST_ROWS:
            raise ValueError("more hours than any forecast has")
        packed = {name: array("i", [_MISSING]) * length for name in columns}
        for name, column in packed.items():
            for row, value in zip(rows, columns[name], strict=False):
                if value is not None:
                    column[row] = round(value * _SCALE)
        return cls(first, length, packed)

    def rows(self, start: datetime, end: datetime, zone: tzinfo, names: Sequence[str]) -> Iterator[Any]:
        """A tuple of the time and the named values, for each row from `start` up to `end`."""
        low, high = (
            min(self.length, max(0, ceil((moment.timestamp() - self.first) / _SECONDS)))
            for moment in (start, end)
        )
        values = (self._values(name, low, high) for name in names)
        return zip(self._times(low, high, zone), *values, strict=False)

    def highest(self, name: str) -> float | None:
        most = max(self.columns.get(name, ()), default=_MISSING)
        return None if most == _MISSING else most / _SCALE

    def _times(self, low: int, high: int, zone: tzinfo) -> list[datetime]:
        seconds = range(self.first + low * _SECONDS, self.first + high * _SECONDS, _SECONDS)
        if not seconds:
            return []
        offset = local(seconds[0], zone).tzinfo
        if offset == local(seconds[-1], zone).tzinfo:
            return [datetime.fromtimestamp(second, offset) for second in seconds]
        return [local(second, zone) for second in seconds]

    def _values(self, name: str, low: int, high: int) -> Iterator[None] | list[float | None]:
        if name not in self.columns:
            return repeat(None)
        packed = self.columns[name][low:high]
        if name == "code":
            return [None if value == _MISSING else value // _SCALE for value in packed]
        return [None if value == _MISSING else value / _SCALE for value in packed]
