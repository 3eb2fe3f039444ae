"""Yes or no, from the hours still ahead. The figures that decide are in `thresholds`."""

from collections.abc import Sequence
from enum import Enum, auto

from agent.domain.weather import codes, thresholds
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.forecast import HOUR, Forecast
from agent.domain.weather.hours import Hour, Summary, summarise

WAKING = range(7, 22)
_STAYS_WET = 6 * HOUR  # how long a road holds water that can freeze


class Judgement(Enum):
    YES = auto()
    MAYBE = auto()
    NO = auto()
    UNKNOWN = auto()


def wet(hours: Sequence[Hour], summary: Summary) -> Judgement:
    """Whether enough rain or snow falls to call for an umbrella."""
    amount, chance = summary.precipitation, summary.chance or 0
    falls = (
        any(hour.is_wet for hour in hours) or summary.code in codes.WET or (amount or 0) >= thresholds.RAIN
    )
    is_plenty = amount is None or amount >= thresholds.RAIN_TOTAL or summary.code in codes.WET
    if (falls and is_plenty) or chance >= thresholds.RAIN_LIKELY:
        return Judgement.YES
    if falls or chance >= thresholds.RAIN_POSSIBLE:
        return Judgement.MAYBE
    return Judgement.UNKNOWN if (amount, summary.chance, summary.code) == (None, None, None) else Judgement.NO


def umbrella(facts: WeatherFacts) -> Judgement:
    return Judgement.YES if is_wet_now(facts) else wet(facts.ahead, facts.summary_ahead)


def is_wet_now(facts: WeatherFacts) -> bool:
    current = facts.current if facts.is_under_way else None
    return current is not None and (current.is_wet if current.code is None else current.code in codes.WET)


def snow(facts: WeatherFacts) -> Judgement:
    summary = facts.summary_ahead
    in_total = summary.code in codes.SNOW or (summary.snowfall or 0) >= thresholds.SNOW
    if in_total or any(hour.is_snowy for hour in facts.ahead):
        return Judgement.YES
    if summary.code is None and summary.snowfall is None:
        return Judgement.UNKNOWN
    is_cold = summary.high is not None and summary.high <= thresholds.FROST
    return Judgement.MAYBE if is_cold and umbrella(facts) is not Judgement.NO else Judgement.NO


def waking_summary(facts: WeatherFacts) -> Summary:
    """The summary of the hours that people dress for: no night hours, unless they were asked about."""
    hours = [hour for hour in facts.ahead if hour.start.hour in WAKING]
    summary = summarise(hours) if facts.is_whole_days else Summary()
    return facts.summary_ahead if summary.coldest_felt is None else summary


def coat(coldest_felt: float | None) -> Judgement:
    """Whether to wear a coat.

    MAYBE is a jacket. The half degree keeps the verdict in step with the rounded figure beside it.
    """
    return _at_most(coldest_felt, thresholds.COLD + 0.49, thresholds.COOL + 0.49)


def frost(summary: Summary) -> Judgement:
    """Whether there will be frost. MAYBE is frost on the ground alone."""
    return _at_most(summary.low, thresholds.FROST, thresholds.GROUND_FROST)


def is_icy(hours: Sequence[Hour], forecast: Forecast) -> bool:
    """Freezing rain, fog below freezing, or frost on roads that are still wet."""
    if any(hour.code in codes.FREEZING for hour in hours):
        return True
    frozen = [hour for hour in hours if hour.temperature is not None and hour.temperature <= thresholds.FROST]
    if not frozen:
        return False
    if any(hour.code in codes.FOG for hour in frozen):
        return True
    falls = [hour for hour in forecast.hours(frozen[0].start - _STAYS_WET, frozen[-1].end) if hour.is_wet]
    return any(fall.start <= hour.start <= fall.end + _STAYS_WET for fall in falls for hour in frozen)


def needs_sunscreen(uv: float | None) -> bool:
    """Whether the UV index, rounded as it is published, calls for sunscreen."""
    return uv is not None and uv + 0.5 >= thresholds.UV


def drying_hours(hours: Sequence[Hour], forecast: Forecast) -> list[Hour]:
    return [hour for hour in hours if forecast.is_daylight(hour.start + HOUR / 2)]


def sunshine(facts: WeatherFacts) -> tuple[list[Hour], int]:
    """The hours of daylight ahead whose sky is known, and how many of them have some sun."""
    lit = [hour for hour in drying_hours(facts.ahead, facts.forecast) if hour.code is not None]
    return lit, sum(hour.code in codes.SKY and hour.code != codes.OVERCAST for hour in lit)


def laundry(hours: Sequence[Hour], summary: Summary) -> Judgement:
    """Whether washing dries outside. MAYBE is slowly."""
    rain = wet(hours, summary)
    if rain is not Judgement.NO:
        return rain if rain is Judgement.UNKNOWN else Judgement.NO
    is_freezing = summary.high is not None and summary.high <= thresholds.FROST
    return Judgement.MAYBE if is_freezing or (summary.humidity or 0) >= thresholds.HUMID else Judgement.YES


def _at_most(reading: float | None, yes: float, maybe: float) -> Judgement:
    if reading is None:
        return Judgement.UNKNOWN
    if reading <= yes:
        return Judgement.YES
    return Judgement.MAYBE if reading <= maybe else Judgement.NO
