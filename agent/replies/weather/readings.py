"""Readings as phrases. Each is None when its reading is missing, so that a line leaves it out."""

from collections.abc import Callable, Sequence
from statistics import mode

from agent.domain.period import Grain
from agent.domain.weather import codes, thresholds
from agent.domain.weather.facts import WeatherFacts
from agent.domain.weather.hazards import HAZARDS, Threat
from agent.domain.weather.hours import Hour, Summary, spells, worst_code
from agent.languages.locale import Locale, translatable
from agent.replies import units
from agent.replies.weather.timing import around, spell_times

_CONDITIONS = {
    0: ("☀️", translatable("sunny")),
    1: ("🌤", translatable("mostly sunny")),
    2: ("⛅", translatable("partly cloudy")),
    3: ("☁️", translatable("overcast")),
    45: ("🌫", translatable("fog")),
    48: ("🌫", translatable("freezing fog")),
    51: ("🌦", translatable("light drizzle")),
    53: ("🌧", translatable("drizzle")),
    55: ("🌧", translatable("dense drizzle")),
    56: ("🧊", translatable("light freezing drizzle")),
    57: ("🧊", translatable("dense freezing drizzle")),
    61: ("🌧", translatable("light rain")),
    63: ("🌧", translatable("moderate rain")),
    65: ("🌧", translatable("heavy rain")),
    66: ("🧊", translatable("light freezing rain")),
    67: ("🧊", translatable("heavy freezing rain")),
    68: ("🌨", translatable("light sleet")),
    69: ("🌨", translatable("sleet")),
    71: ("🌨", translatable("light snow")),
    73: ("🌨", translatable("moderate snow")),
    75: ("❄️", translatable("heavy snow")),
    77: ("🌨", translatable("snow grains")),
    80: ("🌦", translatable("light showers")),
    81: ("🌧", translatable("showers")),
    82: ("🌧", translatable("violent showers")),
    85: ("🌨", translatable("light snow showers")),
    86: ("❄️", translatable("heavy snow showers")),
    95: ("⛈", translatable("thunderstorms")),
    # The server also gives 96 to any very likely thunderstorm, with or without hail.
    96: ("⛈", translatable("strong thunderstorms")),
    99: ("⛈", translatable("thunderstorms with heavy hail")),
}
_BY_NIGHT = {
    0: ("🌙", translatable("clear")),
    1: ("🌙", translatable("mostly clear")),
    2: ("☁️", _CONDITIONS[2][1]),
}
_WINDS = (
    translatable("N wind"), translatable("NE wind"), translatable("E wind"), translatable("SE wind"),
    translatable("S wind"), translatable("SW wind"), translatable("W wind"), translatable("NW wind"),
)  # fmt: skip
# China's grades for the rain of 24 hours, which no hourly code can reach.
_RAIN_GRADES = (
    translatable("very heavy rain"),
    translatable("torrential rain"),
    translatable("extreme rain"),
)
_PLAIN_RAIN = codes.WET - codes.SNOW - codes.SLEET - codes.FREEZING - codes.STORM
_WORTH_SINGLING_OUT = codes.SEVERITY[81]


def _look(code: int | None, is_dark: bool) -> tuple[str, str] | None:
    return None if code is None else (is_dark and _BY_NIGHT.get(code)) or _CONDITIONS.get(code)


def icon(code: int | None, is_dark: bool = False) -> str:
    look = _look(code, is_dark)
    return look[0] if look else ""


def condition(code: int | None, locale: Locale, is_dark: bool = False) -> str | None:
    look = _look(code, is_dark)
    return locale.say(look[1]) if look else None


def in_the_dark(hours: Sequence[Hour], facts: WeatherFacts) -> bool:
    """Whether a clear sky over these hours is mostly not a sunny one."""
    if len(hours) > 14:
        sun = facts.forecast.suns.get(hours[len(hours) // 2].start.date())
        return sun is not None and sun.never_rises
    lit = sum(facts.forecast.is_daylight(hour.start) for hour in hours)
    return 3 * lit < len(hours)


def sky_ahead(facts: WeatherFacts, locale: Locale) -> str | None:
    code = facts.summary_ahead.code
    return _graded_rain(code, facts, locale) or condition(code, locale, in_the_dark(facts.ahead, facts))


def rain_grade(code: int | None, total: float | None, locale: Locale) -> str | None:
    """The name for a day's rain, if its total has earned one."""
    return rain_name(total or 0, locale) if code in _PLAIN_RAIN else None


def rain_name(total: float, locale: Locale) -> str | None:
    """The name for so many millimetres in 24 hours. The grades of the reader's language come first."""
    if reached := [name for least, name in locale.formats["rain_grades"] if total >= least]:
        return str(reached[-1])
    grade = HAZARDS[Threat.RAIN].grade(total)
    return locale.say(_RAIN_GRADES[grade - 1]) if grade else None


def _graded_rain(code: int | None, facts: WeatherFacts, locale: Locale) -> str | None:
    if code not in _PLAIN_RAIN or facts.is_instant or facts.period.grain is Grain.DAYS:
        return None
    totals = (danger.figure for danger in facts.dangers if danger.threat is Threat.RAIN)
    fallen = facts.summary_ahead.precipitation if len(facts.ahead) <= 25 else None
    return rain_grade(code, next(totals, fallen), locale)


def rain_or_snow(summaries: Sequence[Summary], locale: Locale) -> str:
    snowy = sum(summary.code in codes.SNOW for summary in summaries)
    if snowy == len(summaries):
        return locale.say("snow")
    return locale.say("rain or snow") if snowy else locale.say("rain")


def temperatures(summary: Summary, locale: Locale) -> str | None:
    return _range(summary.low, summary.high, locale)


def feels_like(summary: Summary, locale: Locale) -> str | None:
    felt = _range(summary.feels_low, summary.feels_high, locale)
    return felt and locale.say("feels like {felt}", felt=felt)


def humidity(summary: Summary, locale: Locale) -> str | None:
    if summary.humidity is None:
        return None
    return locale.say("humidity {percent}", percent=units.percent(summary.humidity))


def wind(summary: Summary, locale: Locale) -> str | None:
    if summary.wind is None:
        return None
    name = translatable("wind") if summary.direction is None else _WINDS[round(summary.direction / 45) % 8]
    return f"{locale.say(name)} {units.wind_speed(summary.wind, locale)}"


def gusts(summary: Summary, locale: Locale, at_least: float = thresholds.WINDY) -> str | None:
    if summary.gusts is None or summary.gusts < at_least:
        return None
    return locale.say("gusts {speed}", speed=units.wind_speed(summary.gusts, locale))


def chance(summary: Summary, locale: Locale) -> str | None:
    if summary.chance is None:
        return None
    percent = units.percent(summary.chance)
    if summary.low is not None and summary.low <= thresholds.FROST:
        return locale.say("{percent} chance of rain or snow", percent=percent)
    return locale.say("{percent} chance of rain", percent=percent)


def amount(summary: Summary, locale: Locale) -> str | None:
    """As in "6 mm (80%)"; None when nothing falls."""
    if not summary.precipitation:
        return None
    fallen = units.rainfall(summary.precipitation, locale)
    if summary.chance is None:
        return fallen
    return locale.say("{amount} ({percent})", amount=fallen, percent=units.percent(summary.chance))


def precipitation(summary: Summary, locale: Locale) -> str | None:
    fallen = amount(summary, locale)
    if not fallen:
        is_dry = summary.precipitation == 0 and summary.code not in codes.WET
        return chance(summary, locale) or (locale.say("no rain") if is_dry else None)
    if summary.snowfall or summary.code in codes.SNOW:
        return locale.clauses(locale.say("precipitation {amount}", amount=fallen), snowfall(summary, locale))
    return locale.say("rain {amount}", amount=fallen)


def snowfall(summary: Summary, locale: Locale) -> str | None:
    if not summary.snowfall:
        return None
    return locale.say("{amount} of snow", amount=units.snowfall(summary.snowfall, locale))


def falling(
    hours: Sequence[Hour],
    facts: WeatherFacts,
    locale: Locale,
    holds: Callable[[Hour], bool] = lambda h: h.is_wet,
) -> str | None:
    """As in "light rain 09:00–17:00, with heavy rain around 14:00": one bad hour does not name them all."""
    found = spells(hours, holds)
    if not found:
        return None
    chosen = [hour for spell in found for hour in spell.hours]
    named = [hour.code for hour in chosen if hour.code in _CONDITIONS and hour.code not in codes.SKY]
    usual, worst = mode(named) if named else None, worst_code(chosen)
    kind = condition(usual, locale) or (locale.say("snow") if chosen[0].is_snowy else locale.say("rain"))
    if facts.is_instant:
        return kind
    graded = _graded_rain(usual, facts, locale)
    text = locale.say("{kind} {times}", kind=graded or kind, times=spell_times(found, facts, locale))
    if graded and worst in _PLAIN_RAIN:
        return text
    if worst is None or worst == usual or codes.SEVERITY[worst] < _WORTH_SINGLING_OUT:
        return text
    first, *_ = peaks = spells(chosen, lambda hour: hour.code == worst)
    is_one_day = chosen[0].start.date() == chosen[-1].start.date()
    seen = facts.on(first.start.date()) if is_one_day else facts
    is_brief = len(peaks) == len(first.hours) == 1
    peak = around(first.start, seen, locale) if is_brief else spell_times(peaks, seen, locale)
    return locale.clauses(text, locale.say("with {kind} {times}", kind=condition(worst, locale), times=peak))


def _range(low: float | None, high: float | None, locale: Locale) -> str | None:
    if low is not None and high is not None:
        return units.temperature_range(low, high, locale)
    if high is not None:
        return locale.say("high {temperature}", temperature=units.temperature(high, locale))
    return (
        None if low is None else locale.say("low {temperature}", temperature=units.temperature(low, locale))
    )
