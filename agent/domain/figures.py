"""The figures that a tool's facts hold, which are all that a model's words about them may quote."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum, auto
from typing import NamedTuple

from agent.domain.clock.facts import TimeFacts
from agent.domain.period import Grain
from agent.domain.place import Name
from agent.domain.question import Focus
from agent.domain.weather.air import AirHour
from agent.domain.weather.facts import ABOUT_AIR, WeatherFacts
from agent.domain.weather.forecast import DAY
from agent.domain.weather.hazards import Threat
from agent.domain.weather.hours import Hour, HourlySpell, Summary, spells, summarise
from agent.domain.weather.moon import moon_on
from agent.domain.weather.spans import WEEK
from agent.domain.weather.windows import best_windows


class FigureKind(StrEnum):
    """What a figure measures. Each kind has a base unit."""

    TEMPERATURE = auto()  # °C
    SPEED = auto()  # km/h
    LENGTH = auto()  # mm
    PERCENTAGE = auto()
    PRESSURE = auto()  # hPa
    UV = auto()
    AQI = auto()
    CONCENTRATION = auto()  # μg/m³
    CLOCK = auto()  # minutes after midnight
    HOURS = auto()
    DAYS = auto()
    OFFSET = auto()  # minutes ahead of UTC
    DATE = auto()  # 100 * month + day
    WEEKDAY = auto()  # Monday is 1
    NUMBER = auto()


class Aspect(StrEnum):
    """Which of several figures of one kind it is."""

    NOW = auto()
    HIGH = auto()
    LOW = auto()
    FEELS = auto()
    DIFFERENCE = auto()
    HUMIDITY = auto()
    CLOUD = auto()
    CHANCE = auto()
    SUNRISE = auto()
    SUNSET = auto()


class FigureUnit(NamedTuple):
    size: float = 1.0  # in the kind's base unit
    zero: float = 0.0  # what it reads where the base unit reads 0


BASE_UNIT = FigureUnit()


@dataclass(frozen=True)
class Figure:
    kind: FigureKind
    value: float
    aspect: Aspect | None = None
    unit: FigureUnit = BASE_UNIT
    place: Name | None = None
    time: date | None = None  # the local day, if it is about only one

    def value_in(self, unit: FigureUnit) -> float:
        return (self.value - self.unit.zero) * self.unit.size / unit.size + unit.zero


# By the name of the field in an hour, a summary or an hour of air.
_READINGS: dict[str, tuple[FigureKind, Aspect | None]] = {
    "temperature": (FigureKind.TEMPERATURE, None),
    "low": (FigureKind.TEMPERATURE, Aspect.LOW),
    "high": (FigureKind.TEMPERATURE, Aspect.HIGH),
    **dict.fromkeys(("feels_like", "feels_low", "feels_high"), (FigureKind.TEMPERATURE, Aspect.FEELS)),
    "humidity": (FigureKind.PERCENTAGE, Aspect.HUMIDITY),
    "chance": (FigureKind.PERCENTAGE, Aspect.CHANCE),
    **dict.fromkeys(("precipitation", "snowfall", "snow_depth", "visibility"), (FigureKind.LENGTH, None)),
    **dict.fromkeys(("wind", "gusts"), (FigureKind.SPEED, None)),
    "pressure": (FigureKind.PRESSURE, None),
    "uv": (FigureKind.UV, None),
    **dict.fromkeys(("us_aqi", "european_aqi"), (FigureKind.AQI, None)),
    **dict.fromkeys(("pm2_5", "pm10"), (FigureKind.CONCENTRATION, None)),
}
_UNITS = {"snowfall": FigureUnit(10), "snow_depth": FigureUnit(10), "visibility": FigureUnit(1000)}
_THREATS = {  # the reading that each is measured by
    **dict.fromkeys((Threat.RAIN, Threat.FREEZING_RAIN, Threat.HAIL, Threat.THUNDER), "precipitation"),
    **dict.fromkeys((Threat.GUSTS, Threat.GALE, Threat.BLIZZARD), "wind"),
    **dict.fromkeys((Threat.FELT_HEAT, Threat.COLD), "feels_like"),
    Threat.SNOW: "snowfall",
    Threat.HEAT: "high",
    Threat.FOG: "visibility",
    Threat.AIR: "us_aqi",
}


def weather_figures(facts: WeatherFacts) -> list[Figure]:
    """The figures of the period that was asked about, not of the whole forecast."""
    dates = (figure for day in facts.days for figure in date_figures(day.date))
    figures = [*_weather(facts), *_dangers(facts), *dates]
    return [replace(figure, place=facts.place.name) for figure in figures]


def time_figures(facts: TimeFacts) -> list[Figure]:
    start = facts.period.start
    there = start.astimezone(facts.now.tzinfo)
    figures = [
        Figure(FigureKind.DAYS, abs((there.date() - facts.now.date()).days)),
        Figure(FigureKind.HOURS, abs(_offset(there) - _offset(start)) / 60),
    ]
    sides = [(facts.place, there), (facts.place, facts.period.end.astimezone(there.tzinfo))]
    if facts.period.grain in (Grain.DAY, Grain.DAYS):
        sides = sides[:1]
    for place, moment in [*sides, *([(facts.origin, start)] if facts.origin else [])]:
        own = [_clock(moment), Figure(FigureKind.OFFSET, _offset(moment)), *date_figures(moment.date())]
        figures += [replace(figure, place=place.name) for figure in own]
    return figures


def _weather(facts: WeatherFacts) -> Iterator[Figure]:
    period = facts.period
    if not facts.is_whole_days:
        yield from map(_clock, (period.start, period.end))
    if facts.focus is Focus.MOON:
        yield from _moon(facts)
    if facts.air and facts.focus in ABOUT_AIR:
        for air in (facts.air.at(period.start), *facts.air.hours(period.start, period.end)):
            yield from _readings(air, period.start.date())
        return
    if facts.is_under_way:
        for figure in _readings(facts.current, facts.now.date()):
            is_temperature = figure.kind is FigureKind.TEMPERATURE and figure.aspect is None
            yield replace(figure, aspect=Aspect.NOW) if is_temperature else figure
    if period.grain is Grain.MOMENT or facts.focus is Focus.HOURLY:
        yield from (figure for hour in facts.hours for figure in _readings(hour, hour.start.date()))
    if period.grain is Grain.NOW:
        facts = facts.today
    yield from _days(facts)
    stretches: list[HourlySpell] = [*spells(facts.ahead, lambda hour: hour.is_wet)]
    if facts.focus is Focus.BEST_WINDOW:
        stretches = [*best_windows(facts)]
        yield from (one for each in stretches for one in _readings(summarise(each.hours), each.start.date()))
    yield from (_clock(moment) for stretch in stretches for moment in (stretch.start, stretch.end))


def _dangers(facts: WeatherFacts) -> Iterator[Figure]:
    for danger in facts.dangers:
        name = _THREATS[danger.threat]
        kind, aspect = _READINGS[name]
        yield Figure(kind, danger.figure, aspect, _UNITS.get(name, BASE_UNIT))
        yield from (_clock(moment) for spell in danger.spells for moment in (spell.start, spell.end))


def _moon(facts: WeatherFacts) -> Iterator[Figure]:
    for day in facts.days[:WEEK]:
        moon = moon_on(day.date, facts.place)
        yield Figure(FigureKind.PERCENTAGE, moon.lit, time=day.date)
        yield from (_clock(moment) for moment in (moon.rise, moon.set) if moment)
        for coming in (moon.next_full.date(), moon.next_new.date()):
            yield from (*date_figures(coming), Figure(FigureKind.DAYS, (coming - facts.now.date()).days))


def _days(facts: WeatherFacts) -> Iterator[Figure]:
    first = facts.days[0].date
    summaries: list[tuple[Summary, date | None]] = [(facts.summary, None), (facts.summary_ahead, None)]
    if facts.period.grain is Grain.DAYS:  # of the whole, only the totals are more than one day's own
        totals = Summary(precipitation=facts.summary.precipitation, snowfall=facts.summary.snowfall)
        summaries = [(totals, None), *((day.summary, day.date) for day in facts.days)]
    if facts.focus is Focus.VERSUS_YESTERDAY:
        summaries = [(facts.summary, first), (facts.forecast.day(first - DAY).summary, first - DAY)]
        yield from date_figures(first - DAY)
    yield from (figure for summary, day in summaries for figure in _readings(summary, day))
    for sun in (day.sun for day in facts.days if day.sun and day.sun.daylight % DAY):
        yield from (_clock(sun.rise, Aspect.SUNRISE), _clock(sun.set, Aspect.SUNSET))


def _readings(readings: Hour | Summary | AirHour | None, day: date | None) -> Iterable[Figure]:
    return (
        Figure(kind, value, aspect, _UNITS.get(name, BASE_UNIT), time=day)
        for name, (kind, aspect) in _READINGS.items()
        if (value := getattr(readings, name, None)) is not None
    )


def _clock(moment: datetime, aspect: Aspect | None = None) -> Figure:
    return Figure(FigureKind.CLOCK, 60 * moment.hour + moment.minute, aspect)


def date_figures(day: date) -> tuple[Figure, Figure]:
    """The ways to name a day: by its date, and by its weekday."""
    return Figure(FigureKind.DATE, 100 * day.month + day.day), Figure(FigureKind.WEEKDAY, day.isoweekday())


def _offset(moment: datetime) -> float:
    offset = moment.utcoffset()
    return offset.total_seconds() / 60 if offset else 0
