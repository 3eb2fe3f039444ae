"""Air quality at one place: a model's hourly values, with the US and the European index."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from agent.domain.weather.forecast import Credit, hour_before
from agent.domain.weather.series import HOUR, Series

PLANTS = ("alder", "birch", "grass", "mugwort", "olive", "ragweed")


class AirHour(NamedTuple):
    start: datetime
    us_aqi: float | None = None
    european_aqi: float | None = None
    pm2_5: float | None = None  # μg/m³
    pm10: float | None = None
    alder: float | None = None  # pollen, in grains/m³; Europe only
    birch: float | None = None
    grass: float | None = None
    mugwort: float | None = None
    olive: float | None = None
    ragweed: float | None = None


class Index(Enum):
    """An air quality index. Its value lists where each of the six bands but the last ends."""

    US = (50, 100, 150, 200, 300)
    EUROPEAN = (20, 40, 60, 80, 100)

    def of(self, hour: AirHour) -> float | None:
        return hour.us_aqi if self is Index.US else hour.european_aqi

    def band(self, reading: float) -> int:
        """The reading's band, from 0, the cleanest, to 5."""
        return bisect_left(self.value, round(reading))


@dataclass(frozen=True)
class Air:
    zone: tzinfo
    fetched: datetime
    current: AirHour | None
    hourly: Series
    dates: tuple[date, ...]
    credit: Credit | None = None

    @cached_property
    def worst_us_aqi(self) -> float | None:
        return self.hourly.highest("us_aqi")

    def hours(self, start: datetime, end: datetime) -> tuple[AirHour, ...]:
        return tuple(map(AirHour._make, self.hourly.rows(start, end, self.zone, AirHour._fields[1:])))

    def at(self, moment: datetime) -> AirHour | None:
        if self.current and self.current.start <= moment < self.current.start + HOUR:
            return self.current
        start = hour_before(moment)
        return next(iter(self.hours(start, start + HOUR)), None)
