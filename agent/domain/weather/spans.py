"""The stretch of time that a question is about, when it names none or names more than there is data for."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from agent.domain.errors import OutOfRange
from agent.domain.period import DayPart, Grain, Period
from agent.domain.question import Focus
from agent.domain.weather import thresholds
from agent.domain.weather.forecast import DAY, HOUR, Forecast, midnight

WEEK = 7
DEFAULT_WINDOW_HOURS = 2
RANKING = frozenset(
    {Focus.WARMEST, Focus.COLDEST, Focus.DRIEST, Focus.WETTEST, Focus.WINDIEST, Focus.CALMEST}
)
NEXT_TIME = frozenset(
    {Focus.NEXT_DRY, Focus.NEXT_SUN, Focus.NEXT_SNOW, Focus.NEXT_FROST, Focus.NEXT_WARM, Focus.NEXT_COLD}
)

_REST_OF_DAY = frozenset({Focus.RAIN, Focus.SNOW, Focus.STORM, Focus.UMBRELLA, Focus.COAT})
_BY_DAYLIGHT = frozenset({Focus.UV, Focus.SUNSCREEN, Focus.LAUNDRY})
_DAYS_AHEAD = {
    **dict.fromkeys((Focus.RAIN_START, Focus.RAIN_STOP, Focus.CYCLONE, *RANKING), WEEK),
    **dict.fromkeys((Focus.BEST_WINDOW, Focus.DANGER, Focus.FLOOD, Focus.BLIZZARD), 3),
    **dict.fromkeys((Focus.TORNADO, Focus.HAIL, Focus.FREEZING_RAIN), 2),
}
_EVENING, _DAWN, _THAW = 18, 6, 9
_LATE_LOOKAHEAD = 12 * HOUR
_HOURLY_DAYS = 2
_WHOLE_FORECAST = 16  # days


def whole_days(first: date, count: int, now: datetime) -> Period:
    grain = Grain.DAY if count == 1 else Grain.DAYS
    return Period(midnight(first, now.tzinfo), midnight(first + count * DAY, now.tzinfo), grain)


def dates_of(period: Period) -> list[date]:
    first = period.start.date()
    last = max(first, (period.end - timedelta(seconds=1)).date())
    return [first + offset * DAY for offset in range((last - first).days + 1)]


def within(period: Period, first: date, last: date) -> Period:
    """The part of the period that lies on those days."""
    zone = period.start.tzinfo
    start, end = midnight(first, zone), midnight(last + DAY, zone)
    if period.start >= end or (period.start < start and period.end <= start):
        raise OutOfRange(first, last)
    if start <= period.start and period.end <= end:
        return period
    cut = replace(period, start=max(start, period.start), end=min(end, period.end))
    is_one_day = cut.grain is Grain.DAYS and cut.part is None and len(dates_of(cut)) == 1
    return replace(cut, grain=Grain.DAY) if is_one_day else cut


def span_for(asked: Period, focus: Focus, now: datetime, forecast: Forecast, hours: int | None) -> Period:
    """`now` carries the place's zone."""
    is_instant = asked.grain in (Grain.NOW, Grain.MOMENT)
    day = asked.start.date()
    if focus is Focus.HOURLY:
        return _hourly(asked, now)
    if focus in NEXT_TIME and asked.grain is not Grain.DAYS:
        return whole_days(max(day, now.date()), _WHOLE_FORECAST, now)
    if focus is Focus.OUTLOOK and asked.grain is not Grain.DAYS:
        return whole_days(day, WEEK, now)
    if focus is Focus.VERSUS_YESTERDAY and (asked.grain in (Grain.NOW, Grain.DAYS) or day < now.date()):
        return whole_days(max(day, now.date()), 1, now)
    if focus is Focus.BEST_WINDOW and asked.grain is Grain.MOMENT:
        return _hours_from(asked.start, (hours or DEFAULT_WINDOW_HOURS) * HOUR)
    if focus in (Focus.SUNRISE, Focus.SUNSET) and is_instant:
        sun = forecast.suns.get(day)
        event = sun and (sun.rise if focus is Focus.SUNRISE else sun.set)
        is_over = asked.grain is Grain.NOW and sun and sun.daylight % DAY and event and event < now
        return whole_days(day + DAY if is_over else day, 1, now)
    return _unstated(asked, focus, now, forecast) if asked.grain is Grain.NOW else asked


def _unstated(asked: Period, focus: Focus, now: datetime, forecast: Forecast) -> Period:
    today = now.date()
    if focus in _DAYS_AHEAD:
        return whole_days(today, _DAYS_AHEAD[focus], now)
    if focus in _REST_OF_DAY:
        return whole_days(today, 1, now) if now.hour < _EVENING else _hours_from(now, _LATE_LOOKAHEAD)
    if focus in _BY_DAYLIGHT:
        return whole_days(today if now.hour < _EVENING else today + DAY, 1, now)
    if focus is Focus.FROST:
        return _coming_night(now, forecast)
    has_only_days = forecast.daily and not forecast.current and not forecast.at(now)
    return whole_days(today, 1, now) if has_only_days else asked


def _coming_night(now: datetime, forecast: Forecast) -> Period:
    """The coming night until morning. It starts now if the roads may be icy already."""
    midnight_before = midnight(now.date(), now.tzinfo)
    thaw = (midnight_before if now.hour < _DAWN else midnight_before + DAY).replace(hour=_THAW)
    if not _DAWN <= now.hour < _EVENING:
        return Period(now, thaw, Grain.HOURS, DayPart.NIGHT)
    present = forecast.at(now)
    if present and present.temperature is not None and present.temperature <= thresholds.GROUND_FROST:
        return Period(now, thaw, Grain.HOURS)
    return Period(midnight_before.replace(hour=_EVENING), thaw, Grain.HOURS, DayPart.NIGHT)


def _hourly(asked: Period, now: datetime) -> Period:
    start = now if asked.start <= now < asked.end else asked.start
    if asked.start == asked.end or (asked.grain is Grain.DAY and start is now):
        return _hours_from(start, 24 * HOUR)
    if asked.grain is not Grain.DAYS:
        return asked
    return (
        _hours_from(now, _HOURLY_DAYS * DAY) if start is now else whole_days(start.date(), _HOURLY_DAYS, now)
    )


def _hours_from(start: datetime, length: timedelta) -> Period:
    return Period(start, (start.astimezone(UTC) + length).astimezone(start.tzinfo), Grain.HOURS)
