"""Dangerous weather: one table of limits, and the search for them. docs/weather.md cites each limit."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from itertools import accumulate
from statistics import median
from typing import NamedTuple

from agent.domain.weather import codes, thresholds
from agent.domain.weather.air import Air
from agent.domain.weather.forecast import DAY, HOUR, Forecast, hour_before
from agent.domain.weather.hours import Hour, HourlySpell, spells

HOT_BELT = 26  # degrees of latitude within which heat and thunder are everyday weather
COLD_BELT = 45  # and beyond which deep cold is
STANDS_OUT = 4  # °C beyond the median day of the forecast

_LULL = 3 * HOUR  # a shorter break does not end a hazard
_STRONG_STORM_GUSTS = 64  # km/h
_DAY_HOURS = 24


class Threat(Enum):
    """A kind of hazard. Those of one grade are told in this order."""

    RAIN = auto()
    GUSTS = auto()
    GALE = auto()
    FREEZING_RAIN = auto()
    BLIZZARD = auto()
    SNOW = auto()
    HAIL = auto()
    THUNDER = auto()
    HEAT = auto()
    FELT_HEAT = auto()
    COLD = auto()
    FOG = auto()
    AIR = auto()


class Criterion(NamedTuple):
    reading: Callable[[Hour], float | None]  # None in an hour that does not count
    grades: tuple[float, ...]  # where each begins
    sign: int = 1  # -1 where less is worse
    is_total: bool = False  # of 24 hours
    lasts: int = 1  # hours
    anywhere: float | None = None  # short of this, it must stand out in a climate that is used to it

    def grade(self, reading: float) -> int:
        """The reading's grade: 0 for no hazard, and from 1 up for graver ones."""
        return bisect_right([self.sign * limit for limit in self.grades], self.sign * reading)


def _amount_in(kinds: frozenset[int]) -> Callable[[Hour], float | None]:
    return lambda hour: (hour.precipitation or 0) if hour.code in kinds else None


HAZARDS = {
    Threat.RAIN: Criterion(lambda h: None if h.is_snowy else h.precipitation, (50, 100, 250), is_total=True),
    Threat.GUSTS: Criterion(lambda h: h.gusts, (75, 93, 118)),
    Threat.GALE: Criterion(lambda h: h.wind if h.gusts is None else None, (62, 89, 118)),
    Threat.FREEZING_RAIN: Criterion(_amount_in(codes.FREEZING), (0,)),
    Threat.BLIZZARD: Criterion(lambda h: h.wind if h.is_snowy else None, (40,), lasts=4),
    Threat.SNOW: Criterion(lambda h: h.snowfall, (10,), is_total=True),
    Threat.HAIL: Criterion(_amount_in(codes.HAIL), (0,)),
    Threat.THUNDER: Criterion(_amount_in(codes.STORM), (0,)),
    Threat.HEAT: Criterion(lambda h: h.temperature, (37, 40), anywhere=45),
    Threat.FELT_HEAT: Criterion(lambda h: h.feels_like, (43,), anywhere=52),
    Threat.COLD: Criterion(lambda h: h.felt, (-29,), sign=-1, lasts=2, anywhere=-40),
    Threat.FOG: Criterion(lambda h: None if h.is_wet else h.visibility, (400,), sign=-1),
}
AIR_GRADES = (201, 301)  # US AQI


@dataclass(frozen=True)
class Danger:
    """A hazard that the forecast shows."""

    threat: Threat
    grade: int  # from 1
    figure: float  # the worst reading, or the total of 24 hours
    worst: HourlySpell  # when that is
    spells: tuple[HourlySpell, ...]  # all its times, in order
    goes_on: bool = False  # well past the last of them


def find_dangers(forecast: Forecast, hours: Sequence[Hour], latitude: float, now: datetime) -> list[Danger]:
    """The hazards that touch those hours, the gravest first."""
    found = {}
    for threat, criterion in HAZARDS.items():
        if criterion.is_total:
            danger = _total(threat, forecast, hours)
        else:
            danger = _peak(threat, forecast, hours, latitude, now)
        if danger:
            found[threat] = danger
    if (
        Threat.HAIL in found
        and Threat.THUNDER in found
        and found[Threat.HAIL].spells == found[Threat.THUNDER].spells
    ):
        del found[Threat.THUNDER]
    if Threat.HEAT in found:
        found.pop(Threat.FELT_HEAT, None)
    return sorted(found.values(), key=lambda danger: -danger.grade)


def air_dangers(air: Air, start: datetime, end: datetime, now: datetime) -> list[Danger]:
    if round(air.worst_us_aqi or 0) < AIR_GRADES[0]:
        return []  # as it is nearly everywhere, and every card asks
    index: dict[datetime, int] = {}

    def hours(start: datetime, end: datetime) -> list[Hour]:
        known = {hour.start: round(hour.us_aqi) for hour in air.hours(start, end) if hour.us_aqi is not None}
        index.update(known)
        return list(map(Hour, known))

    criterion = Criterion(lambda hour: index[hour.start], AIR_GRADES)
    danger = _in_full(Threat.AIR, criterion, _exceeding(criterion, hours(start, end)), hours, now)
    return [danger] if danger else []


def _peak(
    threat: Threat, forecast: Forecast, hours: Sequence[Hour], latitude: float, now: datetime
) -> Danger | None:
    criterion = HAZARDS[threat]
    found = _exceeding(criterion, hours)
    lasting = [spell for spell in found if len(spell.hours) >= min(criterion.lasts, len(hours))]
    unusual = [spell for spell in lasting if not _is_everyday(threat, spell, forecast, abs(latitude))]
    return _in_full(threat, criterion, unusual, forecast.hours, now)


def _in_full(
    threat: Threat,
    criterion: Criterion,
    found: Sequence[HourlySpell],
    hours_between: Callable[[datetime, datetime], Sequence[Hour]],
    now: datetime,
) -> Danger | None:
    """The spells followed for a day past the period's edges, or a storm would seem to end with it."""
    whole: list[HourlySpell] = []
    goes_on = False
    for spell in found:
        before = hours_between(max(spell.start - DAY, hour_before(now)), spell.start)
        runs = _exceeding(criterion, (*before, *spell.hours, *hours_between(spell.end, spell.end + DAY)))
        run = next(run for run in runs if run.start <= spell.start < run.end)
        goes_on = run.end >= spell.end + DAY
        start, end = (spell.start, spell.end) if goes_on else (run.start, run.end)
        start = max(start, whole[-1].end) if whole else start
        if hours := tuple(hour for hour in run.hours if start <= hour.start < end):
            whole.append(HourlySpell(hours))
    return replace(_worst_of(threat, criterion, whole), goes_on=goes_on) if whole else None


def _exceeding(criterion: Criterion, hours: Sequence[Hour]) -> Sequence[HourlySpell]:
    sign, reading = criterion.sign, criterion.reading
    limit = sign * criterion.grades[0]
    return spells(hours, lambda hour: (value := reading(hour)) is not None and sign * value >= limit)


def _worst_of(threat: Threat, criterion: Criterion, found: Sequence[HourlySpell]) -> Danger:
    joined = [found[0]]
    for spell in found[1:]:
        is_resumed = spell.start - joined[-1].end < _LULL
        joined.append(HourlySpell(joined.pop().hours + spell.hours) if is_resumed else spell)
    worst = max(joined, key=lambda spell: _severity(criterion, spell.hours))
    figure = criterion.sign * _severity(criterion, worst.hours)
    return Danger(threat, criterion.grade(figure), figure, worst, tuple(joined))


def _severity(criterion: Criterion, hours: Sequence[Hour]) -> float:
    """The worst reading, with the sign that makes more worse."""
    values = (value for hour in hours if (value := criterion.reading(hour)) is not None)
    return max((criterion.sign * value for value in values), default=float("-inf"))


def _is_everyday(threat: Threat, spell: HourlySpell, forecast: Forecast, latitude: float) -> bool:
    criterion = HAZARDS[threat]
    if threat is Threat.THUNDER:
        return latitude < HOT_BELT and all((hour.gusts or 0) < _STRONG_STORM_GUSTS for hour in spell.hours)
    is_used_to_it = latitude > COLD_BELT if threat is Threat.COLD else latitude < HOT_BELT
    if criterion.anywhere is None or not is_used_to_it:
        return False
    usual = median(_severity(criterion, forecast.day(day).hours) for day in forecast.dates)
    return _severity(criterion, spell.hours) < min(usual + STANDS_OUT, criterion.sign * criterion.anywhere)


def _total(threat: Threat, forecast: Forecast, hours: Sequence[Hour]) -> Danger | None:
    """Rain does not stop at midnight, so any 24 hours count that have a fair part of it in the period."""
    criterion = HAZARDS[threat]
    limit = criterion.grades[0]
    share = limit * min(1 / 4, len(hours) / _DAY_HOURS)
    if not hours or sum(criterion.reading(hour) or 0 for hour in hours) < share:
        return None
    around = forecast.hours(hours[0].start - DAY, hours[-1].end + DAY)
    windows = [
        # A calendar day wins a tie, because its total is the one on the card.
        (criterion.grade(total), within, window[0].start.hour == 0, total, window)
        for window, total, within in _day_long(around, criterion, hours[0].start, hours[-1].end)
        if total >= limit and within >= share
    ]
    if not windows:
        return None
    grade, _, _, total, window = max(windows, key=lambda entry: entry[:4])
    days = [entry[-1] for entry in windows if entry[2]]
    others = [day for day in days if day[-1].end <= window[0].start or window[-1].end <= day[0].start]
    worst, *rest = (_while_it_falls(one, criterion) for one in (window, *others))
    in_order = tuple(sorted([worst, *rest], key=lambda spell: spell.start))
    after = forecast.hours(in_order[-1].end, in_order[-1].end + _LULL)
    goes_on = sum(criterion.reading(hour) or 0 for hour in after) >= limit * (_LULL / DAY)
    return Danger(threat, grade, total, worst, in_order, goes_on)


def _day_long(
    hours: Sequence[Hour], criterion: Criterion, start: datetime, end: datetime
) -> Iterator[tuple[Sequence[Hour], float, float]]:
    """Each 24 hours in a row, with their total and the part of it that falls from `start` to `end`."""
    amounts = [criterion.reading(hour) or 0 for hour in hours]
    inside = (amount * (start < h.end and h.start < end) for amount, h in zip(amounts, hours, strict=True))
    totals, within = list(accumulate(amounts, initial=0.0)), list(accumulate(inside, initial=0.0))
    for first in range(len(hours)):
        last = min(first + _DAY_HOURS, len(hours))
        yield (
            hours[first:last],
            round(totals[last] - totals[first], 2),
            round(within[last] - within[first], 2),
        )


def _while_it_falls(hours: Sequence[Hour], criterion: Criterion) -> HourlySpell:
    return HourlySpell(tuple(hour for hour in hours if (criterion.reading(hour) or 0) >= thresholds.RAIN))
