"""The forecast for one place, looked up by time and local date."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from agent.weather.hours import COVERAGE, DAYTIME, Hour, Summary, filled, summarise
from agent.weather.series import HOUR, Series

__all__ = ["DAY", "HOUR", "Day", "Forecast", "Hour", "Summary", "Sun", "hour_before", "midnight"]

DAY = timedelta(days=1)
_CURRENT_LASTS = timedelta(minutes=30)


def midnight(day: date, zone: tzinfo | None) -> datetime:
    return datetime.combine(day, time(), zone)


def hour_before(moment: datetime) -> datetime:
    """Hours that start at or after this have not ended by `moment`."""
    return datetime.fromtimestamp(moment.timestamp() - 3599, moment.tzinfo)


class Sun(NamedTuple):
    """In polar night both are the day's first instant; in polar day they span it."""

    rise: datetime
    set: datetime

    @property
    def daylight(self) -> timedelta:
        return self.set - self.rise

    @property
    def never_rises(self) -> bool:
        return not self.daylight

    @property
    def never_sets(self) -> bool:
        return self.daylight >= DAY


@dataclass(frozen=True)
class Day:
    date: date
    summary: Summary
    hours: tuple[Hour, ...]  # 23 or 25 when the clocks change, and none if the reply had none
    sun: Sun | None


@dataclass(frozen=True)
class Forecast:
    zone: tzinfo
    fetched: datetime
    current: Hour | None = None
    hourly: Series = field(default_factory=Series)
    daily: Mapping[date, Summary] = field(default_factory=dict)  # as sent; `day` prefers the hours
    suns: Mapping[date, Sun] = field(default_factory=dict)
    dates: tuple[date, ...] = ()  # that the reply covers, in order

    def hours(self, start: datetime, end: datetime) -> tuple[Hour, ...]:
        """Those that start from `start` up to `end`. See `hour_before` for the one under way."""
        return tuple(map(Hour._make, self.hourly.rows(start, end, self.zone, Hour._fields[1:])))

    def day(self, day: date) -> Day:
        """Outside the forecast, a day without readings."""
        hours = self.hours(midnight(day, self.zone), midnight(day + DAY, self.zone))
        summary = summarise(hours) if len(hours) >= 24 * COVERAGE else Summary()
        if day in self.daily:
            summary = filled(summary, self.daily[day])
        return Day(day, summary, hours, self.suns.get(day))

    def at(self, moment: datetime) -> Hour | None:
        """The current reading while it is recent, else the hour around `moment`."""
        start = hour_before(moment)
        hour, *following = self.hours(start, datetime.fromtimestamp(start.timestamp() + 7200, self.zone)) or [
            None
        ]
        if hour and hour.start > moment:
            hour = None
        if hour and following and (nearer := following[0]) and moment - hour.start > HOUR / 2:
            readings = Hour(hour.start, nearer.temperature, nearer.feels_like, nearer.humidity)
            hour = filled(readings, hour)
        if self.current and abs(moment - self.current.start) <= _CURRENT_LASTS:
            return filled(self.current, hour) if hour else self.current
        return hour

    def is_daylight(self, moment: datetime) -> bool:
        there = moment.astimezone(self.zone)
        sun = self.suns.get(there.date())
        if sun is None:
            return there.hour in DAYTIME
        if sun.never_sets or sun.rise <= moment < sun.set:
            return True
        before = self.suns.get(there.date() - DAY)  # near the polar circles the sun sets after midnight
        return before is not None and moment < before.set
