"""Whether a forecast calls for an alert: once a spell, however the forecast drifts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from agent.domain.subscriptions.rules import Alert, Hazard, Spell
from agent.domain.weather import codes, thresholds
from agent.domain.weather.air import Air
from agent.domain.weather.forecast import DAY, HOUR, Forecast, midnight
from agent.domain.weather.hazards import HAZARDS, Threat
from agent.domain.weather.hours import Hour
from agent.domain.weather.past import SNOW_PER_WATER

LOOK_AHEAD = 2 * HOUR
_REACH = 2 * DAY  # of the hours that are looked at, either way
_NIGHT = 9 * HOUR  # from midnight, with the morning's journey
_GUST_FACTOR = 1.5  # over land
EVENING = 18  # from this hour on, some hazards are announced for the night and day ahead


@dataclass(frozen=True)
class Nature:
    reading: Callable[[Any], float | None]  # of an Hour, or an AirHour
    default: float
    peak: Callable[[Iterable[float]], float]
    pause: timedelta  # a break this long ends a spell
    falls: bool = False  # it is bad at or below the threshold
    announced_until: timedelta | None = None  # how much of tomorrow the evening's alert covers
    counts_thunder: bool = False  # whatever the reading
    estimate: Callable[[Hour], float | None] = lambda _: None  # where the source lacks the reading


def _gusts_from_wind(hour: Hour) -> float:
    return _GUST_FACTOR * (hour.wind or 0)


def _snow_from_water(hour: Hour) -> float | None:
    return SNOW_PER_WATER * (hour.precipitation or 0) if hour.is_snowy else None


def _ice_from_cold_rain(hour: Hour) -> float | None:
    is_cold = hour.temperature is not None and hour.temperature <= thresholds.FROST
    is_liquid = hour.is_wet and hour.code not in codes.SNOW
    return (hour.precipitation or 0) if is_cold and is_liquid and not hour.tells_kind else None


NATURES = {
    Hazard.RAIN: Nature(lambda h: None if h.is_snowy else h.precipitation, thresholds.RAIN, sum, 3 * HOUR),
    Hazard.SNOW: Nature(lambda h: h.snowfall, thresholds.SNOW, sum, 6 * HOUR, estimate=_snow_from_water),
    Hazard.FROST: Nature(lambda h: h.temperature, thresholds.FROST, min, 30 * HOUR, True, 12 * HOUR),
    Hazard.HEAT: Nature(lambda h: h.temperature, thresholds.HEAT, max, 30 * HOUR, False, DAY),
    Hazard.WIND: Nature(lambda h: h.gusts, thresholds.WIND, max, 6 * HOUR, estimate=_gusts_from_wind),
    Hazard.AIR: Nature(lambda h: h.us_aqi, thresholds.AIR, max, 12 * HOUR),
    Hazard.STORM: Nature(
        lambda h: h.gusts,
        HAZARDS[Threat.GUSTS].grades[0],
        max,
        6 * HOUR,
        announced_until=_NIGHT,
        counts_thunder=True,
        estimate=_gusts_from_wind,
    ),
    Hazard.ICE: Nature(
        HAZARDS[Threat.FREEZING_RAIN].reading,
        0,
        sum,
        6 * HOUR,
        announced_until=_NIGHT,
        estimate=_ice_from_cold_rain,
    ),
}


class BadHour(NamedTuple):
    start: datetime
    reading: float
    has_thunder: bool = False
    is_estimate: bool = False


def threshold_of(alert: Alert) -> float:
    return NATURES[alert.hazard].default if alert.threshold is None else alert.threshold


def bad_hours(alert: Alert, data: Forecast | Air, now: datetime) -> list[BadHour]:
    """The hours that meet the alert. They start yesterday, to follow a spell through downtime."""
    nature, limit = NATURES[alert.hazard], threshold_of(alert)
    read = filter(None, (_read(nature, hour) for hour in data.hours(now - _REACH, now + _REACH)))
    return [
        hour
        for hour in read
        if hour.has_thunder or (hour.reading <= limit if nature.falls else hour.reading >= limit)
    ]


def follow(until: datetime | None, alert: Alert, bad: Sequence[BadHour], now: datetime) -> datetime | None:
    """The end of the announced spell, moved on by what has come since and by the next bad hour."""
    if until and until > now + _REACH + 2 * HOUR:
        return None  # it was announced while the clock ran ahead
    for hour in bad:
        if until is None or hour.start >= until + NATURES[alert.hazard].pause:
            break
        until = max(until, hour.start + HOUR)
        if hour.start > now:
            break
    return until


def new_spell(until: datetime | None, alert: Alert, bad: Sequence[BadHour], now: datetime) -> Spell | None:
    """The spell to announce now, if any. `now` is on the place's clock."""
    nature = NATURES[alert.hazard]
    ahead = [hour for hour in bad if hour.start + HOUR > now and alert.concerns(hour.start)]
    if not ahead or not alert.may_speak(now) or ahead[0].start > _horizon(nature, now):
        return None
    if until and ahead[0].start < until + nature.pause:
        return None
    run = ahead[:1]
    for hour in ahead[1:]:
        if hour.start - run[-1].start > 2 * HOUR:
            break
        run.append(hour)
    peak = nature.peak(hour.reading for hour in run)
    if alert.total and peak < alert.total:
        return None
    has_thunder, is_estimate = any(hour.has_thunder for hour in run), any(hour.is_estimate for hour in run)
    return Spell(run[0].start, run[-1].start + HOUR, peak, has_thunder, is_estimate)


def _read(nature: Nature, hour: Any) -> BadHour | None:
    given = nature.reading(hour)
    if (reading := nature.estimate(hour) if given is None else given) is None:
        return None
    return BadHour(hour.start, reading, nature.counts_thunder and hour.code in codes.STORM, given is None)


def _horizon(nature: Nature, now: datetime) -> datetime:
    if nature.announced_until and now.hour >= EVENING:
        return midnight(now.date() + DAY, now.tzinfo) + nature.announced_until
    return now.astimezone(UTC) + LOOK_AHEAD
