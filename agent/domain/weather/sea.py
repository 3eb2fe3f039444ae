"""Waves and the temperature of the water."""

from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from agent.domain.period import Grain, Period
from agent.domain.place import Place
from agent.domain.question import Focus
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import DAY, HOUR, Credit, hour_before, midnight
from agent.domain.weather.series import Series
from agent.domain.weather.spans import dates_of


class SeaState(NamedTuple):
    """Of an hour; or of many, with their highest waves and their mean temperature. None is missing."""

    waves: float | None = None  # m: the significant height, which single waves exceed
    wave_period: float | None = None  # s
    swell: float | None = None  # m
    water: float | None = None  # °C


@dataclass(frozen=True)
class Sea:
    zone: tzinfo
    hourly: Series  # with the fields of SeaState
    current: SeaState
    credit: Credit

    def state(self, start: datetime, end: datetime) -> SeaState:
        """Of the hours that overlap the stretch, or of the hour that an instant lies in."""
        first = hour_before(start)
        rows = self.hourly.rows(first, max(end, first + HOUR), self.zone, SeaState._fields)
        hours = [SeaState(*readings) for _, *readings in rows]
        roughest = max(hours, key=lambda hour: -1 if hour.waves is None else hour.waves, default=SeaState())
        water = [hour.water for hour in hours if hour.water is not None]
        return roughest._replace(water=fmean(water) if water else None)


@dataclass(frozen=True)
class SeaFacts:
    place: Place
    focus: Focus
    now: datetime
    period: Period
    sea: Sea | None  # None where the source knows no sea
    weather: WeatherFacts | None = None  # for its hazards and warnings

    @cached_property
    def state(self) -> SeaState:
        if self.sea is None:
            return SeaState()
        if self.period.grain is Grain.NOW and self.sea.current != SeaState():
            return self.sea.current
        return self.sea.state(self.period.start, self.period.end)

    @cached_property
    def days(self) -> dict[date, SeaState]:
        sea, zone = self.sea, self.now.tzinfo
        return {
            day: sea.state(midnight(day, zone), midnight(day + DAY, zone))
            for day in dates_of(self.period)
            if sea
        }
