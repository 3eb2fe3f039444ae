"""The best hours to be outside, ranked by rain, gusts, temperature, air and daylight."""

from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto

from agent.domain.weather import advice, codes, thresholds
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.hours import Hour, HourlySpell
from agent.domain.weather.series import HOUR
from agent.domain.weather.spans import DEFAULT_WINDOW_HOURS

_JUST_BEGUN = timedelta(minutes=15)
_AWAKE = range(5, 23)


class Flaw(Enum):
    ICY = auto()
    WET = auto()
    WINDY = auto()
    COLD = auto()
    HOT = auto()
    FOGGY = auto()
    POLLUTED = auto()
    DARK = auto()


@dataclass(frozen=True)
class OutdoorWindow(HourlySpell):
    flaws: tuple[Flaw, ...]  # none in a good window


def window_length(facts: WeatherFacts) -> int:
    return max(1, facts.window_hours or DEFAULT_WINDOW_HOURS)


def can_be_judged(hour: Hour) -> bool:
    return hour.temperature is not None and (hour.precipitation, hour.chance, hour.code) != (None, None, None)


def best_windows(facts: WeatherFacts) -> list[OutdoorWindow]:
    """Each day's best, best first; an earlier one wins a tie. Empty when no stretch is long enough."""
    length = window_length(facts)
    earliest = facts.now - _JUST_BEGUN if facts.is_under_way and facts.is_whole_days else None
    hours = [
        hour
        for hour in facts.ahead
        if can_be_judged(hour)
        and (earliest is None or hour.start >= earliest)
        and (hour.start.hour in _AWAKE or not facts.is_whole_days)
    ]
    lit = [facts.forecast.is_daylight(hour.start + HOUR / 2) for hour in hours]
    minds_dark = any(lit)  # whoever asks about tonight, or in polar night, knows that it is dark
    air = facts.air.hours(hours[0].start, hours[-1].end) if facts.air and hours else ()
    polluted = {hour.start for hour in air if round(hour.us_aqi or 0) >= thresholds.AIR}
    flaws = [
        _flaws(hour, minds_dark and not is_lit, hour.start in polluted)
        for hour, is_lit in zip(hours, lit, strict=True)
    ]
    costs = [_cost(hour, found) for hour, found in zip(hours, flaws, strict=True)]

    best: dict[object, tuple[bool, float, int]] = {}
    for first in range(len(hours) - length + 1):
        if hours[first + length - 1].start - hours[first].start == (length - 1) * HOUR:
            rank = any(flaws[first : first + length]), round(sum(costs[first : first + length]), 1), first
            day = hours[first].start.date()
            best[day] = min(rank, best.get(day, rank))
    return [
        OutdoorWindow(
            tuple(hours[first : first + length]),
            tuple(flaw for flaw in Flaw if any(flaw in found for found in flaws[first : first + length])),
        )
        for _, _, first in sorted(best.values())
    ]


def _flaws(hour: Hour, is_dark: bool, is_polluted: bool) -> list[Flaw]:
    felt = hour.felt or 0
    checks = (
        (
            Flaw.ICY,
            hour.code in codes.FREEZING or (hour.is_wet and (hour.temperature or 0) <= thresholds.FROST),
        ),
        (Flaw.WET, hour.is_wet or (hour.chance or 0) >= thresholds.RAIN_LIKELY),
        (Flaw.WINDY, (hour.gusts or hour.wind or 0) >= thresholds.WINDY),
        (Flaw.COLD, felt < thresholds.OUTDOOR_LOW),
        (Flaw.HOT, felt > thresholds.OUTDOOR_HIGH),
        (Flaw.FOGGY, hour.code in codes.FOG),
        (Flaw.POLLUTED, is_polluted),
        (Flaw.DARK, is_dark),
    )
    return [flaw for flaw, holds in checks if holds]


def _cost(hour: Hour, flaws: list[Flaw]) -> float:
    """How unpleasant an hour is, in degrees: a millimetre of rain equals ten degrees too cold."""
    felt = hour.felt or 0
    return (
        max(thresholds.IDEAL_LOW - felt, felt - thresholds.IDEAL_HIGH, 0)
        + 10 * (hour.precipitation or 0)
        + (hour.chance or 0) / 8
        + max(0, (hour.gusts or hour.wind or 0) - thresholds.BREEZE) / 4
        + 2 * (hour.start.hour not in advice.WAKING)
        + 50 * (hour.code in codes.STORM)
        + 10 * len(flaws)
    )
