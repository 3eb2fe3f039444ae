"""One hour of weather, a summary of many, and the spells among them. Metric; None is a missing reading."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import atan2, cos, degrees, radians, sin
from statistics import mode
from typing import Any, NamedTuple, TypeVar

from agent.domain.weather import codes, thresholds
from agent.domain.weather.series import HOUR

DAYTIME = range(7, 19)  # the hours that people judge a day's sky by
COVERAGE = 0.75  # with fewer of its hours known, a period has no figure

Readings = TypeVar("Readings", "Hour", "Summary")


class Hour(NamedTuple):
    """Amounts, chance, gusts and code cover `start` to `end`; the rest is read at `start`."""

    start: datetime  # reads as the place's wall clock; its offset is fixed, so arithmetic is exact
    temperature: float | None = None  # °C
    feels_like: float | None = None
    humidity: float | None = None  # %
    precipitation: float | None = None  # mm, melted snow included
    chance: float | None = None  # % of any precipitation
    snowfall: float | None = None  # cm
    code: int | None = None  # WMO
    wind: float | None = None  # km/h
    gusts: float | None = None
    direction: float | None = None  # degrees that the wind comes from
    uv: float | None = None
    snow_depth: float | None = None  # cm
    visibility: float | None = None  # m
    pressure: float | None = None  # hPa at sea level

    @property
    def end(self) -> datetime:
        return self.start + HOUR

    @property
    def felt(self) -> float | None:
        return self.temperature if self.feels_like is None else self.feels_like

    @property
    def is_wet(self) -> bool:
        """Rain or snow."""
        return self.code in codes.WET or (self.precipitation or 0) >= thresholds.RAIN

    @property
    def tells_kind(self) -> bool:
        """Whether its source can tell hail and freezing rain from rain. One without snowfall cannot."""
        return self.snowfall is not None

    @property
    def is_snowy(self) -> bool:
        return self.code in codes.SNOW or (self.snowfall or 0) >= thresholds.SNOW


class Summary(NamedTuple):
    low: float | None = None
    high: float | None = None
    feels_low: float | None = None
    feels_high: float | None = None
    humidity: float | None = None  # mean
    precipitation: float | None = None  # total
    chance: float | None = None  # of the likeliest hour
    snowfall: float | None = None  # total
    code: int | None = None  # what the period is best called
    sky: int | None = None  # the same, for its dry hours
    wind: float | None = None  # strongest
    gusts: float | None = None
    direction: float | None = None  # prevailing
    uv: float | None = None  # highest

    @property
    def coldest_felt(self) -> float | None:
        return self.low if self.feels_low is None else self.feels_low

    @property
    def hottest_felt(self) -> float | None:
        return self.high if self.feels_high is None else self.feels_high


@dataclass(frozen=True)
class HourlySpell:
    """Hours in a row."""

    hours: tuple[Hour, ...]

    @property
    def start(self) -> datetime:
        return self.hours[0].start

    @property
    def end(self) -> datetime:
        return self.hours[-1].end


def filled(readings: Readings, fallback: Readings) -> Readings:
    gaps = {name: getattr(fallback, name) for name, value in readings._asdict().items() if value is None}
    return readings._replace(**gaps)


def spells(hours: Iterable[Hour], holds: Callable[[Hour], bool]) -> tuple[HourlySpell, ...]:
    runs: list[list[Hour]] = []
    for hour in filter(holds, hours):
        if runs and runs[-1][-1].end == hour.start:
            runs[-1].append(hour)
        else:
            runs.append([hour])
    return tuple(HourlySpell(tuple(run)) for run in runs)


def summarise(hours: Sequence[Hour]) -> Summary:
    if not hours:
        return Summary()
    _, *columns = zip(*hours, strict=True)
    temperature, feels, humidity, amount, chance, snow, code, wind, gusts, direction, uv = map(
        _known, columns[: Hour._fields.index("uv")]
    )
    sky = _sky(hours) if code else None
    return Summary(
        low=min(temperature, default=None),
        high=max(temperature, default=None),
        feels_low=min(feels, default=None),
        feels_high=max(feels, default=None),
        humidity=sum(humidity) / len(humidity) if humidity else None,
        precipitation=round(sum(amount), 2) if amount else None,
        chance=max(chance, default=None),
        snowfall=round(sum(snow), 2) if snow else None,
        code=_defining_wet_code(hours) or sky,
        sky=sky,
        wind=max(wind, default=None),
        gusts=max(gusts, default=None),
        direction=_prevailing(hours) if direction else None,
        uv=max(uv, default=None),
    )


def worst_code(hours: Iterable[Hour]) -> int | None:
    """The most severe kind of rain or snow among the hours."""
    wet = (hour.code for hour in hours if hour.code in codes.WET)
    return max(wet, key=codes.SEVERITY.__getitem__, default=None)


def _known(column: Sequence[Any]) -> Sequence[float]:
    if None not in column:
        return column
    values = [value for value in column if value is not None]
    return values if len(values) >= COVERAGE * len(column) else ()


def _defining_wet_code(hours: Sequence[Hour]) -> int | None:
    """The rain or snow code that describes the hours, if any. An hour of drizzle does not make a wet day."""
    wet = [hour for hour in hours if hour.code in codes.WET]
    worst = worst_code(wet)
    lasts = len(wet) >= min(3, len(hours) / 4)
    adds_up = sum(hour.precipitation or 0 for hour in wet) >= thresholds.RAIN_TOTAL
    return worst if lasts or adds_up or worst in codes.STORM or worst in codes.FREEZING else None


def _sky(hours: Sequence[Hour]) -> int | None:
    daytime = [hour for hour in hours if hour.start.hour in DAYTIME]
    judged = daytime if 3 * len(daytime) >= len(hours) else hours
    fog = [hour.code for hour in judged if hour.code in codes.FOG]
    cover = [hour.code for hour in judged if hour.code in codes.SKY]
    if fog and 2 * len(fog) >= len(cover):
        return mode(fog)
    return round(sum(cover) / len(cover)) if cover else None


def _prevailing(hours: Sequence[Hour]) -> float:
    """The wind's mean direction. Averaged as vectors, since the mean of 350° and 10° is north."""
    east = north = 0.0
    for hour in hours:
        if hour.direction is not None:
            angle, strength = radians(hour.direction), hour.wind or 1
            east += strength * sin(angle)
            north += strength * cos(angle)
    return degrees(atan2(east, north)) % 360
