"""All that a card or a chart needs to answer one question about one place."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, Self

from agent.domain.period import PART_HOURS, DayPart, Grain, Period
from agent.domain.place import Place
from agent.domain.question import Focus, Limit
from agent.domain.warnings import WarningReport
from agent.domain.weather import codes
from agent.domain.weather.air import Air
from agent.domain.weather.forecast import DAY, Day, Forecast, hour_before, midnight
from agent.domain.weather.hazards import Danger, air_dangers, find_dangers
from agent.domain.weather.hours import Hour, Summary, filled, summarise
from agent.domain.weather.series import HOUR
from agent.domain.weather.spans import dates_of, span_for, whole_days, within

ABOUT_AIR = (Focus.AIR, Focus.POLLEN)

_AFTER_NOW = 12 * HOUR
_AFTER_A_MOMENT = 3 * HOUR
_COMBINED_BY: dict[str, Callable[[list[float]], Any]] = {
    **dict.fromkeys(("low", "feels_low"), min),
    **dict.fromkeys(("high", "feels_high", "chance", "wind", "gusts", "uv"), max),
    **dict.fromkeys(("precipitation", "snowfall"), sum),
}


@dataclass(frozen=True)
class WeatherFacts:
    """A view of the cached forecast, which it shares: cheap to make, and not for storing."""

    place: Place
    focus: Focus
    now: datetime  # in the place's zone
    asked: Period
    period: Period  # what is answered: chosen by the focus if none was asked, and cut to the data
    forecast: Forecast  # may be empty for a focus in ABOUT_AIR
    air: Air | None = None  # always there for a focus in ABOUT_AIR
    window_hours: int | None = None
    is_cut: bool = False  # more was asked for than there is data for
    age: timedelta | None = None  # set when this is older data, served in an outage
    official: WarningReport | None = None  # the place's warnings, where they were looked up
    limit: Limit | None = None

    @classmethod
    def gather(
        cls,
        place: Place,
        focus: Focus,
        now: datetime,
        asked: Period,
        forecast: Forecast,
        air: Air | None = None,
        window_hours: int | None = None,
        age: timedelta | None = None,
    ) -> Self:
        """Raises OutOfRange."""
        dates = (air or forecast).dates
        span = span_for(asked, focus, now, forecast, window_hours)
        period = within(span, dates[0], dates[-1])
        is_cut = period is not span and span is asked
        return cls(place, focus, now, asked, period, forecast, air, window_hours, is_cut, age)

    @property
    def is_instant(self) -> bool:
        return self.period.grain in (Grain.NOW, Grain.MOMENT)

    @property
    def is_whole_days(self) -> bool:
        return self.period.grain in (Grain.DAY, Grain.DAYS) and not self.period.part

    @property
    def is_under_way(self) -> bool:
        return self.period.grain is Grain.NOW or (
            self.period.start.timestamp() <= self.now.timestamp() < self.period.end.timestamp()
        )

    @cached_property
    def current(self) -> Hour | None:
        return self.forecast.at(self.now)

    @cached_property
    def days(self) -> tuple[Day, ...]:
        """Each local date of the period: whole, or only the part of each day that was asked for."""
        if self.period.grain is Grain.DAYS and self.period.part:
            return tuple(
                self._part_of(self.forecast.day(day), self.period.part) for day in dates_of(self.period)
            )
        return tuple(map(self.forecast.day, dates_of(self.period)))

    @cached_property
    def hours(self) -> tuple[Hour, ...]:
        """All of the period, past hours too. An instant has one."""
        period = self.period
        if self.is_instant:
            reading = self.current if period.grain is Grain.NOW else self.forecast.at(period.start)
            return (reading,) if reading else ()
        if period.grain is Grain.HOURS:
            return self.forecast.hours(hour_before(period.start), period.end)
        return tuple(hour for day in self.days for hour in day.hours)

    @cached_property
    def summary(self) -> Summary:
        return self.days[0].summary if self.period.grain is Grain.DAY else self._summarise(self.hours)

    @cached_property
    def ahead(self) -> tuple[Hour, ...]:
        """The hours that advice is about: of a period that is under way, those that have not ended."""
        if self.is_instant or not self.is_under_way:
            return self.hours
        cutoff = self.now.timestamp() - HOUR.total_seconds()
        over = next(
            (n for n, hour in enumerate(self.hours) if hour.start.timestamp() > cutoff), len(self.hours)
        )
        hours = self.hours[over:]
        # A shower that the current reading shows can be missing from the hourly rows.
        if hours and self.current and self.current.code in codes.WET and hours[0].start <= self.now:
            return (hours[0] if hours[0].is_wet else hours[0]._replace(code=self.current.code), *hours[1:])
        return hours

    @cached_property
    def summary_ahead(self) -> Summary:
        return self.summary if self.ahead == self.hours else self._summarise(self.ahead)

    @property
    def today(self) -> Self:
        """The same forecast, seen over today."""
        return self if self.period.grain is Grain.DAY and self.is_under_way else self._today

    @cached_property
    def _today(self) -> Self:
        return self.on(self.now.date())

    @cached_property
    def dangers(self) -> list[Danger]:
        """The hazards still ahead in the period, gravest first. An instant takes in the hours after it."""
        start, end = self.period.start, self.period.end
        if self.period.grain is Grain.NOW:
            end = max(midnight(self.now.date() + DAY, self.now.tzinfo), self.now + _AFTER_NOW)
        elif self.period.grain is Grain.MOMENT:
            end += _AFTER_A_MOMENT
        if end <= self.now:
            return []
        start = hour_before(max(start, self.now))
        hours = self.forecast.hours(start, end) if self.is_instant else self.ahead
        found = find_dangers(self.forecast, hours, self.place.latitude, self.now)
        start = hours[0].start if hours else start  # where the zone is half an hour off, as the forecast does
        return [*found, *air_dangers(self.air, start, end, self.now)] if self.air else found

    def on(self, day: date, count: int = 1) -> Self:
        """The same forecast, seen over whole days."""
        return replace(self, period=whole_days(day, count, self.now))

    def at_present(self) -> Self:
        if self.period.grain is Grain.NOW:
            return self
        return replace(self, period=Period(self.now, self.now, Grain.NOW))

    def earlier(self, holds: Callable[[Hour], bool]) -> bool:
        """Whether the condition holds in an hour of the period that is over."""
        return any(map(holds, self.hours[: len(self.hours) - len(self.ahead)]))

    def _summarise(self, hours: tuple[Hour, ...]) -> Summary:
        summary = summarise(hours)
        if self.is_whole_days and self.forecast.daily:
            return filled(summary, _combined([day.summary for day in self.days]))
        return summary

    def _part_of(self, day: Day, part: DayPart) -> Day:
        start, end = (
            midnight(day.date + hour // 24 * DAY, self.now.tzinfo).replace(hour=hour % 24)
            for hour in PART_HOURS[part]
        )
        hours = self.forecast.hours(start, end)
        return replace(day, hours=hours, summary=summarise(hours))


def _combined(days: list[Summary]) -> Summary:
    """Daily rows as one summary, for a reply that lacks the hours."""
    if len(days) == 1:
        return days[0]
    columns = {name: [getattr(day, name) for day in days] for name in _COMBINED_BY}
    wet = [day.code for day in days if day.code in codes.WET]
    return Summary(
        code=max(wet, key=codes.SEVERITY.__getitem__, default=None),
        **{name: _COMBINED_BY[name](column) for name, column in columns.items() if None not in column},
    )
